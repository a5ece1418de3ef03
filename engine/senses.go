package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/text"
)

// TagSenses chooses a translation for each ambiguous word. A result's Annotations are the senses,
// and its Text is its tokens with their sense numbers, as in 利益_02, or with the flag that
// Options.Withhold names in place of the number.
func (e *Engine) TagSenses(ctx context.Context, texts []string, options Options) ([]Result, error) {
	isOther := func(a Annotation) bool { return a.Kind != text.Sense }
	return e.through(ctx, texts, options, e.pipeline.TagSenses, false, func(r *Result, found pipeline.Result) error {
		r.Annotations, r.Sentences, r.Trust = slices.DeleteFunc(r.Annotations, isOther), nil, Trust{}
		tags, at := slices.DeleteFunc(found.Annotations, isOther), 0
		var out strings.Builder
		for line := range text.Lines(r.Source) {
			var tokens []Token
			if err := e.tokens(found.From, line, func(t Token) { tokens = append(tokens, t) }); err != nil {
				return err
			}
			for i, t := range tokens {
				if i > 0 && (len(tags) == 0 || tags[0].Start >= at+t.Start) {
					out.WriteByte(' ')
				} else if i > 0 && tokens[i-1].End < t.Start {
					out.WriteByte('_') // A phrase stays one token.
				}
				for out.WriteString(t.Surface); len(tags) > 0 && tags[0].End <= at+t.End; tags = tags[1:] {
					out.WriteString("_" + senseLabel(tags[0], options.Withhold))
				}
			}
			out.WriteString(line[len(strings.TrimRight(line, "\r\n")):])
			at += len(line)
		}
		r.Text = out.String()
		return nil
	})
}

func senseLabel(tag Annotation, withheld []string) string {
	for _, flag := range tag.Flags {
		if slices.Contains(withheld, flag) {
			label, _, _ := strings.Cut(flag, "_")
			return label
		}
	}
	return fmt.Sprintf("%02d", tag.Number)
}
