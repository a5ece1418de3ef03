// Package segment cuts English that is still arriving into short runs that can be translated one by
// one, as interpreters do (Nakabayashi and Kato).
package segment

import (
	"math"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Longest is the most words of a segment. A cut is chosen once one more has arrived.
const Longest = 6

// Before is how many earlier words the encoder reads with them.
const Before = 5

// Break stands between the earlier segments and the one to translate.
const Break = " _BREAK_ "

// Role is what a later segment needs to know of a word.
type Role int

// The roles.
const (
	Other Role = iota
	Nominal
	Verb
	roles
)

// Label is the head's label for a word.
func Label(role Role, endsSegment bool) int {
	if endsSegment {
		return int(role + roles)
	}
	return int(role)
}

// Segment is a run of words, each with its punctuation.
type Segment struct {
	Words []string
	Roles []Role
}

func (s Segment) String() string { return strings.Join(s.Words, " ") }

// Window is the words so far: a few of earlier segments, and then those of the open one.
type Window struct {
	Earlier, Open []string
}

// Text is what the encoder reads.
func (w Window) Text() string {
	return strings.Join(slices.Concat(w.Earlier[max(0, len(w.Earlier)-Before):], w.Open), " ")
}

// Sentence is the open words as the head reads them, given the pieces and states of Text.
func (w Window) Sentence(u *kernels.Unit, pieces []subword.Piece, states kernels.Matrix) head.Sentence {
	s, at := head.Sentence{States: kernels.NewMatrix(len(w.Open), states.Cols)}, len(w.Text())-len(strings.Join(w.Open, " "))
	for i, word := range w.Open {
		first, _ := subword.Covering(pieces, text.At(at, at+len(word)))
		u.AddScaled(s.States.Row(i), states.Row(min(first+1, states.Rows-1)), 1)
		bare := strings.ToLower(strings.TrimRightFunc(word, func(r rune) bool { return !text.IsWordCharacter(r) }))
		s.Features = append(s.Features, []head.Feature{head.NewFeature('p', string(rune('0'+i))), head.NewFeature('s', bare[max(0, len(bare)-2):]),
			head.NewFeature('e', word[min(len(bare), len(word)):])})
		at += len(word) + 1
	}
	return s
}

// Cut returns the open words up to their largest boundary, or all of them if they are no more than Longest.
func (w Window) Cut(logProbs kernels.Matrix) Segment {
	end, most, own := len(w.Open), 0.0, make([]Role, len(w.Open))
	for i := range w.Open {
		row, ends := logProbs.Row(i)[:2*roles], 0.0
		for _, logProb := range row[roles:] {
			ends += math.Round(1e6 * math.Exp(float64(logProb)))
		}
		if own[i] = Role(slices.Index(row, slices.Max(row))) % roles; len(w.Open) > Longest && i < Longest && ends >= most {
			end, most = i+1, ends
		}
	}
	return Segment{w.Open[:end], own[:end]}
}

// Repeat is what a segment takes over from the ones before it.
type Repeat int

// Each includes the one before.
const (
	Nothing    Repeat = iota
	NounPhrase        // For a segment that starts with "of".
	Verbs             // For one that starts with another preposition.
)

var prepositions = text.Set("to from in on at by for with into about through during after before")

// Repeated returns the last segment with what an interpreter would say again before it.
func Repeated(segments []Segment, repeat Repeat) string {
	last := segments[len(segments)-1]
	var earlier Segment
	for _, s := range segments[:len(segments)-1] {
		earlier = Segment{append(earlier.Words, s.Words...), append(earlier.Roles, s.Roles...)}
	}
	start, end := len(earlier.Words), len(earlier.Words)
	switch first := strings.ToLower(last.Words[0]); {
	case first == "of" && repeat >= NounPhrase:
		for start > max(0, end-Longest) && earlier.Roles[start-1] == Nominal && (start == end || text.IsWordCharacter(text.Last(earlier.Words[start-1]))) {
			start--
		}
	case prepositions[first] && repeat >= Verbs:
		for end > 0 && earlier.Roles[end-1] != Verb {
			end--
		}
		start = max(0, end-1)
	}
	return strings.Join(slices.Concat(earlier.Words[start:end], last.Words), " ")
}

// Context returns the segments before the last one and then Break, or nothing for the first.
func Context(segments []Segment) string {
	var earlier []string
	for _, s := range segments[:len(segments)-1] {
		earlier = append(earlier, s.String())
	}
	if earlier == nil {
		return ""
	}
	return strings.Join(earlier, " ") + Break
}
