package pipeline

import (
	"context"
	"slices"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/suitability"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Assessment is what the scorer says of a Japanese span before it is translated.
type Assessment struct {
	// Suitability is the lowest of its parts'. It is nil if the scorer has no head for this encoder.
	Suitability *float32
	Reasons     []suitability.Reason
	// Features are those of that part.
	Features []float32
}

func (a *Assessment) add(other Assessment) {
	if a.Reasons = append(a.Reasons, other.Reasons...); other.Suitability != nil && (a.Suitability == nil || *other.Suitability < *a.Suitability) {
		a.Suitability, a.Features = other.Suitability, other.Features
	}
}

// assess scores a job whose names and numbers are annotated.
func (t *translator) assess(u *kernels.Unit, j *job, matches []lexicon.Match) {
	scorer := j.item.scorer
	s := suitability.Sentence{Text: j.source.Text, Tokens: j.source.Tokens, Annotations: slices.Concat(j.source.Annotations, j.unused), Matches: matches,
		States: j.states, Slang: scorer.Slang, RareName: func(a text.Annotation) bool { return !a.Listed && !t.names.Frequent(a.Of(j.source.Text)) }}
	j.Reasons = s.Reasons()
	if features := s.Features(u, j.Reasons); scorer.Suitability != nil {
		if j.Suitability = new(scorer.Suitability.Predict(features)); j.item.Scorer != nil {
			j.Features = features
		}
	}
	for i, reason := range j.Reasons {
		span := j.back(reason.Span)
		j.Reasons[i].Span, j.Reasons[i].Source = span, span.Of(j.item.text)
	}
}

// confidence is the chrF, from 0 to 1, that a translation with this evidence has on average.
func (it *item) confidence(t Translation) float32 {
	if !t.Evidence.Searched() {
		return 1
	}
	return it.scorer.Confidence[it.from].Predict(t.Evidence.Features())
}

// Annotate returns each item's names, literal text and assessment as Japanese, and translates nothing.
func (p *Pipeline) Annotate(ctx context.Context, items []Item, settings Settings) ([]Result, error) {
	settings.From, settings.goal = new(text.Japanese), toAssessment
	return p.Translate(ctx, items, settings)
}
