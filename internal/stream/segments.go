package stream

import (
	"context"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/segment"
	"github.com/ambimt/ambimt/internal/text"
)

// Policy is how a stream decides what to commit.
type Policy int

// The policies, in the order of their names. The last two are for English.
const (
	Agreement Policy = iota
	Segments         // Each segment is translated by itself.
	Context          // With the earlier ones before it, for a model that was trained so.
)

// Policies names them.
var Policies = []string{"agreement", "segments", "context"}

// commitSegments translates each segment of the open sentence that can be told by now, or all of
// them if the sentence is whole.
func (s *Stream) commitSegments(ctx context.Context, source string, whole bool) error {
	spans := Words(s.lexer, text.English, source)
	words := make([]string, len(spans))
	for i, span := range spans {
		words[i] = span.Of(source)
	}
	for {
		done := 0
		for _, own := range s.segments {
			done += len(own.Words)
		}
		if left := len(words) - done; left <= 0 || left <= segment.Longest && !whole {
			return nil
		}
		next, err := s.pipeline.Cut(ctx, segment.Window{Earlier: words[:done], Open: words[done:min(len(words), done+segment.Longest+1)]})
		if err != nil {
			return err
		}
		segments, c := append(slices.Clip(s.segments), next), pipeline.Continuation{Source: next.String()}
		if s.policy == Context {
			c.Context = segment.Context(segments)
		}
		t, err := s.pipeline.Continue(ctx, text.English, c, s.settings)
		if err != nil {
			return err
		}
		if done+len(next.Words) < len(words) {
			t.Text = strings.TrimRight(t.Text, "。、") + "、"
		}
		s.out.WriteString(t.Text)
		s.segments, s.reach = segments, spans[done+len(next.Words)-1].End
	}
}
