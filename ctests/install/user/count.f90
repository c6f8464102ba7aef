! As count.c.
program count
  use papi
  implicit none
  real(8), volatile :: sum = 0
  integer(8) :: values(1)
  integer :: set = PAPI_NULL, check = PAPI_VER_CURRENT, i
  character(500) :: text

  call PAPIF_library_init(check)
  if (check /= PAPI_VER_CURRENT) stop 1
  call PAPIF_create_eventset(set, check)
  call get_command_argument(1, text)
  call PAPIF_add_named_event(set, text, check)
  if (check /= PAPI_OK) then
    call PAPIXF_last_error(text)
    print '(a)', trim(text)
    stop 2
  end if
  call PAPIF_start(set, check)
  do i = 1, 1000
    sum = sum + 1.5d0
  end do
  call PAPIF_stop(set, values, check)
  if (check /= PAPI_OK) stop 1
  print '(i0)', values(1)
end program
