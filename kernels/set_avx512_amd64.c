#ifdef AMBIMT_SIMDE /* The same source in portable C, for testing on a CPU without AVX-512. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#include <simde/x86/avx512.h>
#define TARGET
#else
#include <immintrin.h>
#define TARGET __attribute__((target("avx2,avx512f,avx512bw,avx512vnni")))
#endif
#define SET kernels_avx512
#define SPARE_VECTORS 8
#include "prelude.h"

#include "lanes_avx512.h"

#include "gemm_i8_avx512.h"
#include "set.h"
