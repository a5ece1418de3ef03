package pipeline

import (
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/search"
	"github.com/ambimt/ambimt/internal/suitability"
	"github.com/ambimt/ambimt/internal/text"
)

// finish gives a unit its translations. Unless this is the last try, it refuses when the best
// hypothesis misses a firm annotation or has a number of its own invention.
func (t *translator) finish(j *job, found []search.Hypothesis, last bool) bool {
	var sound, flawed []Translation
	for _, h := range found {
		translation := t.translation(j, h)
		if j.item.continuation == nil { // A stream cannot take back what it has said.
			t.mendSpellings(j.source, &translation)
		}
		switch missing := j.source.missing(translation.Text); {
		case j.item.unfinished() || len(missing) == 0 && (j.item.Without[WithNumbers] || !j.source.invents(translation.Text)):
			sound = append(sound, translation)
		case sound == nil && !last:
			j.missed = max(1, len(missing))
			return false
		default:
			flawed = append(flawed, t.supply(j, translation, missing))
		}
	}
	if sound == nil {
		sound = flawed
	}
	for _, translation := range sound {
		t.keepPolite(j, &translation)
		t.mendCapital(j, &translation)
		t.restore(j, &translation)
		if len(j.translations) < j.item.Wanted && !slices.ContainsFunc(j.translations, func(other Translation) bool { return other.Text == translation.Text }) {
			j.translations = append(j.translations, translation)
		}
	}
	j.report()
	return true
}

// report gives the unit its annotations, in the item's terms.
func (j *job) report() {
	all := append(j.unused, j.source.Annotations...)
	slices.SortStableFunc(all, func(a, b text.Annotation) int { return a.Start - b.Start })
	for _, a := range all {
		if literal, slotted := j.source.Slots[text.First(a.Target)]; slotted {
			a.Target = literal
		}
		a.Span = j.back(a.Span)
		j.annotations = append(j.annotations, a)
	}
}

// back carries a span of the source into the item.
func (j *job) back(span text.Span) text.Span { return j.source.Map.Back(span).Shift(j.Start) }

func (t *translator) translation(j *job, h search.Hypothesis) Translation {
	written, spans := t.write(h.Pieces)
	translation := Translation{Text: written, Score: h.Score, Pieces: h.Pieces,
		Evidence: suitability.NewEvidence(len(j.pieces), h.LogProbs, h.Covered, j.missed)}
	for i, span := range spans {
		start, end := int(h.Attended[i]), int(h.Attended[i])+1
		if hint := start - len(j.input.IDs); hint >= 0 {
			start, end = int(j.input.Hints[hint].Start), int(j.input.Hints[hint].End)
		}
		link := text.Link{Target: span, LogProb: h.LogProbs[i], Pieces: i + 1, Source: text.At(j.Start, j.Start)}
		if start, end = start-j.marks, end-j.marks; start >= 0 && end <= len(j.pieces) { // Not the start or end mark.
			link.Source = j.back(j.pieces[start].Join(j.pieces[end-1].Span).Trim(j.source.Text))
		}
		if span.Len() > 0 {
			translation.Links = append(translation.Links, link)
		}
	}
	j.swapBack(&translation)
	return translation
}

// missing returns the firm annotations that a translation lacks.
func (s *Source) missing(translation string) (missing []text.Annotation) {
	for _, a := range s.Annotations {
		if !a.Firm {
			continue
		}
		if _, found := a.Find(translation); !found {
			missing = append(missing, a)
		}
	}
	return missing
}

// invents reports whether a translation has a run of digits that the source gives no cause for, or more
// often than the source does.
// Single digits may stand for words that are not annotated, such as 一.
func (s *Source) invents(translation string) bool {
	if !strings.ContainsFunc(translation, text.IsDigit) {
		return false
	}
	known := s.Text
	for _, a := range s.Annotations {
		known += " " + strings.Join(a.Wordings(), " ")
	}
	if at := strings.IndexByte(translation, '$'); at > 0 && text.IsLatin(text.Last(translation[:at])) && !strings.HasSuffix(translation[:at], "US") && !strings.ContainsAny(s.Text, "元$") && !strings.Contains(s.Text, "台湾") {
		return true // Another country's dollar, which one corpus has much of.
	}
	runs := func(s string) []string { return strings.FieldsFunc(s, func(r rune) bool { return !text.IsDigit(r) }) }
	given, written := append(runs(known), "00"), runs(translation)
	mentions := func(all []string, run string) int {
		return len(slices.DeleteFunc(slices.Clone(all), func(r string) bool { return r != run }))
	}
	return slices.ContainsFunc(written, func(run string) bool {
		causes := mentions(runs(s.Text), run)
		for _, a := range s.Annotations {
			if !slices.Contains(runs(a.Of(s.Text)), run) {
				causes += mentions(runs(a.Target), run)
			}
		}
		return len(run) > 1 && (!slices.Contains(given, run) || run[0] != '0' && mentions(written, run) > max(1, causes))
	})
}

