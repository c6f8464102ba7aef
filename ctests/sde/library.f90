! A library that offers its events through the Fortran face.
module fortran_library
  use papi_sde_fortran_wrappers
  implicit none

  integer(C_long_long), target :: steps = 0
  real(C_double), target :: residual = 0
  type(C_ptr), target :: restarts, sizes

contains

  integer(C_long_long) function twice(argument) bind(C, name='')
    type(C_ptr), value :: argument
    integer(C_long_long), pointer :: number
    call C_f_pointer(argument, number)
    twice = 2 * number
  end function

  ! Returns the number of calls that gave the wrong result.
  integer(C_int) function fortran_library_init() bind(C)
    type(C_ptr) :: sde
    integer :: errors(9)
    character(len=20) :: padded = 'steps'

    call papif_sde_init('Fortran', sde, errors(1))
    call papif_sde_register_counter(sde, padded, PAPI_SDE_DELTA, PAPI_SDE_long_long, &
        C_loc(steps), errors(2))
    call papif_sde_register_counter(sde, 'residual', PAPI_SDE_INSTANT, PAPI_SDE_double, &
        C_loc(residual), errors(3))
    call papif_sde_register_counter_cb(sde, 'half steps', PAPI_SDE_DELTA, PAPI_SDE_long_long, &
        C_funloc(twice), C_loc(steps), errors(4))
    call papif_sde_create_counter(sde, 'restarts', PAPI_SDE_DELTA, C_loc(restarts), errors(5))
    call papif_sde_create_recorder(sde, 'sizes', C_sizeof(0_C_int), C_null_funptr, C_loc(sizes), &
        errors(6))
    call papif_sde_add_counter_to_group(sde, 'steps', 'all', PAPI_SDE_SUM, errors(7))
    call papif_sde_add_counter_to_group(sde, 'restarts', 'all', PAPI_SDE_SUM, errors(8))
    call papif_sde_unregister_counter(sde, 'absent', errors(9))
    fortran_library_init = count(errors(:8) /= PAPI_OK) + count(errors(9:) /= PAPI_EINVAL)
  end function

  subroutine fortran_library_work() bind(C)
    integer(C_int), target :: bytes = 7

    steps = steps + 5
    residual = 0.125
    call papif_sde_inc_counter(restarts, 31_C_long_long)
    call papif_sde_record(sizes, C_sizeof(bytes), C_loc(bytes))
    call papif_sde_record(sizes, C_sizeof(bytes), C_loc(bytes))
  end subroutine

end module
