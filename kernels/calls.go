package kernels

/*
#include "kernels.h"

static void linear(kernel_set *s, float *y, size_t ys, float *x, size_t xs, int m, int n, int k, int8_t *w,
                   float *scales, int32_t *sums, float *bias, int act, int add, uint8_t *bytes) {
  s->linear(y, ys, x, xs, m, n, k, w, scales, sums, bias, act, add, bytes);
}
static void layer_norm(kernel_set *s, float *y, float *x, int m, int n, float *gain, float *bias, float e) {
  s->layer_norm(y, x, m, n, gain, bias, e);
}
static void add_scaled(kernel_set *s, float *y, float *x, int n, float scale) { s->add_scaled(y, x, n, scale); }
static void add_embeddings(kernel_set *s, float *y, int m, int n, int8_t *table, float *scales, int32_t *ids) {
  s->add_embeddings(y, m, n, table, scales, ids);
}
static void attend(kernel_set *s, float *y, float *q, size_t qs, int m, float *keys, float *values, size_t vs,
                   int count, int heads, int width, int watch, float *watched, float *scores) {
  s->attend(y, q, qs, m, keys, values, vs, count, heads, width, watch, watched, scores);
}
static void attend_paths(kernel_set *s, float *y, float *q, size_t qs, int m, float *cache, int32_t *paths,
                         int count, int heads, int width, float *scores) {
  s->attend_paths(y, q, qs, m, cache, paths, count, heads, width, scores);
}
static void multiply(kernel_set *s, float *c, float *a, float *b, int m, int n, int k) { s->multiply(c, a, b, m, n, k); }
static void top_k(kernel_set *s, float *x, size_t stride, int m, int n, int k, int32_t *best, float *sums) {
  s->top_k(x, stride, m, n, k, best, sums);
}

static void transpose(float *to, int to_stride, float *from, size_t from_stride, int rows, int cols) {
  for (int c = 0; c < cols; c += 4, to += 4 * to_stride) {
    for (int r = 0; r < rows; r++) {
      const float *four = from + r * from_stride + c;
      to[r] = four[0], to[to_stride + r] = four[1], to[2 * to_stride + r] = four[2], to[3 * to_stride + r] = four[3];
    }
    for (int r = rows; r < to_stride; r++) to[r] = to[to_stride + r] = to[2 * to_stride + r] = to[3 * to_stride + r] = 0;
  }
}

static int sum_rows(int32_t *sums, int8_t *values, int rows, int cols, int limit) {
  uint8_t outside = 0;
  for (int r = 0; r < rows; r++) {
    int32_t sum = 0;
    for (int c = 0; c < cols; c += LANES, values += LANES)
      for (int i = 0; i < LANES; i++) {
        sum += values[i];
        outside |= (uint8_t)(values[i] + limit) > (uint8_t)(2 * limit);
      }
    sums[r] = sum;
  }
  return !outside;
}
*/
import "C"

import "unsafe"

// Activation is applied to a layer's output.
type Activation int

// The activations.
const (
	None  Activation = C.ACT_NONE
	ReLU  Activation = C.ACT_RELU
	GELU  Activation = C.ACT_GELU
	Swish Activation = C.ACT_SWISH
)

func floats(s []float32) *C.float { return (*C.float)(unsafe.SliceData(s)) }
func ints(s []int32) *C.int32_t   { return (*C.int32_t)(unsafe.SliceData(s)) }
func bytes(s []int8) *C.int8_t    { return (*C.int8_t)(unsafe.SliceData(s)) }

func sumRows(sums []int32, q Quantized) bool {
	return C.sum_rows(ints(sums), bytes(q.Values), C.int(q.Rows), C.int(q.Cols), MaxWeight) != 0
}

// Linear sets y to act(x w' + bias). Each row of x is first rounded to 8 bits.
func (u *Unit) Linear(y, x Matrix, w *Packed, act Activation) { u.linear(y, x, w, act, 0) }

// AddLinear adds x w' + bias to y.
func (u *Unit) AddLinear(y, x Matrix, w *Packed) { u.linear(y, x, w, None, 1) }

func (u *Unit) linear(y, x Matrix, w *Packed, act Activation, add C.int) {
	need(x.sound() && y.sound() && x.Rows == y.Rows && x.Cols == w.Inputs && y.Cols == w.Outputs)
	u.bytes = Grow(u.bytes, C.BLOCK_ROWS*x.Cols)
	C.linear(u.set, floats(y.Data), C.size_t(y.Stride), floats(x.Data), C.size_t(x.Stride),
		C.int(x.Rows), C.int(y.Cols), C.int(x.Cols), bytes(w.values), floats(w.scales), ints(w.sums),
		floats(w.bias), C.int(act), add, (*C.uint8_t)(&u.bytes[0]))
}

