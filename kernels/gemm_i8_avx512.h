/* The tile of gemm_i8_scalar.h with VNNI: 24 sums, 4 weights and one input fill 29 registers. */
enum { TILE_ROWS = 6, TILE_PANELS = 4 };

INLINE ivec dot4(ivec sum, ivec a, ivec w) {
#ifdef AMBIMT_SIMDE
  return _mm512_dpbusd_epi32(sum, a, w);
#else
  /* gcc 12 copies the sum to another register around the intrinsic. */
  __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(w));
  return sum;
#endif
}

INLINE void tile(int rows, int panels, int32_t *out, const uint8_t *a, const int8_t *w, int k, ahead next) {
  ivec sums[TILE_ROWS][TILE_PANELS];
  UNROLL for (int r = 0; r < rows; r++) UNROLL for (int p = 0; p < panels; p++) sums[r][p] = isplat(0);
  for (int i = 0; i < k; i += 4, w += 4 * LANES) {
    ivec weights[TILE_PANELS];
    fetch(&next, panels);
    UNROLL for (int p = 0; p < panels; p++) weights[p] = _mm512_loadu_si512(w + (size_t)p * k * LANES);
    UNROLL for (int r = 0; r < rows; r++) {
      ivec x = isplat(four_bytes(a + (size_t)r * k + i));
      UNROLL for (int p = 0; p < panels; p++) sums[r][p] = dot4(sums[r][p], x, weights[p]);
    }
  }
  UNROLL for (int r = 0; r < rows; r++) UNROLL for (int p = 0; p < panels; p++)
    _mm512_storeu_si512(out + (r * TILE_PANELS + p) * LANES, sums[r][p]);
}
