package eval

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/metrics"
	"github.com/ambimt/ambimt/internal/text"
)

// units counts what lagging is measured by: characters of Japanese, and words of English.
func units(language text.Language, s string) int {
	if language == text.English {
		return len(strings.Fields(s))
	}
	return len([]rune(strings.Join(strings.Fields(s), "")))
}

// Stream prints BLEU and lagging for whole sentences and at each latency. plot gets the one against the other, as SVG.
func Stream(ctx context.Context, out, plot io.Writer, e *engine.Engine, set Set, options engine.Options, latencies []int) error {
	to, _ := text.ParseLanguage(options.To)
	sources, references := set[to.Other()], set[to]
	whole, err := e.Translate(ctx, sources, options)
	if err != nil {
		return err
	}
	offline, curve := BLEU(to).Measure(Texts(whole), references).Total(), Line{Name: "stream"}
	lines := []string{"latency\tBLEU\tof whole sentences\tAL\tLAAL", fmt.Sprintf("whole sentences\t%.2f", offline)}
	for _, options.Latency = range latencies {
		var outputs []string
		var al, laal float64
		for i, source := range sources {
			r, err := e.Replay(ctx, source, options)
			if err != nil {
				return err
			}
			var delays []int
			for _, chunk := range r.Chunks {
				delays = append(delays, slices.Repeat([]int{chunk.Read}, units(to, chunk.Text))...)
			}
			wanted := units(to, references[i])
			al += metrics.Lagging(delays, r.Words, wanted) / float64(len(sources))
			laal += metrics.Lagging(delays, r.Words, max(wanted, len(delays))) / float64(len(sources))
			outputs = append(outputs, r.Text)
		}
		bleu := BLEU(to).Measure(outputs, references).Total()
		lines = append(lines, fmt.Sprintf("%d\t%.2f\t%.0f%%\t%.2f\t%.2f", options.Latency, bleu, 100*bleu/offline, al, laal))
		curve.Points = append(curve.Points, [2]float64{al, bleu})
	}
	if err := printTable(out, lines); err != nil || curve.Points == nil {
		return err
	}
	level := Line{"whole sentences", [][2]float64{{curve.Points[0][0], offline}, {curve.Points[len(curve.Points)-1][0], offline}}}
	return Plot{"Average lagging (source words)", "BLEU", []Line{curve, level}}.Write(plot)
}
