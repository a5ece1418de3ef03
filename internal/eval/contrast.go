package eval

import (
	"cmp"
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
	"github.com/ambimt/ambimt/internal/normalize"
	"github.com/ambimt/ambimt/internal/text"
)

// Contrasted is a sentence with a phenomenon and without it. Its fields are PheMT's.
type Contrasted struct {
	Original   string `json:"orig"`
	Rewritten  string `json:"norm"`
	Reference  string `json:"ref"`
	Expression string `json:"expr"`
	English    string `json:"expr_en"` // What the translation should have for the expression.
	// Category, which may be left out, is what a proper noun names, in Japanese.
	Category string `json:"category"`

	rewrittenReference, rewrittenEnglish string
}

// Phenomenon is one file of such sentences.
type Phenomenon struct {
	Name string
	Rows []Contrasted
}

// ReadPhenomenon reads JSON lines.
func ReadPhenomenon(path string) (Phenomenon, error) {
	p := Phenomenon{Name: strings.Split(filepath.Base(path), ".")[0]}
	lines, err := file.Lines(path)
	for i, line := range lines {
		var row Contrasted
		if strings.TrimSpace(line) == "" {
			continue
		} else if json.Unmarshal([]byte(line), &row) != nil || row.Original == "" || row.Reference == "" || row.English == "" || strings.ContainsAny(row.Original+row.Rewritten, "\r\n") {
			return p, fault.New(fault.InvalidArgument, "%s:%d: expected a JSON object with orig, norm, ref, expr and expr_en, each on one line", path, i+1)
		}
		row.Rewritten, row.rewrittenReference, row.rewrittenEnglish = cmp.Or(row.Rewritten, row.Original), row.Reference, row.English
		p.Rows = append(p.Rows, row)
	}
	if err == nil && p.Rows == nil {
		err = fault.New(fault.InvalidArgument, "%s has no sentences", path)
	}
	return p, err
}

// categories are the paper's, less its two pronouns.
var categories = map[string]string{"氏": "person", "キャラクター": "character", "グループ": "group", "製品": "product", "食品": "food", "企業": "company",
	"組織": "organization", "ゲーム": "game", "アニメ": "anime", "作品": "work", "サイト": "site", "アプリ": "app", "イベント": "event", "所": "place"}

// Anonymise rewrites a set that has no rewriting of its own: each proper noun becomes 某 and its
// category, and "a certain" one in the reference. Without a category, the name finder tells people,
// places and bodies, and the rest are works.
func (p Phenomenon) Anonymise(call Call) error {
	if slices.ContainsFunc(p.Rows, func(row Contrasted) bool { return row.Rewritten != row.Original }) {
		return nil
	}
	found, err := call((*engine.Engine).SubstituteNames, p.Sources()[:len(p.Rows)], engine.Options{})
	for i := 0; i < len(found) && err == nil; i++ {
		row := &p.Rows[i]
		for _, a := range found[i].Annotations {
			if strings.Contains(row.Expression, a.Source) || strings.Contains(a.Source, row.Expression) {
				row.Category = cmp.Or(row.Category, map[text.Kind]string{text.Person: "氏", text.Place: "所", text.Organization: "組織"}[a.Kind])
			}
		}
		if row.Category = cmp.Or(row.Category, "作品"); categories[row.Category] == "" || row.Expression == "" {
			return fault.New(fault.InvalidArgument, "%s: sentence %d needs an expr, and as its category one of %v", p.Name, i+1, categories)
		}
		row.rewrittenEnglish = "a certain " + categories[row.Category]
		row.Rewritten = strings.ReplaceAll(row.Original, row.Expression, "某"+row.Category)
		row.rewrittenReference = strings.ReplaceAll(row.Reference, row.English, row.rewrittenEnglish)
	}
	return err
}

// Sources returns the original sentences, and then the rewritten ones.
func (p Phenomenon) Sources() []string {
	sources := make([]string, 2*len(p.Rows))
	for i, row := range p.Rows {
		sources[i], sources[len(p.Rows)+i] = row.Original, row.Rewritten
	}
	return sources
}

// Effect is what one phenomenon does to one system. Each pair is the original, then the rewritten.
type Effect struct {
	Phenomenon, System string
	Sentences          int
	BLEU, Accuracy     [2]float64
	Worst              []Worse
}

// Gain is the BLEU that rewriting gains.
func (e Effect) Gain() float64 { return e.BLEU[1] - e.BLEU[0] }

// Worse is a sentence that the phenomenon costs chrF.
type Worse struct {
	Contrasted
	Outputs [2]string
	Loss    float64
}

