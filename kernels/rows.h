/* Kernels that treat each row by itself. */

KERNEL void layer_norm(float *y, const float *x, int m, int n, const float *gain, const float *bias,
                       float epsilon) {
  for (; m > 0; m--, x += n, y += n) {
    vec sum = splat(0.0f), squares = sum;
    for (int i = 0; i < n; i += LANES) sum = add(sum, load(x + i));
    vec mean = splat(fold_sum(sum) / (float)n);
    for (int i = 0; i < n; i += LANES) {
      vec d = sub(load(x + i), mean);
      squares = add(squares, mul(d, d));
    }
    vec scale = splat(1.0f / __builtin_sqrtf(fold_sum(squares) / (float)n + epsilon));
    for (int i = 0; i < n; i += LANES)
      store(y + i, add(mul(mul(sub(load(x + i), mean), scale), load(gain + i)), load(bias + i)));
  }
}

KERNEL void add_scaled(float *y, const float *x, int n, float scale) {
  for (int i = 0; i < n; i += LANES) store(y + i, add(load(y + i), mul(load(x + i), splat(scale))));
}

KERNEL void add_embeddings(float *y, int m, int n, const int8_t *table, const float *scales,
                           const int32_t *ids) {
  for (int r = 0; r < m; r++, y += n) {
    if (ids[r] < 0) continue;
    const int8_t *row = table + (size_t)ids[r] * n;
    for (int i = 0; i < n; i += LANES)
      store(y + i, add(load(y + i), mul(to_float(load_bytes(row + i)), splat(scales[ids[r]]))));
  }
}

KERNEL void top_k(const float *x, size_t stride, int m, int n, int k, int32_t *best, float *sums) {
  for (int r = 0; r < m; r++, x += stride, best += k) {
    int found = 0;
    for (int block = 0; block < n; block += LANES) {
      if (found == k && !any_above(load(x + block), x[best[k - 1]])) continue;
      for (int i = block; i < block + LANES; i++) {
        if (found == k && !(x[i] > x[best[k - 1]])) continue;
        int place = found < k ? found++ : k - 1;
        for (; place > 0 && x[i] > x[best[place - 1]]; place--) best[place] = best[place - 1];
        best[place] = i;
      }
    }
    vec sum = splat(0.0f), largest = splat(x[best[0]]);
    for (int i = 0; i < n; i += LANES) sum = add(sum, exponential(sub(load(x + i), largest)));
    sums[r] = fold_sum(sum);
  }
}
