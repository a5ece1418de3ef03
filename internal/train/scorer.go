package train

import (
	"context"
	"encoding/json"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/metrics"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/suitability"
	"github.com/ambimt/ambimt/internal/text"
)

// The paper's bounds on sentence BLEU for a good and a bad sentence.
const GoodBLEU, BadBLEU = 30, 10

// Scoring says what TrainScorer reads.
type Scoring struct {
	Work string
	// With Pairs and Outputs, only suitability is trained, for the translator that gave those outputs.
	// Otherwise both heads are, for the work folder's model, on its held-out pairs.
	Pairs, Outputs string
	// Edict, if set, is the file to list slang from anew.
	Edict   string
	Most    int // Pairs to use.
	Threads int
}

// Confidence is learned from corpora that people translated. References by machine are too easy to match.
var translatedByPeople = []string{"alt-wikinews", "ud-pud", "kyoto-wikipedia", "cataclysm", "cocoa-mt", "jec-basic", "talpco"}

// TrainScorer writes the scorer's bundle into a work folder.
func TrainScorer(ctx context.Context, s Scoring, progress *log.Logger) error {
	if err := os.MkdirAll(s.Work, 0o777); err != nil {
		return err
	}
	m, err := openWork(s.Work)
	if err != nil {
		return err
	}
	scorer, err := s.start(m)
	if err != nil {
		return err
	}
	pairs, forConfidence, outputs, err := s.pairs()
	if err != nil {
		return err
	}
	p, blank := newPipeline(m, s.Threads), *scorer
	run := func(from text.Language, pairs []Pair, pass pipeline.Run) ([]pipeline.Result, error) {
		progress.Printf("reading %d sentences, %s", len(pairs), from.Direction())
		items := make([]pipeline.Item, len(pairs))
		for i, pair := range pairs {
			items[i].Text = pair.Text[from]
		}
		return pass(ctx, items, pipeline.Settings{From: &from, Beam: 4, Wanted: 1, Style: network.Polite, Scorer: &blank, Without: map[pipeline.Feature]bool{pipeline.WithPreEdit: true}})
	}
	results, err := run(text.Japanese, pairs, map[bool]pipeline.Run{true: p.Translate, false: p.Annotate}[outputs == nil])
	if err != nil {
		return err
	}
	if scorer.Suitability, err = trainSuitability(pairs, results, outputs); err != nil {
		return err
	}
	if outputs == nil {
		scorer.Confidence[text.Japanese] = trainConfidence(text.Japanese, pairs[:forConfidence], results)
		pairs = pairs[:min(forConfidence, s.Most/8+1)]
		if results, err = run(text.English, pairs, p.Translate); err != nil {
			return err
		}
		scorer.Confidence[text.English] = trainConfidence(text.English, pairs, results)
	}
	record, err := json.Marshal(map[string]any{"other_translator": outputs != nil})
	if err != nil {
		return err
	}
	return model.SaveScorer(s.Work, scorer, record)
}

// start returns a scorer with no suitability yet, and the slang and confidence of the one before it.
func (s Scoring) start(m *model.Model) (*model.Scorer, error) {
	encoder, err := m.Encoder()
	if err != nil {
		return nil, err
	}
	scorer := model.BlankScorer(encoder, "")
	if s.Edict == "" || s.Pairs != "" {
		old, err := m.Scorer()
		if err != nil {
			return nil, err
		}
		scorer.Slang, scorer.Confidence = old.Slang, old.Confidence
	}
	if s.Edict == "" {
		return scorer, nil
	}
	records, err := lexicon.ReadEdict(s.Edict)
	slang, ordinary := map[string]string{}, map[string]bool{}
	for _, r := range records {
		for _, spelling := range r.Spellings() {
			if r.Senses[0].Has("sl", "net-sl", "m-sl", "col", "vulg") {
				slang[spelling] = "1"
			} else {
				ordinary[spelling] = true
			}
		}
	}
	for word := range ordinary {
		delete(slang, word)
	}
	scorer.Slang = lexicon.NewTable(slang)
	return scorer, err
}

// pairs returns what to learn from. Confidence is learned from the first forConfidence of them.
func (s Scoring) pairs() (pairs []Pair, forConfidence int, outputs []string, err error) {
	if s.Pairs != "" {
		rows, err := file.Pairs(s.Pairs)
		if err != nil {
			return nil, 0, nil, err
		}
		for _, row := range rows {
			pairs = append(pairs, Pair{Text: [2]string(row)})
		}
		if outputs, err = file.Lines(s.Outputs); err == nil && (len(outputs) != len(pairs) || pairs == nil) {
			err = fault.New(fault.InvalidArgument, "%s has %d lines, but there are %d pairs", s.Outputs, len(outputs), len(pairs))
		}
		return pairs, 0, outputs, err
	}
	d, err := LoadData(s.Work)
	if err != nil {
		return nil, 0, nil, err
	}
	held := slices.DeleteFunc(d.Pairs, func(p Pair) bool {
		return !p.HeldOut() || d.Corpora[p.Corpus].Name == edictCorpus || d.Corpora[p.Corpus].Name == "kyoto-lexicon"
	})
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(held), func(i, j int) { held[i], held[j] = held[j], held[i] })
	var others []Pair
	for _, p := range held[:min(len(held), s.Most)] {
		if c := d.Corpora[p.Corpus]; c.Tag == network.NoTag || slices.Contains(translatedByPeople, c.Name) {
			pairs = append(pairs, p)
		} else {
			others = append(others, p)
		}
	}
	return append(pairs, others...), len(pairs), nil, nil
}

func trainSuitability(pairs []Pair, results []pipeline.Result, outputs []string) (head.Logistic, error) {
	const least = 20
	var samples []head.Sample
	var counts [2]float32
	for i, r := range results {
		if r.Err != nil {
			return nil, r.Err
		}
		output := r.Translations[0].Text
		if outputs != nil {
			output = outputs[i]
		}
		if bleu := metrics.SentenceBLEU(output, pairs[i].Text[text.English]); r.Features != nil && (bleu > GoodBLEU || bleu < BadBLEU) {
			class := min(1, int(bleu/GoodBLEU))
			samples = append(samples, head.Sample{Features: r.Features, Target: float32(class)})
			counts[class]++
		}
	}
	if min(counts[0], counts[1]) < least {
		return nil, fault.New(fault.InvalidArgument, "there are %.0f good and %.0f bad sentences, and a scorer needs %d of each; give it more pairs", counts[1], counts[0], least)
	}
	for i, sample := range samples { // The classes count equally.
		samples[i].Weight = 1 / counts[int(sample.Target)]
	}
	return head.TrainLogistic(samples, func(feature int) float32 {
		if feature < suitability.Findings {
			return 0.003
		}
		return min(3, 100/min(counts[0], counts[1]))
	}), nil
}

func trainConfidence(from text.Language, pairs []Pair, results []pipeline.Result) head.Logistic {
	samples := []head.Sample{{Features: suitability.NewEvidence(1, []float32{-1}, nil, 0).Features(), Target: 0.5, Weight: 1}}
	for i, p := range pairs {
		if r := results[i]; r.Err == nil && r.Translations[0].Evidence.Searched() {
			t := r.Translations[0]
			chrf := metrics.ChrF.Score(metrics.ChrF.Statistics(text.Folded(t.Text), p.Text[from.Other()]))
			samples = append(samples, head.Sample{Features: t.Evidence.Features(), Target: float32(chrf / 100), Weight: 1})
		}
	}
	return head.TrainLogistic(samples, func(int) float32 { return 0.002 })
}
