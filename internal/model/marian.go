package model

import (
	"encoding/json"
	"errors"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/subword"
)

const sourcePiecesEntry, sourceListEntry = "source.spm", "source.json"

// MarianConfig is in an imported model's manifest.
type MarianConfig struct {
	network.MarianShape
	Directions []string `json:"directions"`
	Unknown    int32    `json:"unknown"` // The source piece for anything that the vocabulary lacks.
}

// MarianSide is a tokeniser's file, and the network's pieces in order. The first is the end.
type MarianSide struct {
	Tokeniser []byte
	Pieces    []string
}

// MarianSource is the encoder of an imported model.
type MarianSource struct {
	pieces     *subword.Model
	vocabulary *subword.Vocabulary
	unknown    int32
}

// Fits reports whether a sentence leaves room for its stand-ins and its translation. Without an
// imported model, any does.
func (m *MarianSource) Fits(s string) bool {
	return m == nil || len(m.pieces.Encode(s)) <= network.MaxLength/2
}

// Input returns a sentence as the encoder reads it, and its pieces.
func (m *MarianSource) Input(s string) (*network.Input, []subword.Piece) {
	pieces := m.pieces.Encode(s)
	for i, piece := range pieces {
		var known bool
		if pieces[i].ID, known = m.vocabulary.ID(piece.Text); !known {
			pieces[i].ID = m.unknown
		}
	}
	ids := append(subword.IDs(pieces), subword.End)
	return &network.Input{IDs: ids, Pieces: ids, Kinds: make([]network.HintKind, len(ids))}, pieces
}

func loadSide(b *bundle.Bundle, tokeniserEntry, listEntry string) (*subword.Model, *subword.Vocabulary, error) {
	var pieces []string
	data, err := b.Read(tokeniserEntry)
	if err := errors.Join(err, b.ReadJSON(listEntry, &pieces)); err != nil {
		return nil, nil, err
	}
	tokeniser, err := subword.Parse(data)
	if err != nil {
		return nil, nil, b.Damaged(err)
	}
	return tokeniser, subword.NewVocabulary(tokeniser, pieces), nil
}

func loadMarian(b *bundle.Bundle) (d *Direction, err error) {
	var config MarianConfig
	d = &Direction{Name: b.Name, Source: new(MarianSource)}
	tensors, weightsErr := weights(b, &config)
	var sourceErr error
	d.Source.pieces, d.Source.vocabulary, sourceErr = loadSide(b, sourcePiecesEntry, sourceListEntry)
	if _, d.Vocabulary, err = loadSide(b, piecesEntry, outputEntry); errors.Join(weightsErr, sourceErr, err) != nil {
		return nil, errors.Join(weightsErr, sourceErr, err)
	}
	sources := len(d.Source.vocabulary.Pieces)
	if d.Reads, d.Translator, err = network.LoadMarian(tensors, config.MarianShape, sources, len(d.Vocabulary.Pieces)); err != nil {
		return nil, b.Damaged(err)
	}
	if d.Source.unknown = config.Unknown; config.Unknown < 0 || int(config.Unknown) >= sources {
		return nil, b.Damaged("its unknown piece is not in the vocabulary")
	}
	return d, nil
}

// SaveMarian writes an imported model's bundle.
func SaveMarian(path string, manifest bundle.Manifest, config MarianConfig, source, target MarianSide, tensors map[string]bundle.Tensor) error {
	sourceList, sourceErr := json.Marshal(source.Pieces)
	targetList, targetErr := json.Marshal(target.Pieces)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return err
	}
	manifest.Kind = MarianKind
	return save(path, manifest, config, tensors,
		map[string][]byte{sourcePiecesEntry: source.Tokeniser, sourceListEntry: sourceList, piecesEntry: target.Tokeniser, outputEntry: targetList})
}
