package subword

import (
	"strings"
	"unicode/utf8"
)

// End is the piece that starts and ends every output.
const End = 0

// Vocabulary is the pieces that a decoder can write: some of a Model's, under ids of its own.
type Vocabulary struct {
	Pieces    []string
	model     *Model
	ids       map[string]int32
	fromModel []int32
}

// NewVocabulary numbers the pieces in order. The first is End.
func NewVocabulary(model *Model, pieces []string) *Vocabulary {
	v := &Vocabulary{pieces, model, make(map[string]int32, len(pieces)), make([]int32, len(model.Pieces))}
	for i := range v.fromModel {
		v.fromModel[i] = -1
	}
	for id := End + 1; id < len(pieces); id++ {
		v.ids[pieces[id]] = int32(id)
		if source, ok := model.ID(pieces[id]); ok {
			v.fromModel[source] = int32(id)
		}
	}
	return v
}

// ID returns the id of a piece.
func (v *Vocabulary) ID(piece string) (int32, bool) {
	id, ok := v.ids[piece]
	return id, ok
}

// FromModel returns the id here of one of the model's pieces, or -1.
func (v *Vocabulary) FromModel(id int32) int32 { return v.fromModel[id] }

// Encode cuts s as the model does, and then cuts the pieces that are not here, longest first.
// It reports false, and leaves the character out, if s has one that cannot be written.
func (v *Vocabulary) Encode(s string) (pieces []Piece, ok bool) {
	ok = true
	for _, piece := range v.model.Encode(s) {
		if id := v.fromModel[piece.ID]; id >= 0 {
			pieces = append(pieces, Piece{piece.Span, id, piece.Text})
			continue
		}
		for rest := piece.Text; rest != ""; {
			const longest = 64
			size := min(len(rest), longest)
			for size > 0 && v.ids[rest[:size]] == End {
				size--
			}
			if size > 0 {
				pieces = append(pieces, Piece{piece.Span, v.ids[rest[:size]], rest[:size]})
			} else {
				_, size = utf8.DecodeRuneInString(rest)
				ok = false
			}
			rest = rest[size:]
		}
	}
	return pieces, ok
}

// Text returns how a piece reads in a sentence.
func (v *Vocabulary) Text(id int32) string {
	if id == End {
		return ""
	}
	return strings.ReplaceAll(v.Pieces[id], Space, " ")
}

// Join returns how pieces read, one after another.
func (v *Vocabulary) Join(ids []int32) (s string) {
	for _, id := range ids {
		s += v.Text(id)
	}
	return s
}

// IDs returns the ids of pieces.
func IDs(pieces []Piece) []int32 {
	ids := make([]int32, len(pieces))
	for i, piece := range pieces {
		ids[i] = piece.ID
	}
	return ids
}
