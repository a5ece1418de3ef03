/* The kernels of one instruction set, as a table that Go calls through.
 *
 * Every set gives the same bits. Integer sums are exact; float sums run in 16
 * lanes and are folded in one order; nothing is fused (ISO C mode in gcc, the
 * pragma in clang). All widths are multiples of LANES. */
#ifndef AMBIMT_KERNELS_H
#define AMBIMT_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif

enum { LANES = 16, BLOCK_ROWS = 96, QUERY_TILE = 4 };
enum { ACT_NONE, ACT_RELU, ACT_GELU, ACT_SWISH };

typedef struct {
  /* y = act(x w' + bias), or y += that. w is [n/16][k/4][16][4], within +-63;
   * sums holds each output's sum of weights. bytes has BLOCK_ROWS * k bytes. */
  void (*linear)(float *y, size_t y_stride, const float *x, size_t x_stride, int m, int n, int k,
                 const int8_t *w, const float *scales, const int32_t *sums, const float *bias,
                 int act, int add, uint8_t *bytes);
  void (*layer_norm)(float *y, const float *x, int m, int n, const float *gain, const float *bias,
                     float epsilon);
  /* y += scale * x */
  void (*add_scaled)(float *y, const float *x, int n, float scale);
  /* y[row] += scales[id] * table[id], for each id that is not negative. */
  void (*add_embeddings)(float *y, int m, int n, const int8_t *table, const float *scales,
                         const int32_t *ids);
  /* keys is [width][count rounded up to LANES]. watched gets the mean weights of the
   * first watch heads, a row of that padded length for each query. */
  void (*attend)(float *y, const float *q, size_t q_stride, int m, const float *keys,
                 const float *values, size_t v_stride, int count, int heads, int width,
                 int watch, float *watched, float *scores);
  /* Query i sees the rows paths[i][0..count) of cache, each a key then a value. */
  void (*attend_paths)(float *y, const float *q, size_t q_stride, int m, const float *cache,
                       const int32_t *paths, int count, int heads, int width, float *scores);
  /* c = a b in floats, where b is [k][n]. For training heads. */
  void (*multiply)(float *c, const float *a, const float *b, int m, int n, int k);
  /* For each row: its k largest entries, first index first among equals, and
   * the sum of exp(x - largest). */
  void (*top_k)(const float *x, size_t stride, int m, int n, int k, int32_t *indices, float *sums);
} kernel_set;

extern const kernel_set kernels_scalar, kernels_avx2, kernels_avxvnni, kernels_avx512, kernels_neon;

#endif
