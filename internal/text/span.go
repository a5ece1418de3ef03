// Package text holds what every stage speaks in: byte ranges, rewrites that remember where
// their text came from, words and annotations.
package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/fault"
)

// ByteOrderMark may open a file, and is no part of its text.
const ByteOrderMark = "\ufeff"

// Span is the bytes from Start up to End.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// At makes a span.
func At(start, end int) Span { return Span{start, end} }

// Of returns the span's part of s.
func (a Span) Of(s string) string { return s[a.Start:a.End] }

// Len is the span's size in bytes.
func (a Span) Len() int { return a.End - a.Start }

// Overlaps reports whether the spans share a byte.
func (a Span) Overlaps(b Span) bool { return a.Start < b.End && b.Start < a.End }

// Contains reports whether b lies within a.
func (a Span) Contains(b Span) bool { return a.Start <= b.Start && b.End <= a.End }

// Shift moves the span.
func (a Span) Shift(by int) Span { return Span{a.Start + by, a.End + by} }

// Join returns the smallest span that holds both.
func (a Span) Join(b Span) Span { return Span{min(a.Start, b.Start), max(a.End, b.End)} }

// Trim leaves out the white space at both ends of the span's part of s.
func (a Span) Trim(s string) Span {
	a.End = a.Start + len(strings.TrimRightFunc(a.Of(s), IsBlank))
	a.Start = a.End - len(strings.TrimLeftFunc(a.Of(s), IsBlank))
	return a
}

// IsBlank reports whether r is white space, with or without width.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

// First returns the first rune of s, or utf8.RuneError if it is empty.
func First(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// Last returns the last rune of s, or utf8.RuneError if it is empty.
func Last(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// All reports whether s is not empty and every rune of it passes the test.
func All(s string, test func(rune) bool) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !test(r) })
}

// Validate refuses text that is not UTF-8, and says where.
func Validate(s string) error {
	if utf8.ValidString(s) {
		return nil
	}
	for at, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[at:], "\ufffd") {
			return fault.New(fault.InvalidText, "invalid UTF-8 at byte %d; convert the text to UTF-8", at)
		}
	}
	return nil
}

// LineEnd returns the length of the first line of s with its LF, CRLF or CR, or -1 if it has none.
func LineEnd(s string) int {
	at := strings.IndexAny(s, "\r\n")
	if at < 0 {
		return -1
	}
	if strings.HasPrefix(s[at:], "\r\n") {
		return at + 2
	}
	return at + 1
}

// Lines yields the lines of s with their ends.
func Lines(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s != "" {
			end := LineEnd(s)
			if end < 0 {
				end = len(s)
			}
			if !yield(s[:end]) {
				return
			}
			s = s[end:]
		}
	}
}

// Table returns the rows of an embedded data file: tab-separated, with # comments.
func Table(data string) (rows [][]string) {
	for line := range strings.Lines(data) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && !strings.HasPrefix(line, "# ") {
			rows = append(rows, strings.Split(line, "\t"))
		}
	}
	return rows
}

// Set returns the words of an embedded data file: separated by white space, with # comments.
func Set(data string) map[string]bool {
	set := map[string]bool{}
	for _, row := range Table(data) {
		for _, word := range strings.Fields(strings.Join(row, " ")) {
			set[word] = true
		}
	}
	return set
}
