#ifdef AMBIMT_SIMDE /* The same source in portable C, for testing on a CPU without AVX-512. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#include <simde/x86/avx512.h>
#define TARGET
/* SIMDe 0.8 lacks these two. The second holds for 0 to 255. */
#define _mm512_cvtepi8_epi32(a) _mm512_cvtepi16_epi32(_mm256_cvtepi8_epi16(a))
#define _mm512_cvtepi32_epi8(a) \
  _mm_xor_si128(_mm512_cvtsepi32_epi8(_mm512_sub_epi32(a, _mm512_set1_epi32(128))), _mm_set1_epi8(-128))
#else
#include <immintrin.h>
#define TARGET __attribute__((target("avx2,avx512f,avx512bw,avx512vnni")))
#endif
#define SET kernels_avx512
#define SPARE_VECTORS 16
#include "prelude.h"

#include "lanes_avx512.h"

#include "gemm_i8_avx512.h"
#include "set.h"
