package engine

import (
	"context"

	"github.com/ambimt/ambimt/internal/document"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/pipeline"
)

// Translate translates each text. Its line breaks and other white space are kept.
func (e *Engine) Translate(ctx context.Context, texts []string, options Options) ([]Result, error) {
	return e.through(ctx, texts, options, (*pipeline.Pipeline).Translate, func(*Result, pipeline.Result) error { return nil })
}

// pass is a way through the pipeline.
type pass func(*pipeline.Pipeline, context.Context, []pipeline.Item, pipeline.Settings) ([]pipeline.Result, error)

// through takes texts through the pipeline, and lets finish add to each result.
func (e *Engine) through(ctx context.Context, texts []string, options Options, run pass, finish func(*Result, pipeline.Result) error) (results []Result, err error) {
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
	translated, err := run(e.pipeline, ctx, items, c.Settings)
	if err != nil {
		return nil, err
	}
	for i, t := range translated {
		if t.Err == nil && results[i].Error == nil {
			results[i] = c.result(texts[i], t)
			t.Err = finish(&results[i], t)
		}
		if t.Err != nil {
			results[i] = Failed(texts[i], t.Err)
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
