/* The last three folds of a sum or maximum, in the order of lanes_scalar.h. */
#define FOLD8(op, eight) \
  __m128 x = op(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1)); \
  x = op(x, _mm_movehl_ps(x, x)); \
  return _mm_cvtss_f32(op(x, _mm_shuffle_ps(x, x, 1)))

INLINE float fold8_sum(__m256 a) { FOLD8(_mm_add_ps, a); }
INLINE float fold8_max(__m256 a) { FOLD8(_mm_max_ps, a); }
