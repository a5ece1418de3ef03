package pipeline

import (
	"cmp"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/phrase"
	"github.com/ambimt/ambimt/internal/text"
)

// takesPhrases reports whether set phrases may stand in for the model on a unit. A stream must go on from what it has said.
func (u *unit) takesPhrases() bool {
	it, c := u.item, u.item.continuation
	return it.goal == toTranslation && !it.Without[WithPhrases] && it.direction.Source == nil &&
		(c == nil || !c.Unfinished && c.Prefix == nil && c.Context == "")
}

// asPhrase translates a job that is a set phrase, unless the caller has a wording for part of it.
func (j *job) asPhrase() bool {
	if !j.takesPhrases() || j.claims() != nil {
		return false
	}
	s := j.source
	translation, ok := phrase.Translate(j.item.from, s.Text, j.item.Style == network.Plain)
	if ok {
		s.Annotations, j.unused = []text.Annotation{{Kind: text.Phrase, Span: text.At(0, len(s.Text)), Target: translation, Confidence: 1}}, nil
		j.translations = copied(j.Span, translation)
	}
	return ok
}

// besidePhrase returns where to cut off a set phrase that opens or closes a source, or 0, and whether the source is one all through.
func (u *unit) besidePhrase(s *Source) (at int, whole bool) {
	if !u.takesPhrases() {
		return 0, false
	} else if _, whole = phrase.Translate(text.Japanese, s.Text, false); whole {
		return 0, true
	}
	return cmp.Or(phrase.Opening(s.Text), phrase.Closing(s.Text)), false
}
