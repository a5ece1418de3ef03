/* Quantise the input by rows, multiply in integers, scale back. */
#ifndef INPUT_OFFSET
#define INPUT_OFFSET 0
#endif

/* x is about scale * (bytes - zero). 254 steps leave room for both ends to round outwards. */
INLINE void quantise(uint8_t *bytes, const float *x, int k, float *scale, int32_t *zero) {
  vec high = splat(0.0f), low = high;
  for (int i = 0; i < k; i += LANES) {
    high = larger(high, load(x + i));
    low = smaller(low, load(x + i));
  }
  float depth = fold_max(sub(splat(0.0f), low)), range = fold_max(high) + depth;
  float inverse = range > 1e-30f ? 254.0f / range : 0.0f;
  *scale = range / 254.0f;
  *zero = nearest_int(depth * inverse);
  for (int i = 0; i < k; i += LANES)
    store_bytes(bytes + i, iadd(nearest(mul(load(x + i), splat(inverse))), isplat(*zero)));
}

/* Constant shapes let the compiler keep a tile's sums in registers. */
KERNEL __attribute__((noinline)) void any_tile(int rows, int panels, int32_t *out, const uint8_t *a,
                                               const int8_t *w, int k, ahead next) {
  UNROLL for (int r = 1; r <= TILE_ROWS; r++) {
    if (rows != r) continue;
    if (panels == TILE_PANELS) tile(r, TILE_PANELS, out, a, w, k, next);
    else tile(r, 1, out, a, w, k, next);
  }
}

KERNEL void linear(float *y, size_t y_stride, const float *x, size_t x_stride, int m, int n, int k,
                   const int8_t *w, const float *scales, const int32_t *sums, const float *bias,
                   int act, int accumulate, uint8_t *bytes) {
  float row_scale[BLOCK_ROWS];
  int32_t zero[BLOCK_ROWS];
  _Alignas(64) int32_t out[TILE_ROWS * TILE_PANELS * LANES];
  for (; m > 0; m -= BLOCK_ROWS, x += BLOCK_ROWS * x_stride, y += BLOCK_ROWS * y_stride) {
    int block = m < BLOCK_ROWS ? m : BLOCK_ROWS;
    for (int r = 0; r < block; r++)
      quantise(bytes + (size_t)r * k, x + r * x_stride, k, row_scale + r, zero + r);
    for (int column = 0, panels; column < n; column += panels * LANES) {
      panels = n - column >= TILE_PANELS * LANES ? TILE_PANELS : 1;
      size_t size = (size_t)panels * LANES * k, tiles = (block + TILE_ROWS - 1) / TILE_ROWS;
      ahead next = {(uintptr_t)w + (size_t)column * k + (size > 16384 ? size : 16384), 4 * LANES / tiles};
      for (int first = 0; first < block; first += TILE_ROWS, next.at += size / tiles) {
        int rows = block - first < TILE_ROWS ? block - first : TILE_ROWS;
        any_tile(rows, panels, out, bytes + (size_t)first * k, w + (size_t)column * k, k, next);
        for (int p = 0; p < panels; p++) {
          int c = column + p * LANES;
          ivec weight_sum = iload(sums + c);
          vec scale = load(scales + c), shift = load(bias + c);
          for (int r = 0; r < rows; r++) {
            ivec exact = iadd(iload(out + (r * TILE_PANELS + p) * LANES),
                              imul(weight_sum, isplat(INPUT_OFFSET - zero[first + r])));
            vec v = activate(add(mul(to_float(exact), mul(scale, splat(row_scale[first + r]))), shift), act);
            float *target = y + (first + r) * y_stride + c;
            store(target, accumulate ? add(load(target), v) : v);
          }
        }
      }
    }
  }
}
