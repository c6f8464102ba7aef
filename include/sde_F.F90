! Software-defined events for Fortran 2003 and later. Compile this file with your library, since
! module files differ between compilers, and link with -lsde. sde_lib.h describes each operation.
!
! papif_sde_X takes the arguments of papi_sde_X, then an optional one for the result code. Pass
! addresses with C_loc and C_funloc; that goes for a new event's handle too, or pass C_null_ptr.
module papi_sde_fortran_wrappers
  use, intrinsic :: iso_c_binding
  implicit none

  integer, parameter :: PAPI_SDE_RO = 0, PAPI_SDE_RW = 1
  integer, parameter :: PAPI_SDE_DELTA = 0, PAPI_SDE_INSTANT = 16
  integer, parameter :: PAPI_SDE_long_long = 0, PAPI_SDE_int = 1
  integer, parameter :: PAPI_SDE_double = 2, PAPI_SDE_float = 3
  integer, parameter :: PAPI_SDE_SUM = 0, PAPI_SDE_MAX = 1, PAPI_SDE_MIN = 2
  integer, parameter :: PAPI_OK = 0, PAPI_EINVAL = -1, PAPI_ENOMEM = -2, PAPI_ENOEVNT = -7

  ! What papi_sde_hook_list_events receives. Member X has the interface X_t.
  type, bind(C) :: fptr_struct_t
    type(C_funptr) :: init, shutdown, register_counter, register_counter_cb, unregister_counter, &
        describe_counter, add_counter_to_group, create_counter, inc_counter, create_recorder, &
        create_counting_set, counting_set_insert, counting_set_remove, record, reset_recorder, &
        reset_counter, get_counter_handle
  end type

  abstract interface
    type(C_ptr) function init_t(name) bind(C)
      import
      character(kind=C_char), intent(in) :: name(*)
    end function
    integer(C_int) function shutdown_t(library) bind(C)
      import
      type(C_ptr), value :: library
    end function
    integer(C_int) function register_counter_t(library, name, mode, type, variable) bind(C)
      import
      type(C_ptr), value :: library, variable
      character(kind=C_char), intent(in) :: name(*)
      integer(C_int), value :: mode, type
    end function
    integer(C_int) function register_counter_cb_t(library, name, mode, type, callback, argument) &
        bind(C)
      import
      type(C_ptr), value :: library, argument
      character(kind=C_char), intent(in) :: name(*)
      integer(C_int), value :: mode, type
      type(C_funptr), value :: callback
    end function
    integer(C_int) function unregister_counter_t(library, name) bind(C)
      import
      type(C_ptr), value :: library
      character(kind=C_char), intent(in) :: name(*)
    end function
    integer(C_int) function describe_counter_t(library, name, description) bind(C)
      import
      type(C_ptr), value :: library
      character(kind=C_char), intent(in) :: name(*), description(*)
    end function
    integer(C_int) function add_counter_to_group_t(library, name, group_name, operation) bind(C)
      import
      type(C_ptr), value :: library
      character(kind=C_char), intent(in) :: name(*), group_name(*)
      integer(C_int), value :: operation
    end function
    integer(C_int) function create_counter_t(library, name, mode, counter) bind(C)
      import
      type(C_ptr), value :: library, counter
      character(kind=C_char), intent(in) :: name(*)
      integer(C_int), value :: mode
    end function
    integer(C_int) function inc_counter_t(counter, increment) bind(C)
      import
      type(C_ptr), value :: counter
      integer(C_long_long), value :: increment
    end function
    integer(C_int) function create_recorder_t(library, name, value_size, compare, recorder) &
        bind(C)
      import
      type(C_ptr), value :: library, recorder
      character(kind=C_char), intent(in) :: name(*)
      integer(C_size_t), value :: value_size
      type(C_funptr), value :: compare
    end function
    integer(C_int) function create_counting_set_t(library, name, set) bind(C)
      import
      type(C_ptr), value :: library, set
      character(kind=C_char), intent(in) :: name(*)
    end function
    integer(C_int) function counting_set_insert_t(set, element_size, key_size, element, type_id) &
        bind(C)
      import
      type(C_ptr), value :: set, element
      integer(C_size_t), value :: element_size, key_size
      integer(C_int), value :: type_id
    end function
    integer(C_int) function counting_set_remove_t(set, key_size, element, type_id) bind(C)
      import
      type(C_ptr), value :: set, element
      integer(C_size_t), value :: key_size
      integer(C_int), value :: type_id
    end function
    integer(C_int) function record_t(recorder, value_size, value) bind(C)
      import
      type(C_ptr), value :: recorder, value
      integer(C_size_t), value :: value_size
    end function
    integer(C_int) function reset_recorder_t(recorder) bind(C)
      import
      type(C_ptr), value :: recorder
    end function
    integer(C_int) function reset_counter_t(counter) bind(C)
      import
      type(C_ptr), value :: counter
    end function
    type(C_ptr) function get_counter_handle_t(library, name) bind(C)
      import
      type(C_ptr), value :: library
      character(kind=C_char), intent(in) :: name(*)
    end function
  end interface

  procedure(init_t), bind(C, name='papi_sde_init') :: sde_c_init
  procedure(shutdown_t), bind(C, name='papi_sde_shutdown') :: sde_c_shutdown
  procedure(register_counter_t), bind(C, name='papi_sde_register_counter') :: sde_c_register_counter
  procedure(register_counter_cb_t), bind(C, name='papi_sde_register_counter_cb') :: &
      sde_c_register_counter_cb
  procedure(unregister_counter_t), bind(C, name='papi_sde_unregister_counter') :: &
      sde_c_unregister_counter
  procedure(describe_counter_t), bind(C, name='papi_sde_describe_counter') :: sde_c_describe_counter
  procedure(add_counter_to_group_t), bind(C, name='papi_sde_add_counter_to_group') :: &
      sde_c_add_counter_to_group
  procedure(create_counter_t), bind(C, name='papi_sde_create_counter') :: sde_c_create_counter
  procedure(inc_counter_t), bind(C, name='papi_sde_inc_counter') :: sde_c_inc_counter
  procedure(create_recorder_t), bind(C, name='papi_sde_create_recorder') :: sde_c_create_recorder
  procedure(create_counting_set_t), bind(C, name='papi_sde_create_counting_set') :: &
      sde_c_create_counting_set
  procedure(counting_set_insert_t), bind(C, name='papi_sde_counting_set_insert') :: &
      sde_c_counting_set_insert
  procedure(counting_set_remove_t), bind(C, name='papi_sde_counting_set_remove') :: &
      sde_c_counting_set_remove
  procedure(record_t), bind(C, name='papi_sde_record') :: sde_c_record
  procedure(reset_recorder_t), bind(C, name='papi_sde_reset_recorder') :: sde_c_reset_recorder
  procedure(reset_counter_t), bind(C, name='papi_sde_reset_counter') :: sde_c_reset_counter
  procedure(get_counter_handle_t), bind(C, name='papi_sde_get_counter_handle') :: &
      sde_c_get_counter_handle
  private :: report

