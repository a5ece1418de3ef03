package train

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
)

// vocabularyFile is a direction's output pieces, with what the recipe needs to know of each.
type vocabularyFile struct {
	Pieces     []string  `json:"pieces"`
	Counts     []float64 `json:"counts"`
	EncoderIDs []int32   `json:"encoder_ids"`
}

func directionFile(work string, from text.Language, name string) string {
	return filepath.Join(work, from.Direction(), name)
}

func readVocabulary(work string, from text.Language) (v vocabularyFile, err error) {
	data, err := os.ReadFile(directionFile(work, from, "vocabulary.json"))
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	return v, err
}

// choosePieces returns the encoder's pieces that a language needs, most used first.
func choosePieces(d *Data, encoder *model.Encoder, language text.Language, threads int) []string {
	const ownUses, foreignUses, characterUses = 8, 60, 2
	all := encoder.Pieces
	counts := countPieces(d, language, len(all.Pieces), threads, all.Encode)
	var ids []int
	for id, piece := range all.Pieces {
		if _, normal := all.ID(piece); !normal || text.IsSlot(text.First(piece)) {
			continue
		}
		single, needed := utf8.RuneCountInString(piece) == 1, float64(ownUses)
		switch foreign := strings.ContainsFunc(piece, language.Other().Writes); {
		case foreign && language == text.English:
			continue
		case single && (text.All(piece, text.IsASCII) || language.Writes(text.First(piece))):
			needed = 0
		case single:
			needed = characterUses
		case foreign:
			needed = foreignUses
		}
		if counts[id] >= needed {
			ids = append(ids, id)
		}
	}
	slices.SortStableFunc(ids, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	pieces := []string{"</s>"}
	for _, id := range ids {
		pieces = append(pieces, all.Pieces[id])
	}
	return append(pieces, slotPieces()...)
}

func writeVocabulary(work string, from text.Language, pieces []string, d *Data, encoder *model.Encoder, threads int) error {
	vocabulary := subword.NewVocabulary(encoder.Pieces, pieces)
	v := vocabularyFile{Pieces: pieces, Counts: countPieces(d, from.Other(), len(pieces), threads, func(s string) []subword.Piece {
		encoded, _ := vocabulary.Encode(s)
		return append(encoded, subword.Piece{ID: subword.End})
	})}
	for _, piece := range pieces {
		id, ok := encoder.Pieces.ID(piece)
		if !ok {
			id = encoder.End
		}
		v.EncoderIDs = append(v.EncoderIDs, id)
	}
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return file.Write(directionFile(work, from, "vocabulary.json"), data)
}
