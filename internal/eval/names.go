package eval

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/metrics"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/internal/train"
)

// Call is a call of an engine that fails if any item does.
type Call func(method func(*engine.Engine, context.Context, []string, engine.Options) ([]engine.Result, error), texts []string, options engine.Options) ([]engine.Result, error)

func share(part, whole int) string {
	return fmt.Sprintf("%d of %d (%.1f%%)", part, whole, 100*float64(part)/float64(max(1, whole)))
}

// Detection prints precision, recall and F1 for each kind of name, with exact bounds.
func Detection(out io.Writer, call Call, sentences []train.Labelled) error {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.Text
	}
	results, err := call((*engine.Engine).SubstituteNames, texts, engine.Options{})
	if err != nil {
		return err
	}
	lines := []string{fmt.Sprintf("detection, %d sentences\tnames\tprecision\trecall\tF1", len(sentences))}
	for _, kind := range names.Kinds {
		var gold, found, right float64
		for i, r := range results {
			marked := slices.DeleteFunc(slices.Clone(sentences[i].Names), func(a engine.Annotation) bool { return a.Kind != kind })
			gold += float64(len(marked))
			for _, a := range r.Annotations {
				if a.Kind == kind {
					if found++; slices.ContainsFunc(marked, func(m engine.Annotation) bool { return m.Span == a.Span }) {
						right++
					}
				}
			}
		}
		lines = append(lines, fmt.Sprintf("%s\t%.0f\t%.3f\t%.3f\t%.3f", kind, gold, right/max(1, found), right/max(1, gold), 2*right/max(1, gold+found)))
	}
	return PrintTable(out, append(lines, ""))
}

// spelledAsIn reports whether a reference has every word of a name, whatever their order, case and macrons.
func spelledAsIn(name, reference string) bool {
	words := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(kana.WithoutMacrons(s)), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	given := words(reference)
	return !slices.ContainsFunc(words(name), func(word string) bool { return word != "no" && !slices.Contains(given, word) })
}

// Names prints how people are spelled, what reaches the output, and the paper's metrics on the
// sentences that have a rare name. The translator that stand-ins go through is ours with no names and no glosses.
func Names(out io.Writer, call Call, set Set, isListed func(katakana string) bool) error {
	sources, references := set[text.Japanese], set[text.English]
	plain := engine.Options{To: "en", Without: []string{"names", "glosses"}}
	found, err := call((*engine.Engine).SubstituteNames, sources, engine.Options{})
	if err != nil {
		return err
	}
	ours, err := call((*engine.Engine).Translate, sources, engine.Options{To: "en"})
	if err != nil {
		return err
	}
	if err := PrintTable(out, slices.Concat(spelling(found, references, isListed), kept(ours))); err != nil {
		return err
	}
	for _, rare := range []bool{true, false} {
		var own Set
		var outputs []string
		for i, r := range found {
			if rare == slices.ContainsFunc(r.Plan.Swaps, func(s names.Swap) bool { return s.Source != s.Target }) {
				own[0], own[1], outputs = append(own[0], sources[i]), append(own[1], references[i]), append(outputs, ours[i].Text)
			}
		}
		systems, title := []System{{"default", outputs}}, map[bool]string{true: "with a rare name", false: "other"}[rare]
		for _, options := range []engine.Options{{To: "en", Without: []string{"names"}}, plain} {
			results, err := call((*engine.Engine).Translate, own[0], options)
			if err != nil {
				return err
			}
			systems = append(systems, System{"without " + strings.Join(options.Without, ","), Texts(results)})
		}
		for _, standIn := range []engine.Name{{Source: "田中", Target: "Tanaka"}, {Source: "山田", Target: "Yamada"}, {Source: "トム", Target: "Tom"}} {
			if rare {
				system, err := substituted(call, own[0], standIn, plain)
				if systems = append(systems, system); err != nil {
					return err
				}
			}
		}
		if err := PrintTable(out, paperTable(title, own[1], systems)); err != nil {
			return err
		}
	}
	return nil
}

