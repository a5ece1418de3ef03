/* The tile of gemm_i8_scalar.h with SDOT. It multiplies signed bytes, so the
 * inputs lose 128 here and linear.h gives it back through INPUT_OFFSET. */
enum { TILE_ROWS = 4, TILE_PANELS = 1 };
#define INPUT_OFFSET 128

INLINE void tile(int rows, int panels, int32_t *out, const uint8_t *a, const int8_t *w, int k, ahead next) {
  (void)panels;
  ivec sums[TILE_ROWS];
  UNROLL for (int r = 0; r < rows; r++) sums[r] = isplat(0);
  for (int i = 0; i < k; i += 16, w += 16 * LANES) {
    fetch(&next, 4);
    int8x16_t x[TILE_ROWS];
    UNROLL for (int r = 0; r < rows; r++)
      x[r] = vreinterpretq_s8_u8(veorq_u8(vld1q_u8(a + (size_t)r * k + i), vdupq_n_u8(INPUT_OFFSET)));
    UNROLL for (int c = 0; c < 4; c++) {
      const int8_t *column = w + 16 * c;
      int8x16_t w0 = vld1q_s8(column), w1 = vld1q_s8(column + 64);
      int8x16_t w2 = vld1q_s8(column + 128), w3 = vld1q_s8(column + 192);
      UNROLL for (int r = 0; r < rows; r++) {
        int32x4_t sum = vdotq_laneq_s32(vdotq_laneq_s32(sums[r].v[c], w0, x[r], 0), w1, x[r], 1);
        sums[r].v[c] = vdotq_laneq_s32(vdotq_laneq_s32(sum, w2, x[r], 2), w3, x[r], 3);
      }
    }
  }
  UNROLL for (int r = 0; r < rows; r++) UNROLL for (int c = 0; c < 4; c++)
    vst1q_s32(out + r * LANES + 4 * c, sums[r].v[c]);
}
