package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/metrics"
	"github.com/ambimt/ambimt/internal/stream"
	"github.com/ambimt/ambimt/internal/text"
)

// units counts what lagging is measured by: characters of Japanese, and words of English.
func units(language text.Language, s string) int {
	if language == text.English {
		return len(strings.Fields(s))
	}
	return len([]rune(strings.Join(strings.Fields(s), "")))
}

// ReadSpoken reads pairs, or NAIST-SIC's JSON lines of English and what an interpreter said.
func ReadSpoken(path string) (set Set, err error) {
	if !strings.Contains(strings.ToLower(filepath.Base(path)), ".jsonl") {
		return ReadSet(path)
	}
	lines, err := file.Lines(path)
	for i, line := range lines {
		var row struct {
			English     string `json:"en"`
			Interpreted string `json:"ja_interpreted"`
		}
		if strings.TrimSpace(line) == "" {
			continue
		} else if json.Unmarshal([]byte(line), &row) != nil || row.English == "" || row.Interpreted == "" {
			return set, fault.New(fault.InvalidArgument, "%s:%d: expected a JSON object with en and ja_interpreted", path, i+1)
		}
		set[text.Japanese], set[text.English] = append(set[text.Japanese], row.Interpreted), append(set[text.English], row.English)
	}
	if err == nil && set[0] == nil {
		err = fault.New(fault.InvalidArgument, "%s has no pairs", path)
	}
	return set, err
}

// Stream prints BLEU and lagging for whole sentences and at each latency. plot gets the one against the other, as SVG.
func Stream(ctx context.Context, out, plot io.Writer, e *engine.Engine, set Set, options engine.Options, latencies []int) error {
	to, _ := text.ParseLanguage(options.To)
	sources, references := set[to.Other()], set[to]
	whole, err := e.Translate(ctx, sources, options)
	if err != nil {
		return err
	}
	if options.Policy != "" && !strings.EqualFold(options.Policy, stream.Policies[stream.Agreement]) {
		latencies = []int{0} // Segments have none to set.
	}
	offline, curve := BLEU(to).Measure(Texts(whole), references).Total(), Line{Name: "stream"}
	lines := []string{"latency\tBLEU\tof whole sentences\tchrF\tAL\tLAAL",
		fmt.Sprintf("whole sentences\t%.2f\t\t%.2f\t\t", offline, metrics.ChrF.Measure(Texts(whole), references).Total())}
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
		lines = append(lines, fmt.Sprintf("%s\t%.2f\t%.0f%%\t%.2f\t%.2f\t%.2f", map[bool]string{true: options.Policy, false: fmt.Sprint(options.Latency)}[options.Latency == 0],
			bleu, 100*bleu/offline, metrics.ChrF.Measure(outputs, references).Total(), al, laal))
		curve.Points = append(curve.Points, [2]float64{al, bleu})
	}
	if err := PrintTable(out, lines); err != nil || curve.Points == nil {
		return err
	}
	level := Line{"whole sentences", [][2]float64{{curve.Points[0][0], offline}, {curve.Points[len(curve.Points)-1][0], offline}}}
	return Plot{"Average lagging (source words)", "BLEU", []Line{curve, level}}.Write(plot)
}
