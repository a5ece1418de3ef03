package engine

import (
	"context"
	"strings"

	"github.com/ambimt/ambimt/internal/normalize"
	"github.com/ambimt/ambimt/internal/text"
)

// Edit is a span of a source that was rewritten, and where its new text lies in the result's.
// Between two edits the texts are the same.
type Edit struct {
	Span
	TextStart int `json:"text_start"`
	TextEnd   int `json:"text_end"`
}

// Normalize brings Japanese as people type it to its standard spelling. A result's Annotations are
// labelled spans. A firm one was rewritten to its Target; for the rest, Target is the source or a guess.
func (e *Engine) Normalize(ctx context.Context, texts []string, options Options) ([]Result, error) {
	return e.analyse(ctx, texts, options, func(ctx context.Context, c *call, _ text.Language, r *Result, offsets offsets) error {
		var out strings.Builder
		r.Annotations, r.Edits = []Annotation{}, []Edit{}
		err := e.pipeline.Normalize(ctx, r.Source, c.Settings, func(at int, line string, repaired normalize.Repaired) {
			for _, f := range repaired.Findings {
				a := Annotation{Kind: f.Label, Span: offsets.fromBytes(f.Shift(at)), Source: f.Of(line), Target: f.With, Confidence: 1, Firm: !f.Hint}
				if a.Firm {
					a.Target = repaired.Map.Forward(f.Span).Of(repaired.Text)
					r.Edits = addEdit(r.Edits, f.Shift(at), repaired.Map.Forward(f.Span).Shift(out.Len()))
				} else if a.Target == "" {
					a.Target = a.Source
				} else if a.Target != a.Source {
					a.Confidence = 0.5
				}
				r.Annotations = append(r.Annotations, a)
			}
			out.WriteString(repaired.Text)
		})
		r.Text = out.String()
		inText := newOffsets(r.Text, c.unit)
		for i, edit := range r.Edits {
			to := inText.fromBytes(text.At(edit.TextStart, edit.TextEnd))
			r.Edits[i] = Edit{offsets.fromBytes(edit.Span), to.Start, to.End}
		}
		return err
	})
}

// addEdit joins an edit that overlaps the last one to it.
func addEdit(edits []Edit, from, to Span) []Edit {
	if n := len(edits) - 1; n >= 0 && (edits[n].Overlaps(from) || edits[n].TextEnd > to.Start) {
		edits[n] = Edit{edits[n].Join(from), min(edits[n].TextStart, to.Start), max(edits[n].TextEnd, to.End)}
		return edits
	}
	return append(edits, Edit{from, to.Start, to.End})
}
