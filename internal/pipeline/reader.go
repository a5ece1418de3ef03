// Package pipeline takes text from the caller's bytes to its translation. Training makes its
// examples with the same Reader, so the model learns from exactly what it will be given.
package pipeline

import (
	"regexp"
	"slices"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/normalize"
	"github.com/ambimt/ambimt/internal/numbers"
	"github.com/ambimt/ambimt/internal/protect"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
)

// Lexer cuts either language into words.
type Lexer struct {
	Japanese *morph.Analyzer
	English  lexicon.English
}

// NewLexer pairs UniDic with English inflections.
func NewLexer(english lexicon.English) (Lexer, error) {
	japanese, err := morph.Load()
	return Lexer{japanese, english}, err
}

// Words returns the words of s and, for Japanese, the morphemes that they stand for.
func (l Lexer) Words(language text.Language, s string) ([]text.Word, []morph.Token) {
	if language == text.English {
		return l.English.Words(s), nil
	}
	tokens := l.Japanese.Analyze(s)
	return morph.Words(tokens), tokens
}

// Reader turns sentences of one language into what the model reads. It is safe for concurrent use.
type Reader struct {
	Lexer
	Language   text.Language
	Encoder    *model.Encoder
	Dictionary lexicon.Dictionary
	Vocabulary *subword.Vocabulary // Of the output.
}

// NewReader loads what reading needs.
func NewReader(m *model.Model, language text.Language, vocabulary *subword.Vocabulary) (*Reader, error) {
	r := &Reader{Language: language, Vocabulary: vocabulary}
	english, err := m.English()
	if err != nil {
		return nil, err
	}
	if r.Lexer, err = NewLexer(english); err != nil {
		return nil, err
	}
	if r.Dictionary, err = m.Dictionary[language](); err != nil {
		return nil, err
	}
	r.Encoder, err = m.Encoder()
	return r, err
}

// Source is a sentence as it is analysed. All its spans are in Text.
type Source struct {
	Text        string   // The caller's text, folded, with a slot for each piece of literal text.
	Map         text.Map // From the caller's text to Text.
	Words       []text.Word
	Tokens      []morph.Token
	Pieces      []subword.Piece
	Annotations []text.Annotation
	Slots       map[rune]string
}

// Protect finds the literal text of s.
func (r *Reader) Protect(s string, patterns []*regexp.Regexp) []text.Annotation {
	return protect.Find(s, patterns, func(c rune) bool {
		_, ok := r.Vocabulary.ID(string(c))
		return ok
	})
}

// slotKind says whether a claim travels as a slot. Literal text does, and so does a wording that
// the model could not write exactly.
func (r *Reader) slotKind(claim text.Annotation) (text.Kind, bool) {
	if claim.Kind.Verbatim() {
		return claim.Kind, true
	}
	pieces := r.Wording(claim.Target)
	written, _ := r.write(pieces)
	return text.Literal, written != claim.Target || len(pieces) > network.MaxHint
}

// Read analyses a sentence. claims are resolved annotations on it, with at most text.Slots
// literals and as many marks, which take the slots from firstSlot on.
func (r *Reader) Read(sentence string, claims []text.Annotation, firstSlot int, repair bool) *Source {
	s := &Source{Annotations: slices.Clone(claims), Slots: map[rune]string{}}
	var edits []text.Edit
	used := map[text.Kind]int{}
	for i, claim := range claims {
		if kind, slotted := r.slotKind(claim); slotted {
			slot := text.Slot(kind, (firstSlot+used[kind])%text.Slots)
			used[kind]++
			s.Annotations[i].Forms = nil
			s.Slots[slot], s.Annotations[i].Target = claim.Target, string(slot)
			edits = append(edits, text.Edit{Span: claim.Span, With: string(slot)})
		}
	}
	slotted, toSlotted := text.Rewrite(sentence, edits)
	folded, toFolded := text.Fold(slotted)
	s.Text, s.Map = folded, toSlotted.Then(toFolded)
	if repair {
		first := normalize.Readings
		if r.Language == text.English {
			first = func(s string, claimed []text.Span) []text.Edit { return normalize.Capitals(s, claimed, r.isOrdinary) }
		}
		for _, find := range []func(string, []text.Span) []text.Edit{first, normalize.Stretches} {
			claimed := make([]text.Span, len(claims))
			for i := range claims {
				claimed[i] = s.Map.Forward(claims[i].Span)
			}
			repaired, toRepaired := text.Rewrite(s.Text, find(s.Text, claimed))
			s.Text, s.Map = repaired, s.Map.Then(toRepaired)
		}
	}
	for i := range claims {
		s.Annotations[i].Span = s.Map.Forward(claims[i].Span)
	}
	s.Words, s.Tokens = r.Words(r.Language, s.Text)
	s.Pieces = r.Encoder.Pieces.Encode(s.Text)
	return s
}

// isOrdinary reports whether lower-case English is a word of the dictionary, and whether it is a function word.
func (r *Reader) isOrdinary(lower string) (ordinary, function bool) {
	words := r.English.Words(lower)
	if len(words) != 1 {
		return false, false
	}
	entry, function := r.Dictionary.Entry(words[0].Base), words[0].Class == text.Function
	forms, _ := r.English.Forms.Get(words[0].Base)
	return function || forms != "" && (entry.Frequent || entry.Glosses != nil), function
}

// Numbers annotates the numbers of a source.
func (r *Reader) Numbers(s *Source) []text.Annotation {
	return numbers.Find(r.Language, s.Text, s.Words)
}

// Matches returns the dictionary's entries for the words that no annotation covers yet.
func (r *Reader) Matches(s *Source) (matches []lexicon.Match) {
	words := s.Words
	for _, a := range s.Annotations {
		free := 0
		for free < len(words) && words[free].End <= a.Start {
			free++
		}
		matches = append(matches, r.Dictionary.Matches(s.Text, words[:free])...)
		for words = words[free:]; len(words) > 0 && words[0].Start < a.End; {
			words = words[1:]
		}
	}
	return append(matches, r.Dictionary.Matches(s.Text, words)...)
}

// Annotate adds annotations where no stronger one stands.
func (s *Source) Annotate(annotations []text.Annotation) {
	s.Annotations = text.Resolve(append(s.Annotations, annotations...))
}

// Glosses returns the suggestions of the matches that have one.
func Glosses(matches []lexicon.Match) (glosses []text.Annotation) {
	for _, match := range matches {
		if a, ok := match.Annotation(); ok {
			glosses = append(glosses, a)
		}
	}
	return glosses
}
