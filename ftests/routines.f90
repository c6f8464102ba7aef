! Runs every routine. The build also makes a fixed-form copy, which does without the module. With
! the argument "presets", a machine that can't count them is a failure.
program routines
  use checks
  use counting
  use information
  use papi
  use twins
  implicit none
  external :: through_fpapi, through_f77papi, through_f90papi
  integer :: check

  call test_library()
  if (command_argument_count() > 0) then
    call expect_equal('there are presets', c_answer('query_event', PAPI_TOT_INS), PAPI_OK)
  end if
  call test_events()
  call test_machine()
  call test_program()
  call test_timers()
  call test_devices()
  call through_fpapi()
  call through_f77papi()
  call through_f90papi()
  call PAPIF_query_named_event('perf::PAGE-FAULTS', check)
  if (check == PAPI_OK) then
    call test_sets()
    call test_counting()
    call test_options()
    call test_inheritance()
    call test_counters()
    call test_rates()
    call test_regions()
  else
    call PAPIF_perror('the routines that count are left out')
  end if
  call PAPIF_shutdown()
  call expect_equal('shutdown', c_answer('is_initialized'), PAPI_NOT_INITED)
  call finish()
end program
