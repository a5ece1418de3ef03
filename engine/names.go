package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/text"
)

// Name is a person whose spelling the caller gives. Gender is "male", "female" or empty.
type Name struct {
	Source string `json:"source"`
	Target string `json:"target"`
	Gender string `json:"gender,omitempty"`
}

// Plan says how to undo a substitution. It is plain JSON.
type Plan = names.Plan

// Problem is a stand-in that a translator "lost" or "doubled".
type Problem = names.Problem

// SubstituteNames finds the names of Japanese texts, for use around another translator. A result's
// Text has a stand-in for each rare person and each piece of literal text, and its Plan is for Restore.
func (e *Engine) SubstituteNames(ctx context.Context, texts []string, options Options) ([]Result, error) {
	var preferred [][]string
	for _, name := range options.StandIns {
		if preferred = append(preferred, []string{name.Source, name.Target}); name.Source == "" || name.Target == "" {
			return nil, invalid("a stand-in needs both a source and a target")
		}
	}
	return e.through(ctx, texts, options, e.pipeline.Annotate, false, func(r *Result, found pipeline.Result) error {
		speller, err := e.pipeline.Speller()
		swapped := slices.DeleteFunc(slices.Clone(found.Annotations), func(a Annotation) bool {
			return a.Kind != text.Literal && !speller.NeedsStandIn(a, a.Source, options.AllNames)
		})
		r.Plan = new(Plan)
		r.Text, *r.Plan = names.Substitute(r.Source, swapped, preferred)
		r.Annotations = slices.DeleteFunc(r.Annotations, func(a Annotation) bool { return a.Kind != text.Literal && !slices.Contains(names.Kinds, a.Kind) })
		r.Sentences, r.Reasons, r.Trust = nil, nil, Trust{}
		return err
	})
}

// Restore swaps the stand-ins of translations back, by Options.Plans, one for each. With
// Options.Scores the texts are several translations of one source, under one plan, and the one
// result is the best of those that lose and double least.
func (e *Engine) Restore(ctx context.Context, texts []string, options Options) (results []Result, err error) {
	defer fault.Recover(&err)
	c, err := e.check(options, texts)
	if err != nil {
		return nil, err
	}
	choosing := options.Scores != nil
	if choosing && (len(options.Plans) != 1 || len(options.Scores) != len(texts) || len(texts) == 0) || !choosing && len(options.Plans) != len(texts) {
		return nil, invalid("restore needs a plan for each text, or one plan and a score for each text")
	}
	results = make([]Result, len(texts))
	for i, s := range texts {
		results[i].Source = s
		if _, err = c.item(i, s); err == nil {
			results[i].Text, results[i].Problems, err = names.Restore(s, options.Plans[min(i, len(options.Plans)-1)])
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			results[i] = Failed(s, err)
		}
	}
	if !choosing {
		return results, nil
	}
	best := 0
	for i, r := range results {
		if other := results[best]; r.Error == nil && (other.Error != nil || cmp.Or(len(other.Problems)-len(r.Problems), cmp.Compare(options.Scores[i], options.Scores[best])) > 0) {
			best = i
		}
	}
	return results[best : best+1], nil
}
