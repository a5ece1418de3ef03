package sense

import (
	"cmp"
	"math"
	"slices"

	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// The flags of a tag.
const (
	UnknownClass      = "unknown_class"      // A translation outside the lexicon is likelier than any sense.
	UnknownConfidence = "unknown_confidence" // The confidence is under leastConfidence.
	Uncertain         = "uncertain"          // The sense won under leastVotes of the passes with dropout.
)

// Flags lists them all.
var Flags = []string{UnknownClass, UnknownConfidence, Uncertain}

const leastConfidence, leastVotes = 0.65, 8

// Tagger is a lexicon and the chooser that was trained for it.
type Tagger struct {
	Lexicon
	Chooser *head.Chooser
}

// Sentence is what a tagger reads.
type Sentence struct {
	Matches []lexicon.Match
	Pieces  []subword.Piece
	States  kernels.Matrix // With the start and end marks.
}

// State sets into to the mean state of the pieces under a span.
func (s Sentence) State(u *kernels.Unit, span text.Span, into []float32) {
	first, end := subword.Covering(s.Pieces, span)
	clear(into)
	for row := first; row < end; row++ {
		u.AddScaled(into, s.States.Row(row+1), 1/float32(end-first))
	}
}

// Whole is a span that covers any sentence.
var Whole = text.At(0, math.MaxInt32)

// Tag chooses a sense for each ambiguous word. The first tagger that has a word decides it.
func Tag(u *kernels.Unit, taggers []Tagger, s Sentence) (tags []text.Annotation) {
	var input kernels.Matrix
	done, width := 0, s.States.Cols
	for _, h := range Headwords(s.Matches) {
		for _, t := range taggers {
			e, ok := t.Entry(h.Key)
			if !ok || h.Start < done || !t.Chooser.Has(e.Word()) {
				continue
			}
			if input.Rows == 0 {
				input = kernels.NewMatrix(1, 2*width)
				s.State(u, Whole, input.Data[width:])
			}
			s.State(u, h.Span, input.Data[:width])
			tags, done = append(tags, choose(h, e, t.Chooser.Logits(u, input, e.Word()))), h.End
		}
	}
	return tags
}

func choose(h Headword, e Entry, logits kernels.Matrix) text.Annotation {
	winner := func(pass, classes int) (best int) {
		for class := range classes {
			if logits.Row(class)[pass] > logits.Row(best)[pass] {
				best = class
			}
		}
		return best
	}
	n := len(e.Senses)
	best, votes, chances := winner(0, n), 0, make([]float32, n)
	for class := range chances {
		chances[class] = logits.Row(class)[0]
	}
	head.Softmax(chances)
	tag := text.Annotation{Kind: text.Sense, Span: h.Span, Number: best + 1, Inflects: true}
	for class, s := range e.Senses {
		// Rounding hides how CPUs differ in exp.
		if own := (text.Alternative{Target: s.Wordings[0], Confidence: float32(math.Round(1000*float64(chances[class])) / 1000)}); class == best {
			tag.Target, tag.Confidence = own.Target, own.Confidence
		} else {
			tag.Alternatives = append(tag.Alternatives, own)
		}
	}
	slices.SortStableFunc(tag.Alternatives, func(a, b text.Alternative) int { return cmp.Compare(b.Confidence, a.Confidence) })
	for pass := range head.Passes {
		if winner(1+pass, n) == best {
			votes++
		}
	}
	for i, raised := range []bool{winner(0, n+1) == n, tag.Confidence < leastConfidence, votes < leastVotes} {
		if raised {
			tag.Flags = append(tag.Flags, Flags[i])
		}
	}
	return tag
}
