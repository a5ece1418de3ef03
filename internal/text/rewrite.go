package text

import (
	"sort"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Edit replaces a span.
type Edit struct {
	Span
	With string
}

// Map relates a rewritten text to its original. The zero Map is the identity.
type Map struct {
	steps [][][2]Span // For each rewrite, each edit's span before and after.
}

// Rewrite applies edits that are in order and do not overlap.
func Rewrite(s string, edits []Edit) (string, Map) {
	if len(edits) == 0 {
		return s, Map{}
	}
	var out strings.Builder
	changes, done := make([][2]Span, len(edits)), 0
	for i, edit := range edits {
		out.WriteString(s[done:edit.Start])
		changes[i] = [2]Span{edit.Span, {out.Len(), out.Len() + len(edit.With)}}
		out.WriteString(edit.With)
		done = edit.End
	}
	out.WriteString(s[done:])
	return out.String(), Map{[][][2]Span{changes}}
}

// Then returns the map of this rewrite followed by another.
func (m Map) Then(next Map) Map {
	return Map{append(m.steps[:len(m.steps):len(m.steps)], next.steps...)}
}

// Forward carries a span of the original into the rewritten text. An end that falls inside an
// edit moves outwards.
func (m Map) Forward(span Span) Span {
	for _, changes := range m.steps {
		span = carry(span, changes, 0, 1)
	}
	return span
}

// Back is Forward the other way.
func (m Map) Back(span Span) Span {
	for i := len(m.steps) - 1; i >= 0; i-- {
		span = carry(span, m.steps[i], 1, 0)
	}
	return span
}

func carry(span Span, changes [][2]Span, from, to int) Span {
	moved := func(at, passed int) int {
		if passed == 0 {
			return at
		}
		return at + changes[passed-1][to].End - changes[passed-1][from].End
	}
	i := sort.Search(len(changes), func(i int) bool { return changes[i][from].End > span.Start })
	start := moved(span.Start, i)
	if i < len(changes) && changes[i][from].Start < span.Start {
		start = changes[i][to].Start
	}
	j := sort.Search(len(changes), func(j int) bool { return changes[j][from].Start >= span.End })
	end := moved(span.End, j)
	if j > 0 && changes[j-1][from].End > span.End {
		end = changes[j-1][to].End
	}
	return Span{start, max(start, end)}
}

// Fold brings text to the form that the model reads: NFKC, which evens out widths.
func Fold(s string) (string, Map) {
	var edits []Edit
	for at := norm.NFKC.QuickSpanString(s); at < len(s); {
		end := at + norm.NFKC.NextBoundaryInString(s[at:], true)
		if folded := norm.NFKC.String(s[at:end]); folded != s[at:end] {
			edits = append(edits, Edit{Span{at, end}, folded})
		}
		at = end + norm.NFKC.QuickSpanString(s[end:])
	}
	return Rewrite(s, edits)
}

// Folded is Fold without the map.
func Folded(s string) string { return norm.NFKC.String(s) }

// Link ties a piece of a translation to the span of the source that it translates.
type Link struct {
	Source, Target Span
	LogProb        float32
	// Pieces counts the model's output up to the end of Target.
	Pieces int
	// Copied means that Target is the caller's own text or wording.
	Copied bool
}

// LinkedWords groups a translation's links by the Latin word or number that they spell.
func LinkedWords(translation string, links []Link) (words [][]Link) {
	for i, link := range links {
		if n := len(words) - 1; n >= 0 && links[i-1].Target.End == link.Target.Start && Continues(translation[:link.Target.Start], translation[link.Target.Start:]) {
			words[n] = links[i-len(words[n]) : i+1]
		} else {
			words = append(words, links[i:i+1])
		}
	}
	return words
}
