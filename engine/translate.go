package engine

import (
	"context"

	"github.com/ambimt/ambimt/internal/document"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/suitability"
)

// Translate translates each text. Its line breaks and other white space are kept.
func (e *Engine) Translate(ctx context.Context, texts []string, options Options) ([]Result, error) {
	return e.through(ctx, texts, options, e.pipeline.Translate, true, func(*Result, pipeline.Result) error { return nil })
}

// through takes texts through the pipeline, to the end or only until they are annotated, and lets finish add to each result.
func (e *Engine) through(ctx context.Context, texts []string, options Options, run pipeline.Run, translating bool, finish func(*Result, pipeline.Result) error) (results []Result, err error) {
	defer fault.Recover(&err)
	c, err := e.check(options, texts)
	if err != nil {
		return nil, err
	}
	if c.format != document.Text && !translating {
		return nil, invalid("only translation takes a format; give this call plain text")
	} else if c.format != document.Text {
		return e.translateDocuments(ctx, c, texts)
	}
	results = make([]Result, len(texts))
	items := make([]pipeline.Item, len(texts))
	for i, s := range texts {
		if items[i], err = c.item(i, s); err != nil {
			results[i], items[i] = Failed(s, err), pipeline.Item{}
		}
	}
	translated, err := run(ctx, items, c.Settings)
	if err != nil {
		return nil, err
	}
	for i, t := range translated {
		if t.Err == nil && results[i].Error == nil {
			results[i] = c.result(texts[i], t, translating)
			t.Err = finish(&results[i], t)
		}
		if t.Err != nil {
			results[i] = Failed(texts[i], t.Err)
		}
	}
	return results, nil
}

func (c *call) result(source string, t pipeline.Result, translated bool) Result {
	r := Result{Source: source, Language: t.From.String(), Text: t.Translations[0].Text, Annotations: []Annotation{}, Sentences: []Sentence{}}
	offsets := newOffsets(source, c.unit)
	for _, a := range t.Annotations {
		a.Span = offsets.fromBytes(a.Span)
		r.Annotations = append(r.Annotations, a)
	}
	for _, s := range t.Sentences {
		own := Sentence{Span: offsets.fromBytes(s.Span), Source: s.Of(source), Trust: c.trust(t.From, s.Assessment, s.Confidence, translated)}
		if translated {
			own.Text = s.Text
		}
		r.Sentences = append(r.Sentences, own)
	}
	r.Trust = c.trust(t.From, t.Assessment, t.Confidence, translated)
	for _, reason := range t.Reasons {
		reason.Span = offsets.fromBytes(reason.Span)
		r.Reasons = append(r.Reasons, reason)
	}
	inText := newOffsets(r.Text, c.unit)
	for _, doubt := range suitability.Doubts(r.Text, t.Translations[0].Links) {
		from := offsets.fromBytes(Span{Start: doubt.SourceStart, End: doubt.SourceEnd})
		doubt.Span, doubt.SourceStart, doubt.SourceEnd = inText.fromBytes(doubt.Span), from.Start, from.End
		r.Doubts = append(r.Doubts, doubt)
	}
	for _, translation := range t.Translations {
		if c.Wanted > 1 {
			r.NBest = append(r.NBest, Candidate{translation.Text, translation.Score})
		}
	}
	return r
}
