/* What the shim and the Go side share. */
#ifndef AMBIMT_SHIM_H
#define AMBIMT_SHIM_H

#include <stdlib.h>

#include "../include/ambimt.h"

enum {
  METHOD_TRANSLATE,
  METHOD_TOKENIZE,
  METHOD_SUBSTITUTE_NAMES,
  METHOD_RESTORE,
  METHOD_SCORE,
  METHOD_TAG_SENSES,
  METHOD_NORMALIZE
};

#endif