// Contrast scores a system's output for the phenomena's Sources, one after another. Accuracy is
// the share of outputs that have the expression's English, in any letter case.
func Contrast(phenomena []Phenomenon, system System) (effects []Effect, err error) {
	const shown = 5
	var all []string
	for _, p := range phenomena {
		all = append(all, p.Sources()...)
	}
	if len(all) != len(system.Outputs) {
		return nil, fault.New(fault.InvalidArgument, "%s has %d lines, but there are %d sources; write them with --sources", system.Name, len(system.Outputs), len(all))
	}
	for _, p := range phenomena {
		n := len(p.Rows)
		e, worse := Effect{Phenomenon: p.Name, System: system.Name, Sentences: n}, make([]Worse, n)
		for side := range 2 {
			var references []string
			var right ratio
			outputs := system.Outputs[side*n:][:n]
			for i, row := range p.Rows {
				references = append(references, []string{row.Reference, row.rewrittenReference}[side])
				right.add(strings.Contains(strings.ToLower(outputs[i]), strings.ToLower([]string{row.English, row.rewrittenEnglish}[side])))
				worse[i].Contrasted, worse[i].Outputs[side] = row, outputs[i]
				worse[i].Loss += float64(2*side-1) * metrics.ChrF.Score(metrics.ChrF.Statistics(outputs[i], references[i]))
			}
			e.BLEU[side], e.Accuracy[side] = BLEU(text.English).Measure(outputs, references).Total(), 100*right.value()
		}
		slices.SortStableFunc(worse, func(a, b Worse) int { return cmp.Compare(b.Loss, a.Loss) })
		e.Worst = slices.DeleteFunc(worse[:min(shown, n)], func(w Worse) bool { return w.Loss <= 0 })
		effects, system.Outputs = append(effects, e), system.Outputs[2*n:]
	}
	return effects, nil
}

// Frequency is how often a label is found in a corpus.
type Frequency struct {
	Label string
	// Sentences is the percentage that have the label, and Rewritten that in which it was repaired.
	Sentences, Rewritten float64
}

// Frequencies counts each label, and last any repair of a word.
func Frequencies(call Call, lines []string) ([]Frequency, error) {
	results, err := call((*engine.Engine).Normalize, lines, engine.Options{})
	count := func(label string, has func(text.Kind) bool) Frequency {
		var found, rewritten ratio
		for _, r := range results {
			found.add(slices.ContainsFunc(r.Annotations, func(a engine.Annotation) bool { return has(a.Kind) }))
			rewritten.add(slices.ContainsFunc(r.Annotations, func(a engine.Annotation) bool { return has(a.Kind) && a.Firm }))
		}
		return Frequency{label, 100 * found.value(), 100 * rewritten.value()}
	}
	var all []Frequency
	for _, label := range normalize.Labels {
		all = append(all, count(string(label), func(k text.Kind) bool { return k == label }))
	}
	return append(all, count("any word", func(k text.Kind) bool { return k != normalize.SentenceEnd && k != normalize.SpecialCharacters })), err
}

// Labelled returns the labels that the normaliser gives the phenomenon's own expressions, with their percentages.
func (p Phenomenon) Labelled(call Call) (string, error) {
	results, err := call((*engine.Engine).Normalize, p.Sources()[:len(p.Rows)], engine.Options{})
	var found []string
	for _, label := range normalize.Labels {
		var given ratio
		for i, r := range results {
			at := strings.Index(r.Source, p.Rows[i].Expression)
			given.add(slices.ContainsFunc(r.Annotations, func(a engine.Annotation) bool {
				return a.Kind == label && at >= 0 && a.Overlaps(text.At(at, at+len(p.Rows[i].Expression)))
			}))
		}
		if given.value() >= 0.05 && label != normalize.SentenceEnd {
			found = append(found, fmt.Sprintf("%s %.0f%%", label, 100*given.value()))
		}
	}
	return strings.Join(found, ", "), err
}

// Report is all that a contrast found.
type Report struct {
	Effects []Effect
	// Closed says, for each phenomenon, how much of its accuracy gap normalising closes, and Labelled how it is labelled.
	Closed, Labelled [][2]string
	Frequencies      []Frequency
}

// Close compares the effects with normalising and without it.
func (r *Report) Close(with, without []Effect) {
	for i, e := range without {
		gap, gained := e.Accuracy[1]-e.Accuracy[0], with[i].Accuracy[0]-e.Accuracy[0]
		closed := fmt.Sprintf("%+.1f points of a gap of %+.1f", gained, gap)
		if gap > 0 {
			closed += fmt.Sprintf(" (%.0f%%)", 100*gained/gap)
		}
		r.Closed = append(r.Closed, [2]string{e.Phenomenon, closed})
	}
}

// Print writes the report as tables.
func (r Report) Print(out io.Writer) error {
	var lines []string
	for i, e := range r.Effects {
		if i == 0 {
			lines = append(lines, "phenomenon\tsystem\tsentences\tBLEU, original\trewritten\tdifference\taccuracy, original\trewritten")
		}
		lines = append(lines, fmt.Sprintf("%s\t%s\t%d\t%.1f\t%.1f\t%+.1f\t%.1f\t%.1f", e.Phenomenon, e.System, e.Sentences, e.BLEU[0], e.BLEU[1], e.Gain(), e.Accuracy[0], e.Accuracy[1]))
	}
	for i, rows := range [][][2]string{r.Closed, r.Labelled} {
		if rows != nil {
			lines = append(lines, "", []string{"phenomenon\taccuracy that normalising gains", "phenomenon\tlabels of its expressions"}[i])
		}
		for _, row := range rows {
			lines = append(lines, row[0]+"\t"+row[1])
		}
	}
	for i, f := range r.Frequencies {
		if i == 0 {
			lines = append(lines, "", "label\tsentences\trewritten")
		}
		lines = append(lines, fmt.Sprintf("%s\t%.1f%%\t%.1f%%", f.Label, f.Sentences, f.Rewritten))
	}
	return PrintTable(out, lines)
}
