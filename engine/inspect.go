package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/search"
	"github.com/ambimt/ambimt/internal/sense"
	"github.com/ambimt/ambimt/internal/text"
)

// Network is one direction's network and search with none of the features around them, for
// comparing with other engines. It is not a stable part of the API.
type Network struct {
	*model.Direction
	pipeline *pipeline.Pipeline
	encoder  *model.Encoder // Nil for an imported model.
}

// Network returns the network that translates out of a language.
func (e *Engine) Network(from text.Language) (n Network, err error) {
	n.pipeline = e.pipeline
	if n.Direction, err = e.pipeline.Model.Direction[from](); err == nil && n.Source == nil {
		n.encoder, err = e.pipeline.Model.Encoder()
	}
	return n, err
}

// Input returns a text as the network reads it, with no hints.
func (n Network) Input(s string) (*network.Input, error) {
	var in *network.Input
	if n.Source != nil {
		in, _ = n.Source.Input(s)
	} else {
		reader := pipeline.Reader{Encoder: n.encoder, Vocabulary: n.Vocabulary}
		in = reader.Input(&pipeline.Source{Pieces: n.encoder.Pieces.Encode(s)})
	}
	if len(in.IDs) > network.MaxLength {
		return nil, fault.New(fault.TooLarge, "the text has more than %d pieces", network.MaxLength)
	}
	return in, nil
}

// Decode gives each input's best output of least to most pieces, working on batch inputs at a time.
func (n Network) Decode(ctx context.Context, inputs []*network.Input, least, most, beam, batch int) ([]search.Hypothesis, error) {
	if least < 0 || most < least || most >= network.MaxLength || beam < 1 || beam > search.MaxBeam || batch < 0 {
		return nil, invalid("lengths must be under %d pieces, and the beam from 1 to %d", network.MaxLength, search.MaxBeam)
	}
	batches := slices.Collect(slices.Chunk(inputs, cmp.Or(batch, n.pipeline.BatchSize(len(inputs), beam))))
	found := make([][]search.Hypothesis, len(batches))
	err := n.pipeline.Each(ctx, len(batches), func(w *pipeline.Worker, i int) (err error) {
		found[i], err = pipeline.Bare(ctx, w, n.Direction, batches[i], search.Task{MinLength: least, MaxLength: most}, beam)
		return err
	})
	return slices.Concat(found...), err
}

// Senses returns a language's reader and the lexicon that has the last word, for measuring them.
// Like Network it is not a stable part of the API.
func (e *Engine) Senses(from text.Language) (*pipeline.Reader, sense.Lexicon, error) {
	own, err := e.pipeline.Model.Senses[from]()
	if err != nil {
		return nil, sense.Lexicon{}, err
	}
	if len(e.lexicons) > 0 && e.lexicons[0].Language == from {
		own = e.lexicons[0]
	}
	reader, err := pipeline.NewReader(e.pipeline.Model, from, nil)
	return reader, own.Lexicon, err
}

// Speller returns the tables that spell names, for measuring them.
func (e *Engine) Speller() (names.Names, error) { return e.pipeline.Speller() }