contains

  function F_str_to_C(text) result(terminated)
    character(len=*), intent(in) :: text
    character(kind=C_char, len=len_trim(text) + 1) :: terminated
    terminated = trim(text)//C_null_char
  end function

  subroutine report(code, error)
    integer(C_int), intent(in) :: code
    integer, intent(out), optional :: error
    if (present(error)) error = code
  end subroutine

  subroutine papif_sde_init(name, library, error)
    character(len=*), intent(in) :: name
    type(C_ptr), intent(out) :: library
    integer, intent(out), optional :: error
    library = sde_c_init(F_str_to_C(name))
    if (present(error)) error = merge(PAPI_OK, PAPI_EINVAL, C_associated(library))
  end subroutine

  subroutine papif_sde_get_counter_handle(library, name, handle, error)
    type(C_ptr), intent(in) :: library
    character(len=*), intent(in) :: name
    type(C_ptr), intent(out) :: handle
    integer, intent(out), optional :: error
    handle = sde_c_get_counter_handle(library, F_str_to_C(name))
    if (present(error)) error = merge(PAPI_OK, PAPI_ENOEVNT, C_associated(handle))
  end subroutine

  subroutine papif_sde_shutdown(library, error)
    type(C_ptr), intent(in) :: library
    integer, intent(out), optional :: error
    call report(sde_c_shutdown(library), error)
  end subroutine

  subroutine papif_sde_register_counter(library, name, mode, type, variable, error)
    type(C_ptr), intent(in) :: library, variable
    character(len=*), intent(in) :: name
    integer, intent(in) :: mode, type
    integer, intent(out), optional :: error
    call report(sde_c_register_counter(library, F_str_to_C(name), int(mode, C_int), &
        int(type, C_int), variable), error)
  end subroutine

  subroutine papif_sde_register_counter_cb(library, name, mode, type, callback, argument, error)
    type(C_ptr), intent(in) :: library, argument
    character(len=*), intent(in) :: name
    integer, intent(in) :: mode, type
    type(C_funptr), value :: callback
    integer, intent(out), optional :: error
    call report(sde_c_register_counter_cb(library, F_str_to_C(name), int(mode, C_int), &
        int(type, C_int), callback, argument), error)
  end subroutine

  subroutine papif_sde_unregister_counter(library, name, error)
    type(C_ptr), intent(in) :: library
    character(len=*), intent(in) :: name
    integer, intent(out), optional :: error
    call report(sde_c_unregister_counter(library, F_str_to_C(name)), error)
  end subroutine

  subroutine papif_sde_describe_counter(library, name, description, error)
    type(C_ptr), intent(in) :: library
    character(len=*), intent(in) :: name, description
    integer, intent(out), optional :: error
    call report(sde_c_describe_counter(library, F_str_to_C(name), F_str_to_C(description)), error)
  end subroutine

  subroutine papif_sde_add_counter_to_group(library, name, group_name, operation, error)
    type(C_ptr), intent(in) :: library
    character(len=*), intent(in) :: name, group_name
    integer, intent(in) :: operation
    integer, intent(out), optional :: error
    call report(sde_c_add_counter_to_group(library, F_str_to_C(name), F_str_to_C(group_name), &
        int(operation, C_int)), error)
  end subroutine

  subroutine papif_sde_create_counter(library, name, mode, counter, error)
    type(C_ptr), intent(in) :: library, counter
    character(len=*), intent(in) :: name
    integer, intent(in) :: mode
    integer, intent(out), optional :: error
    call report(sde_c_create_counter(library, F_str_to_C(name), int(mode, C_int), counter), error)
  end subroutine

  subroutine papif_sde_inc_counter(counter, increment, error)
    type(C_ptr), intent(in) :: counter
    integer(C_long_long), intent(in) :: increment
    integer, intent(out), optional :: error
    call report(sde_c_inc_counter(counter, increment), error)
  end subroutine

  subroutine papif_sde_create_recorder(library, name, value_size, compare, recorder, error)
    type(C_ptr), intent(in) :: library, recorder
    character(len=*), intent(in) :: name
    integer(C_size_t), intent(in) :: value_size
    type(C_funptr), value :: compare
    integer, intent(out), optional :: error
    call report(sde_c_create_recorder(library, F_str_to_C(name), value_size, compare, recorder), &
        error)
  end subroutine

  subroutine papif_sde_create_counting_set(library, name, set, error)
    type(C_ptr), intent(in) :: library, set
    character(len=*), intent(in) :: name
    integer, intent(out), optional :: error
    call report(sde_c_create_counting_set(library, F_str_to_C(name), set), error)
  end subroutine

  subroutine papif_sde_counting_set_insert(set, element_size, key_size, element, type_id, error)
    type(C_ptr), intent(in) :: set, element
    integer(C_size_t), intent(in) :: element_size, key_size
    integer, intent(in) :: type_id
    integer, intent(out), optional :: error
    call report(sde_c_counting_set_insert(set, element_size, key_size, element, &
        int(type_id, C_int)), error)
  end subroutine

  subroutine papif_sde_counting_set_remove(set, key_size, element, type_id, error)
    type(C_ptr), intent(in) :: set, element
    integer(C_size_t), intent(in) :: key_size
    integer, intent(in) :: type_id
    integer, intent(out), optional :: error
    call report(sde_c_counting_set_remove(set, key_size, element, int(type_id, C_int)), error)
  end subroutine

  subroutine papif_sde_record(recorder, value_size, value, error)
    type(C_ptr), intent(in) :: recorder, value
    integer(C_size_t), intent(in) :: value_size
    integer, intent(out), optional :: error
    call report(sde_c_record(recorder, value_size, value), error)
  end subroutine

  subroutine papif_sde_reset_recorder(recorder, error)
    type(C_ptr), intent(in) :: recorder
    integer, intent(out), optional :: error
    call report(sde_c_reset_recorder(recorder), error)
  end subroutine

  subroutine papif_sde_reset_counter(counter, error)
    type(C_ptr), intent(in) :: counter
    integer, intent(out), optional :: error
    call report(sde_c_reset_counter(counter), error)
  end subroutine

end module
