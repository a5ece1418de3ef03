// Package sentence cuts a line of Japanese or English into sentences, and a sentence into clauses.
package sentence

import (
	_ "embed"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/text"
)

//go:embed abbreviations.txt
var abbreviationList string

var abbreviations = text.Set(abbreviationList)

const (
	openers = "「『（(【〈《〔[［“‘｢"
	closers = "」』）)】〉》〕]］”’｣"
	stops   = "。｡．.！!？?"
)

var closerOf = func() map[rune]rune {
	pairs := map[rune]rune{'"': '"'}
	for i, r := range []rune(openers) {
		pairs[r] = []rune(closers)[i]
	}
	return pairs
}()

// Brackets returns, for the offset of each opening bracket or quotation mark that is closed, the
// offset just after its partner. One that is never closed holds nothing together.
func Brackets(s string) map[int]int {
	ends := map[int]int{}
	open := map[rune][]int{} // By the closer that they wait for.
	for at, r := range s {
		apostrophe := r == '’' && text.IsLatin(text.First(s[at+len("’"):]))
		if r == '）' {
			r = ')'
		}
		if waiting := open[r]; len(waiting) > 0 && !apostrophe {
			ends[waiting[len(waiting)-1]], open[r] = at+len(string(text.First(s[at:]))), waiting[:len(waiting)-1]
		} else if closer, ok := closerOf[r]; ok {
			if closer == '）' {
				closer = ')'
			}
			open[closer] = append(open[closer], at)
		}
	}
	return ends
}

// Split returns the sentences of a line. What lies between them is white space. No sentence ends
// inside brackets or inside one of the claimed spans, which are in order; marks that follow a
// stop stay with it.
func Split(line string, claimed []text.Annotation) (sentences []text.Span) {
	brackets, start := Brackets(line), 0
	cut := func(end int) {
		if span := text.At(start, end).Trim(line); span.Len() > 0 {
			sentences = append(sentences, span)
		}
		start = end
	}
	for at := 0; at < len(line); {
		for len(claimed) > 0 && claimed[0].End <= at {
			claimed = claimed[1:]
		}
		r := text.First(line[at:])
		next := at + len(string(r))
		switch end, bracketed := brackets[at]; {
		case len(claimed) > 0 && claimed[0].Start <= at:
			next = claimed[0].End
		case bracketed:
			if next = end; endsAfterQuotation(line, text.At(start, at), text.At(at, end)) {
				cut(end)
			}
		case strings.ContainsRune(stops, r):
			next = len(line) - len(strings.TrimLeft(line[at:], stops+closers+"…‥"))
			if isEnd(line[start:at], line[at:next], line[next:]) {
				for ; len(claimed) > 0 && claimed[0].Kind == text.Mark && claimed[0].Start >= next && trails(line[next:claimed[0].Start], claimed[0].Target); claimed = claimed[1:] {
					next = claimed[0].End
				}
				cut(next)
			}
		}
		at = next
	}
	cut(len(line))
	return sentences
}

// trails reports whether a mark belongs to the sentence before it. An opening tag does not.
func trails(gap, mark string) bool {
	opening := strings.ContainsAny(mark[:1], `<[{`) && !strings.HasPrefix(mark[1:], "/")
	return strings.TrimSpace(gap) == "" && !opening
}

// continuations are particles that make a clause of the quotation or exclamation before them.
var continuations = []string{"と", "って", "、", "，", "の", "が", "を", "に", "は", "も", "で", "など", "なんて", "だ", "や", "か"}

func startsWith(s string, prefixes []string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// quotative reports whether s opens with と or って as a particle, and not with a word such as とても.
func quotative(s string) bool {
	return startsWith(s, []string{"と", "って", "なんて"}) && !startsWith(s, []string{"とても", "とっても", "ところ", "とにかく", "とりあえず", "とき", "とうとう", "とくに", "ともかく", "となり", "とはいえ"})
}

// isEnd decides whether a run of stops, with the text before and after it, ends a sentence.
func isEnd(before, run, after string) bool {
	next := text.First(strings.TrimLeftFunc(after, text.IsBlank))
	switch {
	case strings.ContainsAny(run, "。｡"):
		return true
	case strings.ContainsAny(run, "！!？?") && text.IsJapanese(next):
		return !quotative(after) && (!text.IsLatin(text.Last(before)) || !startsWith(after, continuations))
	case strings.ContainsAny(run, "！？"):
		return !strings.ContainsRune("、，", next)
	case text.IsJapanese(text.Last(before)):
		return len([]rune(run)) == 1 && !text.IsDigit(text.First(after)) || strings.ContainsAny(run, "!?")
	case !text.IsBlank(text.First(after)) || unicode.IsLower(next):
		return false
	case run != "." && run != "．":
		return true
	}
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) })):]
	initial := len(word) > 0 && unicode.IsUpper(text.Last(word)) && (len(word) == 1 && word != "I" || len(word) > 1 && word[len(word)-2] == '.')
	listNumber := strings.TrimSpace(before) == word && text.All(word, unicode.IsDigit)
	return !initial && !listNumber && !abbreviations[strings.ToLower(word)] && (!strings.EqualFold(word, "no") || !text.IsDigit(next))
}

// endsAfterQuotation decides whether a sentence ends with a bracketed part.
func endsAfterQuotation(line string, before, quotation text.Span) bool {
	inside := strings.TrimRight(quotation.Of(line), closers+`"`)
	after := line[quotation.End:]
	next := text.First(strings.TrimLeftFunc(after, text.IsBlank))
	if text.First(inside) == '【' && before.Trim(line).Len() == 0 && !text.IsHiragana(next) { // A label, as in 【速報】.
		return true
	}
	stopped := strings.ContainsRune(stops, text.Last(inside))
	if text.IsJapanese(next) || next == '「' {
		alone := before.Trim(line).Len() == 0 && strings.ContainsRune("「（(", text.First(inside))
		return alone && next == '「' && text.IsHiragana(text.Last(inside)) || stopped && (alone || next == '「') && !startsWith(strings.TrimLeftFunc(after, text.IsBlank), continuations)
	}
	return stopped && text.IsBlank(text.First(after)) && (unicode.IsUpper(next) && text.Last(inside) == '.' || next == '"' || next == '“')
}
