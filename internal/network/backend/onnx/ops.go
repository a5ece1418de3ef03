package onnx

import (
	"fmt"
	"math"
	"slices"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/kernels"
)

// rows is a matrix of a graph. Where it has whole sentences, each is padded to the longest.
type rows struct {
	name  string
	width int
}

// ops is network.Ops as nodes of a graph. Attention reads these inputs:
//
//	mask     [sentences, pieces]  0, or hidden for padding
//	parents  [rows]               a row's row of the step before
//	slots    [sentences, beam]    the rows of each sentence, padded with any row
//	places   [rows]               a row's place among the slots
type ops struct {
	graph
	precision Precision
	tables    map[*kernels.Quantized][2]string
	heads     int // Of the decoder.
}

var _ network.Ops[rows, string] = (*ops)(nil)

// hidden is added to a score to leave it no weight. It is finite in fp16.
const hidden = -3e4

func newOps(p Precision, heads int) *ops {
	return &ops{precision: p, heads: heads, tables: map[*kernels.Quantized][2]string{}}
}

func (o *ops) float() int {
	if o.precision == FP16 {
		return typeHalf
	}
	return typeFloat
}

func (o *ops) cast(x string, kind int) string { return o.op("Cast", x, integer("to", kind)) }

// narrow brings 32-bit floats to the graph's precision, and widen back.
func (o *ops) narrow(x string) string { return o.cast(x, o.float()) }
func (o *ops) widen(x string) string  { return o.cast(x, typeFloat) }

func (o *ops) vector(data ...float32) string { return o.narrow(o.constant(typeFloat, data, len(data))) }

func (o *ops) ids(name string) string { return o.input(name, typeInt32) }

func (o *ops) reshape(x string, shape ...int) string { return o.op("Reshape", x, o.list(shape...)) }

func (o *ops) transpose(x string, order ...int) string {
	return o.op("Transpose", x, integers("perm", order...))
}

func (o *ops) Mark() int   { return 0 }
func (o *ops) Release(int) {}

// Embed relies on Gather counting -1 from the end, where it adds a row of zeros.
func (o *ops) Embed(table *kernels.Quantized, ids string) rows {
	own, ok := o.tables[table]
	if !ok {
		own = [2]string{o.constant(typeInt8, slices.Concat(table.Values, make([]int8, table.Cols)), table.Rows+1, table.Cols),
			o.constant(typeFloat, slices.Concat(table.Scales, []float32{0}), table.Rows+1, 1)}
		o.tables[table] = own
	}
	return rows{o.narrow(o.op("Mul", o.widen(o.op("Gather", own[0], ids)), o.op("Gather", own[1], ids))), table.Cols}
}

func (o *ops) AddEmbedding(x rows, table *kernels.Quantized, ids string) rows {
	return rows{o.op("Add", x.name, o.Embed(table, ids).name), x.width}
}

// product is a layer without its bias, which it returns. The session turns the weights into floats once.
func (o *ops) product(x string, w *kernels.Packed) (string, []float32) {
	values, scales, bias := w.Unpack()
	weights, scale := o.constant(typeInt8, values, w.Inputs, w.Outputs), o.constant(typeFloat, scales, w.Outputs)
	if o.precision == Int8 {
		return o.op("DynamicQuantizeMatMul", x, weights, scale), bias
	}
	return o.op("MatMul", x, o.narrow(o.op("Mul", o.widen(weights), scale))), bias
}

func (o *ops) Linear(input rows, w *kernels.Packed, act kernels.Activation) rows {
	y, bias := o.product(input.name, w)
	switch y = o.op("Add", y, o.vector(bias...)); act {
	case kernels.ReLU:
		y = o.op("Relu", y)
	case kernels.Swish:
		y = o.op("Mul", y, o.op("Sigmoid", y))
	case kernels.GELU:
		y = o.op("Mul", o.op("Mul", y, o.op("Add", o.op("Erf", o.op("Div", y, o.vector(math.Sqrt2))), o.vector(1))), o.vector(0.5))
	}
	return rows{y, w.Outputs}
}

func (o *ops) AddLinear(x, input rows, w *kernels.Packed) rows {
	return rows{o.op("Add", x.name, o.Linear(input, w, kernels.None).name), x.width}
}

func (o *ops) Norm(input rows, n *network.Norm) rows {
	return rows{o.op("LayerNormalization", input.name, o.vector(n.Gain...), o.vector(n.Bias...), fraction("epsilon", n.Epsilon)), input.width}
}

func (o *ops) NormInPlace(x rows, n *network.Norm) rows { return o.Norm(x, n) }