// LayerNorm normalises each row of x into y, which may be x.
func (u *Unit) LayerNorm(y, x Matrix, gain, bias []float32, epsilon float32) {
	need(x.dense() && y.dense() && x.Rows == y.Rows && x.Cols == y.Cols && len(gain) == x.Cols && len(bias) == x.Cols)
	C.layer_norm(u.set, floats(y.Data), floats(x.Data), C.int(x.Rows), C.int(x.Cols), floats(gain), floats(bias), C.float(epsilon))
}

// AddScaled adds scale times x to y.
func (u *Unit) AddScaled(y, x []float32, scale float32) {
	need(len(x) == len(y) && len(x)%Lanes == 0)
	C.add_scaled(u.set, floats(y), floats(x), C.int(len(x)), C.float(scale))
}

// AddEmbeddings adds row ids[i] of the table to row i of y. A negative id adds nothing.
func (u *Unit) AddEmbeddings(y Matrix, table Quantized, ids []int32) {
	need(y.dense() && y.Cols == table.Cols && y.Rows == len(ids))
	for _, id := range ids {
		need(int(id) < table.Rows)
	}
	C.add_embeddings(u.set, floats(y.Data), C.int(y.Rows), C.int(y.Cols), bytes(table.Values), floats(table.Scales), ints(ids))
}

// Multiply sets c to a b, in floats.
func (u *Unit) Multiply(c, a, b Matrix) {
	need(a.dense() && b.dense() && c.dense() && a.Cols == b.Rows && c.Rows == a.Rows && c.Cols == b.Cols)
	C.multiply(u.set, floats(c.Data), floats(a.Data), floats(b.Data), C.int(c.Rows), C.int(c.Cols), C.int(a.Cols))
}

// Transpose writes keys as Attend reads them: keys.Cols rows of Padded(keys.Rows) floats.
func Transpose(to []float32, keys Matrix) {
	need(keys.sound() && len(to) == keys.Cols*Padded(keys.Rows))
	C.transpose(floats(to), C.int(Padded(keys.Rows)), floats(keys.Data), C.size_t(keys.Stride), C.int(keys.Rows), C.int(keys.Cols))
}

// Attend lets every query see every key. watched gets the mean weights of the first watch
// heads: Padded(values.Rows) for each query.
func (u *Unit) Attend(y, queries Matrix, keys []float32, values Matrix, heads, watch int, watched []float32) {
	n, width := Padded(values.Rows), y.Cols
	need(y.dense() && queries.sound() && values.sound() && queries.Rows == y.Rows && queries.Cols == width && values.Cols == width)
	need(n > 0 && width%(heads*Lanes) == 0 && len(keys) == width*n && (watch == 0 || len(watched) == y.Rows*n))
	u.scores = Grow(u.scores, C.QUERY_TILE*n)
	C.attend(u.set, floats(y.Data), floats(queries.Data), C.size_t(queries.Stride), C.int(y.Rows), floats(keys),
		floats(values.Data), C.size_t(values.Stride), C.int(values.Rows), C.int(heads), C.int(width), C.int(watch), floats(watched), floats(u.scores))
}

// AttendPaths lets each query see the rows of cache that its equal share of paths names.
// A row of cache is a key and then a value, so beams share their past without copying it.
func (u *Unit) AttendPaths(y, queries, cache Matrix, paths []int32, heads int) {
	count, width := len(paths)/y.Rows, y.Cols
	need(y.dense() && queries.sound() && cache.dense() && queries.Rows == y.Rows && queries.Cols == width)
	need(count > 0 && width%(heads*Lanes) == 0 && cache.Cols == 2*width)
	for _, row := range paths {
		need(uint(row) < uint(cache.Rows))
	}
	u.scores = Grow(u.scores, heads*Padded(count))
	C.attend_paths(u.set, floats(y.Data), floats(queries.Data), C.size_t(queries.Stride), C.int(y.Rows),
		floats(cache.Data), ints(paths), C.int(count), C.int(heads), C.int(width), floats(u.scores))
}

// TopK fills best with the columns of each row's largest logits, an equal share for each row,
// and logSums with what to subtract from a row to get its log softmax.
func (u *Unit) TopK(logits Matrix, best []int32, logSums []float32) {
	k := len(best) / logits.Rows
	need(logits.sound() && k > 0 && k <= logits.Cols && len(logSums) == logits.Rows)
	C.top_k(u.set, floats(logits.Data), C.size_t(logits.Stride), C.int(logits.Rows), C.int(logits.Cols), C.int(k), ints(best), floats(logSums))
	for r := range logSums {
		logSums[r] = logits.Row(r)[best[r*k]] + Log(logSums[r])
	}
}
