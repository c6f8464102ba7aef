! Compiles only if COUNT_KIND is 8.
subroutine read_counts(set, values, check)
  use papi
  implicit none
  integer :: set, check
  integer(COUNT_KIND) :: values(2)

  call PAPIF_read(set, values, check)
end subroutine