// supply adds what even the constrained search left out, so that nothing firm is ever lost.
func (t *translator) supply(j *job, translation Translation, missing []text.Annotation) Translation {
	var joined joiner
	joined.add("", translation)
	for _, a := range missing {
		if _, found := a.Find(joined.Text); !found {
			joined.add(" ", copied(j.back(a.Span), a.Target)[0])
		}
	}
	joined.Pieces = translation.Pieces
	return joined.Translation
}

// restore puts the literal text in place of its slots, and mends the quotation marks.
func (t *translator) restore(j *job, translation *Translation) {
	t.mendStops(translation)
	t.balanceQuotes(j.source.Text, translation)
	mendTitles(j.source.Text, j.source.Annotations, translation)
	var edits []text.Edit
	for at, r := range translation.Text {
		literal, slotted := j.source.Slots[r]
		if !slotted {
			continue
		}
		slot := text.At(at, at+len(string(r)))
		own := j.source.Annotations[slices.IndexFunc(j.source.Annotations, func(a text.Annotation) bool { return a.Target == string(r) })]
		for i, link := range translation.Links {
			if link.Target == slot {
				translation.Links[i].Source, translation.Links[i].Copied = j.back(own.Span), true
			}
		}
		// An address must not run into the word beside it.
		if (own.Slang || !text.IsMarkSlot(r)) && text.Continues(translation.Text[:slot.Start], literal) {
			edits = append(edits, text.Edit{Span: text.At(at, at), With: " "})
		}
		edits = append(edits, text.Edit{Span: slot, With: literal})
		if (own.Slang || !text.IsMarkSlot(r)) && text.Continues(literal, translation.Text[slot.End:]) {
			edits = append(edits, text.Edit{Span: text.At(slot.End, slot.End), With: " "})
		}
	}
	translation.edit(edits...)
}

var bracketPairs = [][2]string{{"「", "」"}, {"『", "』"}, {"“", "”"}, {"(", ")"}, {"（", "）"}}

func unbalanced(s string) bool {
	return strings.Count(s, `"`)%2 == 1 || slices.ContainsFunc(bracketPairs, func(p [2]string) bool { return strings.Count(s, p[0]) != strings.Count(s, p[1]) })
}

// balanceQuotes closes a quotation or bracket that the model left open, and drops a closer that
// it never opened. A source that is itself unbalanced is part of a longer sentence, and is left alone.
func (t *translator) balanceQuotes(source string, translation *Translation) {
	if !unbalanced(translation.Text) || unbalanced(source) {
		return
	}
	if s := translation.Text; t.Language == text.Japanese && strings.ContainsAny(s, "“”") {
		var straight []text.Edit
		for at, r := range s {
			if r == '“' || r == '”' {
				straight = append(straight, text.Edit{Span: text.At(at, at+len("“")), With: `"`})
			}
		}
		translation.edit(straight...)
	}
	end := func() text.Span { return text.At(len(translation.Text), len(translation.Text)) }
	if s := translation.Text; strings.Count(s, `"`)%2 == 1 {
		if last := strings.LastIndex(s, `"`); last+1 < len(s) && (last == 0 || s[last-1] == ' ') {
			translation.edit(text.Edit{Span: end(), With: `"`})
		} else {
			translation.edit(text.Edit{Span: text.At(last, last+1)})
		}
	}
	for _, p := range bracketPairs {
		for strings.Count(translation.Text, p[0]) > strings.Count(translation.Text, p[1]) {
			translation.edit(text.Edit{Span: end(), With: p[1]})
		}
		for strings.Count(translation.Text, p[0]) < strings.Count(translation.Text, p[1]) {
			last := strings.LastIndex(translation.Text, p[1])
			translation.edit(text.Edit{Span: text.At(last, last+len(p[1]))})
		}
	}
}
