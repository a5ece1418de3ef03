/* Sixteen lanes as two AVX2 registers. */
#include "fold_x86.h"

typedef struct { __m256 lo, hi; } vec;
typedef struct { __m256i lo, hi; } ivec;

#define BOTH(type, op) return (type){op(a.lo, b.lo), op(a.hi, b.hi)}

INLINE vec load(const float *p) { return (vec){_mm256_loadu_ps(p), _mm256_loadu_ps(p + 8)}; }
INLINE void store(float *p, vec a) { _mm256_storeu_ps(p, a.lo), _mm256_storeu_ps(p + 8, a.hi); }
INLINE vec splat(float x) { return (vec){_mm256_set1_ps(x), _mm256_set1_ps(x)}; }
INLINE vec add(vec a, vec b) { BOTH(vec, _mm256_add_ps); }
INLINE vec sub(vec a, vec b) { BOTH(vec, _mm256_sub_ps); }
INLINE vec mul(vec a, vec b) { BOTH(vec, _mm256_mul_ps); }
INLINE vec divide(vec a, vec b) { BOTH(vec, _mm256_div_ps); }
INLINE vec larger(vec a, vec b) { BOTH(vec, _mm256_max_ps); }
INLINE vec smaller(vec a, vec b) { BOTH(vec, _mm256_min_ps); }
INLINE ivec isplat(int32_t x) { return (ivec){_mm256_set1_epi32(x), _mm256_set1_epi32(x)}; }
INLINE ivec iadd(ivec a, ivec b) { BOTH(ivec, _mm256_add_epi32); }
INLINE ivec imul(ivec a, ivec b) { BOTH(ivec, _mm256_mullo_epi32); }
INLINE ivec nearest(vec a) { return (ivec){_mm256_cvtps_epi32(a.lo), _mm256_cvtps_epi32(a.hi)}; }
INLINE vec to_float(ivec a) { return (vec){_mm256_cvtepi32_ps(a.lo), _mm256_cvtepi32_ps(a.hi)}; }
INLINE float fold_sum(vec a) { return fold8_sum(_mm256_add_ps(a.lo, a.hi)); }
INLINE float fold_max(vec a) { return fold8_max(_mm256_max_ps(a.lo, a.hi)); }

INLINE ivec iload(const int32_t *p) {
  return (ivec){_mm256_loadu_si256((const __m256i *)p), _mm256_loadu_si256((const __m256i *)p + 1)};
}

INLINE ivec load_bytes(const int8_t *p) {
  return (ivec){_mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)p)),
                _mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)(p + 8)))};
}

INLINE void store_bytes(uint8_t *p, ivec a) {
  __m256i words = _mm256_permute4x64_epi64(_mm256_packs_epi32(a.lo, a.hi), 0xD8);
  _mm_storeu_si128((__m128i *)p, _mm_packus_epi16(_mm256_castsi256_si128(words),
                                                  _mm256_extracti128_si256(words, 1)));
}

INLINE vec from_exponent(ivec a) {
  return (vec){_mm256_castsi256_ps(_mm256_slli_epi32(a.lo, 23)),
               _mm256_castsi256_ps(_mm256_slli_epi32(a.hi, 23))};
}

INLINE int any_above(vec a, float x) {
  return _mm256_movemask_ps(_mm256_cmp_ps(_mm256_max_ps(a.lo, a.hi), _mm256_set1_ps(x), _CMP_GT_OQ));
}
