/* Sixteen lanes as one AVX-512 register. */
#include "fold_x86.h"

typedef __m512 vec;
typedef __m512i ivec;

INLINE vec load(const float *p) { return _mm512_loadu_ps(p); }
INLINE void store(float *p, vec a) { _mm512_storeu_ps(p, a); }
INLINE vec splat(float x) { return _mm512_set1_ps(x); }
INLINE vec add(vec a, vec b) { return _mm512_add_ps(a, b); }
INLINE vec sub(vec a, vec b) { return _mm512_sub_ps(a, b); }
INLINE vec mul(vec a, vec b) { return _mm512_mul_ps(a, b); }
INLINE vec divide(vec a, vec b) { return _mm512_div_ps(a, b); }
INLINE vec larger(vec a, vec b) { return _mm512_max_ps(a, b); }
INLINE vec smaller(vec a, vec b) { return _mm512_min_ps(a, b); }
INLINE ivec iload(const int32_t *p) { return _mm512_loadu_si512(p); }
INLINE ivec isplat(int32_t x) { return _mm512_set1_epi32(x); }
INLINE ivec iadd(ivec a, ivec b) { return _mm512_add_epi32(a, b); }
INLINE ivec imul(ivec a, ivec b) { return _mm512_mullo_epi32(a, b); }
INLINE ivec nearest(vec a) { return _mm512_cvtps_epi32(a); }
INLINE vec to_float(ivec a) { return _mm512_cvtepi32_ps(a); }
INLINE ivec load_bytes(const int8_t *p) { return _mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i *)p)); }
INLINE void store_bytes(uint8_t *p, ivec a) { _mm_storeu_si128((__m128i *)p, _mm512_cvtepi32_epi8(a)); }
INLINE vec from_exponent(ivec a) { return _mm512_castsi512_ps(_mm512_slli_epi32(a, 23)); }
INLINE int any_above(vec a, float x) { return _mm512_cmp_ps_mask(a, splat(x), _CMP_GT_OQ); }
INLINE __m256 upper(vec a) { return _mm256_castpd_ps(_mm512_extractf64x4_pd(_mm512_castps_pd(a), 1)); }
INLINE float fold_sum(vec a) { return fold8_sum(_mm256_add_ps(_mm512_castps512_ps256(a), upper(a))); }
INLINE float fold_max(vec a) { return fold8_max(_mm256_max_ps(_mm512_castps512_ps256(a), upper(a))); }
