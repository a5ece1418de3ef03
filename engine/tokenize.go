package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/protect"
	"github.com/ambimt/ambimt/internal/sentence"
	"github.com/ambimt/ambimt/internal/text"
)

// Tokenize cuts each text into sentences and tokens, and with Options.Pieces into the encoder's
// pieces. A result's Text is its tokens with spaces between them.
func (e *Engine) Tokenize(ctx context.Context, texts []string, options Options) ([]Result, error) {
	return e.analyse(ctx, texts, options, func(ctx context.Context, _ *call, language text.Language, r *Result, offsets offsets) error {
		var spaced strings.Builder
		spaced.Grow(len(r.Source) * 5 / 4)
		if r.Sentences = []Sentence{}; options.TokensAsJSON {
			r.tokensJSON = make([]byte, 0, 40*len(r.Source))
		} else {
			r.Tokens = []Token{}
		}
		at := 0
		for line := range text.Lines(r.Source) {
			first := spaced.Len()
			err := e.tokens(language, line, func(t Token) {
				if t.Span = offsets.fromBytes(t.Shift(at)); spaced.Len() > first {
					spaced.WriteByte(' ')
				}
				if spaced.WriteString(t.Surface); options.TokensAsJSON {
					r.tokensJSON = append(t.appendJSON(r.tokensJSON), ',')
				} else {
					t.POS = slices.Clone(t.POS)
					r.Tokens = append(r.Tokens, t)
				}
			})
			if err != nil || ctx.Err() != nil {
				return err
			}
			spaced.WriteString(line[len(strings.TrimRight(line, "\r\n")):])
			for _, span := range sentence.Split(line, protect.Find(line, nil, nil)) {
				r.Sentences = append(r.Sentences, Sentence{Span: offsets.fromBytes(span.Shift(at)), Source: span.Of(line)})
			}
			at += len(line)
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

// tokens visits a line's tokens. Their POS is the analyser's own, and must not be changed.
func (e *Engine) tokens(language text.Language, line string, visit func(Token)) error {
	folded, moved := text.Fold(line)
	var last Token
	// One character can fold into several tokens, as ㈱ does. It stays one token.
	add := func(t Token) {
		if t.Span = moved.Back(t.Span); last.End > t.Start {
			t = Token{Span: last.Join(t.Span), Base: last.Base + t.Base}
		} else if last.End > 0 {
			visit(last)
		}
		t.Surface = t.Of(line)
		last = t
	}
	if language == text.English {
		english, err := e.pipeline.Model.English()
		if err != nil {
			return err
		}
		for _, word := range english.Words(folded) {
			add(Token{Span: word.Span, Base: word.Base})
		}
	} else if analyzer, err := morph.Load(); err != nil {
		return err
	} else {
		analyzer.Each(folded, func(t morph.Token) {
			depth := len(t.POS)
			for depth > 0 && t.POS[depth-1] == "" {
				depth--
			}
			add(Token{t.Span, "", t.Base, t.Lemma, t.Reading, t.Pronunciation, t.POS[:depth], t.Conjugation, t.Form})
		})
	}
	if last.End > 0 {
		visit(last)
	}
	return nil
}

// analyse runs a step that takes each text by itself.
func (e *Engine) analyse(ctx context.Context, texts []string, options Options, step func(context.Context, *call, text.Language, *Result, offsets) error) (results []Result, err error) {
	defer fault.Recover(&err)
	c, err := e.check(options, texts)
	if err != nil {
		return nil, err
	}
	results = make([]Result, len(texts))
	err = e.pipeline.Each(ctx, len(texts), func(_ *pipeline.Worker, i int) error {
		_, err := c.item(i, texts[i])
		if err == nil {
			language, _ := pipeline.Detect(texts[i])
			if c.From != nil {
				language = *c.From
			}
			results[i] = Result{Source: texts[i], Language: language.String()}
			err = step(ctx, c, language, &results[i], newOffsets(texts[i], c.unit))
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
