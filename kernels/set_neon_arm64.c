#include <arm_neon.h>

#ifdef __clang__
#define TARGET __attribute__((target("dotprod")))
#else
#define TARGET __attribute__((target("arch=armv8.2-a+dotprod")))
#endif
#define SET kernels_neon
#define SPARE_VECTORS 4
#include "prelude.h"

#include "lanes_neon.h"

#include "gemm_i8_neon.h"
#include "set.h"
