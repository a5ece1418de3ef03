package onnx

import (
	"runtime"
	"slices"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/kernels"
)

// worker is network.Worker.
type worker struct {
	*backend
	cache cache
}

func newWorker(b *backend) *worker {
	w := &worker{b, cache{}}
	runtime.AddCleanup(w, cache.release, w.cache)
	return w
}

// padded lays lists out as rows of one length, which is at least 1.
func padded[T any](lists [][]T, fill T) (data []T, length int) {
	length = max(1, len(slices.MaxFunc(lists, func(a, b []T) int { return len(a) - len(b) })))
	for _, list := range lists {
		data = append(append(data, list...), slices.Repeat([]T{fill}, length-len(list))...)
	}
	return data, length
}

// rowsOf is padded as a tensor.
func rowsOf(lists [][]int32) host {
	data, length := padded(lists, 0)
	return tensor(data, len(lists), length)
}

func maskOf(sentences [][]int32) (host, int) {
	zeros := make([][]float32, len(sentences))
	for i, s := range sentences {
		zeros[i] = make([]float32, len(s))
	}
	data, length := padded(zeros, hidden)
	return tensor(data, len(sentences), length), length
}

func (w *worker) Encode(e *network.Encoder, sentences [][]int32) ([]kernels.Matrix, error) {
	if len(sentences) == 0 {
		return nil, nil
	}
	s, err := w.session(sessionKey{e, "encode"}, func() *graph { return encodingGraph(w.Precision, e) })
	if err != nil {
		return nil, err
	}
	pieces, _ := padded(sentences, 0)
	mask, length := maskOf(sentences)
	all, states := kernels.NewMatrix(len(pieces), e.Width()), make([]kernels.Matrix, len(sentences))
	for i, own := range sentences {
		states[i] = all.Slice(i*length, i*length+len(own))
	}
	inputs := map[string]host{"pieces": tensor(pieces), "positions": tensor(slices.Repeat(network.Count(nil, length), len(sentences))), "mask": mask}
	return states, s.run(inputs, map[string]host{"states": tensor(all.Data, all.Rows, all.Cols)}, nil, nil)
}

// keptNames pairs each layer's outputs of one kind with the inputs that they become.
func keptNames(t *network.Translator, output, input string) (kept [][2]string) {
	for i := range 2 * len(t.Decoder.Layers) {
		kept = append(kept, [2]string{cacheName(output, i/2, i%2), cacheName(input, i/2, i%2)})
	}
	return kept
}

func (w *worker) Start(t *network.Translator, inputs []*network.Input, states []kernels.Matrix) (network.Stepper, error) {
	remembering, err := w.session(sessionKey{t, "remember"}, func() *graph { return rememberingGraph(w.Precision, t) })
	if err != nil {
		return nil, err
	}
	s := &stepper{worker: w, translator: t, inputs: inputs}
	if s.session, err = w.session(sessionKey{t, "step"}, func() *graph { return steppingGraph(w.Precision, t) }); err != nil {
		return nil, err
	}
	c := network.Columns(inputs)
	var joined []float32
	var orders, shortlists [][]int32
	for i, in := range inputs {
		size, list := len(in.IDs)+len(in.Hints), in.Shortlist
		if list == nil && hasShortlists(t) {
			list = network.Count(nil, t.Table.Rows)
		}
		joined, shortlists = append(joined, states[i].Data[:states[i].Rows*states[i].Cols]...), append(shortlists, list)
		orders, c.Order = append(orders, c.Order[:size]), c.Order[size:]
		s.asked = append(s.asked, append([]int32{subword.End}, in.Asked...))
	}
	c.Order, _ = padded(orders, 0)
	if c.HintPiece == nil { // No row reads this hint. It keeps empty matrices out of the graph.
		c.HintStart, c.HintEnd, c.HintPosition, c.HintPiece, c.HintPrevious, c.HintKind = []int32{0}, []int32{1}, []int32{0}, []int32{0}, []int32{0}, []int32{0}
	}
	s.mask, s.length = maskOf(orders)
	given := map[string]host{"states": tensor(joined, len(c.Piece), t.Table.Cols), "mask": s.mask, "shortlists": rowsOf(shortlists)}
	for name, column := range bridgeColumns(&c) {
		given[name] = tensor(*column)
	}
	kept := append(keptNames(t, "memory", "memory"), keptNames(t, "present", "past")...)
	if hasShortlists(t) {
		kept = append(kept, [2]string{"allowed", "allowed"})
	}
	w.cache.release()
	return s, remembering.run(given, nil, w.cache, kept)
}
