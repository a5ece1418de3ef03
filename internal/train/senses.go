package train

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/sense"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Tagging says how a lexicon and its tagger are made.
type Tagging struct {
	Rule
	From text.Language
	// LeastExamples is how many labelled uses a word needs to be tagged.
	LeastExamples int
	// Sentences bounds how many are encoded. Rare words keep all of theirs.
	Sentences int
	// With Edict, the senses are that file's numbered ones: of the ambiguous words, or of AllWords.
	Edict    string
	AllWords bool
	Threads  int
}

// BuildLexicon aligns corpora, and writes a bundle of their ambiguous words and a tagger for a model.
func BuildLexicon(t Tagging, m *model.Model, corpora []string, output string, progress *log.Logger) error {
	lexer, err := newPipeline(m, 1).Lexer()
	if err != nil {
		return err
	}
	d := new(Data)
	if err := d.read(corpora...); err != nil {
		return err
	}
	if err := d.align(lexer, t.Threads, progress); err != nil {
		return err
	}
	set, err := t.collect(d, m, progress)
	if err != nil {
		return err
	}
	return set.train(output, "", -1)
}

// TrainSenses writes the same into a work folder, from its pairs, and beside it a tagger for each
// fold that has not seen that fold.
func TrainSenses(t Tagging, work string, progress *log.Logger) error {
	m, err := openWork(work)
	if err != nil {
		return err
	}
	d, err := LoadData(work)
	if err != nil {
		return err
	}
	set, err := t.collect(d, m, progress)
	if err != nil {
		return err
	}
	failures := make([]error, 1+folds)
	inParallel(len(failures), t.Threads, func(_, from, to int) {
		for fold := from - 1; fold < to-1; fold++ {
			failures[1+fold] = set.train(foldPath(work, t.From, fold), model.Licence, fold)
		}
	})
	return errors.Join(failures...)
}

// foldPath names the tagger that leaves a fold out, or for -1 the one that is shipped.
func foldPath(work string, from text.Language, fold int) string {
	if fold < 0 {
		return model.Path(work, model.SensesKind(from))
	}
	return directionFile(work, from, fmt.Sprintf("fold-%d.amb", fold))
}

// feedingTaggers returns a work folder's folds. Without them its pairs are new to the model's own tagger.
func feedingTaggers(m *model.Model, work string, from text.Language) (taggers []sense.Tagger, err error) {
	for fold := range folds {
		s, err := m.OpenSenses(foldPath(work, from, fold))
		if errors.Is(err, fs.ErrNotExist) {
			s, err = m.Senses[from]()
		}
		if fault.StatusOf(err) == fault.Unsupported || err == nil && s.Unusable != nil {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		taggers = append(taggers, s.Tagger)
	}
	return taggers, nil
}

// labelled is a lexicon and the examples of its words.
type labelled struct {
	*pipeline.Reader
	head.Choices
	words sense.Lexicon
	folds []int // Of each example.
	rule  Rule
}

func newLexicon(entries map[string]sense.Entry) sense.Lexicon {
	values := make(map[string]string, len(entries))
	for key, e := range entries {
		values[key] = e.String()
	}
	return sense.Lexicon{Table: lexicon.NewTable(values)}
}

func (t Tagging) entries(c census) (map[string]sense.Entry, error) {
	entries := c.ambiguous(t.Rule, t.From.Other())
	if t.Edict == "" {
		return entries, nil
	}
	records, err := lexicon.ReadEdict(t.Edict)
	return c.numbered(records, t.Rule, func(key string) bool { return t.AllWords || entries[key].Senses != nil }), err
}

func (t Tagging) collect(d *Data, m *model.Model, progress *log.Logger) (*labelled, error) {
	reader, readerErr := pipeline.NewReader(m, t.From, nil)
	english, err := m.Dictionary[text.English]()
	if err := cmp.Or(readerErr, err); err != nil {
		return nil, err
	}
	progress.Print("counting translations")
	c := takeCensus(d, reader, english, t.Threads)
	entries, err := t.entries(c)
	if err != nil {
		return nil, err
	}
	pairs := t.pick(d, c, entries)
	progress.Printf("found %d ambiguous words; encoding %d sentences", len(entries), len(pairs))
	set := &labelled{Reader: reader, rule: t.Rule}
	uses := set.encode(pairs, newLexicon(entries), t.Threads)
	kin, tagged := map[string]int{}, 0
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		e := entries[key]
		known := len(slices.DeleteFunc(slices.Clone(uses[key]), func(u use) bool { return u.Label == len(e.Senses) }))
		if e.Row = -1; known >= t.LeastExamples {
			e.Row, tagged = len(set.Kin), tagged+1
			for _, s := range slices.Concat([]sense.Sense{{Wordings: []string{""}}}, e.Senses, []sense.Sense{{Wordings: []string{"\t"}}}) {
				kin[s.Wordings[0]] = cmp.Or(kin[s.Wordings[0]], len(kin)+1)
				set.Kin = append(set.Kin, kin[s.Wordings[0]])
			}
			for _, u := range uses[key] {
				u.Word = e.Word()
				set.Examples, set.folds = append(set.Examples, u.Choice), append(set.folds, u.fold)
			}
		}
		entries[key] = e
	}
	if tagged == 0 {
		return nil, fault.New(fault.InvalidArgument, "%d words are ambiguous by the rule, and none has %d examples; give more pairs, or loosen the rule with --min-frequency, --max-gap or --min-examples", len(entries), t.LeastExamples)
	}
	progress.Printf("training %d words on %d examples", tagged, len(set.Examples))
	set.words = newLexicon(entries)
	return set, nil
}

