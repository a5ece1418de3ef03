#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))
#define SET kernels_avx2
#define SPARE_VECTORS 4
#include "prelude.h"

enum { TILE_ROWS = 5 };

/* Weights are within +-63, so two products reach 32,130 and VPMADDUBSW cannot saturate. */
INLINE __m256i dot4(__m256i sum, __m256i a, __m256i w) {
  sum = _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_maddubs_epi16(a, w), _mm256_set1_epi16(1)));
  __asm__("" : "+x"(sum)); /* Keeps gcc from gathering the products first and spilling them. */
  return sum;
}

#include "gemm_i8_avx2.h"
#include "lanes_avx2.h"
#include "set.h"
