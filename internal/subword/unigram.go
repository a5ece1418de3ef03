// Package subword cuts text into the pieces of a SentencePiece unigram model, with the ids of
// the reference implementation.
package subword

import (
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/text"
)

const (
	unknownPenalty = 10
	onlyPrefix     = -1
)

// Model is a unigram model. It is safe for concurrent use.
type Model struct {
	Pieces  []string
	Unknown int32

	scores       []float32
	unknownScore float32
	ids          map[string]int32 // Normal pieces, and their prefixes as onlyPrefix.
	normalizer   normalizer
}

// Piece is a piece of a text. Text is its normal form, which for an unknown piece is not in the model.
type Piece struct {
	text.Span
	ID   int32
	Text string
}

// Parse reads a model file.
func Parse(data []byte) (*Model, error) {
	m := &Model{Unknown: -1, ids: make(map[string]int32, len(data)/12), normalizer: normalizer{dummyPrefix: true, trimSpaces: true}}
	err := eachField(data, func(f field) error {
		switch f.number {
		case modelPieces:
			return m.addPiece(f.bytes)
		case modelTrainer:
			return eachField(f.bytes, checkTrainer)
		case modelNormalizer:
			return eachField(f.bytes, m.setNormalizer)
		}
		return nil
	})
	if err == nil && m.Unknown < 0 {
		err = errMalformed
	}
	if err != nil {
		return nil, err
	}
	m.unknownScore -= unknownPenalty
	return m, nil
}

func (m *Model) addPiece(message []byte) error {
	piece, score, kind, err := parsePiece(message)
	id := int32(len(m.Pieces))
	m.Pieces, m.scores = append(m.Pieces, piece), append(m.scores, score)
	switch kind {
	case typeUnknown:
		m.Unknown = id
	case typeUserDefined:
		return errors.New("user-defined SentencePiece pieces are not supported")
	case typeNormal:
		m.ids[piece], m.unknownScore = id, min(m.unknownScore, score)
		for piece != "" {
			_, size := utf8.DecodeLastRuneInString(piece)
			piece = piece[:len(piece)-size]
			if _, known := m.ids[piece]; known {
				break
			}
			m.ids[piece] = onlyPrefix
		}
	}
	return err
}

func checkTrainer(f field) error {
	if f.number == trainerModelType && f.value != unigram || (f.number == trainerSpaceAsSuffix || f.number == trainerByteFallback) && f.value != 0 {
		return errors.New("only SentencePiece unigram models with leading spaces and no byte fallback are supported")
	}
	return nil
}

func (m *Model) setNormalizer(f field) error {
	switch f.number {
	case normalizerCharsmap:
		return m.normalizer.setRules(f.bytes)
	case normalizerDummyPrefix:
		m.normalizer.dummyPrefix = f.value != 0
	case normalizerTrimSpaces:
		m.normalizer.trimSpaces = f.value != 0
	case normalizerEscapeSpaces:
		if f.value == 0 {
			return errors.New("SentencePiece models with unescaped spaces are not supported")
		}
	}
	return nil
}

// ID returns the id of a normal piece.
func (m *Model) ID(piece string) (int32, bool) {
	id, ok := m.ids[piece]
	return id, ok && id != onlyPrefix
}

// Encode returns the most likely pieces of s. A run of unknown characters is one piece.
func (m *Model) Encode(s string) []Piece {
	normal, origin := m.normalizer.apply(s)
	type path struct {
		score    float32
		id, size int32 // Of the last piece; a size of 0 means that no path ends here yet.
	}
	best := make([]path, len(normal)+1)
	for start := range normal {
		for end := start; end < len(normal); {
			_, size := utf8.DecodeRuneInString(normal[end:])
			single := end == start
			end += size
			id, more := m.ids[normal[start:end]]
			known, score := more && id != onlyPrefix, m.unknownScore
			if known {
				score = m.scores[id]
			} else {
				id = m.Unknown
			}
			if total := best[start].score + score; (known || single) && (best[end].size == 0 || total > best[end].score) {
				best[end] = path{total, id, int32(end - start)}
			}
			if !more {
				break
			}
		}
	}
	pieces := make([]Piece, 0, len(normal)/4+1)
	for end := len(normal); end > 0; {
		id, start := best[end].id, end-int(best[end].size)
		for id == m.Unknown && start > 0 && best[start].id == m.Unknown {
			start -= int(best[start].size)
		}
		pieces = append(pieces, Piece{text.At(int(origin[start]), int(origin[end])), id, normal[start:end]})
		end = start
	}
	slices.Reverse(pieces)
	return pieces
}

// Covering returns the indices of the first piece that overlaps the span and of the one after the last.
func Covering(pieces []Piece, span text.Span) (first, end int) {
	first, _ = slices.BinarySearchFunc(pieces, span.Start+1, func(p Piece, at int) int { return p.End - at })
	end, _ = slices.BinarySearchFunc(pieces, span.End, func(p Piece, at int) int { return p.Start - at })
	return first, max(first, end)
}
