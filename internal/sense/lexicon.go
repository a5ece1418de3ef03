// Package sense finds the words that translate in several ways, and chooses among those ways (Takada 2026).
package sense

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/text"
)

// Sense is one way to translate a word.
type Sense struct {
	// Wordings has one, unless the sense is a dictionary's and has several glosses.
	Wordings    []string
	Probability float64
}

// Entry is an ambiguous word. Its senses are in order of probability.
type Entry struct {
	Frequency int
	// Row is where the word starts in the chooser, or -1 if there were too few examples to learn from.
	Row    int
	Senses []Sense
}

// Word returns the entry's rows of the chooser. Its last class is for any other translation.
func (e Entry) Word() head.Word { return head.Word{Row: e.Row, Classes: len(e.Senses) + 1} }

// String is the entry as a value of a Lexicon: its frequency and row, then each sense and its probability.
func (e Entry) String() string {
	line := fmt.Sprintf("%d\t%d", e.Frequency, e.Row)
	for _, s := range e.Senses {
		line += fmt.Sprintf("\t%s\t%.3f", strings.Join(s.Wordings, "|"), s.Probability)
	}
	return line
}

// Used lists the senses that a translation has.
func (e Entry) Used(translation lexicon.Reference) (used []int) {
	for i, s := range e.Senses {
		if slices.ContainsFunc(s.Wordings, translation.Uses) {
			used = append(used, i)
		}
	}
	return used
}

// Label is the class that a translation shows to be right. It reports false if that has several of the senses.
func (e Entry) Label(translation lexicon.Reference) (int, bool) {
	used := append(e.Used(translation), len(e.Senses))
	return used[0], len(used) <= 2
}

// Lexicon has an Entry for each ambiguous word.
type Lexicon struct{ lexicon.Table }

// Entry reports false if the word is not ambiguous.
func (l Lexicon) Entry(key string) (e Entry, ok bool) {
	value, _ := l.Get(key)
	fields := strings.Split(value, "\t")
	if len(fields) < 4 {
		return e, false
	}
	e.Frequency, _ = strconv.Atoi(fields[0])
	e.Row, _ = strconv.Atoi(fields[1])
	for fields = fields[2:]; len(fields) > 1; fields = fields[2:] {
		probability, _ := strconv.ParseFloat(fields[1], 64)
		e.Senses = append(e.Senses, Sense{strings.Split(fields[0], "|"), probability})
	}
	return e, true
}

// Keys lists the words in order.
func (l Lexicon) Keys() (keys []string) {
	for line := range strings.Lines(string(l.Table)) {
		key, _, _ := strings.Cut(line, "\t")
		keys = append(keys, key)
	}
	return keys
}

// Headword is a word or compound of a text that a lexicon may have.
type Headword struct {
	text.Span
	Key string
}

// Headwords returns the dictionary's words and phrases that are no names. Two nouns side by side
// are also a compound, which comes before the first of them.
func Headwords(matches []lexicon.Match) (found []Headword) {
	isName := func(w text.Word) bool { return w.Class == text.ProperNoun || w.Class == text.Numeral }
	isNoun := func(m lexicon.Match) bool {
		return !slices.ContainsFunc(m.Words, func(w text.Word) bool { return w.Class != text.Noun && w.Class != text.Affix })
	}
	for i, m := range matches {
		if slices.ContainsFunc(m.Words, isName) {
			continue
		}
		if i+1 < len(matches) && m.End == matches[i+1].Start && isNoun(m) && isNoun(matches[i+1]) {
			found = append(found, Headword{m.Join(matches[i+1].Span), m.Key + matches[i+1].Key})
		}
		found = append(found, Headword{m.Span, m.Key})
	}
	return found
}

// Occurrence is an ambiguous word in a text.
type Occurrence struct {
	Headword
	Entry
}

// Find returns the lexicon's words that a sentence has exactly once, since only those can be
// told in its translation.
func (l Lexicon) Find(matches []lexicon.Match) (found []Occurrence) {
	uses, done := map[string]int{}, 0
	for _, h := range Headwords(matches) {
		uses[h.Key]++
		if e, ok := l.Entry(h.Key); ok && h.Start >= done {
			found, done = append(found, Occurrence{h, e}), h.End
		}
	}
	return slices.DeleteFunc(found, func(o Occurrence) bool { return uses[o.Key] > 1 })
}
