// Package pipeline takes text from the caller's bytes to its translation. Training makes its
// examples with the same Reader, so the model learns from exactly what it will be given.
package pipeline

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/names"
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

// Reference readies a folded translation for the question of which wordings it uses.
func (l Lexer) Reference(language text.Language, s string) lexicon.Reference {
	words, _ := l.Words(language, s)
	return lexicon.NewReference(l.English, language, s, words)
}

// Reader turns sentences of one language into what the model reads. It is safe for concurrent use.
type Reader struct {
	Lexer
	Language   text.Language
	Encoder    *model.Encoder
	Dictionary lexicon.Dictionary
	Spellings  normalize.Tables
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
	if language == text.Japanese {
		if r.Spellings, err = m.Spellings(); err != nil {
			return nil, err
		}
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
	context     int // The bytes of Text that are not to be translated.
	guesses     []normalize.Finding
}

// Protect finds the literal text of s.
func (r *Reader) Protect(s string, patterns []*regexp.Regexp) []text.Annotation {
	found := protect.Find(s, patterns, func(c rune) bool {
		_, ok := r.Vocabulary.ID(string(c))
		return ok
	})
	// A kanji that the encoder cannot read, and that no dictionary has, is kept as it is.
	unread := func(c rune) bool {
		_, known := r.Encoder.Pieces.ID(text.Folded(string(c)))
		return text.IsKanji(c) && !known && names.UsualKanji(string(c), nil) == nil
	}
	if !strings.ContainsFunc(s, func(c rune) bool { return c >= '㐀' && unread(c) }) {
		return found
	}
	words, _ := r.Words(r.Language, s)
	glossed := make([]bool, len(s))
	for _, m := range r.Dictionary.Matches(s, words) {
		for i := m.Start; i < m.End; i++ {
			glossed[i] = len(m.Glosses) > 0 && r.Language == text.Japanese
		}
	}
	for _, word := range words {
		if strings.ContainsFunc(word.Of(s), unread) && !glossed[word.Start] {
			found = append(found, text.Annotation{Kind: text.Literal, Span: word.Span, Target: word.Of(s), Confidence: 1, Firm: true})
		}
	}
	return text.Resolve(found)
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
		r.repair(s, claims)
	}
	for i := range claims {
		s.Annotations[i].Span = s.Map.Forward(claims[i].Span)
	}
	if s.Words = morph.Words(s.Tokens); s.Tokens == nil {
		s.Words, s.Tokens = r.Words(r.Language, s.Text)
	}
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
	found := numbers.Find(r.Language, s.Text, s.Words)
	return slices.DeleteFunc(found, func(number text.Annotation) bool { return r.startsIdiom(s, number) })
}

// startsIdiom reports whether a kanji numeral starts a longer word, none of whose translations has the number: 七面鳥 is a turkey.
func (r *Reader) startsIdiom(s *Source, number text.Annotation) bool {
	first, _ := slices.BinarySearchFunc(s.Words, number.Start, func(w text.Word, start int) int { return w.Start - start })
	if first == len(s.Words) || !text.IsKanji(text.First(number.Of(s.Text))) {
		return false
	}
	m, wordings := r.Dictionary.Longest(s.Text, s.Words[first:]), append([]string{number.Target}, number.Forms...)
	// A numeral and a counter may be a count whatever else the dictionary has: 十分, 二枚目, 十月十日.
	if rest := s.Text[number.End:max(m.End, number.End)]; utf8.RuneCountInString(rest) < 2 || strings.ContainsRune("目日分", text.Last(rest)) {
		return false
	}
	return len(m.Glosses) > 0 && !slices.ContainsFunc(m.Glosses, func(g lexicon.Gloss) bool {
		return slices.ContainsFunc(wordings, func(w string) bool { return strings.Contains(strings.ToLower(g.Text), strings.ToLower(w)) })
	})
}

var latinRun = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]*(?:[ .&'+-][A-Z0-9][A-Za-z0-9]*|\+\+)*`)

// LatinNames annotates the names that Japanese writes in Latin letters, such as VS Code. Short
// ones are left free, since CM and NG are Japanese words.
func LatinNames(s *Source) (found []text.Annotation) {
	for _, at := range latinRun.FindAllStringIndex(s.Text, -1) {
		span := text.At(at[0], at[1])
		if name := span.Of(s.Text); span.Len() > 3 && name != strings.ToLower(name) && !text.IsDigit(text.Last(s.Text[:span.Start])) {
			found = append(found, text.Annotation{Kind: text.Gloss, Span: span, Target: name, Forms: []string{name + "s", strings.ToLower(name)}, Confidence: 1, Firm: true})
		}
	}
	return found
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
