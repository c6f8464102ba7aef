subroutine through_f90papi()
  use checks
  use twins
  implicit none
  include 'f90papi.h'
  include 'include_checks.inc'
end subroutine
