      SUBROUTINE THROUGH_F77PAPI
      USE CHECKS
      USE TWINS
      IMPLICIT NONE
      INCLUDE 'f77papi.h'
      INCLUDE 'include_checks.inc'
      END
