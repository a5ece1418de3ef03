package train

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/segment"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

func decisions(treebank string) (all []segment.Decision, err error) {
	lines, err := file.Lines(treebank)
	for _, tree := range segment.ReadTrees(lines) {
		all = append(all, tree.Decisions()...)
	}
	if err == nil && all == nil {
		err = fault.New(fault.InvalidArgument, "%s has no sentences in CoNLL-U", treebank)
	}
	return all, err
}

// TrainSegments writes the head that cuts English into a work folder, and reports how often it cuts
// another treebank in the right place.
func TrainSegments(ctx context.Context, work, treebank, test string, progress *log.Logger) error {
	const epochs = 6
	_, encoder, err := openWithEncoder(work)
	if err != nil {
		return err
	}
	all, err := decisions(treebank)
	if err != nil {
		return err
	}
	worker := cpu.NewWorker(kernels.Available()[0])
	var examples []head.Example
	for _, d := range all {
		if pieces := encoder.Pieces.Encode(d.Text()); len(pieces)+2 <= network.MaxLength {
			examples = append(examples, head.Example{Sentence: d.Sentence(worker.Unit(), pieces, worker.States(encoder.Encoder, encoder.IDs(pieces))), Labels: d.Labels})
		}
	}
	tensors := head.Train(worker.Unit(), examples, epochs, 1, func(epoch int, loss float64) { progress.Printf("epoch %d, loss %.4f", epoch, loss) })
	if err := os.MkdirAll(work, 0o777); err != nil {
		return err
	} else if err := model.SaveSegments(work, encoder, tensors); err != nil {
		return err
	}
	m, err := openWork(work)
	if err != nil {
		return err
	}
	all, err = decisions(test)
	all = slices.DeleteFunc(all, func(d segment.Decision) bool { return len(d.Open) <= segment.Longest })
	p, right, ends := newPipeline(m, 1), 0, make([]int, segment.Longest+1)
	for i := 0; i < len(all) && err == nil; i++ {
		var cut segment.Segment
		if cut, err = p.Cut(ctx, all[i].Window); len(cut.Words) == all[i].End {
			right++
		}
		ends[all[i].End]++
	}
	progress.Printf("%d of %d cuts are right; the best fixed length has %d", right, len(all), slices.Max(ends))
	return err
}

// SegmentCorpus says how to make the paper's corpus of segments.
type SegmentCorpus struct {
	Pairs   string // Only their English is used.
	Repeat  segment.Repeat
	Context bool
	Threads int
}

// Write prints pairs of a model's own translation and a segment.
func (c SegmentCorpus) Write(ctx context.Context, m *model.Model, out io.Writer) error {
	rows, err := file.Pairs(c.Pairs)
	if err != nil {
		return err
	}
	p := newPipeline(m, c.Threads)
	lexer, err := p.Lexer()
	var items []pipeline.Item
	var sources []string
	for _, row := range rows {
		var segments []segment.Segment
		for words, done := strings.Fields(row[text.English]), 0; done < len(words) && err == nil; {
			var next segment.Segment
			if next, err = p.Cut(ctx, segment.Window{Earlier: words[:done], Open: words[done:min(len(words), done+segment.Longest+1)]}); err != nil {
				return err
			}
			segments, done = append(segments, next), done+len(next.Words)
			items = append(items, pipeline.Item{Text: segment.Repeated(segments, c.Repeat)})
			sources = append(sources, map[bool]string{true: segment.Context(segments)}[c.Context]+next.String())
		}
	}
	if err != nil {
		return err
	}
	results, err := p.Translate(ctx, items, pipeline.Settings{From: new(text.English), Beam: 1, Wanted: 1, Style: network.Polite})
	for i := 0; i < len(results) && err == nil; i++ {
		if err = results[i].Err; err == nil && !stutters(lexer, results[i].Translations[0].Text) {
			_, err = fmt.Fprintf(out, "%s\t%s\n", results[i].Translations[0].Text, sources[i])
		}
	}
	return err
}

// stutters reports whether a translation has one word three times, which is mostly a fault.
func stutters(lexer pipeline.Lexer, s string) bool {
	words, _ := lexer.Words(text.Japanese, s)
	uses := map[string]int{}
	return slices.ContainsFunc(words, func(w text.Word) bool {
		uses[w.Of(s)]++
		return uses[w.Of(s)] == 3
	})
}
