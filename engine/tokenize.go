package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/protect"
	"github.com/ambimt/ambimt/internal/sentence"
	"github.com/ambimt/ambimt/internal/text"
)

// Tokenize cuts each text into sentences and tokens, and with Options.Pieces into the encoder's
// pieces. A result's Text is its tokens with spaces between them.
func (e *Engine) Tokenize(ctx context.Context, texts []string, options Options) ([]Result, error) {
	return e.analyse(ctx, texts, options, func(ctx context.Context, language text.Language, r *Result, offsets offsets) error {
		r.Tokens, r.Sentences = []Token{}, []Sentence{}
		var spaced strings.Builder
		at := 0
		for line := range text.Lines(r.Source) {
			tokens, err := e.tokens(language, line)
			if err != nil || ctx.Err() != nil {
				return err
			}
			for i, t := range tokens {
				if tokens[i].Span = offsets.fromBytes(t.Shift(at)); i > 0 {
					spaced.WriteByte(' ')
				}
				spaced.WriteString(t.Surface)
			}
			spaced.WriteString(line[len(strings.TrimRight(line, "\r\n")):])
			for _, span := range sentence.Split(line, protect.Find(line, nil, nil)) {
				r.Sentences = append(r.Sentences, Sentence{Span: offsets.fromBytes(span.Shift(at)), Source: span.Of(line)})
			}
			r.Tokens, at = append(r.Tokens, tokens...), at+len(line)
		}
		if r.Text = spaced.String(); !options.Pieces {
			return nil
		}
		encoder, err := e.pipeline.Model.Encoder()
		if err != nil {
			return err
		}
		r.Pieces = []Piece{}
		for _, p := range encoder.Pieces.Encode(r.Source) {
			r.Pieces = append(r.Pieces, Piece{offsets.fromBytes(p.Span), p.Text, p.ID})
		}
		return nil
	})
}

func (e *Engine) tokens(language text.Language, line string) (tokens []Token, err error) {
	folded, moved := text.Fold(line)
	// One character can fold into several tokens, as ㈱ does. It stays one token.
	add := func(t Token) {
		if t.Span = moved.Back(t.Span); len(tokens) > 0 && tokens[len(tokens)-1].End > t.Start {
			last := tokens[len(tokens)-1]
			tokens, t = tokens[:len(tokens)-1], Token{Span: last.Join(t.Span), Base: last.Base + t.Base}
		}
		t.Surface = t.Of(line)
		tokens = append(tokens, t)
	}
	if language == text.English {
		english, err := e.pipeline.Model.English()
		for _, word := range english.Words(folded) {
			add(Token{Span: word.Span, Base: word.Base})
		}
		return tokens, err
	}
	analyzer, err := morph.Load()
	if err != nil {
		return nil, err
	}
	found := analyzer.Analyze(folded)
	tokens = make([]Token, 0, len(found))
	for _, t := range found {
		levels := slices.Clone(t.POS[:])
		add(Token{t.Span, "", t.Base, t.Lemma, t.Reading, t.Pronunciation, slices.DeleteFunc(levels, func(s string) bool { return s == "" }), t.Conjugation, t.Form})
	}
	return tokens, nil
}

// analyse runs a step that takes each text by itself.
func (e *Engine) analyse(ctx context.Context, texts []string, options Options, step func(context.Context, text.Language, *Result, offsets) error) (results []Result, err error) {
	defer fault.Recover(&err)
	c, err := e.check(options, texts)
	if err != nil {
		return nil, err
	}
	results = make([]Result, len(texts))
	err = e.pipeline.Each(ctx, len(texts), func(_ *cpu.Worker, i int) error {
		_, err := c.item(i, texts[i])
		if err == nil {
			language, _ := pipeline.Detect(texts[i])
			if c.From != nil {
				language = *c.From
			}
			results[i] = Result{Source: texts[i], Language: language.String()}
			err = step(ctx, language, &results[i], newOffsets(texts[i], c.unit))
		}
		if err != nil {
			results[i] = Failed(texts[i], err)
		}
		if c.Progress != nil {
			c.Progress(len(texts[i]))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}
