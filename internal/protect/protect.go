// Package protect finds text that must come out of a translation byte for byte.
package protect

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/text"
)

// A pattern is tried only on text that has one of its triggers. If it has a group, that is the
// protected part and the rest is context.
type pattern struct {
	kind     text.Kind
	triggers string
	*regexp.Regexp
}

const urlRest = `[-\w.~:/?#\[\]@!$&'()*+,;=%|]+`

var (
	url = regexp.MustCompile(`(?i)\b(?:[a-z][a-z0-9+.-]{1,15}://|www\.)` + urlRest)
	// A path in Japanese belongs to the address only if it cannot be the sentence going on.
	japanesePath = regexp.MustCompile(`^[\p{Han}\p{Katakana}][\pL\pNー_/%.?=&#-]*(?:\s|$)`)
	// Letters and digits together are a code, unless they are a number and its unit.
	code = regexp.MustCompile(`\b(?:[A-Za-z]+-?\d{3}|\d+[A-Za-z]+\d|[A-Za-z]+\d+[A-Za-z]+\d)[A-Za-z0-9-]*\b`)
	// Full-width digits are written half-width in a translation, like any other number.
	wideNumber = regexp.MustCompile(`[０-９]{1,4}(?:[－−‐ー-][０-９]{1,4}){2,}|[０-９]{3}[－−‐ー-][０-９]{4}`)
	patterns   = []pattern{
		{text.Literal, "0123456789", code},
		{text.Literal, "－−‐ー-", wideNumber},
		{text.Literal, ":.", url},
		{text.Literal, "@", regexp.MustCompile(`[\w.%+-]+@[\w-]+(?:\.[\w-]+)+`)},
		{text.Literal, "@", regexp.MustCompile(`(?:^|\W)(@\w+(?:[.-]\w+)*)`)},
		{text.Literal, "#＃", regexp.MustCompile(`(?:^|[^\w&])([#＃]\d*[\pL_][\pL\pN\pM_]*)`)},
		{text.Literal, "`", regexp.MustCompile("```.+?```|``.+?``|`[^`]+`")},
		{text.Literal, "%", regexp.MustCompile(`(?:^|\D)(%(?:\d+\$|\(\w+\))?[-+#0]*\d*(?:\.\d+)?(?:hh?|ll?|z)?[sdifuxXgce@]|%\{\w+\}|%[A-Z_]{2,}%|%[1-9]\b)`)},
		{text.Literal, "{", regexp.MustCompile(`\{\{[^{}]{1,80}\}\}|\$?\{[\pL\pN_.:,!$ -]{0,60}\}`)},
		{text.Literal, "$", regexp.MustCompile(`\$[A-Z_a-z]\w+\$?`)},
		{text.Literal, `\`, regexp.MustCompile(`\\[NVPnvp]\[\d+\]|\b[A-Z]:(?:\\[\w.-]+)+\\?`)},
		{text.Mark, `\`, regexp.MustCompile(`\\[A-Za-z]{1,3}\[[\w,#-]{1,20}\]|\\[nrtG.|!<>^{}$]|\{\\[^{}]{1,80}\}`)},
		{text.Mark, "<", regexp.MustCompile(`</?[A-Za-z#][\w:-]*(?:=[^<>]{1,200}|(?: +[\w:-]+(?:=(?:"[^"<]*"|'[^'<]*'|[^\s<>]+))?)*) ?/?>`)},
		{text.Mark, "[", regexp.MustCompile(`\[/?(?:[biuslrp]|color|size|url|font|wait|ruby|img|br)(?:[ =][^\[\]]{1,100})?\]`)},
		{text.Mark, ":", regexp.MustCompile(`(?:^|[^\w:])(:[a-z][a-z0-9_+-]+:|[:;]-?[)(DP]\B)`)},
		// Names of files, hosts and identifiers; telephone, postal and version numbers; dates in digits.
		{text.Literal, ".", regexp.MustCompile(`(?:\.{0,2}/)?\b(?:[\w-]+[./])*[\w-]*[A-Za-z][\w-]*\.(?:com|org|net|jp|io|dev|txt|pdf|html?|json|csv|png|jpe?g|zip|exe|py|js|go|md|xlsx?|docx?)\b(?:/[\w./?=&%#-]*[\w/])?`)},
		{text.Literal, "_", regexp.MustCompile(`\b[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+\b`)},
		{text.Literal, "-.", regexp.MustCompile(`\+?\b\d{1,4}(?:-\d{1,4}){2,}\b|\b\d{3}-\d{4}\b|\bv?\d+(?:\.\d+){2,}\b`)},
		{text.Literal, "/", regexp.MustCompile(`\b\d{1,4}/\d{1,2}/\d{1,4}\b`)},
	}
)

// Find returns the protected spans of s in order. extra holds the caller's own patterns, and
// writable, unless nil, says whether the translator can write a letter.
func Find(s string, extra []*regexp.Regexp, writable func(rune) bool) []text.Annotation {
	var found []text.Annotation
	add := func(kind text.Kind, span text.Span) {
		found = append(found, text.Annotation{Kind: kind, Span: span, Target: span.Of(s), Confidence: 1, Firm: true})
	}
	for _, own := range extra {
		for _, at := range own.FindAllStringIndex(s, -1) {
			add(text.Literal, text.At(at[0], at[1]))
		}
	}
	symbols := symbolsOf(s)
	hasLatin, hasWide := strings.ContainsFunc(symbols, text.IsLatin), strings.ContainsAny(symbols, "０１２３４５６７８９")
	for _, p := range patterns {
		if !strings.ContainsAny(symbols, p.triggers) || p.Regexp == code && !hasLatin || p.Regexp == wideNumber && !hasWide {
			continue
		}
		for _, at := range p.FindAllStringSubmatchIndex(s, -1) {
			span := text.At(at[len(at)-2], at[len(at)-1])
			if p.Regexp == url {
				if span.End = span.Start + len(trimURL(span.Of(s))); strings.ContainsRune("/=#", text.Last(span.Of(s))) {
					span.End += len(strings.TrimSpace(japanesePath.FindString(s[span.End:])))
				}
			}
			if add(p.kind, span); p.Regexp == wideNumber {
				found[len(found)-1].Target = strings.NewReplacer("−", "-", "‐", "-", "ー", "-").Replace(text.Folded(span.Of(s)))
			}
		}
	}
	findFaces(s, symbols, add)
	found = text.Resolve(found)
	// What is left between the spans, so that a symbol beside one is not lost with the overlap.
	at := 0
	for _, taken := range append(found[:len(found):len(found)], text.Annotation{Span: text.At(len(s), len(s))}) {
		findUnwritable(s, text.At(at, taken.Start), writable, add)
		at = taken.End
	}
	return joinMarks(s, text.Resolve(found))
}

// symbolsOf returns s without most of its Japanese, which no pattern is triggered by.
func symbolsOf(s string) string {
	return strings.Map(func(r rune) rune {
		if '、' <= r && r <= '゚' || 'ァ' <= r && r <= 'ヺ' || '一' <= r && r <= '\u9fff' {
			return -1
		}
		return r
	}, s)
}

// trimURL leaves out the punctuation and unmatched brackets that belong to the sentence.
func trimURL(s string) string {
	round, square := strings.Count(s, ")")-strings.Count(s, "("), strings.Count(s, "]")-strings.Count(s, "[")
	for {
		switch last := s[len(s)-1]; {
		case last == ')' && round > 0:
			round--
		case last == ']' && square > 0:
			square--
		case !strings.ContainsRune(".,;:!?'*(", rune(last)):
			return s
		}
		s = s[:len(s)-1]
	}
}

// joinMarks makes one mark of those that touch, since nothing can go between them.
func joinMarks(s string, found []text.Annotation) []text.Annotation {
	joined := found[:0]
	for _, a := range found {
		if n := len(joined) - 1; n >= 0 && a.Kind == text.Mark && joined[n].Kind == text.Mark && joined[n].End == a.Start && !isMarkup(a.Target) && !isMarkup(joined[n].Target) {
			joined[n].End = a.End
			joined[n].Target = joined[n].Of(s)
		} else {
			joined = append(joined, a)
		}
	}
	return joined
}

func isMarkup(mark string) bool { return strings.ContainsRune(`<[{\`, text.First(mark)) }

// Decorates reports whether an annotation is an emoji, a face or a run of symbols, and not markup or a word.
func Decorates(a text.Annotation) bool {
	return a.Kind == text.Mark && (!isMarkup(a.Target) || !strings.ContainsFunc(a.Target, unicode.IsLetter))
}
