package model

import (
	"errors"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/lexicon"
)

const readingsEntry, lettersEntry = "readings.tsv", "letters.tsv"

// Names is what finds and spells names. internal/names says what its tables hold.
type Names struct {
	Head              *head.Head
	Readings, Letters lexicon.Table
}

type headConfig struct {
	Encoder string `json:"encoder"`
}

func loadNames(b *bundle.Bundle, loadEncoder func() (*Encoder, error)) (*Names, error) {
	var config headConfig
	tensors, weightsErr := weights(b, &config)
	readings, readingsErr := table(b, readingsEntry)
	letters, lettersErr := table(b, lettersEntry)
	if err := errors.Join(weightsErr, readingsErr, lettersErr); err != nil {
		return nil, err
	}
	encoder, err := encoderOf(b, config.Encoder, loadEncoder)
	if err != nil {
		return nil, err
	}
	loaded, err := head.Load(tensors, encoder.Width())
	if err != nil {
		return nil, b.Damaged(err)
	}
	return &Names{loaded, readings, letters}, nil
}

// SaveNames writes the names' bundle into a folder.
func SaveNames(folder string, encoder *Encoder, training []byte, n Names, tensors map[string]bundle.Tensor) error {
	manifest := bundle.Manifest{Kind: NamesKind, Licence: Licence, Training: training}
	return save(folder, manifest, headConfig{encoder.ID}, tensors, map[string][]byte{readingsEntry: []byte(n.Readings), lettersEntry: []byte(n.Letters)})
}
