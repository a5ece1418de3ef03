// Package phrase translates set phrases, such as greetings and the formulas of letters. The corpora
// have few of them, and their words mislead a model.
package phrase

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/ambimt/ambimt/internal/text"
)

var (
	//go:embed japanese.tsv
	japaneseTable string
	//go:embed english.tsv
	englishTable string
)

// longest bounds a phrase, in bytes, so that most sentences cost no look-up.
const longest = 130

// books map each way to write a phrase to the rest of its row.
var books = [2]func() map[string][]string{
	text.Japanese: sync.OnceValue(func() map[string][]string { return read(japaneseTable) }),
	text.English:  sync.OnceValue(func() map[string][]string { return read(englishTable) }),
}

func read(table string) map[string][]string {
	book := map[string][]string{}
	for _, row := range text.Table(table) {
		for _, way := range expand(row[0]) {
			book[way] = row[1:]
		}
	}
	return book
}

// expand lists the texts that a pattern's bracketed alternatives allow.
func expand(pattern string) (ways []string) {
	head, rest, found := strings.Cut(pattern, "(")
	if !found {
		return []string{pattern}
	}
	choices, rest, _ := strings.Cut(rest, ")")
	for _, tail := range expand(rest) {
		for choice := range strings.SplitSeq(choices, "|") {
			ways = append(ways, head+choice+tail)
		}
	}
	return ways
}

// find looks up a sentence, and returns its row and the marks that end it.
func find(from text.Language, sentence string) (row []string, marks string) {
	if len(sentence) > longest {
		return nil, ""
	}
	words := strings.TrimRight(sentence, " 。.、,!?~〜")
	marks, words = sentence[len(words):], strings.ToLower(strings.ReplaceAll(words, "’", "'"))
	if strings.Contains(marks, "?") {
		return books[from]()[words+"?"], marks
	}
	if row = books[from]()[words]; row == nil {
		row = books[from]()[strings.TrimRight(words, "ーっ")]
	}
	return row, marks
}

// Translate returns the translation of a folded sentence that is a set phrase. plain is for Japanese output.
func Translate(from text.Language, sentence string, plain bool) (string, bool) {
	row, marks := find(from, sentence)
	if row == nil {
		return "", false
	}
	translation, stop, exclaimed, trailing, comma := row[0], ".", "!", "...", ","
	if from == text.English {
		if stop, exclaimed, trailing, comma = "。", "！", "…", "、"; plain {
			translation = row[len(row)-1]
		}
	}
	switch words, stopped := strings.CutSuffix(translation, stop); {
	case !stopped:
	case strings.Contains(marks, "!"):
		return words + exclaimed, true
	case strings.Contains(marks, ".."):
		return words + trailing, true
	case strings.ContainsAny(marks, "、,"):
		return words + comma, true
	}
	return translation, true
}

// Opening returns the length of a set phrase and its comma at the start of a Japanese sentence, or 0.
func Opening(sentence string) int {
	first, rest, found := strings.Cut(sentence, "、")
	if !found || rest == "" {
		return 0
	}
	// A quotative makes the phrase the object of what follows.
	if row, _ := find(text.Japanese, first); len(row) < 2 || row[1] != "opens" || strings.HasPrefix(rest, "と") || strings.HasPrefix(rest, "って") {
		return 0
	}
	return len(sentence) - len(rest)
}

// finishedClause ends in a reason, a polite predicate or a final particle. After て, thanks and apologies
// take the clause as their object, and the model does better with both.
var finishedClause = regexp.MustCompile(`(?:ので|[るただいす]から|(?:ます|ました|ません|です|でした)が?|[るただいす][ねよわぞぜ])$`)

// Closing returns where a set phrase starts that ends a Japanese sentence after a finished clause and a comma, or 0.
func Closing(sentence string) int {
	for at := max(0, len(sentence)-longest); ; {
		comma := strings.Index(sentence[at:], "、")
		if comma < 0 {
			return 0
		}
		before := sentence[max(0, at+comma-len("ませんが")) : at+comma]
		at += comma + len("、")
		if row, _ := find(text.Japanese, sentence[at:]); len(row) == 2 && finishedClause.MatchString(before) {
			return at
		}
	}
}
