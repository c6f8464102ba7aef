! Each thread counts its own work, of which thread n does n + 1 shares.
program openmp
  use, intrinsic :: iso_c_binding
  use checks
  use omp_lib
  use papi
  use twins
  implicit none
  integer, parameter :: threads = 4, pages = 1000, steps = 100000
  integer(c_long_long) :: values(2, 0:threads - 1)
  integer(c_long) :: ids(0:threads - 1)
  integer :: results(0:threads - 1), check, thread
  logical :: has_presets

  check = PAPI_VER_CURRENT
  call PAPIF_library_init(check)
  call PAPIF_thread_init(omp_get_thread_num, check)
  call PAPIF_query_named_event('perf::PAGE-FAULTS', check)
  if (check /= PAPI_OK) stop 77
  call PAPIF_query_event(PAPI_TOT_INS, check)
  has_presets = check == PAPI_OK
  if (command_argument_count() > 0) call expect('there are presets', has_presets)

  results = PAPI_EMISC
  call omp_set_dynamic(.false.)
  !$omp parallel num_threads(threads) private(thread)
  thread = omp_get_thread_num()
  call PAPIF_thread_id(ids(thread))
  call measure(thread + 1, values(:, thread), results(thread))
  !$omp end parallel

  do thread = 0, threads - 1
    call expect_equal('result', results(thread), PAPI_OK)
    call expect('id', ids(thread) == thread)
    call expect('shares of faults', are_faults_near(values(1, thread), (thread + 1)*pages, pages))
    if (has_presets) call expect('instructions in proportion', &
                                 abs(real(values(2, thread))/real(values(2, 0)) - (thread + 1)) < 0.05)
  end do
  call finish()

contains

  subroutine measure(shares, counts, result)
    integer, intent(in) :: shares
    integer(c_long_long), intent(inout) :: counts(2)
    integer, intent(out) :: result
    integer, volatile :: step
    integer :: set, i

    set = PAPI_NULL
    call PAPIF_create_eventset(set, result)
    call PAPIF_add_named_event(set, 'perf::PAGE-FAULTS', result)
    if (has_presets) call PAPIF_add_event(set, PAPI_TOT_INS, result)
    call PAPIF_start(set, result)
    !$omp barrier
    call PAPIF_reset(set, result)
    call touch_pages(shares*pages)
    do i = 1, shares*steps
      step = i
    end do
    call PAPIF_stop(set, counts, result)
  end subroutine
end program
