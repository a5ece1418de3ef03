package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Kind says which feature made an annotation.
type Kind string

// The kinds.
const (
	Pin          Kind = "pin"
	Term         Kind = "term"
	Literal      Kind = "literal" // Kept byte for byte, and read as a word: a URL, a placeholder.
	Mark         Kind = "mark"    // Kept byte for byte, and outside the grammar: an emoji, a tag.
	Number       Kind = "number"
	Person       Kind = "person"
	Place        Kind = "place"
	Organization Kind = "organization"
	Sense        Kind = "sense"
	Gloss        Kind = "gloss"
	Slang        Kind = "slang"
	Phrase       Kind = "phrase" // A set phrase that is a whole sentence or clause.
)

var precedence = []Kind{Pin, Term, Literal, Mark, Number, Person, Place, Organization, Sense, Gloss}

// Verbatim reports whether text of this kind travels through the model as a slot.
func (k Kind) Verbatim() bool { return k == Literal || k == Mark }

// Annotation is a decision about how a span should be translated.
type Annotation struct {
	Kind Kind `json:"kind"`
	Span
	Source       string        `json:"source"`
	Target       string        `json:"target"`
	Confidence   float32       `json:"confidence"`
	Alternatives []Alternative `json:"alternatives,omitempty"`
	// Flags are a tagger's grounds to doubt a sense.
	Flags []string `json:"flags,omitempty"`
	// Number is a sense's place among its word's, from 1.
	Number int `json:"number,omitempty"`
	// Firm means that Target, or one of Forms, must appear in the translation.
	Firm  bool     `json:"firm"`
	Forms []string `json:"-"`
	// Gender is "male" or "female" for a person whose gender the caller gave.
	Gender string `json:"-"`
	// Listed means that the caller gave the wording, which outranks every kind but a pin.
	Listed bool `json:"-"`
	// Slang makes a Mark one with a wording of its own, which is reported as Slang.
	Slang bool `json:"-"`
	// Inflects means that Target is a dictionary form, to be fitted to the sentence.
	Inflects bool `json:"-"`
}

// Alternative is a wording that an annotation's producer ranked lower.
type Alternative struct {
	Target     string  `json:"target"`
	Confidence float32 `json:"confidence"`
}

// Resolve drops each annotation that overlaps one of a stronger kind, or a longer or earlier one
// of its own kind. The rest come back in the order of the text.
func Resolve(annotations []Annotation) []Annotation {
	end := 0
	for _, a := range annotations {
		end = max(end, a.End)
	}
	slices.SortStableFunc(annotations, func(a, b Annotation) int {
		return cmp.Or(a.rank()-b.rank(), b.Len()-a.Len())
	})
	taken, kept := make([]bool, end), annotations[:0]
	for _, a := range annotations {
		if a.Len() > 0 && !slices.Contains(taken[a.Start:a.End], true) {
			for i := a.Start; i < a.End; i++ {
				taken[i] = true
			}
			kept = append(kept, a)
		}
	}
	slices.SortFunc(kept, func(a, b Annotation) int { return a.Start - b.Start })
	return kept
}

func (a Annotation) rank() int {
	if a.Listed {
		return slices.Index(precedence, Term)
	}
	return slices.Index(precedence, a.Kind)
}

// Wordings lists all that would satisfy the annotation, Target first.
func (a Annotation) Wordings() []string { return append([]string{a.Target}, a.Forms...) }

// Find returns where a translation first has one of the annotation's wordings, with or without
// an opening capital.
func (a Annotation) Find(translation string) (Span, bool) {
	for _, wording := range a.Wordings() {
		for _, form := range []string{wording, Capitalise(wording)} {
			if span, ok := FindWord(translation, form); ok {
				return span, true
			}
		}
	}
	return Span{}, false
}

// FindWord returns where s first has the phrase, not as part of a longer word or number.
func FindWord(s, phrase string) (Span, bool) {
	for from := 0; phrase != ""; {
		at := strings.Index(s[from:], phrase)
		if at < 0 {
			break
		}
		span := Span{from + at, from + at + len(phrase)}
		if !Continues(s[:span.Start], s[span.Start:]) && !Continues(s[:span.End], s[span.End:]) {
			return span, true
		}
		from = span.Start + 1
	}
	return Span{}, false
}

// Continues reports whether one Latin word or one number runs across the joint of two texts.
func Continues(before, after string) bool {
	last, first := Last(before), First(after)
	switch {
	case IsLatin(last):
		return IsLatin(first) || unicode.Is(unicode.Mn, first)
	case IsDigit(last):
		return IsDigit(first) || (first == '.' || first == ',') && IsDigit(First(after[1:]))
	}
	return (last == '.' || last == ',') && IsDigit(first) && IsDigit(Last(before[:len(before)-1]))
}
