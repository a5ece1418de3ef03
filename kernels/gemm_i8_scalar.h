/* A tile of the integer product: out[row][panel][lane] = a[row] . w[panel][lane]. */
enum { TILE_ROWS = 1, TILE_PANELS = 1 };

INLINE void tile(int rows, int panels, int32_t *out, const uint8_t *a, const int8_t *w, int k, ahead next) {
  (void)next;
  (void)rows, (void)panels;
  int32_t sums[LANES] = {0};
  for (int i = 0; i < k; i += 4, w += 4 * LANES)
    for (int lane = 0; lane < LANES; lane++)
      for (int j = 0; j < 4; j++) sums[lane] += a[i + j] * w[4 * lane + j];
  memcpy(out, sums, sizeof sums);
}
