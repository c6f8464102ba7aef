! Assertions that carry on after a failure, so that one run shows them all.
module checks
  use, intrinsic :: iso_c_binding, only: c_int, c_long_long
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private
  public :: expect, expect_equal, finish

  interface expect_equal
    module procedure equal_integers, equal_longs, equal_strings
  end interface

  integer :: made = 0, failed = 0

contains

  subroutine expect(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds

    made = made + 1
    if (holds) return
    failed = failed + 1
    write (error_unit, '(2a)') 'FAILED: ', what
  end subroutine

  subroutine equal_longs(what, value, expected)
    character(*), intent(in) :: what
    integer(c_long_long), intent(in) :: value, expected

    call expect(what, value == expected)
    if (value /= expected) write (error_unit, '(2x,i0,a,i0)') value, ' is not ', expected
  end subroutine

  subroutine equal_integers(what, value, expected)
    character(*), intent(in) :: what
    integer(c_int), intent(in) :: value, expected

    call equal_longs(what, int(value, c_long_long), int(expected, c_long_long))
  end subroutine

  ! Fortran pads the shorter string with blanks, so a stray NUL makes a difference.
  subroutine equal_strings(what, value, expected)
    character(*), intent(in) :: what, value, expected

    call expect(what, value == expected)
    if (value /= expected) write (error_unit, '(5a)') '  "', trim(value), '" is not "', expected, '"'
  end subroutine

  subroutine finish()
    print '(i0,a,i0,a)', made, ' checks, ', failed, ' failed'
    if (failed > 0 .or. made == 0) error stop 1
  end subroutine
end module
