package pipeline

import (
	"context"
	"slices"

	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/text"
)

// Continuation asks for a translation of one sentence that starts with pieces that are already given out.
type Continuation struct {
	Source string
	// Context, which is empty or ends with segment.Break, is read before Source and not translated.
	Context string
	Prefix  []int32
	// Unfinished means that more of the sentence is to come, so firm annotations are not enforced yet.
	Unfinished bool
}

// mostContext, in bytes, leaves room for a segment within longestSource.
const mostContext = 160

// Continue translates a sentence whole. It returns no pieces if the model was not needed, or if
// the sentence is too long for it; the translation then owes nothing to the prefix.
func (p *Pipeline) Continue(ctx context.Context, from text.Language, c Continuation, settings Settings) (Translation, error) {
	settings.Wanted = 1
	it := &item{Settings: &settings, text: c.Context + c.Source, from: from, continuation: &c}
	if err := p.load(it); err != nil {
		return Translation{}, err
	}
	it.learn(new(names.Memory))
	it.claims = text.Resolve(it.claim(c.Source))
	for i := range it.claims {
		it.claims[i].Span = it.claims[i].Shift(len(c.Context))
	}
	u := &unit{item: it, Span: text.At(len(c.Context), len(it.text))}
	if !u.hasWords(u.claims()) {
		u.settle()
		return u.translations[0], nil
	} else if len(c.Context) < mostContext {
		u.Start = 0
	}
	err := p.Each(ctx, 1, func(w *Worker, _ int) (err error) {
		for pending := []*unit{u}; len(pending) > 0 && err == nil; it.continuation = nil {
			pending, err = it.translate(ctx, w, pending)
		}
		return err
	})
	if err != nil {
		return Translation{}, err
	}
	u.gather(1)
	return u.translations[0], nil
}

// After returns the part of a translation that follows its first n pieces.
func (t Translation) After(n int) string {
	if i := slices.IndexFunc(t.Links, func(link text.Link) bool { return link.Pieces == n }); i >= 0 && n > 0 && t.Pieces != nil {
		return t.Text[t.Links[i].Target.End:]
	}
	return t.Text
}

// Lexer returns the word cutter of both languages.
func (p *Pipeline) Lexer() (Lexer, error) {
	english, err := p.Model.English()
	if err != nil {
		return Lexer{}, err
	}
	return NewLexer(english)
}
