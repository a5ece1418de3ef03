package model

import (
	"encoding/json"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/suitability"
)

const slangEntry = "slang.tsv"

// Scorer is the heads that say how far to trust a translation.
type Scorer struct {
	Encoder     string           `json:"encoder"`
	Suitability head.Logistic    `json:"suitability"`
	Confidence  [2]head.Logistic `json:"confidence"` // By source language.
	Slang       lexicon.Table    `json:"-"`
}

// BlankScorer says 0.5 of everything. It stands in while a scorer is trained.
func BlankScorer(encoder *Encoder, slang lexicon.Table) *Scorer {
	confidence := make(head.Logistic, len(suitability.NewEvidence(1, []float32{0}, nil, 0).Features())+1)
	return &Scorer{encoder.ID, make(head.Logistic, suitability.Findings+encoder.Width()+1), [2]head.Logistic{confidence, confidence}, slang}
}

func loadScorer(b *bundle.Bundle, loadEncoder func() (*Encoder, error)) (s *Scorer, err error) {
	s = new(Scorer)
	if err := json.Unmarshal(b.Config, s); err != nil {
		return nil, b.Damaged(err)
	}
	if s.Slang, err = table(b, slangEntry); err != nil {
		return nil, err
	}
	encoder, err := loadEncoder()
	if err != nil {
		return nil, err
	}
	if blank := BlankScorer(encoder, ""); len(s.Suitability) != len(blank.Suitability) || len(s.Confidence[0]) != len(blank.Confidence[0]) || len(s.Confidence[1]) != len(blank.Confidence[1]) {
		return nil, b.Damaged("its heads have the wrong size")
	}
	if encoder.ID != s.Encoder { // Confidence does not read the encoder, and still holds.
		s.Suitability = nil
	}
	return s, nil
}

// SaveScorer writes the scorer's bundle into a folder.
func SaveScorer(folder string, s *Scorer, training []byte) (err error) {
	manifest := bundle.Manifest{Kind: ScorerKind, Licence: Licence, Training: training}
	if manifest.Config, err = json.Marshal(s); err != nil {
		return err
	}
	return bundle.Save(Path(folder, ScorerKind), manifest, map[string][]byte{slangEntry: []byte(s.Slang)})
}
