package model

import (
	"errors"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/sense"
	"github.com/ambimt/ambimt/internal/text"
)

const lexiconEntry = "lexicon.tsv"

// SensesKind is the kind of the bundle that tags a language's words.
func SensesKind(language text.Language) string { return "senses-" + language.String() }

// Senses is a lexicon of ambiguous words, and their tagger.
type Senses struct {
	sense.Tagger
	Language text.Language
	// Unusable says why the tagger cannot read this model's encoder, if it cannot.
	Unusable error
}

// OpenSenses loads a bundle of senses that is no part of the model, for use beside it.
func (m *Model) OpenSenses(path string) (s *Senses, err error) {
	err = UseFile(path, func(b *bundle.Bundle) (err error) {
		s, err = loadSenses(b, m.Encoder)
		return err
	})
	return s, err
}

func loadSenses(b *bundle.Bundle, loadEncoder func() (*Encoder, error)) (*Senses, error) {
	s := new(Senses)
	if b.Kind == SensesKind(text.English) {
		s.Language = text.English
	} else if b.Kind != SensesKind(text.Japanese) {
		return nil, fault.New(fault.BadModel, "%s holds %q, not a lexicon; make one with ambimt lexicon build", b.Name, b.Kind)
	}
	var config headConfig
	tensors, weightsErr := weights(b, &config)
	words, wordsErr := table(b, lexiconEntry)
	encoder, err := loadEncoder()
	if err := errors.Join(weightsErr, wordsErr, err); err != nil {
		return nil, err
	}
	if s.Table = words; encoder.ID != config.Encoder {
		s.Unusable = fault.New(fault.BadModel, "%s was trained on the encoder %q, not %q; build it again with this model", b.Name, config.Encoder, encoder.ID)
	} else if s.Chooser, err = head.LoadChooser(tensors, encoder.Width()); err != nil {
		return nil, b.Damaged(err)
	}
	return s, nil
}

// SaveSenses writes a bundle of senses.
func SaveSenses(path string, language text.Language, encoder *Encoder, manifest bundle.Manifest, words sense.Lexicon, tensors map[string]bundle.Tensor) error {
	manifest.Kind = SensesKind(language)
	return save(path, manifest, headConfig{encoder.ID}, tensors, map[string][]byte{lexiconEntry: []byte(words.Table)})
}
