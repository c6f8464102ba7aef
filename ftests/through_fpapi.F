#include "fpapi.h"
      SUBROUTINE THROUGH_FPAPI
      USE CHECKS
      USE TWINS
      IMPLICIT NONE
#include "include_checks.inc"
      END