// Mean takes differences of running sums, in 32 bits, which is linear in the batch.
func (o *ops) Mean(input rows, starts, ends string) rows {
	x := o.widen(input.name)
	sums := o.op("CumSum", x, o.constant(typeInt32, []int32{0}))
	last := o.op("Sub", ends, o.constant(typeInt32, []int32{1}))
	total := o.op("Add", o.op("Sub", o.op("Gather", sums, last), o.op("Gather", sums, starts)), o.op("Gather", x, starts))
	return rows{o.narrow(o.op("Div", total, o.reshape(o.widen(o.op("Sub", ends, starts)), -1, 1))), input.width}
}

func (o *ops) Gather(a, b rows, picked string) rows {
	return rows{o.op("Gather", o.op("Concat", a.name, b.name, integer("axis", 0)), picked), a.width}
}

func (o *ops) split(x rows, n int) (parts []string) {
	for range n {
		parts = append(parts, o.name())
	}
	o.node("Split", parts, x.name, integer("axis", 1))
	return parts
}

func (o *ops) mask() string { return o.input("mask", typeFloat) }

// bySentence gives a value the shape [sentences, pieces, heads, size].
func (o *ops) bySentence(x string, heads int) string {
	return o.op("Reshape", x, o.op("Concat", o.op("Shape", o.mask()), o.list(heads, -1), integer("axis", 0)))
}

// attend takes queries as [batch, queries, heads, size], keys as [batch, heads, size, keys] and
// values as [batch, heads, keys, size]. It returns a row for each query, and the weights.
func (o *ops) attend(q, k, v string, width, heads int, masked bool) (rows, string) {
	scores := o.op("MatMul", o.transpose(o.op("Mul", q, o.vector(float32(1/math.Sqrt(float64(width/heads))))), 0, 2, 1, 3), k)
	if masked {
		scores = o.op("Add", scores, o.op("Unsqueeze", o.narrow(o.mask()), o.list(1, 2)))
	}
	weights := o.op("Softmax", scores, integer("axis", -1))
	return rows{o.reshape(o.transpose(o.op("MatMul", weights, v), 0, 2, 1, 3), -1, width), width}, weights
}

func (o *ops) keysAndValues(k, v string, heads int) (string, string) {
	return o.transpose(o.bySentence(k, heads), 0, 2, 3, 1), o.transpose(o.bySentence(v, heads), 0, 2, 1, 3)
}

func (o *ops) AttendSentence(qkv rows, heads int) rows {
	parts := o.split(qkv, 3)
	k, v := o.keysAndValues(parts[1], parts[2], heads)
	y, _ := o.attend(o.bySentence(parts[0], heads), k, v, qkv.width/3, heads, true)
	return y
}

// cacheName names a layer's keys (0) or values (1) of one kind: memory, past or present.
func cacheName(kind string, layer, part int) string {
	return fmt.Sprint(kind, layer, "kv"[part:part+1])
}

func (o *ops) AttendPast(layer int, qkv rows, heads int) rows {
	parts, size := o.split(qkv, 3), qkv.width/3/heads
	var cache [2]string
	for i := range cache {
		past := o.op("Gather", o.input(cacheName("past", layer, i), o.float()), o.ids("parents"))
		cache[i] = o.op("Concat", past, o.reshape(parts[1+i], -1, heads, 1, size), integer("axis", 2))
		o.output(cacheName("present", layer, i), o.float(), cache[i])
	}
	y, _ := o.attend(o.reshape(parts[0], -1, 1, heads, size), o.transpose(cache[0], 0, 1, 3, 2), cache[1], qkv.width/3, heads, false)
	return y
}

func (o *ops) Remember(layer int, kv rows) {
	parts := o.split(kv, 2)
	k, v := o.keysAndValues(parts[0], parts[1], o.heads)
	o.output(cacheName("memory", layer, 0), o.float(), k)
	o.output(cacheName("memory", layer, 1), o.float(), v)
	// The past starts empty, with the values' shape and type.
	for i := range 2 {
		o.output(cacheName("present", layer, i), o.float(), o.op("Slice", v, o.list(0), o.list(0), o.list(2)))
	}
}

// AttendSource lays the rows out by sentence, so that a beam shares its sentence's keys.
func (o *ops) AttendSource(layer int, q rows, heads, watch int) rows {
	queries := o.reshape(o.op("Gather", q.name, o.ids("slots")), 0, 0, heads, -1)
	y, weights := o.attend(queries, o.input(cacheName("memory", layer, 0), o.float()), o.input(cacheName("memory", layer, 1), o.float()), q.width, heads, true)
	if watch > 0 {
		watched := o.op("Slice", weights, o.list(0), o.list(watch), o.list(1))
		o.output("attention", typeFloat, o.widen(o.op("ReduceMean", watched, integers("axes", 1))))
	}
	return rows{o.op("Gather", y.name, o.ids("places")), y.width}
}
