/* Scaled dot-product attention, and the float product that it is made of. */

INLINE int padded(int count) { return (count + LANES - 1) / LANES * LANES; }

/* In place. Weights that would be under exp(-40) are raised to it, which keeps products normal. */
INLINE void softmax(float *x, int count, float scale) {
  int n = padded(count);
  for (int i = count; i < n; i++) x[i] = -1e30f;
  vec high = load(x), sum = splat(0.0f);
  for (int i = LANES; i < n; i += LANES) high = larger(high, load(x + i));
  high = splat(fold_max(high));
  for (int i = 0; i < n; i += LANES) {
    vec e = exponential(larger(mul(sub(load(x + i), high), splat(scale)), splat(-40.0f)));
    store(x + i, e);
    sum = add(sum, e);
  }
  vec inverse = splat(1.0f / fold_sum(sum));
  for (int i = 0; i < n; i += LANES) store(x + i, mul(load(x + i), inverse));
}

/* c[rows][blocks * LANES] = a[rows][depth] b[depth][blocks * LANES], each sum in the order of depth. */
INLINE void product_tile(int rows, int blocks, float *c, size_t c_stride, const float *a,
                         size_t a_stride, const float *b, size_t b_stride, int depth) {
  vec sums[QUERY_TILE][4];
  UNROLL for (int r = 0; r < rows; r++) UNROLL for (int j = 0; j < blocks; j++) sums[r][j] = splat(0.0f);
  for (int i = 0; i < depth; i++)
    UNROLL for (int j = 0; j < blocks; j++) {
      vec row = load(b + i * b_stride + j * LANES);
      UNROLL for (int r = 0; r < rows; r++) sums[r][j] = add(sums[r][j], mul(splat(a[r * a_stride + i]), row));
    }
  UNROLL for (int r = 0; r < rows; r++) UNROLL for (int j = 0; j < blocks; j++)
    store(c + r * c_stride + j * LANES, sums[r][j]);
}

KERNEL void product(int rows, int n, float *c, size_t c_stride, const float *a, size_t a_stride,
                    const float *b, size_t b_stride, int depth) {
  UNROLL for (int r = 1; r <= QUERY_TILE; r++) {
    if (rows != r) continue;
    int j = 0;
    UNROLL for (int blocks = 4; blocks > 0; blocks--)
      for (; (blocks == 1 || r * blocks <= SPARE_VECTORS) && j + blocks * LANES <= n; j += blocks * LANES)
        product_tile(r, blocks, c + j, c_stride, a, a_stride, b + j, b_stride, depth);
  }
}

KERNEL void multiply(float *c, const float *a, const float *b, int m, int n, int k) {
  for (; m > 0; m -= QUERY_TILE, c += QUERY_TILE * n, a += QUERY_TILE * k)
    product(m < QUERY_TILE ? m : QUERY_TILE, n, c, n, a, k, b, n, k);
}

KERNEL void attend(float *y, const float *q, size_t q_stride, int m, const float *keys,
                   const float *values, size_t v_stride, int count, int heads, int width,
                   int watch, float *watched, float *scores) {
  int size = width / heads, n = padded(count);
  float scale = 1.0f / __builtin_sqrtf((float)size);
  for (int at = 0; at < width; at += size)
    for (size_t first = 0; first < (size_t)m; first += QUERY_TILE) {
      int rows = m - (int)first < QUERY_TILE ? m - (int)first : QUERY_TILE;
      /* A decoder's few queries cannot hide the wait for values that have left the cache. */
      for (int t = 0; m <= QUERY_TILE && t < count; t++)
        for (int i = 0; i < size; i += LANES) __builtin_prefetch(values + t * v_stride + at + i);
      product(rows, n, scores, n, q + first * q_stride + at, q_stride, keys + (size_t)at * n, n, size);
      for (int r = 0; r < rows; r++) softmax(scores + r * n, count, scale);
      for (int i = 0; at < watch * size && i < rows * n; i += LANES) {
        vec share = mul(load(scores + i), splat(1.0f / (float)watch));
        store(watched + first * n + i, at == 0 ? share : add(load(watched + first * n + i), share));
      }
      product(rows, size, y + first * width + at, width, scores, n, values + at, v_stride, count);
    }
}

INLINE void weigh_values(int blocks, float *y, const float *values, int width, const int32_t *paths,
                         const float *weights, int count) {
  vec sums[4];
  UNROLL for (int j = 0; j < blocks; j++) sums[j] = splat(0.0f);
  for (int t = 0; t < count; t++)
    UNROLL for (int j = 0; j < blocks; j++)
      sums[j] = add(sums[j], mul(splat(weights[t]), load(values + (size_t)paths[t] * 2 * width + j * LANES)));
  UNROLL for (int j = 0; j < blocks; j++) store(y + j * LANES, sums[j]);
}

/* scores has heads * padded(count) floats. */
KERNEL void attend_paths(float *y, const float *q, size_t q_stride, int m, const float *cache,
                         const int32_t *paths, int count, int heads, int width, float *scores) {
  int size = width / heads, n = padded(count);
  float scale = 1.0f / __builtin_sqrtf((float)size);
  for (; m > 0; m--, y += width, q += q_stride, paths += count) {
    for (int t = 0; t < count; t++) {
      const float *key = cache + (size_t)paths[t] * 2 * width;
      if (m > 1 && paths[count + t] != paths[t]) /* The next query's own past. */
        for (int i = 0; i < 2 * width; i += LANES) __builtin_prefetch(cache + (size_t)paths[count + t] * 2 * width + i);
      for (int h = 0; h < heads; h++) {
        vec sum = splat(0.0f);
        for (int i = h * size; i < (h + 1) * size; i += LANES) sum = add(sum, mul(load(q + i), load(key + i)));
        scores[h * n + t] = fold_sum(sum);
      }
    }
    for (int h = 0; h < heads; h++) softmax(scores + h * n, count, scale);
    for (int h = 0; h < heads; h++) {
      int i = h * size;
      for (; SPARE_VECTORS >= 4 && i + 4 * LANES <= (h + 1) * size; i += 4 * LANES)
        weigh_values(4, y + i, cache + width + i, width, paths, scores + h * n, count);
      for (; i < (h + 1) * size; i += LANES) weigh_values(1, y + i, cache + width + i, width, paths, scores + h * n, count);
    }
  }
}
