package pipeline

import (
	"context"
	"slices"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/sense"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// ForSenses is the source as a tagger reads it.
func (s *Source) ForSenses(matches []lexicon.Match, states kernels.Matrix) sense.Sentence {
	return sense.Sentence{Matches: matches, Pieces: s.Pieces, States: states}
}

func (p *Pipeline) loadTaggers(it *item) error {
	if it.goal == toAssessment || it.goal == toTranslation && it.Without[WithSenses] {
		return nil
	}
	own, err := p.Model.Senses[it.from]()
	if fault.StatusOf(err) == fault.Unsupported && it.goal == toTranslation {
		return nil // A model that is still being built.
	} else if err != nil {
		return err
	}
	for _, s := range append(slices.Clip(it.Lexicons), own) {
		if s.Unusable == nil && s.Language == it.from {
			it.taggers = append(it.taggers, s.Tagger)
		}
	}
	if it.taggers == nil && it.goal == toSenses {
		return own.Unusable
	}
	return nil
}

// tagSenses annotates the ambiguous words. A tag that is withheld is only reported.
func (j *job) tagSenses(u *kernels.Unit, matches []lexicon.Match) {
	if j.item.taggers == nil {
		return
	}
	j.source.Annotate(slices.DeleteFunc(sense.Tag(u, j.item.taggers, j.source.ForSenses(matches, j.states)), func(a text.Annotation) bool {
		withheld := slices.ContainsFunc(a.Flags, func(flag string) bool { return slices.Contains(j.item.Withheld, flag) })
		if withheld {
			j.unused = append(j.unused, a)
		}
		return withheld
	}))
}

// TagSenses returns each item's annotations as far as its senses, and translates nothing.
func (p *Pipeline) TagSenses(ctx context.Context, items []Item, settings Settings) ([]Result, error) {
	settings.goal = toSenses
	return p.Translate(ctx, items, settings)
}
