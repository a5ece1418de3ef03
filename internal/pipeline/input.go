package pipeline

import (
	"strings"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
)

// A second gloss is offered when it is this likely beside the first, and short.
const secondGlossShare, secondGlossPieces = 0.4, 3

func hintKind(a text.Annotation) network.HintKind {
	switch {
	case text.IsSlot(text.First(a.Target)):
		return network.SlotHint
	case a.Kind == text.Sense && !a.Firm:
		return network.SenseHint
	case !a.Firm:
		return network.Suggested
	case a.Kind == text.Number:
		return network.NumberHint
	case a.Inflects:
		return network.Inflecting
	}
	return network.Exact
}

// Wording returns the output pieces of a phrase inside a sentence, or nil if it cannot be written.
func (r *Reader) Wording(phrase string) []int32 {
	pieces, ok := r.Vocabulary.Encode(phrase)
	if !ok {
		return nil
	}
	ids := subword.IDs(pieces)
	if r.Language == text.English && len(pieces) > 0 { // Japanese has no space before a word.
		if first := strings.TrimPrefix(pieces[0].Text, subword.Space); first == "" {
			return ids[1:]
		} else if id, ok := r.Vocabulary.ID(first); ok {
			ids[0] = id
		}
	}
	return ids
}

// Input turns a source's annotations into hints.
func (r *Reader) Input(s *Source) *network.Input {
	ids := r.Encoder.IDs(s.Pieces)
	in := &network.Input{IDs: ids, Pieces: make([]int32, len(ids)), Kinds: make([]network.HintKind, len(ids)),
		Tags: [network.TagGroups]network.Tag{network.NoTag, network.NoTag, network.NoTag}}
	for i, id := range ids {
		in.Pieces[i] = r.Vocabulary.FromModel(id)
	}
	for _, a := range s.Annotations {
		start, end := s.Rows(a.Span)
		add := func(pieces []int32, kind network.HintKind) {
			previous := int32(-1)
			for i, piece := range pieces[:min(len(pieces), network.MaxHint)] {
				in.Hints = append(in.Hints, network.Hint{Piece: piece, Previous: previous, Position: int32(i), Kind: kind, Start: start, End: end})
				previous = piece
			}
		}
		kind := hintKind(a)
		if kind != network.SlotHint {
			pieces := r.Wording(a.Target)
			if pieces == nil || start == end {
				continue
			}
			add(pieces, kind)
		}
		if !a.Firm && len(a.Alternatives) > 0 && a.Alternatives[0].Confidence >= secondGlossShare*a.Confidence {
			if pieces := r.Wording(a.Alternatives[0].Target); len(pieces) <= secondGlossPieces {
				add(pieces, network.SecondGloss)
			}
		}
		for i := start; i < end; i++ {
			in.Kinds[i] = kind
		}
	}
	return in
}

// Rows returns the encoder's rows that cover a span.
func (s *Source) Rows(span text.Span) (start, end int32) { return reading{s.Pieces, 1}.rows(span) }

// reading is the pieces that an encoder reads, after that many start marks.
type reading struct {
	pieces []subword.Piece
	marks  int
}

func (r reading) rows(span text.Span) (start, end int32) {
	first, last := subword.Covering(r.pieces, span)
	return int32(first + r.marks), int32(last + r.marks)
}
