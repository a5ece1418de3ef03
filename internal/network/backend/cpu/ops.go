package cpu

import (
	"slices"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/kernels"
)

type matrix = kernels.Matrix

// ops is network.Ops on our kernels.
type ops struct {
	arena
	unit *kernels.Unit
	// groups are the runs of rows that belong to one sentence each.
	groups []group

	kept      arena      // Lives as long as a batch.
	memories  [][]memory // By sentence, then layer.
	past      []matrix   // By layer: the key and value of every row of every step so far.
	paths     []int32    // For each row, its rows of past.
	attention [][]float32
	watched   arena
}

type group struct{ sentence, from, to int }

type memory struct {
	keys   []float32
	values matrix
}

var _ network.Ops[matrix, []int32] = (*ops)(nil)

func (o *ops) Embed(table *kernels.Quantized, ids []int32) matrix {
	x := o.matrix(len(ids), table.Cols)
	clear(x.Data)
	return o.AddEmbedding(x, table, ids)
}

func (o *ops) AddEmbedding(x matrix, table *kernels.Quantized, ids []int32) matrix {
	o.unit.AddEmbeddings(x, *table, ids)
	return x
}

func (o *ops) Linear(input matrix, w *kernels.Packed, act kernels.Activation) matrix {
	y := o.matrix(input.Rows, w.Outputs)
	o.unit.Linear(y, input, w, act)
	return y
}

func (o *ops) AddLinear(x, input matrix, w *kernels.Packed) matrix {
	o.unit.AddLinear(x, input, w)
	return x
}

func (o *ops) Norm(input matrix, n *network.Norm) matrix {
	y := o.matrix(input.Rows, input.Cols)
	o.unit.LayerNorm(y, input, n.Gain, n.Bias, n.Epsilon)
	return y
}

func (o *ops) NormInPlace(x matrix, n *network.Norm) matrix {
	o.unit.LayerNorm(x, x, n.Gain, n.Bias, n.Epsilon)
	return x
}

func (o *ops) Mean(input matrix, starts, ends []int32) matrix {
	y := o.matrix(len(starts), input.Cols)
	clear(y.Data)
	for i, start := range starts {
		for row := start; row < ends[i]; row++ {
			o.unit.AddScaled(y.Row(i), input.Row(int(row)), 1/float32(ends[i]-start))
		}
	}
	return y
}

func (o *ops) Gather(a, b matrix, rows []int32) matrix {
	y := o.matrix(len(rows), a.Cols)
	for i, row := range rows {
		if int(row) < a.Rows {
			copy(y.Row(i), a.Row(int(row)))
		} else {
			copy(y.Row(i), b.Row(int(row)-a.Rows))
		}
	}
	return y
}

func transposed(in *arena, keys matrix) []float32 {
	to := in.floats(keys.Cols * kernels.Padded(keys.Rows))
	kernels.Transpose(to, keys)
	return to
}

func (o *ops) AttendSentence(qkv matrix, heads int) matrix {
	w := qkv.Cols / 3
	y := o.matrix(qkv.Rows, w)
	for _, g := range o.groups {
		mark, own := o.Mark(), qkv.Slice(g.from, g.to)
		o.unit.Attend(y.Slice(g.from, g.to), own.Columns(0, w), transposed(&o.arena, own.Columns(w, 2*w)), own.Columns(2*w, 3*w), heads, 0, nil)
		o.Release(mark)
	}
	return y
}

func (o *ops) AttendPast(layer int, qkv matrix, heads int) matrix {
	w, past := qkv.Cols/3, &o.past[layer]
	past.Data = slices.Grow(past.Data, qkv.Rows*2*w)
	for row := range qkv.Rows {
		past.Data = append(past.Data, qkv.Row(row)[w:]...)
	}
	past.Rows, past.Cols, past.Stride = past.Rows+qkv.Rows, 2*w, 2*w
	y := o.matrix(qkv.Rows, w)
	o.unit.AttendPaths(y, qkv.Columns(0, w), *past, o.paths, heads)
	return y
}

func (o *ops) Remember(layer int, kv matrix) {
	w := kv.Cols / 2
	for _, g := range o.groups {
		own := kv.Slice(g.from, g.to)
		m := memory{transposed(&o.kept, own.Columns(0, w)), o.kept.matrix(own.Rows, w)}
		for row := range own.Rows {
			copy(m.values.Row(row), own.Row(row)[w:])
		}
		o.memories[g.sentence] = append(o.memories[g.sentence][:layer], m)
	}
}

func (o *ops) AttendSource(layer int, q matrix, heads, watch int) matrix {
	y := o.matrix(q.Rows, q.Cols)
	for _, g := range o.groups {
		m := o.memories[g.sentence][layer]
		var weights []float32
		if watch > 0 {
			stride := kernels.Padded(m.values.Rows)
			weights = o.watched.floats((g.to - g.from) * stride)
			for row := range g.to - g.from {
				o.attention = append(o.attention, weights[row*stride:][:m.values.Rows])
			}
		}
		o.unit.Attend(y.Slice(g.from, g.to), q.Slice(g.from, g.to), m.keys, m.values, heads, watch, weights)
	}
	return y
}
