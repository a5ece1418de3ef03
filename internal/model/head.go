package model

import (
	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/head"
)

type headConfig struct {
	Encoder string `json:"encoder"`
}

// loadHead reads a bundle's word-labelling head.
func loadHead(b *bundle.Bundle, loadEncoder func() (*Encoder, error)) (*head.Head, error) {
	var config headConfig
	tensors, err := weights(b, &config)
	if err != nil {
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
	return loaded, nil
}

// SaveSegments writes the head that cuts English into a folder.
func SaveSegments(folder string, encoder *Encoder, tensors map[string]bundle.Tensor) error {
	return save(Path(folder, SegmentsKind), bundle.Manifest{Kind: SegmentsKind, Licence: Licence}, headConfig{encoder.ID}, tensors, map[string][]byte{})
}
