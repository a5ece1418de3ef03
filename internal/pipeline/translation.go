package pipeline

import (
	"strings"

	"github.com/ambimt/ambimt/internal/suitability"
	"github.com/ambimt/ambimt/internal/text"
)

// Translation is one way to translate a span of an item.
type Translation struct {
	Text     string
	Score    float32 // The search's, summed over the parts.
	Links    []text.Link
	Evidence suitability.Evidence
	// Pieces is the model's output, if the translation is one search's.
	Pieces []int32
}

// joiner puts translations together.
type joiner struct {
	Translation
	text strings.Builder
}

func (j *joiner) add(gap string, t Translation) {
	j.text.WriteString(gap)
	for _, link := range t.Links {
		link.Target = link.Target.Shift(j.text.Len())
		j.Links = append(j.Links, link)
	}
	j.text.WriteString(t.Text)
	j.Evidence.Add(t.Evidence)
	j.Text, j.Score = j.text.String(), j.Score+t.Score
}

// edit rewrites a translation, and carries its links along.
func (t *Translation) edit(edits ...text.Edit) {
	var moved text.Map
	t.Text, moved = text.Rewrite(t.Text, edits)
	for i := range t.Links {
		t.Links[i].Target = moved.Forward(t.Links[i].Target)
	}
}

// copied returns the translation of a span that is decided without the model.
func copied(span text.Span, s string) []Translation {
	return []Translation{{Text: s, Links: []text.Link{{Source: span, Target: text.At(0, len(s)), Copied: true}}}}
}
