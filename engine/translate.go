package engine

import (
	"context"

	"github.com/ambimt/ambimt/internal/document"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/pipeline"
)

// Translate translates each text. Its line breaks and other white space are kept.
func (e *Engine) Translate(ctx context.Context, texts []string, options Options) (results []Result, err error) {
	defer fault.Recover(&err)
	c, err := e.check(options, texts)
	if err != nil {
		return nil, err
	}
	if c.format != document.Text {
		return e.translateDocuments(ctx, c, texts)
	}
	results = make([]Result, len(texts))
	items := make([]pipeline.Item, len(texts))
	for i, s := range texts {
		if items[i], err = c.item(i, s); err != nil {
			results[i], items[i] = Failed(s, err), pipeline.Item{}
		}
	}
	translated, err := e.pipeline.Translate(ctx, items, c.Settings)
	if err != nil {
		return nil, err
	}
	for i, t := range translated {
		if t.Err != nil {
			results[i] = Failed(texts[i], t.Err)
		} else if results[i].Error == nil {
			results[i] = c.result(texts[i], t)
		}
	}
	return results, nil
}

func (c *call) result(source string, t pipeline.Result) Result {
	r := Result{Source: source, Language: t.From.String(), Text: t.Translations[0].Text, Annotations: []Annotation{}, Sentences: []Sentence{}}
	offsets := newOffsets(source, c.unit)
	for _, a := range t.Annotations {
		a.Span = offsets.fromBytes(a.Span)
		r.Annotations = append(r.Annotations, a)
	}
	for _, s := range t.Sentences {
		r.Sentences = append(r.Sentences, Sentence{Span: offsets.fromBytes(s.Span), Source: s.Of(source), Text: s.Text})
	}
	for _, translation := range t.Translations {
		if c.Wanted > 1 {
			r.NBest = append(r.NBest, Candidate{translation.Text, translation.Score})
		}
	}
	return r
}