func spelling(found []engine.Result, references []string, isListed func(string) bool) []string {
	var right, all [2]int
	for i, r := range found {
		for _, a := range r.Annotations {
			if a.Kind != text.Person {
				continue
			}
			group := 0
			if slices.ContainsFunc(strings.Split(a.Source, "・"), func(word string) bool { return text.All(word, text.IsKatakana) && !isListed(word) }) {
				group = 1
			}
			if all[group]++; spelledAsIn(a.Target, references[i]) {
				right[group]++
			}
		}
	}
	return []string{"people spelled as in the reference\t" + share(right[0], all[0]), "the same, katakana in no dictionary\t" + share(right[1], all[1])}
}

func kept(results []engine.Result) (lines []string) {
	for _, kind := range append(slices.Clone(names.Kinds), text.Number, text.Literal, text.Mark) {
		var all, firm, present int
		for _, r := range results {
			for _, a := range r.Annotations {
				if _, ok := a.Find(r.Text); a.Kind == kind {
					if all++; a.Firm {
						firm++
					}
					if ok || kind.Verbatim() && strings.Contains(r.Text, a.Target) {
						present++
					}
				}
			}
		}
		lines = append(lines, fmt.Sprintf("%s in the output as annotated\t%s, %d firm", kind, share(present, all), firm))
	}
	return append(lines, "")
}

func substituted(call Call, sources []string, first engine.Name, translator engine.Options) (System, error) {
	swapped, err := call((*engine.Engine).SubstituteNames, sources, engine.Options{StandIns: []engine.Name{first}})
	if err != nil {
		return System{}, err
	}
	translated, err := call((*engine.Engine).Translate, Texts(swapped), translator)
	if err != nil {
		return System{}, err
	}
	var options engine.Options
	for _, r := range swapped {
		options.Plans = append(options.Plans, *r.Plan)
	}
	restored, err := call((*engine.Engine).Restore, Texts(translated), options)
	flawed := len(slices.DeleteFunc(slices.Clone(restored), func(r engine.Result) bool { return len(r.Problems) == 0 }))
	return System{fmt.Sprintf("the same, from stand-in %s (%d with problems)", first.Target, flawed), Texts(restored)}, err
}

// Texts returns each result's text.
func Texts(results []engine.Result) []string {
	all := make([]string, len(results))
	for i, r := range results {
		all[i] = r.Text
	}
	return all
}

// PaperMetrics are the six metrics of the paper on names.
func PaperMetrics(references []string) []metrics.Metric {
	return []metrics.Metric{BLEU(text.English), metrics.NIST(references), metrics.METEOR, metrics.RIBES, metrics.TER, metrics.WER}
}

func paperTable(title string, references []string, systems []System) []string {
	lines := []string{fmt.Sprintf("%d sentences, %s", len(references), title)}
	all := PaperMetrics(references)
	for _, metric := range all {
		lines[0] += "\t" + metric.Name
	}
	for _, system := range systems {
		line := system.Name
		for _, metric := range all {
			line += fmt.Sprintf("\t%.2f", metric.Measure(system.Outputs, references).Total())
		}
		lines = append(lines, line)
	}
	return append(lines, "")
}

// Systems prints the paper's metrics for outputs that are at hand.
func Systems(out io.Writer, references []string, systems []System) error {
	if err := sameLengths(references, systems); err != nil {
		return err
	}
	return PrintTable(out, paperTable("all", references, systems))
}

// Transliteration prints how often the transliterator alone spells a katakana name exactly, from rows of katakana and Latin.
func Transliteration(out io.Writer, speller names.Names, rows [][]string) error {
	var right, all int
	for _, row := range rows {
		if _, listed := speller.ListedForeign(row[0]); !listed && text.All(row[0], text.IsKatakana) {
			if all++; strings.EqualFold(speller.Transliterate(row[0]), row[1]) {
				right++
			}
		}
	}
	return PrintTable(out, []string{"katakana in no dictionary, spelled exactly\t" + share(right, all), ""})
}
