package model

import (
	"encoding/binary"
	"encoding/json"
	"errors"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/subword"
)

// Direction is the bridge and decoder that translate out of one language.
type Direction struct {
	*network.Translator
	DirectionConfig
	// Reads is the encoder whose states the translator takes: the shared one, a tuning of it, or an imported model's.
	Reads      *network.Encoder
	Vocabulary *subword.Vocabulary
	// Partners lists, for each of the encoder's pieces, the rarer output pieces that translate it.
	Partners [][]int32
	Checks   []bundle.Check
	Name     string
	// Source is nil unless this is an imported model, which reads with its own encoder and takes no hints.
	Source *MarianSource
}

// DirectionConfig is in a direction's manifest.
type DirectionConfig struct {
	network.Shape
	Encoder string `json:"encoder"`
}

// OutputPieces returns the output vocabulary of a direction's bundle.
func OutputPieces(b *bundle.Bundle) (pieces []string, err error) {
	err = b.ReadJSON(outputEntry, &pieces)
	return pieces, err
}

func loadDirection(b *bundle.Bundle, loadEncoder func() (*Encoder, error)) (*Direction, error) {
	if b.Kind == MarianKind {
		return loadMarian(b)
	}
	d := &Direction{Checks: b.Checks, Name: b.Name}
	tensors, err := weights(b, &d.DirectionConfig)
	if err != nil {
		return nil, err
	}
	pieces, err := OutputPieces(b)
	if err != nil {
		return nil, err
	}
	partners, err := b.Read(shortlistEntry)
	if err != nil {
		return nil, err
	}
	encoder, err := encoderOf(b, d.Encoder, loadEncoder)
	if err != nil {
		return nil, err
	}
	if d.Partners, err = decodePartners(partners, len(encoder.Pieces.Pieces), len(pieces)); err != nil {
		return nil, b.Damaged(err)
	}
	if d.Translator, err = network.LoadTranslator(tensors, d.Shape, len(pieces), encoder.Width()); err != nil {
		return nil, b.Damaged(err)
	}
	if d.Reads, err = network.Tune(encoder.Encoder, tensors); err != nil {
		return nil, b.Damaged(err)
	}
	d.Vocabulary = subword.NewVocabulary(encoder.Pieces, pieces)
	return d, nil
}

// Partners are stored as varints: a list's length, then the steps between its ascending pieces.
func encodePartners(partners [][]int32) (data []byte) {
	for _, list := range partners {
		data = binary.AppendUvarint(data, uint64(len(list)))
		last := int32(0)
		for _, piece := range list {
			data, last = binary.AppendUvarint(data, uint64(piece-last)), piece
		}
	}
	return data
}

func decodePartners(data []byte, sources, outputs int) ([][]int32, error) {
	partners, all, sound := make([][]int32, sources), make([]int32, 0, len(data)), true
	next := func(limit int) int32 {
		n, size := binary.Uvarint(data)
		if sound = sound && size > 0 && n < uint64(limit); !sound {
			return 0
		}
		data = data[size:]
		return int32(n)
	}
	for i := range partners {
		start, piece := len(all), int32(0)
		for range next(outputs) {
			piece += next(outputs - int(piece))
			all = append(all, piece)
		}
		partners[i] = all[start:]
	}
	if !sound || len(data) > 0 {
		return nil, errors.New("its shortlists do not match the vocabularies")
	}
	return partners, nil
}

// SaveDirection writes a direction's bundle into a folder.
func SaveDirection(folder string, manifest bundle.Manifest, config DirectionConfig, pieces []string, partners [][]int32, tensors map[string]bundle.Tensor) error {
	listed, err := json.Marshal(pieces)
	if err != nil {
		return err
	}
	return save(Path(folder, manifest.Kind), manifest, config, tensors, map[string][]byte{outputEntry: listed, shortlistEntry: encodePartners(partners)})
}
