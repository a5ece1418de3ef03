package pipeline

import (
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/sentence"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// The model has seen few sentences with more pieces than longestSource, or more annotations than mostFirm.
const longestSource, mostFirm = 80, text.Slots

// A sentence that must be cut is cut further at its clauses, down to longestPart: the model drops the last of many clauses.
const longestPart = 40

// read analyses a unit, or cuts it if it is too long for the model.
func (t *translator) read(u *unit) (*job, []*unit) {
	claims, without := u.claims(), u.item.Without
	written, moved := u.text(), text.Map{}
	if u.lifted.Len() > 0 {
		written, moved = text.Rewrite(written, []text.Edit{{Span: u.lifted.Shift(-u.Start)}})
		for i := range claims {
			claims[i].Span = moved.Forward(claims[i].Span)
		}
	}
	s := t.Read(written, claims, 0, !without[WithNormalize])
	s.Map = moved.Then(s.Map)
	if parts, ok := u.cutEarly(s); ok {
		return nil, parts
	}
	if len(s.Pieces) <= longestSource && !without[WithNumbers] {
		s.Annotate(t.Numbers(s))
	}
	if len(s.Pieces) <= longestSource && len(claims) <= mostFirm && t.direction.Source.Fits(s.Text) || u.lifted.Len() > 0 {
		if u.ofLong && len(s.Pieces) > longestPart {
			if parts, ok := u.halve(s, sentence.AtClause); ok {
				return nil, parts
			}
		}
		return &job{unit: u, source: s}, nil
	}
	u.ofLong = true
	parts, ok := u.halve(s, sentence.Anywhere)
	if !ok { // One endless word.
		u.settle()
	}
	return nil, parts
}

// annotate runs the producers that come after the encoder. It reports false if the job needs no search.
func (t *translator) annotate(u *kernels.Unit, j *job) bool {
	s, it := j.source, j.item
	if it.findsNames() {
		t.annotateNames(u, j)
	} else if !it.Without[WithNames] {
		s.Annotate(t.englishNames(s))
	}
	matches := t.Matches(s)
	if t.Language == text.Japanese && it.goal != toSenses {
		t.assess(u, j, matches)
	}
	j.tagSenses(u, matches)
	switch {
	case it.goal != toTranslation:
		j.translations = copied(j.Span, j.text())
	case j.asPhrase():
	case len(s.Annotations) == 1 && s.Annotations[0].Kind == text.Person && s.Annotations[0].Len() == len(s.Text):
		j.translations = copied(j.Span, s.Annotations[0].Target) // The model could only add to a name by itself.
	default:
		t.addGlosses(j, matches)
		return true
	}
	j.report()
	return false
}

func (t *translator) addGlosses(j *job, matches []lexicon.Match) {
	s := j.source
	for i, a := range s.Annotations {
		if a.Inflects && a.Firm {
			s.Annotations[i].Forms = t.inflections(a.Target)
		}
	}
	if j.item.Without[WithGlosses] {
		return
	}
	if t.Language == text.Japanese {
		for _, name := range LatinNames(s) {
			s.addName(name)
		}
		t.spellLoanwords(matches)
	}
	if j.item.findsNames() {
		t.preferCommonWords(j, matches)
	}
	if t.direction.Source == nil { // An imported model takes no suggestions.
		s.Annotate(append(t.guessedGlosses(s), Glosses(matches)...))
	}
}

// crosses reports whether a name would cross an annotation that outranks it. A number inside a
// name, as in ルイ14世 or Windows 11, is part of its spelling.
func (s *Source) crosses(name text.Annotation) bool {
	return slices.ContainsFunc(s.Annotations, func(a text.Annotation) bool {
		return a.Overlaps(name.Span) && (a.Kind != text.Number || !name.Contains(a.Span))
	})
}

func (s *Source) addName(name text.Annotation) {
	if !s.crosses(name) {
		s.Annotations = slices.DeleteFunc(s.Annotations, func(a text.Annotation) bool { return name.Contains(a.Span) })
		s.Annotate([]text.Annotation{name})
	}
}

// inflections returns the other forms that satisfy a term.
func (t *translator) inflections(term string) []string {
	if t.Language == text.Japanese {
		return t.English.Inflections(term)
	}
	tokens := t.Japanese.Analyze(term)
	if len(tokens) == 0 || tokens[len(tokens)-1].Conjugation == "" {
		return nil
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(term, "する"), string(text.Last(term)))
	return slices.DeleteFunc([]string{stem}, func(s string) bool { return s == "" })
}
