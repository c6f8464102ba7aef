! The routines that count nothing.
module information
  use, intrinsic :: iso_c_binding
  use checks
  use papi
  use twins
  implicit none
  private
  public :: test_library, test_events, test_machine, test_program, test_timers, test_devices

contains

  integer(c_int) function seven()
    seven = 7
  end function

  subroutine test_library()
    character(2000) :: text
    integer(c_long) :: id
    integer :: check, level, threads

    call PAPIF_is_initialized(level)
    call expect_equal('level before init', level, PAPI_NOT_INITED)
    check = 1
    call PAPIF_library_init(check)
    call expect_equal('init with a wrong version', check, PAPI_EINVAL)
    call PAPIXF_last_error(text)
    call expect_equal('last_error', text, c_text('last_error'))
    call expect('last_error has a text', text /= '')
    call PAPIF_perror('this failure is expected   ')
    check = PAPI_VER_CURRENT
    call PAPIF_library_init(check)
    call expect_equal('init', check, c_answer('PAPI_VER_CURRENT'))

    call PAPIF_set_debug(PAPI_VERB_ECONT, check)
    call expect_equal('set_debug', c_answer('debug'), PAPI_VERB_ECONT)
    call PAPIF_set_debug(PAPI_QUIET, check)
    call PAPIF_thread_init(seven, check)
    call PAPIF_thread_id(id)
    call expect('thread_id', id == 7 .and. c_answer('thread_id') == 7)
    call PAPIF_is_initialized(level)
    call expect_equal('level', level, c_answer('is_initialized'))
    call PAPIF_register_thread(check)
    call expect_equal('register_thread', check, PAPI_OK)
    threads = c_answer('threads')
    call PAPIF_unregister_thread(check)
    call expect_equal('unregister_thread', c_answer('threads'), threads - 1)
    call PAPIF_lock(PAPI_USR1_LOCK, check)
    call expect_equal('lock', check, PAPI_OK)
    call PAPIF_unlock(PAPI_USR1_LOCK, check)
    call expect_equal('unlock', check, PAPI_OK)
    call PAPIF_lock(PAPI_NUM_LOCK, check)
    call expect_equal('a lock that there is not', check, PAPI_EINVAL)
    call PAPIF_get_preload(text, check)
    call expect_equal('get_preload', text, 'LD_PRELOAD')
  end subroutine

  subroutine test_events()
    character(PAPI_HUGE_STR_LEN) :: symbol, long, short, note
    character(8) :: narrow(2)
    integer :: check, code, count, flags

    call PAPIF_event_name_to_code('PAPI_TOT_INS'//repeat(' ', 5000), code, check)
    call expect_equal('name_to_code', code, c_answer('PAPI_TOT_INS'))
    call PAPIF_event_name_to_code('PAPI_L1_DCM'//c_null_char//'ignored', code, check)
    call expect_equal('a name that ends with a NUL', code, c_answer('PAPI_L1_DCM'))
    call PAPIF_event_name_to_code('PAPI_TOT_INS'//repeat(' ', 5000)//'x', code, check)
    call expect('a long name is not cut', check < 0)
    call PAPIF_event_name_to_code('', code, check)
    call expect('an empty name', check < 0)

    symbol = repeat('x', len(symbol))
    call PAPIF_event_code_to_name(PAPI_TOT_INS, symbol, check)
    call expect_equal('code_to_name', symbol, 'PAPI_TOT_INS')
    narrow = 'intact'
    call PAPIF_event_code_to_name(PAPI_TOT_INS, narrow(1), check)
    call expect_equal('a narrow string', narrow(1)//narrow(2), 'PAPI_TOTintact')
    call PAPIF_event_code_to_name(12345, symbol, check)
    call expect('a bad code', check < 0 .and. symbol == '')

    call PAPIF_get_event_info(PAPI_TOT_CYC, symbol, long, short, count, note, flags, check)
    call expect_equal('symbol', symbol, 'PAPI_TOT_CYC')
    call expect_equal('long_descr', long, c_text('long_descr', PAPI_TOT_CYC))
    call expect_equal('short_descr', short, c_text('short_descr', PAPI_TOT_CYC))
    call expect_equal('note', note, c_text('note', PAPI_TOT_CYC))
    call expect_equal('terms', count, c_answer('terms', PAPI_TOT_CYC))

    count = 0
    code = PAPI_PRESET_MASK
    call PAPIF_enum_event(code, PAPI_ENUM_FIRST, check)
    do while (check == PAPI_OK)
      count = count + 1
      call PAPIF_query_event(code, check)
      call expect_equal('query_event', check, c_answer('query_event', code))
      call PAPIF_enum_event(code, PAPI_ENUM_EVENTS, check)
    end do
    call expect_equal('enum_event', count, 108)
    call PAPIF_query_named_event('PAPI_TOT_INS ', check)
    call expect_equal('query_named_event', check, c_answer('query_event', PAPI_TOT_INS))
    call PAPIXF_event_origin(PAPI_TOT_CYC, check)
    call expect_equal('event_origin', check, c_answer('origin', PAPI_TOT_CYC))
  end subroutine

  subroutine test_machine()
    character(PAPI_MAX_STR_LEN) :: vendor_name
    character(200) :: model_name
    integer :: ncpu, nodes, cpus, vendor, model, number
    real :: revision, mhz

    call PAPIF_get_hardware_info(ncpu, nodes, cpus, vendor, vendor_name, model, model_name, &
                                 revision, mhz)
    call expect_equal('ncpu', ncpu, c_answer('ncpu'))
    call expect_equal('nnodes', nodes, c_answer('nnodes'))
    call expect_equal('totalcpus', cpus, c_answer('totalcpus'))
    call expect_equal('vendor', vendor, c_answer('vendor'))
    call expect_equal('vendor_string', vendor_name, c_text('vendor'))
    call expect_equal('model', model, c_answer('model'))
    call expect_equal('model_string', model_name, c_text('model'))
    call expect_equal('revision', int(revision), c_answer('revision'))
    call expect_equal('mhz', int(mhz), c_answer('mhz'))
    call PAPIF_get_clockrate(number)
    call expect_equal('get_clockrate', number, c_answer('mhz'))
    call PAPIF_num_hwctrs(number)
    call expect_equal('num_hwctrs', number, c_answer('num_cmp_hwctrs', 0))
    call PAPIF_num_counters(number)
    call expect_equal('num_counters', number, c_answer('num_cmp_hwctrs', 0))
    call PAPIF_num_cmp_hwctrs(999, number)
    call expect_equal('num_cmp_hwctrs', number, c_answer('num_cmp_hwctrs', 999))
  end subroutine

  subroutine test_program()
    character(10), parameter :: names(6) = ['text_start', 'text_end  ', 'data_start', &
                                            'data_end  ', 'bss_start ', 'bss_end   ']
    character(PAPI_HUGE_STR_LEN) :: path, name
    integer(c_long_long) :: at(6), sizes(PAPIF_DMEM_MAXVAL + 1)
    integer :: check, i

    call PAPIF_get_exe_info(path, name, at(1), at(2), at(3), at(4), at(5), at(6), check)
    call expect_equal('fullname', path, c_text('path'))
    call expect_equal('name', name, c_text('program'))
    do i = 1, size(names)
      call expect_equal(names(i), at(i), c_long_answer(trim(names(i))))
    end do
    sizes = -1
    call PAPIF_get_dmem_info(sizes, check)
    call expect_equal('page size', sizes(PAPIF_DMEM_PAGESIZE), c_long_answer('page size'))
    call expect('resident', sizes(PAPIF_DMEM_RESIDENT) > 0 .and. &
                sizes(PAPIF_DMEM_RESIDENT) < sizes(PAPIF_DMEM_VMSIZE))
    call expect('dmem_info fills twelve', all(sizes(:12) >= 0) .and. sizes(13) == -1)
  end subroutine

  subroutine test_timers()
    character(9), parameter :: names(5) = ['real_cyc ', 'real_nsec', 'real_usec', 'virt_cyc ', &
                                           'virt_usec']
    integer(c_long_long) :: before, time, after
    integer :: i

    do i = 1, size(names)
      before = c_long_answer(trim(names(i)))
      select case (i)
      case (1); call PAPIF_get_real_cyc(time)
      case (2); call PAPIF_get_real_nsec(time)
      case (3); call PAPIF_get_real_usec(time)
      case (4); call PAPIF_get_virt_cyc(time)
      case (5); call PAPIF_get_virt_usec(time)
      end select
      after = c_long_answer(trim(names(i)))
      call expect(names(i), before <= time .and. time <= after)
    end do
  end subroutine

  subroutine test_devices()
    character(PAPI_MAX_STR_LEN) :: text
    integer :: check, handles(4), number, i

    do i = 1, 4
      call PAPIF_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, handles(i), check)
      call expect('enum_dev_type gives three types', (check == PAPI_OK) .eqv. (i <= 3))
    end do
    call PAPIF_get_dev_type_attr(handles(2), PAPI_DEV_TYPE_ATTR__CHAR_NAME, number, text, check)
    call expect_equal('the second type', text, 'NVIDIA')
    call PAPIF_get_dev_type_attr(handles(1), PAPI_DEV_TYPE_ATTR__INT_COUNT, number, text, check)
    call expect_equal('CPUs', number, c_answer('sockets'))
    call PAPIF_get_dev_attr(handles(1), 0, PAPI_DEV_ATTR__CPU_CHAR_NAME, number, text, check)
    call expect_equal('the name of the CPU', text, c_text('model'))
    call PAPIF_get_dev_attr(handles(1), 0, PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT, number, text, check)
    call expect_equal('threads', number, c_answer('totalcpus'))
    call PAPIF_get_dev_attr(99, 0, PAPI_DEV_ATTR__CPU_CHAR_NAME, number, text, check)
    call expect_equal('a bad handle', check, PAPI_EINVAL)
  end subroutine
end module
