/* The tile of gemm_i8_scalar.h in 256-bit registers. The includer defines dot4. */
enum { TILE_PANELS = 1 };

INLINE void tile(int rows, int panels, int32_t *out, const uint8_t *a, const int8_t *w, int k, ahead next) {
  (void)panels;
  __m256i sums[TILE_ROWS][2];
  UNROLL for (int r = 0; r < rows; r++) sums[r][0] = sums[r][1] = _mm256_setzero_si256();
  for (int i = 0; i < k; i += 4, w += 4 * LANES) {
    fetch(&next, 1);
    __m256i lo = _mm256_loadu_si256((const __m256i *)w), hi = _mm256_loadu_si256((const __m256i *)w + 1);
    UNROLL for (int r = 0; r < rows; r++) {
      __m256i x = _mm256_set1_epi32(four_bytes(a + (size_t)r * k + i));
      sums[r][0] = dot4(sums[r][0], x, lo);
      sums[r][1] = dot4(sums[r][1], x, hi);
    }
  }
  UNROLL for (int r = 0; r < rows; r++) {
    _mm256_storeu_si256((__m256i *)out + 2 * r, sums[r][0]);
    _mm256_storeu_si256((__m256i *)out + 2 * r + 1, sums[r][1]);
  }
}
