package model

import (
	"fmt"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/subword"
)

// Encoder is the network that every direction and head reads, and its tokeniser.
type Encoder struct {
	*network.Encoder
	EncoderConfig
	Pieces *subword.Model
}

// EncoderConfig is in an encoder's manifest.
type EncoderConfig struct {
	network.Shape
	// ID names these weights. A direction works only with the encoder that it was trained on.
	ID    string `json:"id"`
	Start int32  `json:"start"`
	End   int32  `json:"end"`
}

// IDs returns what the encoder reads for a sentence's pieces.
func (e *Encoder) IDs(pieces []subword.Piece) []int32 {
	return append(append([]int32{e.Start}, subword.IDs(pieces)...), e.End)
}

func loadEncoder(b *bundle.Bundle) (*Encoder, error) {
	e := new(Encoder)
	data, err := b.Read(piecesEntry)
	if err != nil {
		return nil, err
	}
	if e.Pieces, err = subword.Parse(data); err != nil {
		return nil, b.Damaged(err)
	}
	tensors, err := weights(b, &e.EncoderConfig)
	if err != nil {
		return nil, err
	}
	if e.Encoder, err = network.LoadEncoder(tensors, e.Shape, len(e.Pieces.Pieces)); err != nil {
		return nil, b.Damaged(err)
	}
	if min(e.Start, e.End) < 0 || int(max(e.Start, e.End)) >= e.Table.Rows {
		return nil, b.Damaged("its start or end mark is not a piece")
	}
	for _, check := range b.Checks {
		if got := encoderCheck(e.Pieces, check.Input); got != check {
			return nil, b.Damaged(fmt.Sprintf("%q gives the pieces %s, not %s", check.Input, got.Output, check.Output))
		}
	}
	return e, nil
}

// encoderOf returns the encoder, if it is the one that a bundle was trained on.
func encoderOf(b *bundle.Bundle, id string, load func() (*Encoder, error)) (*Encoder, error) {
	encoder, err := load()
	if err == nil && encoder.ID != id {
		return nil, fault.New(fault.BadModel, "%s was trained on the encoder %q, not %q; put it in a folder with its own encoder.amb", b.Name, id, encoder.ID)
	}
	return encoder, err
}

func encoderCheck(pieces *subword.Model, input string) bundle.Check {
	return bundle.Check{Input: input, Output: fmt.Sprint(subword.IDs(pieces.Encode(input)))}
}

// SaveEncoder writes an encoder's bundle into a folder.
func SaveEncoder(folder string, config EncoderConfig, training []byte, piecesFile []byte, tensors map[string]bundle.Tensor) error {
	pieces, err := subword.Parse(piecesFile)
	if err != nil {
		return err
	}
	manifest := bundle.Manifest{Kind: EncoderKind, Licence: "Apache-2.0", Training: training,
		Checks: []bundle.Check{encoderCheck(pieces, "ﾊﾟﾝを３個買った。"), encoderCheck(pieces, " She bought  three loaves.")}}
	return save(Path(folder, EncoderKind), manifest, config, tensors, map[string][]byte{piecesEntry: piecesFile})
}
