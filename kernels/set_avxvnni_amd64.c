#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))
#define SET kernels_avxvnni
#define SPARE_VECTORS 4
#include "prelude.h"

enum { TILE_ROWS = 6 };

INLINE __m256i dot4(__m256i sum, __m256i a, __m256i w) {
  __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum) : "x"(a), "x"(w));
  return sum;
}

#include "gemm_i8_avx2.h"
#include "lanes_avx2.h"
#include "set.h"
