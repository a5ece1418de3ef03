package engine

import (
	"context"
	"strconv"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/suitability"
	"github.com/ambimt/ambimt/internal/text"
)

// Reason is a span of a source that makes it harder to translate.
type Reason = suitability.Reason

// Doubt is a span of a translation that the model was unsure of, with its span in the source.
type Doubt = suitability.Doubt

// Trust is how far to rely on a sentence. An item has the lowest figures of its sentences.
type Trust struct {
	// Suitability is the probability that Japanese will translate well, from the source alone. 0.5 is the boundary.
	Suitability *float32 `json:"suitability,omitempty"`
	// Confidence is the chrF, from 0 to 1, that such a translation has on average against a reference.
	Confidence *float32 `json:"confidence,omitempty"`
	// Flagged means that the confidence, or for Score the suitability, is under Options.FlagUnder.
	Flagged bool `json:"flagged,omitempty"`
}

// trust fills in a Trust. Japanese that needs no model is as suitable as can be.
func (c *call) trust(from text.Language, a pipeline.Assessment, confidence float32, translated bool) (t Trust) {
	if t.Suitability = a.Suitability; from == text.Japanese && a.Suitability == nil && confidence == 1 {
		t.Suitability = new(float32(1))
	}
	if translated {
		t.Confidence, t.Flagged = &confidence, float64(confidence) < c.flagUnder
	} else if t.Suitability != nil {
		t.Flagged = float64(*t.Suitability) < c.flagUnder
	}
	return t
}

// Score says how well each Japanese text will translate, and why not, without translating it. A
// result's Text is its suitability in digits.
func (e *Engine) Score(ctx context.Context, texts []string, options Options) ([]Result, error) {
	return e.through(ctx, texts, options, e.pipeline.Annotate, false, func(r *Result, _ pipeline.Result) error {
		scorer, err := e.pipeline.Model.Scorer()
		switch from, worded := pipeline.Detect(r.Source); {
		case err != nil:
			return err
		case scorer.Suitability == nil:
			return fault.New(fault.BadModel, "the scorer was trained on another encoder; run ambimt train scorer")
		case worded && from == text.English && options.To != "en":
			return fault.New(fault.Unsupported, "suitability is for Japanese, and this text is English; translate it and read its confidence")
		}
		r.Text = strconv.FormatFloat(float64(*r.Suitability), 'f', 3, 32)
		return nil
	})
}
