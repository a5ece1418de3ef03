package network

import (
	"math"
	"slices"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/kernels"
)

// MarianLength is how many pieces a Marian encoder reads.
const MarianLength = 2 * MaxLength

// MarianShape is what a Marian model's weights do not say.
type MarianShape struct {
	Encoder Shape   `json:"encoder"`
	Decoder Shape   `json:"decoder"`
	Scale   float32 `json:"scale"` // Of the embeddings.
	Start   int32   `json:"start"`
}

// LoadMarian reads a model with that many source and output pieces. An embedding table that the
// tensors lack is the output layer's.
func LoadMarian(tensors *bundle.Tensors, shape MarianShape, sources, pieces int) (*Encoder, *Translator, error) {
	width := tensors.Quantized("table").Cols
	encoder, decoder := loader{tensors, shape.Encoder, width}, loader{tensors, shape.Decoder, width}
	e := &Encoder{Stack: encoder.stack("encoder", false)}
	t := &Translator{Table: decoder.weights("table", "bias", width), Decoder: decoder.stack("decoder", true), Start: shape.Start}
	if tensors.Err() == nil && (t.Table.Rows != pieces || len(t.Decoder.Layers) == 0 || shape.Start < 0 || int(shape.Start) >= pieces || !tensors.Has("source_table") && sources != pieces) {
		tensors.Fail("table", "does not match the vocabulary, or there is no decoder")
	}
	if tensors.Err() != nil {
		return nil, nil, tensors.Err()
	}
	t.Table.Quantized = own(t.Table.Quantized)
	t.Frequent, t.Decoder.watch = kernels.Pack(t.Table), shape.Decoder.Heads
	embeddings := func(name string, rows int) kernels.Quantized {
		q := t.Table.Quantized
		if tensors.Has(name) {
			q = decoder.table(name, rows)
		}
		q.Scales = slices.Clone(q.Scales)
		for i := range q.Scales {
			q.Scales[i] *= shape.Scale
		}
		return q
	}
	e.Table, t.Embeddings = embeddings("source_table", sources), new(embeddings("target_table", pieces))
	e.Positions = encoder.table("positions", MarianLength)
	t.TargetPositions = e.Positions
	return e, t, tensors.Err()
}

// Sinusoids returns Marian's positions: all the sines, and then all the cosines.
func Sinusoids(width int) bundle.Tensor {
	t := bundle.Tensor{Shape: []int{MarianLength, width}, Data: make([]float32, MarianLength*width)}
	for position := range MarianLength {
		for i := range width / 2 {
			sin, cos := math.Sincos(float64(position) / math.Pow(10000, float64(2*i)/float64(width)))
			t.Data[position*width+i], t.Data[position*width+width/2+i] = float32(sin), float32(cos)
		}
	}
	return t
}
