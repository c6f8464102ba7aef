! The way to twins.c.
module twins
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: c_long_answer, c_answer, c_text, c_region_call, touch_pages, touch_pages_in_child
  public :: are_faults_near

  interface
    integer(c_long_long) function twin_number(what, argument) bind(c)
      import
      character(kind=c_char), intent(in) :: what(*)
      integer(c_int), value :: argument
    end function

    subroutine twin_text(what, argument, text) bind(c)
      import
      character(kind=c_char), intent(in) :: what(*)
      integer(c_int), value :: argument
      character(kind=c_char), intent(out) :: text(*)
    end subroutine

    integer(c_int) function twin_region_call(what, region) bind(c)
      import
      character(kind=c_char), intent(in) :: what(*), region(*)
    end function

    subroutine touch_pages(count) bind(c)
      import
      integer(c_int), value :: count
    end subroutine

    subroutine touch_pages_in_child(count) bind(c)
      import
      integer(c_int), value :: count
    end subroutine
  end interface

contains

  integer(c_int) function given_or_zero(argument)
    integer(c_int), intent(in), optional :: argument

    given_or_zero = 0
    if (present(argument)) given_or_zero = argument
  end function

  integer(c_long_long) function c_long_answer(what, argument)
    character(*), intent(in) :: what
    integer(c_int), intent(in), optional :: argument

    c_long_answer = twin_number(what//c_null_char, given_or_zero(argument))
  end function

  integer(c_int) function c_answer(what, argument)
    character(*), intent(in) :: what
    integer(c_int), intent(in), optional :: argument

    c_answer = int(c_long_answer(what, argument), c_int)
  end function

  ! Sanitizers add a few faults of their own, and the simulator any number.
  logical function are_faults_near(value, least, slack)
    integer(c_long_long), intent(in) :: value
    integer, intent(in) :: least, slack

    are_faults_near = value >= least
    if (c_answer('is simulated') == 0) are_faults_near = are_faults_near .and. value < least + slack
  end function

  integer(c_int) function c_region_call(what, region)
    character(*), intent(in) :: what, region

    c_region_call = twin_region_call(what//c_null_char, region//c_null_char)
  end function

  character(1024) function c_text(what, argument)
    character(*), intent(in) :: what
    integer(c_int), intent(in), optional :: argument

    call twin_text(what//c_null_char, given_or_zero(argument), c_text)
    c_text(index(c_text, c_null_char):) = ''
  end function
end module
