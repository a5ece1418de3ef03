package eval

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/metrics"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/sense"
	"github.com/ambimt/ambimt/internal/text"
)

// Senses measures a lexicon's words on a test set.
type Senses struct {
	reader *pipeline.Reader
	set    Set
	uses   []senseUse
}

// senseUse is an ambiguous word of a source, and the class that its reference shows to be right.
type senseUse struct {
	sense.Occurrence
	pair, label int
}

func (u senseUse) known() bool { return u.label < len(u.Senses) }

// NewSenses labels the set by the rule that the tagger's examples are labelled by.
func NewSenses(reader *pipeline.Reader, words sense.Lexicon, set Set) *Senses {
	s := &Senses{reader: reader, set: set}
	for i, line := range set[reader.Language] {
		source, ref := reader.Read(line, nil, 0, false), reader.Reference(reader.Language.Other(), text.Folded(set[reader.Language.Other()][i]))
		source.Annotate(reader.Numbers(source))
		for _, o := range words.Find(reader.Matches(source)) {
			if label, ok := o.Label(ref); ok {
				o.Span = source.Map.Back(o.Span)
				s.uses = append(s.uses, senseUse{o, i, label})
			}
		}
	}
	return s
}

// WriteExamples writes each labelled use as a line of JSON, with its span in bytes.
func (s *Senses) WriteExamples(out io.Writer) (err error) {
	encoder := json.NewEncoder(out)
	for i := 0; i < len(s.uses) && err == nil; i++ {
		u := s.uses[i]
		err = encoder.Encode(map[string]any{"text": s.set[s.reader.Language][u.pair], "start": u.Start, "end": u.End, "word": u.Key, "senses": len(u.Senses), "label": u.label})
	}
	return err
}

// ratio counts hits.
type ratio struct{ hits, all int }

func (r *ratio) add(hit bool) {
	if r.all++; hit {
		r.hits++
	}
}

func (r ratio) value() float64 { return float64(r.hits) / float64(max(1, r.all)) }
func (r ratio) String() string { return fmt.Sprintf("%.3f", r.value()) }

// Tagger prints the tagger's accuracy, beside that of always choosing a word's most frequent class.
func (s *Senses) Tagger(out io.Writer, call Call) error {
	tagged, err := call((*engine.Engine).TagSenses, s.set[s.reader.Language], engine.Options{To: s.reader.Language.Other().String()})
	if err != nil {
		return err
	}
	var standard, firstSense, byClass, byConfidence, firstClass, certain, uncertain ratio
	words := map[string]bool{}
	for _, u := range s.uses {
		i := slices.IndexFunc(tagged[u.pair].Annotations, func(a engine.Annotation) bool { return a.Span == u.Span })
		if i < 0 {
			continue
		}
		tag, rest := tagged[u.pair].Annotations[i], 1.0
		right := func(unknown bool) bool { return unknown && !u.known() || !unknown && tag.Number-1 == u.label }
		for _, own := range u.Senses {
			rest -= own.Probability
		}
		words[u.Key] = true
		byClass.add(right(slices.Contains(tag.Flags, sense.UnknownClass)))
		byConfidence.add(right(slices.Contains(tag.Flags, sense.UnknownConfidence)))
		if firstClass.add(u.label == map[bool]int{true: len(u.Senses)}[rest > u.Senses[0].Probability]); u.known() {
			standard.add(right(false))
			firstSense.add(u.label == 0)
			map[bool]*ratio{false: &certain, true: &uncertain}[slices.Contains(tag.Flags, sense.Uncertain)].add(right(false))
		}
	}
	return PrintTable(out, []string{fmt.Sprintf("tagger, %d words\tuses\taccuracy\tmost frequent", len(words)),
		fmt.Sprintf("standard\t%d\t%s\t%s", standard.all, standard, firstSense),
		fmt.Sprintf("standard, certain\t%d\t%s\t", certain.all, certain), fmt.Sprintf("standard, uncertain\t%d\t%s\t", uncertain.all, uncertain),
		fmt.Sprintf("unknown, as a class\t%d\t%s\t%s", byClass.all, byClass, firstClass),
		fmt.Sprintf("unknown, by confidence\t%d\t%s\t%s", byConfidence.all, byConfidence, firstClass), ""})
}

// Gold returns pins for the senses that the references have.
func (s *Senses) Gold() (pins []engine.Pin) {
	for _, u := range s.uses {
		if u.known() {
			pins = append(pins, engine.Pin{Item: u.pair, Span: u.Span, Target: u.Senses[u.label].Wordings[0]})
		}
	}
	return pins
}

// selection is how many words an output translates with only the right sense, and with at least that one.
type selection struct {
	strict, semi [2]ratio // For the words that have a tagger, and for all.
	byPair       []int
}

func (s *Senses) selection(outputs []string) selection {
	own := selection{byPair: make([]int, len(outputs))}
	for _, u := range s.uses {
		if !u.known() {
			continue
		}
		used := u.Used(s.reader.Reference(s.reader.Language.Other(), text.Folded(outputs[u.pair])))
		strict := slices.Equal(used, []int{u.label})
		for group := range own.strict {
			if group == 1 || u.Row >= 0 {
				own.strict[group].add(strict)
				own.semi[group].add(slices.Contains(used, u.label))
			}
		}
		if strict {
			own.byPair[u.pair]++
		}
	}
	return own
}

// Selection prints the paper's table, and then up to shown of the sentences that the second system
// has better and worse than the first.
func (s *Senses) Selection(out io.Writer, systems []System, shown int) error {
	to := s.reader.Language.Other()
	lines, all := []string{"system\tBLEU\tchrF\ttarget words, strict\tsemi-strict\tall words, strict\tsemi-strict"}, make([]selection, len(systems))
	for i, system := range systems {
		all[i] = s.selection(system.Outputs)
		lines = append(lines, fmt.Sprintf("%s\t%.2f\t%.2f\t%s\t%s\t%s\t%s", system.Name, BLEU(to).Measure(system.Outputs, s.set[to]).Total(),
			metrics.ChrF.Measure(system.Outputs, s.set[to]).Total(), all[i].strict[0], all[i].semi[0], all[i].strict[1], all[i].semi[1]))
	}
	lines = append(lines, "", fmt.Sprintf("%d uses of target words, and %d of all words", all[0].strict[0].all, all[0].strict[1].all))
	for sign, name := range []string{"better", "worse"} {
		var changed []int
		for i, before := range all[0].byPair {
			if (all[1].byPair[i]-before)*(1-2*sign) > 0 {
				changed = append(changed, i)
			}
		}
		lines = append(lines, "", fmt.Sprintf("%d sentences got %s with %s", len(changed), name, systems[1].Name))
		for _, i := range changed[:min(max(0, shown), len(changed))] {
			lines = append(lines, fmt.Sprintf("  pair %d\t%s", i+1, s.set[to.Other()][i]), "    reference\t"+s.set[to][i], "    before\t"+systems[0].Outputs[i], "    after\t"+systems[1].Outputs[i])
		}
	}
	return PrintTable(out, lines)
}
