// Package network describes the models, and their layers once for every back end.
package network

import "github.com/ambimt/ambimt/kernels"

// Ops is what a back end computes. T is its matrix of floats, with a row for each piece of a
// batch and no padding; I is its column of ids. Operations that take x first may reuse it.
type Ops[T, I any] interface {
	// Embed returns rows of a table, and AddEmbedding adds them. A negative id is a row of zeros.
	Embed(table *kernels.Quantized, ids I) T
	AddEmbedding(x T, table *kernels.Quantized, ids I) T
	Linear(input T, w *kernels.Packed, act kernels.Activation) T
	AddLinear(x, input T, w *kernels.Packed) T
	Norm(input T, n *Norm) T
	NormInPlace(x T, n *Norm) T
	// Mean averages the rows of input from each start up to its end.
	Mean(input T, starts, ends I) T
	// Gather picks rows of a and b, numbered as if b followed a.
	Gather(a, b T, rows I) T

	// AttendSentence takes queries, keys and values side by side. A row sees its own sentence.
	AttendSentence(qkv T, heads int) T
	// AttendPast is the same for a decoder's step: a row sees itself and its ancestors.
	AttendPast(layer int, qkv T, heads int) T
	// Remember keeps keys and values for AttendSource. That records the mean weights of the first watch heads.
	Remember(layer int, kv T)
	AttendSource(layer int, q T, heads, watch int) T

	// Release ends the life of everything that was made since Mark.
	Mark() int
	Release(mark int)
}

// Norm is a layer normalisation.
type Norm struct {
	Gain, Bias []float32
	Epsilon    float32
}

// Block is a residual step: In, then attention or an activation, then Out.
type Block struct {
	Norm    *Norm
	In, Out *kernels.Packed
}

// Layer is a transformer layer. Only a decoder's has Cross, whose keys and values Memory makes.
type Layer struct {
	Own, Cross, Feed Block
	Memory           *kernels.Packed
}

// Shape is what a stack's weights do not say.
type Shape struct {
	Heads      int     `json:"heads"`
	PreNorm    bool    `json:"pre_norm"`
	Activation string  `json:"activation"`
	Epsilon    float32 `json:"epsilon"`
}

// Stack is a run of layers. BERT and Marian normalise after each block; ours do it before, and once at the end.
type Stack struct {
	Shape
	Layers     []Layer
	Final      *Norm
	activation kernels.Activation
	watch      int // How many heads of a decoder show the word alignment.
}

func residual[T, I any](ops Ops[T, I], s *Stack, b Block, x T, act kernels.Activation, attend func(T) T) T {
	defer ops.Release(ops.Mark())
	inner := x
	if s.PreNorm {
		inner = ops.Norm(x, b.Norm)
	}
	if inner = ops.Linear(inner, b.In, act); attend != nil {
		inner = attend(inner)
	}
	if x = ops.AddLinear(x, inner, b.Out); !s.PreNorm {
		x = ops.NormInPlace(x, b.Norm)
	}
	return x
}

func run[T, I any](ops Ops[T, I], s *Stack, x T) T {
	for i, layer := range s.Layers {
		watch := 0
		if i == max(0, len(s.Layers)-2) { // The last layer but one aligns best, and ours is trained to.
			watch = s.watch
		}
		if layer.Memory == nil {
			x = residual(ops, s, layer.Own, x, kernels.None, func(qkv T) T { return ops.AttendSentence(qkv, s.Heads) })
		} else {
			x = residual(ops, s, layer.Own, x, kernels.None, func(qkv T) T { return ops.AttendPast(i, qkv, s.Heads) })
			x = residual(ops, s, layer.Cross, x, kernels.None, func(q T) T { return ops.AttendSource(i, q, s.Heads, watch) })
		}
		x = residual(ops, s, layer.Feed, x, s.activation, nil)
	}
	if s.Final != nil {
		x = ops.NormInPlace(x, s.Final)
	}
	return x
}

// Encode returns the encoder's states.
func Encode[T, I any](ops Ops[T, I], e *Encoder, ids, positions I) T {
	x := ops.AddEmbedding(ops.Embed(&e.Table, ids), &e.Positions, positions)
	if e.Norm != nil {
		x = ops.NormInPlace(x, e.Norm)
	}
	return run(ops, &e.Stack, x)
}

// BridgeColumns is a batch of Inputs, column by column.
type BridgeColumns[I any] struct {
	Position, Piece, Kind                           I // A row for each source piece.
	HintStart, HintEnd                              I // A row for each hint piece, like the next four.
	HintPosition, HintPiece, HintPrevious, HintKind I
	Order                                           I // Each sentence's source rows, then its hint rows.
}

// Bridge joins the hints to the encoder's states. A Marian model takes none.
func Bridge[T, I any](ops Ops[T, I], t *Translator, states T, c BridgeColumns[I]) T {
	if t.Mix == nil {
		return ops.Gather(states, states, c.Order)
	}
	source := ops.Linear(ops.Norm(states, t.Standardise), t.Mix, kernels.None)
	source = ops.AddEmbedding(source, &t.SourcePositions, c.Position)
	hints := ops.Linear(ops.Mean(source, c.HintStart, c.HintEnd), t.Span, kernels.None)
	hints = ops.AddLinear(hints, ops.Embed(&t.Table.Quantized, c.HintPrevious), t.Previous)
	hints = ops.AddEmbedding(hints, &t.HintPositions, c.HintPosition)
	hints = ops.AddEmbedding(ops.AddEmbedding(hints, &t.Table.Quantized, c.HintPiece), &t.HintKinds, c.HintKind)
	source = ops.AddEmbedding(ops.AddEmbedding(source, &t.Table.Quantized, c.Piece), &t.SourceKinds, c.Kind)
	return ops.Gather(source, hints, c.Order)
}

// Remember runs the bridge's layers, and hands every decoder layer its keys and values.
func Remember[T, I any](ops Ops[T, I], t *Translator, joined T) {
	memory := run(ops, &t.Bridge, joined)
	for i, layer := range t.Decoder.Layers {
		mark := ops.Mark()
		ops.Remember(i, ops.Linear(memory, layer.Memory, kernels.None))
		ops.Release(mark)
	}
}

// Decode takes one step. The product of its result with the translator's table is the logits.
func Decode[T, I any](ops Ops[T, I], t *Translator, pieces, positions I, tags [TagGroups]I) T {
	x := ops.AddEmbedding(ops.Embed(t.Embeddings, pieces), &t.TargetPositions, positions)
	for i := 0; i < len(tags) && t.Mix != nil; i++ {
		x = ops.AddEmbedding(x, &t.Tags, tags[i])
	}
	return run(ops, &t.Decoder, x)
}
