// Package normalize repairs text as people type it, before the model reads it, and says what it found.
package normalize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
)

// Normalizer repairs Japanese. It is safe for concurrent use.
type Normalizer struct {
	Tables
	Analyzer *morph.Analyzer
}

// Finding is a span that shows a phenomenon.
type Finding struct {
	text.Span
	Label text.Kind
	// With is the standard form, if there is one. A Hint is too risky to be written in.
	With string
	Hint bool
	gain float32
}

// Repaired is a line in its standard spelling.
type Repaired struct {
	Text   string
	Map    text.Map
	Tokens []morph.Token
	// Findings are the repairs and the hints, in the line as it was given.
	Findings []Finding
}

// apply writes in the findings that are no hints, and returns the claimed spans in the new text.
func (r *Repaired) apply(findings []Finding, claimed []text.Span) []text.Span {
	var edits []text.Edit
	for _, f := range findings {
		if !f.Hint {
			edits = append(edits, text.Edit{Span: f.Span, With: f.With})
		}
		f.Span = r.Map.Back(f.Span)
		r.Findings = append(r.Findings, f)
	}
	rewritten, moved := text.Rewrite(r.Text, edits)
	r.Text, r.Map, claimed = rewritten, r.Map.Then(moved), slices.Clone(claimed)
	for i, span := range claimed {
		claimed[i] = moved.Forward(span)
	}
	return claimed
}

// best keeps the findings that gain most and lie apart, in the order of the text. Two that touch
// were each judged without the other, so the weaker waits for the next round.
func best(findings []Finding, size int) (kept []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.gain, a.gain) })
	taken := make([]bool, size+1)
	for _, f := range findings {
		if span := taken[f.Start : f.End+1]; !slices.Contains(span, true) {
			kept = append(kept, f)
			for i := range span {
				span[i] = true
			}
		}
	}
	slices.SortFunc(kept, func(a, b Finding) int { return a.Start - b.Start })
	return kept
}

func labelled(label text.Kind, edits []text.Edit) (found []Finding) {
	for _, e := range edits {
		found = append(found, Finding{Span: e.Span, Label: label, With: e.With})
	}
	return found
}

func stretched(edits []text.Edit) []Finding {
	found := labelled(NonCanonical, edits)
	for i, f := range found {
		if !isKana(text.First(f.With)) {
			found[i].Label = SpecialCharacters
		}
	}
	return found
}

// Repair rewrites a line outside its claimed spans, which are in order, until there is nothing left
// to mend. With finalStop, a last sentence that lacks a full stop gets one.
func (n Normalizer) Repair(s string, claimed []text.Span, finalStop bool) Repaired {
	return n.repair(Repaired{Text: s}, claimed, finalStop, func(*line, text.Map) {})
}

// repair shows its first analysis to first.
func (n Normalizer) repair(r Repaired, claimed []text.Span, finalStop bool, first func(*line, text.Map)) Repaired {
	const rounds = 12
	for round := 0; ; round++ {
		claimed = r.apply(stretched(Stretches(r.Text, claimed)), claimed)
		l := n.analyse(r.Text, claimed)
		if round == 0 {
			first(l, r.Map)
		}
		var found []Finding
		if strings.ContainsFunc(r.Text, text.IsJapanese) {
			found = best(slices.Concat(l.spellingRepairs(), l.listedRepairs(), l.styleRepairs(), l.sentenceEnds(finalStop)), len(r.Text))
		}
		sure := slices.DeleteFunc(slices.Clone(found), func(f Finding) bool { return f.Hint })
		if len(sure) == 0 || round == rounds {
			r.apply(slices.DeleteFunc(found, func(f Finding) bool { return !f.Hint }), nil)
			r.Tokens = l.tokens
			return r
		}
		claimed = r.apply(sure, claimed)
	}
}

// widths folds half-width kana, and full-width letters and digits. Punctuation stays as it is.
func widths(s string, claimed []text.Span) (edits []text.Edit) {
	odd := func(r rune) bool {
		return '｡' <= r && r <= 'ﾟ' || '０' <= r && r <= 'ｚ' && text.IsWordCharacter(r-'０'+'0')
	}
	for at, r := range s {
		if n := len(edits) - 1; !odd(r) || nextClaim(claimed, at).Start <= at {
			continue
		} else if n >= 0 && edits[n].End == at {
			edits[n].End += len(string(r))
		} else {
			edits = append(edits, text.Edit{Span: text.At(at, at+len(string(r)))})
		}
	}
	for i, e := range edits {
		edits[i].With = text.Folded(e.Of(s))
	}
	return edits
}

// Diagnose repairs a line as it was typed, and labels it. protected gives a text's literal spans, in order.
// One repair can open the way to another, so it goes over its own result until that stays as it is.
func (n Normalizer) Diagnose(s string, protected func(string) []text.Annotation) Repaired {
	const passes = 6
	r := Repaired{Text: s}
	var labels []Finding
	for pass, before := 0, ""; pass < passes && r.Text != before; pass++ {
		literals := protected(r.Text)
		before, r.Findings = r.Text, slices.DeleteFunc(r.Findings, func(f Finding) bool { return f.Hint })
		claimed := make([]text.Span, len(literals))
		for i, a := range literals {
			claimed[i] = a.Span
		}
		claimed = r.apply(laughs(r.Text, claimed), claimed)
		claimed = r.apply(labelled(SpecialCharacters, widths(r.Text, claimed)), claimed)
		r = n.repair(r, claimed, true, func(l *line, moved text.Map) {
			if pass == 0 {
				labels = l.labels(literals, moved)
			}
		})
	}
	r.Findings = merged(append(r.Findings, labels...))
	return r
}

func laughs(s string, claimed []text.Span) (found []Finding) {
	const standard = "(笑)"
	for _, span := range Laughter(s) {
		if !overlaps(claimed, span) {
			found = append(found, Finding{Span: span, Label: Slang, With: standard, Hint: text.Folded(span.Of(s)) == standard})
		}
	}
	return found
}

// merged joins overlapping findings of one label, as the rounds of one repair are.
func merged(findings []Finding) (kept []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Label, b.Label), a.Start-b.Start) })
	for _, f := range findings {
		if n := len(kept) - 1; n >= 0 && kept[n].Label == f.Label && kept[n].Overlaps(f.Span) {
			kept[n].Span, kept[n].Hint = kept[n].Join(f.Span), kept[n].Hint && f.Hint
		} else {
			kept = append(kept, f)
		}
	}
	slices.SortStableFunc(kept, func(a, b Finding) int { return a.Start - b.Start })
	return kept
}
