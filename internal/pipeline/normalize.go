package pipeline

import (
	"context"
	"strings"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/normalize"
	"github.com/ambimt/ambimt/internal/protect"
	"github.com/ambimt/ambimt/internal/text"
)

// Normalize repairs and labels each line of a text, outside its literal text and the caller's terms.
func (p *Pipeline) Normalize(ctx context.Context, s string, settings Settings, visit func(at int, line string, r normalize.Repaired)) error {
	lexer, err := p.Lexer()
	if err != nil {
		return err
	}
	tables, err := p.Model.Spellings()
	protected := func(s string) []text.Annotation {
		return text.Resolve(lexer.withTerms(text.Japanese, s, protect.Find(s, settings.Patterns, nil), settings.Glossaries))
	}
	at := 0
	for line := range text.Lines(s) {
		if err != nil || ctx.Err() != nil {
			break
		}
		words := strings.TrimRight(line, "\r\n")
		r := normalize.Normalizer{Tables: tables, Analyzer: lexer.Japanese}.Diagnose(words, protected)
		r.Text += line[len(words):]
		visit(at, line, r)
		at += len(line)
	}
	return err
}

// repair mends a source's text outside its claims, which are in the caller's terms. The model was
// trained to do without a last full stop, so that is not added.
func (r *Reader) repair(s *Source, claims []text.Annotation) {
	claimed := func() (spans []text.Span) {
		for _, claim := range claims {
			spans = append(spans, s.Map.Forward(claim.Span))
		}
		return spans
	}
	rewrite := func(edits []text.Edit) {
		rewritten, moved := text.Rewrite(s.Text, edits)
		s.Text, s.Map = rewritten, s.Map.Then(moved)
	}
	if r.Language == text.English {
		rewrite(normalize.Capitals(s.Text, claimed(), r.isOrdinary))
		rewrite(normalize.Stretches(s.Text, claimed()))
		return
	}
	rewrite(normalize.Readings(s.Text, claimed()))
	rewrite(names.UsualKanji(s.Text, claimed()))
	repaired := normalize.Normalizer{Tables: r.Spellings, Analyzer: r.Japanese}.Repair(s.Text, claimed(), false)
	s.Text, s.Map, s.Tokens = repaired.Text, s.Map.Then(repaired.Map), repaired.Tokens
	for _, f := range repaired.Findings {
		if f.Span = repaired.Map.Forward(f.Span); f.Hint {
			s.guesses = append(s.guesses, f)
		}
	}
}

// guessedGlosses suggests the glosses of the words that the normaliser dared not write in.
func (r *Reader) guessedGlosses(s *Source) (glosses []text.Annotation) {
	for _, f := range s.guesses {
		words, _ := r.Words(r.Language, f.With)
		if matches := r.Dictionary.Matches(f.With, words); len(matches) == 1 {
			m := lexicon.Match{Span: f.Span, Words: words, Entry: lexicon.Entry{Glosses: matches[0].Glosses}}
			glosses = append(glosses, Glosses([]lexicon.Match{m})...)
		}
	}
	return glosses
}

// laughter claims www and its kin, which stand outside the grammar as an emoji does.
func laughter(line string, claims []text.Annotation) []text.Annotation {
	for _, span := range normalize.Laughter(line) {
		claims = append(claims, text.Annotation{Kind: text.Mark, Span: span, Target: "lol", Confidence: 1, Firm: true, Slang: true})
	}
	return claims
}
