// Package cpu runs the network on our own kernels.
package cpu

import (
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/kernels"
)

// chunkRows is about how many pieces go through a stack together: enough to pay for reading the
// weights, and few enough that their states stay in the core's cache.
const chunkRows = 192

// Worker holds the memory of one goroutine's work, which it reuses from batch to batch.
type Worker struct {
	ops     ops
	states  arena
	stepper stepper
}

// NewWorker returns a worker on an instruction set.
func NewWorker(isa kernels.ISA) *Worker { return &Worker{ops: ops{unit: isa.NewUnit()}} }

// Backend runs networks on an instruction set. Its batches keep the kernels busy, and stay in the cache.
func Backend(isa kernels.ISA) network.Backend {
	return network.Backend{NewWorker: func() network.Worker { return NewWorker(isa) }, Rows: 32, Bytes: 4096}
}

// Unit returns the worker's kernels.
func (w *Worker) Unit() *kernels.Unit { return w.ops.unit }

// inChunks calls run for runs of sentences, with the groups set from each one's number of rows.
func (o *ops) inChunks(sentences int, rows func(sentence int) int, run func()) {
	for next := 0; next < sentences; {
		o.groups = o.groups[:0]
		for at := 0; next < sentences && (at == 0 || at+rows(next) <= chunkRows); next++ {
			o.groups = append(o.groups, group{next, at, at + rows(next)})
			at += rows(next)
		}
		o.Release(0)
		run()
	}
}

// States is Encode for one sentence.
func (w *Worker) States(e *network.Encoder, ids []int32) kernels.Matrix {
	states, _ := w.Encode(e, [][]int32{ids})
	return states[0]
}

// Encode is part of network.Worker. It never fails.
func (w *Worker) Encode(e *network.Encoder, sentences [][]int32) ([]kernels.Matrix, error) {
	o, states := &w.ops, make([]matrix, len(sentences))
	w.states.Release(0)
	o.inChunks(len(sentences), func(i int) int { return len(sentences[i]) }, func() {
		var ids, positions []int32
		for _, g := range o.groups {
			ids, positions = append(ids, sentences[g.sentence]...), network.Count(positions, g.to-g.from)
		}
		x := network.Encode(o, e, ids, positions)
		kept := w.states.matrix(x.Rows, x.Cols)
		copy(kept.Data, x.Data)
		for _, g := range o.groups {
			states[g.sentence] = kept.Slice(g.from, g.to)
		}
	})
	return states, nil
}

// Start is part of network.Worker. It never fails.
func (w *Worker) Start(t *network.Translator, inputs []*network.Input, states []kernels.Matrix) (network.Stepper, error) {
	o := &w.ops
	o.kept.Release(0)
	o.memories, o.past = resize(o.memories, len(inputs)), resize(o.past, len(t.Decoder.Layers))
	for i := range o.past {
		o.past[i] = matrix{Data: o.past[i].Data[:0]}
	}
	o.inChunks(len(inputs), func(i int) int { return len(inputs[i].IDs) + len(inputs[i].Hints) }, func() {
		first, end := o.groups[0].sentence, o.groups[len(o.groups)-1].sentence+1
		columns := network.Columns(inputs[first:end])
		x, at := o.matrix(len(columns.Piece), t.Table.Cols), 0
		for _, s := range states[first:end] {
			at += copy(x.Data[at:], s.Data[:s.Rows*s.Cols])
		}
		network.Remember(o, t, network.Bridge(o, t, x, columns))
	})
	w.stepper.start(o, t, inputs)
	return &w.stepper, nil
}

// resize keeps the elements that s has, even past its length, for the memory that they hold.
func resize[T any](s []T, n int) []T {
	return append(s[:cap(s)], make([]T, max(0, n-cap(s)))...)[:n]
}
