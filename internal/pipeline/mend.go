package pipeline

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/text"
)

// mendSpellings puts a firm name where the model has all but spelled it. Forcing the name through
// the search would leave the misspelling, and add the name somewhere else.
func (t *translator) mendSpellings(s *Source, translation *Translation) {
	if t.Language != text.Japanese {
		return
	}
	for _, a := range s.missing(translation.Text) {
		if a.Inflects || !unicode.IsUpper(text.First(a.Target)) {
			continue
		}
		if span, ok := t.nearestSpelling(s, translation.Text, a.Target); ok {
			translation.edit(text.Edit{Span: span, With: a.Target})
		}
	}
}

// nearestSpelling finds the words that are closest to a name, within one edit for every four
// letters. They must open with a capital, and be no ordinary word and no other annotation's wording.
func (t *translator) nearestSpelling(s *Source, translation, name string) (best text.Span, ok bool) {
	wanted := []rune(strings.ToLower(name))
	words, most := t.English.Words(translation), len(wanted)/4
	for i, first := range words {
		for _, last := range words[i:min(len(words), i+strings.Count(name, " ")+2)] {
			span := first.Join(last.Span)
			written := span.Of(translation)
			if !unicode.IsUpper(text.First(written)) || !unicode.IsLetter(text.Last(written)) || strings.ContainsFunc(written, text.IsSlot) {
				break
			}
			distance := text.Distance([]rune(strings.ToLower(written)), wanted)
			if distance > most {
				continue
			}
			taken := slices.ContainsFunc(s.Annotations, func(a text.Annotation) bool {
				own, found := a.Find(translation)
				return found && own.Overlaps(span)
			})
			if !taken && (!t.usuallyLower(last.Of(translation)) || strings.HasSuffix(name, " "+last.Of(translation))) {
				best, ok, most = span, true, distance-1
			}
		}
	}
	return best, ok
}

// usuallyLower reports whether English has a word more often in lower case. The vocabulary has
// its pieces in order of use.
func (t *translator) usuallyLower(word string) bool {
	lower, capital := t.Wording(strings.ToLower(word)), t.Wording(text.Capitalise(word))
	return len(lower) == 1 && (len(capital) != 1 || lower[0] < capital[0])
}

// mendCapital opens an English sentence with a capital. The model may copy a hint's lower case instead.
// A wording of the caller's, or of the source's own, keeps its case.
func (t *translator) mendCapital(j *job, translation *Translation) {
	s := translation.Text
	if t.Language != text.Japanese || j.joint == afterClause || !unicode.IsLower(text.First(s)) || !strings.ContainsRune(".!?", text.Last(s)) {
		return
	}
	first := t.English.Words(s)[0].Of(s)
	fixed := slices.ContainsFunc(j.source.Annotations, func(a text.Annotation) bool {
		return a.Firm && !a.Inflects && a.Kind != text.Number && strings.HasPrefix(s, a.Target)
	})
	if !fixed && first == strings.ToLower(first) && !strings.Contains(j.source.Text, first) {
		translation.edit(text.Edit{Span: text.At(0, len(first)), With: text.Capitalise(first)})
	}
}

var strayStops = regexp.MustCompile(`,\.| ?\.(?: \.)+`)

// mendStops drops a comma before a full stop, and closes up the spaced dots of old novels.
func (t *translator) mendStops(translation *Translation) {
	if t.Language != text.Japanese {
		return
	}
	var edits []text.Edit
	for _, at := range strayStops.FindAllStringIndex(translation.Text, -1) {
		edit := text.Edit{Span: text.At(at[0], at[1]), With: "..."}
		if edit.Of(translation.Text) == ",." {
			edit.With = "."
		}
		edits = append(edits, edit)
	}
	translation.edit(edits...)
}
