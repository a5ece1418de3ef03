#define TARGET
#define SET kernels_scalar
#define SPARE_VECTORS 1
#include "prelude.h"

#include "gemm_i8_scalar.h"
#include "lanes_scalar.h"
#include "set.h"
