package pipeline

import (
	"regexp"
	"slices"

	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/text"
)

// scaled is a bare number that the other language counts in other powers of ten.
var scaled = regexp.MustCompile(`^(?:[0-9,.〇一二三四五六七八九十百千]+[万億兆][0-9,.〇一二三四五六七八九十百千万億]*|[0-9,.]+ (?:m|b|tr)illion)$`)

// swapIn makes an imported model's input: the source with a stand-in for each piece of literal
// text, each rare name and each large number.
func (t *translator) swapIn(j *job) {
	s := j.source
	swapped := slices.DeleteFunc(slices.Clone(s.Annotations), func(a text.Annotation) bool {
		_, slotted := s.Slots[text.First(a.Target)]
		written := a.Of(s.Text)
		return !slotted && (a.Kind != text.Number || !a.Firm || !scaled.MatchString(written)) && !t.names.NeedsStandIn(a, written, t.Language == text.English)
	})
	var edits []text.Edit
	edits, j.plan = names.Swaps(t.Language, s.Text, swapped, nil)
	for i, e := range edits { // A code must not run into the word beside it.
		if text.IsASCII(text.First(e.With)) && swapped[i].Kind.Verbatim() && (text.Continues(s.Text[:e.Start], e.With) || i > 0 && edits[i-1].End == e.Start) {
			edits[i].With = " " + edits[i].With
		}
		if text.Continues(e.With, s.Text[e.End:]) {
			edits[i].With += " "
		}
	}
	read, moved := text.Rewrite(s.Text, edits)
	j.input, j.pieces = t.direction.Source.Input(read)
	for i, piece := range j.pieces {
		j.pieces[i].Span = moved.Back(piece.Span)
	}
}

// standIn returns an annotation with the wordings that the model is to write for it.
func (j *job) standIn(a text.Annotation) text.Annotation {
	for _, swap := range j.plan.Swaps {
		if swap.Target == a.Target && swap.Source == a.Of(j.source.Text) {
			a.Target, a.Forms = swap.Expect[0], swap.Expect[1:]
			break
		}
	}
	return a
}

// swapBack undoes the stand-ins. Literal text comes out once, however often the model wrote its code.
func (j *job) swapBack(t *Translation) {
	if len(j.plan.Swaps) == 0 {
		return
	}
	edits, _, _ := names.Restorations(t.Text, j.plan) // The plan is our own, so it is sound.
	for i, e := range edits {
		if slot := text.First(e.With); text.IsSlot(slot) && slices.ContainsFunc(edits[:i], func(other text.Edit) bool { return text.First(other.With) == slot }) {
			edits[i].With = ""
		}
	}
	t.edit(edits...)
	for i := len(t.Links) - 1; i > 0; i-- { // A stand-in's pieces now have one span, which is whole after the last of them.
		if before := t.Links[i-1]; before.Target.Overlaps(t.Links[i].Target) {
			t.Links[i].Target = before.Target.Join(t.Links[i].Target)
			t.Links = slices.Delete(t.Links, i-1, i)
		}
	}
	t.Links = slices.DeleteFunc(t.Links, func(link text.Link) bool { return link.Target.Len() == 0 })
}
