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

func loadNames(b *bundle.Bundle, loadEncoder func() (*Encoder, error)) (*Names, error) {
	readings, readingsErr := table(b, readingsEntry)
	letters, lettersErr := table(b, lettersEntry)
	loaded, err := loadHead(b, loadEncoder)
	if err := errors.Join(readingsErr, lettersErr, err); err != nil {
		return nil, err
	}
	return &Names{loaded, readings, letters}, nil
}

// SaveNames writes the names' bundle into a folder.
func SaveNames(folder string, encoder *Encoder, training []byte, n Names, tensors map[string]bundle.Tensor) error {
	manifest := bundle.Manifest{Kind: NamesKind, Licence: Licence, Training: training}
	return save(Path(folder, NamesKind), manifest, headConfig{encoder.ID}, tensors, map[string][]byte{readingsEntry: []byte(n.Readings), lettersEntry: []byte(n.Letters)})
}
