package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/segment"
	"github.com/ambimt/ambimt/internal/text"
)

// Cut returns the next segment of English, from the words so far.
func (p *Pipeline) Cut(ctx context.Context, window segment.Window) (s segment.Segment, err error) {
	cutter, err := p.Model.Segments()
	if err != nil {
		return s, err
	}
	encoder, _ := p.Model.Encoder() // The head has loaded it.
	pieces := encoder.Pieces.Encode(window.Text())
	pieces = pieces[:min(len(pieces), network.MaxLength-2)]
	err = p.Each(ctx, 1, func(w *Worker, _ int) error {
		states, err := w.Encode(encoder.Encoder, [][]int32{encoder.IDs(pieces)})
		if err == nil {
			s = window.Cut(cutter.LogProbs(w.Unit, window.Sentence(w.Unit, pieces, states[0])))
		}
		return err
	})
	return s, err
}

// LeaveContext drops the annotations of the earlier segments, which are read but not translated.
func (s *Source) LeaveContext() {
	if at := strings.LastIndex(s.Text, segment.Break); at >= 0 {
		s.context = at + len(segment.Break)
		s.Annotations = slices.DeleteFunc(s.Annotations, func(a text.Annotation) bool { return a.Start < s.context })
	}
}
