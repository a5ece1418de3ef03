package pipeline

import (
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/sentence"
	"github.com/ambimt/ambimt/internal/text"
)

// A sentence is tried another way when it is this long, in pieces, and its suitability and its
// translation's confidence are under these. The other way must be more confident by the margin.
const leastPreEdited, poorSuitability, poorConfidence, preEditMargin = 24, 0.5, 0.42, 0.01

// preEdit gives a finished job a rival: the sentence with a bracketed aside lifted out, or cut at
// a clause. It returns the units that the rival needs translated.
func (j *job) preEdit() []*unit {
	it, s := j.item, j.source
	if it.Without[WithPreEdit] || it.Wanted > 1 || it.continuation != nil || j.isRival || len(s.Pieces) < leastPreEdited ||
		j.Suitability == nil || *j.Suitability >= poorSuitability || it.confidence(j.translations[0]) >= poorConfidence {
		return nil
	}
	j.rival = &unit{item: it, Span: j.Span, isRival: true}
	if aside, ok := j.findAside(); ok {
		j.rival.lifted, j.aside = aside, &unit{item: it, Span: aside, isRival: true}
		return append(j.aside.peel(), j.rival)
	}
	if pending, ok := j.rival.halve(s, sentence.AtClause); ok {
		return pending
	}
	j.rival = nil
	return nil
}

// findAside returns the longest part in round brackets, if it is long enough to get in the way and no claim crosses its edge.
func (j *job) findAside() (best text.Span, ok bool) {
	const shortest = 6 * len("字")
	s, claims := j.text(), j.claims()
	for start, end := range sentence.Brackets(s) {
		span := text.At(start, end)
		crossed := slices.ContainsFunc(claims, func(a text.Annotation) bool { return a.Overlaps(span) && (a.Start <= start || a.End >= end) })
		if strings.ContainsRune("(（", text.First(s[start:])) && start > 0 && !crossed && strings.ContainsFunc(span.Of(s), text.IsKanji) &&
			(span.Len() > best.Len() || span.Len() == best.Len() && start < best.Start) {
			best = span
		}
	}
	return best.Shift(j.Start), best.Len() >= shortest
}

// chooseRival keeps the more confident of a unit's translation and its rival's.
func (u *unit) chooseRival() {
	rival := u.rival
	u.rival = nil
	rival.gather(1)
	t := rival.translations[0]
	if u.aside != nil { // It goes back in at the end, before the full stop.
		u.aside.gather(1)
		stop := t.Text[len(strings.TrimRight(t.Text, ".?!")):]
		t.edit(text.Edit{Span: text.At(len(t.Text)-len(stop), len(t.Text))})
		t.Links = slices.DeleteFunc(t.Links, func(link text.Link) bool { return link.Target.Len() == 0 })
		var j joiner
		j.add("", t)
		j.add(" ", u.aside.translations[0])
		j.add(stop, Translation{})
		t, rival.annotations = j.Translation, append(rival.annotations, u.aside.annotations...)
		slices.SortStableFunc(rival.annotations, func(a, b text.Annotation) int { return a.Start - b.Start })
	}
	if u.item.confidence(t) > u.item.confidence(u.translations[0])+preEditMargin {
		u.translations, u.annotations = []Translation{t}, rival.annotations
	}
}
