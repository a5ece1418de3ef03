package network

import (
	"fmt"
	"slices"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/kernels"
)

// Encoder turns pieces into states. Norm, on the embeddings, is nil in a Marian model.
type Encoder struct {
	Table, Positions kernels.Quantized
	Norm             *Norm
	Stack            Stack
}

// Width is the size of a state.
func (e *Encoder) Width() int { return e.Table.Cols }

// Translator is the bridge and decoder of one direction.
type Translator struct {
	// Table embeds output pieces, hint pieces and source pieces that can be copied, and is the output layer.
	Table *kernels.Weights
	// Frequent is the first rows of Table, which are on every shortlist.
	Frequent *kernels.Packed
	// Embeddings is what the decoder reads a piece as, and Start is the piece that it reads first.
	Embeddings *kernels.Quantized
	Start      int32

	Standardise         *Norm
	Mix, Span, Previous *kernels.Packed

	SourcePositions, HintPositions, TargetPositions kernels.Quantized
	SourceKinds, HintKinds, Tags                    kernels.Quantized

	Bridge, Decoder Stack
}

// FrequentPieces is how many pieces every shortlist starts with. It must reach the words that grammar
// calls for and no source word is aligned to, such as "Let", "Could" and "whose".
const FrequentPieces = 4096

var activations = map[string]kernels.Activation{"relu": kernels.ReLU, "gelu": kernels.GELU, "swish": kernels.Swish}

// loader checks every shape, so that no bundle can take a kernel outside its buffers.
type loader struct {
	*bundle.Tensors
	Shape
	width int
}

// LoadEncoder reads an encoder with that many pieces.
func LoadEncoder(tensors *bundle.Tensors, shape Shape, pieces int) (*Encoder, error) {
	l := loader{tensors, shape, tensors.Quantized("table").Cols}
	e := &Encoder{Table: l.table("table", pieces), Positions: l.table("positions", MaxLength), Stack: l.stack("layers", false)}
	if l.Has("norm.weight") {
		e.Norm = l.norm("norm")
	}
	return e, l.Err()
}

// LoadTranslator reads a translator with that many output pieces, for an encoder of that width.
func LoadTranslator(tensors *bundle.Tensors, shape Shape, pieces, width int) (*Translator, error) {
	l := loader{tensors, shape, width}
	t := &Translator{
		Table:       l.weights("table", "bias", width),
		Standardise: &Norm{make([]float32, width), make([]float32, width), shape.Epsilon},
		Mix:         l.linear(width, width, "mix"), Span: l.linear(width, width, "span"), Previous: l.linear(width, width, "previous"),
		SourcePositions: l.table("source_position", MaxLength), TargetPositions: l.table("target_position", MaxLength),
		HintPositions: l.table("hint_position", MaxHint), Tags: l.table("tag", Tags),
		SourceKinds: l.table("source_kind", int(HintKinds)), HintKinds: l.table("hint_kind", int(HintKinds)),
		Bridge: l.stack("bridge", false), Decoder: l.stack("decoder", true),
	}
	if l.Err() == nil && (t.Table.Rows != pieces || len(t.Decoder.Layers) == 0) {
		l.Fail("table", "does not match the vocabulary, or there is no decoder")
	}
	if l.Err() != nil {
		return nil, l.Err()
	}
	t.Table.Quantized, t.Embeddings = own(t.Table.Quantized), &t.Table.Quantized
	for i := range width {
		t.Standardise.Gain[i] = 1
	}
	return t.WithFrequent(FrequentPieces), nil
}

// WithFrequent returns a translator of the same weights whose shortlists start with that many pieces.
func (t Translator) WithFrequent(pieces int) *Translator {
	t.Frequent = new(kernels.Packed)
	t.Frequent.Select(t.Table, Count(nil, min(pieces, t.Table.Rows)))
	return &t
}

// Count appends the numbers below n.
func Count(to []int32, n int) []int32 {
	for i := range int32(n) {
		to = append(to, i)
	}
	return to
}

func (l loader) table(name string, rows int) kernels.Quantized {
	q := l.Quantized(name)
	if q.Rows < rows || q.Cols != l.width {
		l.Fail(name, fmt.Sprintf("is %d by %d, not %d by %d", q.Rows, q.Cols, rows, l.width))
	}
	return own(q)
}

// own moves a matrix out of its file, so that the file's memory can be freed.
func own(q kernels.Quantized) kernels.Quantized {
	defer q.Discard()
	q.Values = slices.Clone(q.Values)
	return q
}

func (l loader) norm(name string) *Norm {
	return &Norm{l.Vector(name+".weight", l.width), l.Vector(name+".bias", l.width), l.Epsilon}
}

func (l loader) weights(name, biasName string, inputs int) *kernels.Weights {
	q := l.Quantized(name)
	var bias []float32
	if l.Has(biasName) {
		bias = l.Vector(biasName, q.Rows)
	}
	w, ok := kernels.NewWeights(q, bias)
	if !ok || q.Cols != inputs {
		l.Fail(name, "has the wrong shape or values past 7 bits")
	}
	return w
}

// linear packs layers of one shape into one, whose output is theirs side by side.
func (l loader) linear(outputs, inputs int, names ...string) *kernels.Packed {
	var parts []*kernels.Weights
	for _, name := range names {
		w := l.weights(name+".weight", name+".bias", inputs)
		if l.Err() != nil || w.Rows != outputs {
			l.Fail(name, "has the wrong shape")
			return nil
		}
		parts = append(parts, w)
	}
	packed := kernels.Pack(parts...)
	for _, w := range parts {
		w.Discard()
	}
	return packed
}

func (l loader) stack(name string, decoder bool) Stack {
	activation, known := activations[l.Activation]
	if !known || l.Heads < 1 || l.Heads > l.width || l.width%l.Heads != 0 || !(l.Epsilon > 0) {
		l.Fail(name, fmt.Sprintf("has a shape that is not supported: %+v", l.Shape))
		return Stack{}
	}
	s, w := Stack{Shape: l.Shape, activation: activation, watch: 1}, l.width
	inner := l.Heads * kernels.Padded(w/l.Heads) // A narrow head is stored with zeros to fill its lanes.
	for p := name + ".0."; l.Has(p + "own.q.weight"); p = fmt.Sprintf("%s.%d.", name, len(s.Layers)) {
		hidden := l.Quantized(p + "feed.up.weight").Rows
		layer := Layer{
			Own:  Block{l.norm(p + "own.norm"), l.linear(inner, w, p+"own.q", p+"own.k", p+"own.v"), l.linear(w, inner, p+"own.out")},
			Feed: Block{l.norm(p + "feed.norm"), l.linear(hidden, w, p+"feed.up"), l.linear(w, hidden, p+"feed.down")},
		}
		if decoder {
			layer.Cross = Block{l.norm(p + "cross.norm"), l.linear(inner, w, p+"cross.q"), l.linear(w, inner, p+"cross.out")}
			layer.Memory = l.linear(inner, w, p+"cross.k", p+"cross.v")
		}
		s.Layers = append(s.Layers, layer)
	}
	if l.PreNorm {
		s.Final = l.norm(name + "_norm")
	}
	return s
}