// pick returns at most t.Sentences pairs, with as high a quota for each word as that allows.
// A corpus with more weight comes earlier.
func (t Tagging) pick(d *Data, c census, entries map[string]sense.Entry) []Pair {
	numbers := map[*headword]int{}
	for key := range entries {
		numbers[c.words[key]] = len(numbers)
	}
	type candidate struct {
		pair  int
		turn  float64
		words []int
	}
	var candidates []candidate
	rng := rand.New(rand.NewPCG(1, 0))
	for i, words := range c.byPair {
		own := candidate{pair: i, turn: rng.ExpFloat64() / d.Corpora[d.Pairs[i].Corpus].Weight}
		for _, h := range words {
			if n, ok := numbers[h]; ok {
				own.words = append(own.words, n)
			}
		}
		if own.words != nil {
			candidates = append(candidates, own)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.turn, b.turn) })
	under := func(quota int) (pairs []Pair) {
		taken := make([]int, len(numbers))
		for _, own := range candidates {
			if slices.ContainsFunc(own.words, func(n int) bool { return taken[n] < quota }) {
				pairs = append(pairs, d.Pairs[own.pair])
				for _, n := range own.words {
					taken[n]++
				}
			}
		}
		return pairs
	}
	const mostQuota = 4096
	return under(sort.Search(mostQuota, func(quota int) bool { return len(under(quota+1)) > t.Sentences }))
}

type use struct {
	head.Choice
	fold int
}

// encode labels the lexicon's words in the pairs, and keeps their states.
func (l *labelled) encode(pairs []Pair, words sense.Lexicon, threads int) map[string][]use {
	type encoded struct {
		found  []sense.Occurrence
		labels []int
		states kernels.Quantized // The sentence's, and then each word's.
	}
	all, width := make([]encoded, len(pairs)), l.Encoder.Width()
	inParallel(len(pairs), threads, func(_, from, to int) {
		worker := cpu.NewWorker(kernels.Available()[0])
		for i := from; i < to; i++ {
			source, e := l.Read(pairs[i].Text[l.Language], nil, 0, false), &all[i]
			source.Annotate(l.Numbers(source))
			matches, ref := l.Matches(source), l.Reference(l.Language.Other(), pairs[i].Text[l.Language.Other()])
			for _, o := range words.Find(matches) {
				if label, ok := o.Label(ref); ok && len(source.Pieces)+2 <= network.MaxLength {
					o.Entry = sense.Entry{}
					e.found, e.labels = append(e.found, o), append(e.labels, label)
				}
			}
			if e.found == nil {
				continue
			}
			s := source.ForSenses(matches, worker.States(l.Encoder.Encoder, l.Encoder.IDs(source.Pieces)))
			states := kernels.NewMatrix(1+len(e.found), width)
			s.State(worker.Unit(), sense.Whole, states.Row(0))
			for j, o := range e.found {
				s.State(worker.Unit(), o.Span, states.Row(1+j))
			}
			e.states = kernels.Quantize(states.Data, states.Rows, width)
		}
	})
	uses := map[string][]use{}
	for i, e := range all {
		first := int32(l.States.Rows)
		for j, o := range e.found {
			uses[o.Key] = append(uses[o.Key], use{head.Choice{Label: e.labels[j], States: [2]int32{first + 1 + int32(j), first}}, pairs[i].fold()})
		}
		l.States = kernels.Quantized{Rows: l.States.Rows + e.states.Rows, Cols: width,
			Values: append(l.States.Values, e.states.Values...), Scales: append(l.States.Scales, e.states.Scales...)}
		all[i] = encoded{}
	}
	return uses
}

// train writes a tagger that has learned from every fold but one.
func (l *labelled) train(path, licence string, leftOut int) error {
	choices := head.Choices{States: l.States, Kin: l.Kin}
	for i, e := range l.Examples {
		if l.folds[i] != leftOut {
			choices.Examples = append(choices.Examples, e)
		}
	}
	record, err := json.Marshal(map[string]any{"rule": l.rule, "examples": len(choices.Examples)})
	if err != nil {
		return err
	}
	tensors := head.TrainChooser(kernels.Available()[0].NewUnit(), choices, 1)
	return model.SaveSenses(path, l.Language, l.Encoder, bundle.Manifest{Licence: licence, Training: record}, l.words, tensors)
}
