package lexicon

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/text"
)

// LongestGloss bounds a gloss, in words.
const LongestGloss = 5

// Reference is a translation, made ready for the question of which glosses it uses.
type Reference struct {
	Language text.Language
	Text     string
	Words    []text.Word
	bases    string
	english  English
}

// NewReference takes a folded text and its words.
func NewReference(english English, language text.Language, s string, words []text.Word) Reference {
	var bases strings.Builder
	for _, word := range words {
		if word.Class == text.ProperNoun && language == text.English {
			word.Base = english.Lemma(word.Base)
		}
		bases.WriteString(" " + word.Base)
	}
	return Reference{language, s, words, bases.String() + " ", english}
}

// Key returns the dictionary forms of a phrase's words.
func (e English) Key(phrase string) string {
	var bases []string
	for _, word := range e.Words(phrase) {
		bases = append(bases, word.Base)
	}
	return strings.Join(bases, " ")
}

// Uses reports whether the reference has a gloss, in any inflection.
func (r Reference) Uses(gloss string) bool {
	if r.Language == text.Japanese {
		return strings.Contains(r.bases, " "+gloss+" ") || len(gloss) > len("字") && strings.Contains(r.Text, gloss)
	}
	gloss = strings.TrimPrefix(gloss, "be ")
	lower := strings.ToLower(gloss)
	if strings.Contains(r.bases, " "+lower+" ") {
		return true
	}
	// Most glosses fail here, which saves lemmatising them.
	stem := gloss[:min(3, len(gloss))]
	has := func(form string) bool { return strings.Contains(r.bases, " "+form+" ") }
	return (strings.Contains(r.bases, " "+strings.ToLower(stem)) || strings.Contains(r.Text, stem)) &&
		(has(r.english.Key(lower)) || slices.ContainsFunc(r.english.Inflections(lower), has)) // Some forms, such as profits, are lemmas too.
}

// Phrase returns the meaningful words within a span as a dictionary would list them.
func (r Reference) Phrase(span text.Span) (inflected text.Span, base string) {
	var words []text.Word
	for _, word := range r.Words {
		if span.Contains(word.Span) && (words != nil || word.Meaningful()) {
			words = append(words, word)
		}
	}
	for words != nil && words[len(words)-1].Class < text.Affix {
		words = words[:len(words)-1]
	}
	if words == nil || len(words) > LongestGloss {
		return span, ""
	}
	last := words[len(words)-1]
	inflected = words[0].Join(last.Span)
	if base = inflected.Of(r.Text); r.Language == text.Japanese || !unicode.IsUpper(text.First(last.Of(r.Text))) {
		base = r.Text[inflected.Start:last.Start] + last.Base
	}
	if strings.ContainsAny(base, `,()"「」、`) {
		return span, ""
	}
	return inflected, base
}
