package train

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// partnersPerPiece bounds each source piece's part of a shortlist.
const partnersPerPiece = 48

var checkInputs = [2][]string{text.Japanese: {"私は本を読む。"}, text.English: {"I read a book."}}

// Exporting says what Export packs.
type Exporting struct {
	Work string
	From text.Language
	// Weights names a file in the direction's folder.
	Weights string
	// Small rounds the large matrices further. That would undo the slight changes of a short run.
	Small   bool
	Threads int
}

// Export packs a direction's weights into a bundle in the work folder.
func Export(e Exporting) error {
	work, from := e.Work, e.From
	m, encoder, err := openWithEncoder(work)
	if err != nil {
		return err
	}
	v, err := readVocabulary(work, from)
	if err != nil {
		return err
	}
	tensors, err := readTensors(directionFile(work, from, e.Weights))
	if err != nil {
		return err
	}
	for name, t := range tensors {
		if e.Small && len(t.Shape) == 2 && len(t.Data) > 0 && (name == "table" || strings.Contains(name, ".")) {
			coarsen(t)
		}
	}
	manifest := bundle.Manifest{Kind: from.Direction(), Licence: model.Licence}
	if manifest.Training, err = os.ReadFile(recordPath(directionFile(work, from, weightsFile))); err != nil {
		return err
	}
	partners, err := partnersFor(m, work, from, subword.NewVocabulary(encoder.Pieces, v.Pieces), encoder, e.Threads)
	if err != nil {
		return err
	}
	config := model.DirectionConfig{Shape: network.Shape{Heads: 6, PreNorm: true, Activation: "relu", Epsilon: 1e-5}, Encoder: encoder.ID}
	if err := model.SaveDirection(work, manifest, config, v.Pieces, partners, tensors); err != nil {
		return err
	}
	if m, err = openWork(work); err != nil {
		return err
	}
	for _, input := range checkInputs[from] {
		check, err := newPipeline(m, 1).Check(from, input)
		if err != nil {
			return err
		}
		manifest.Checks = append(manifest.Checks, check)
	}
	return model.SaveDirection(work, manifest, config, v.Pieces, partners, tensors)
}

// coarsen rounds a matrix to every third step of its quantisation, which compresses better.
func coarsen(matrix bundle.Tensor) {
	for row := range slices.Chunk(matrix.Data, matrix.Shape[1]) {
		step := 3 * float64(max(slices.Max(row), -slices.Min(row))) / kernels.MaxWeight
		for i := 0; i < len(row) && step > 0; i++ {
			row[i] = float32(math.Round(float64(row[i])/step) * step)
		}
	}
}

func readTensors(path string) (map[string]bundle.Tensor, error) {
	data, err := file.Read(path)
	if err != nil {
		return nil, err
	}
	return bundle.ParseTensors(data).All()
}

// partnersFor lists, for each source piece, the rare output pieces that it is linked to most.
// Those of the model that the run started from stay, so that a small corpus narrows nothing.
func partnersFor(m *model.Model, work string, from text.Language, vocabulary *subword.Vocabulary, encoder *model.Encoder, threads int) ([][]int32, error) {
	partners := make([][]int32, len(encoder.Pieces.Pieces))
	if old, err := m.Direction[from](); err == nil && slices.Equal(old.Vocabulary.Pieces, vocabulary.Pieces) {
		partners = old.Partners
		bundled, bundleErr := os.Stat(model.Path(work, from.Direction()))
		if pairs, pairsErr := os.Stat(dataPath(work)); errors.Join(bundleErr, pairsErr) == nil && bundled.ModTime().After(pairs.ModTime()) {
			return partners, nil
		}
	}
	d, err := LoadData(work)
	if err != nil {
		return nil, err
	}
	shares := make([][]map[int32]float32, threads)
	inParallel(len(d.Pairs), threads, func(thread, first, end int) {
		counts := make([]map[int32]float32, len(partners))
		for _, p := range d.Pairs[first:end] {
			if !p.HeldOut() {
				countPartners(counts, p, from, vocabulary, encoder, float32(d.Corpora[p.Corpus].Weight))
			}
		}
		shares[thread] = counts
	})
	for source := range partners {
		counts := map[int32]float32{}
		for _, share := range shares {
			for piece, n := range share[source] {
				counts[piece] += n
			}
		}
		best := slices.SortedFunc(maps.Keys(counts), func(a, b int32) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), int(a-b)) })
		best = slices.DeleteFunc(best[:min(len(best), partnersPerPiece)], func(piece int32) bool { return counts[piece] < 0.3 })
		partners[source] = slices.Compact(slices.Sorted(slices.Values(append(best, partners[source]...))))
	}
	return partners, nil
}

func countPartners(counts []map[int32]float32, p Pair, from text.Language, vocabulary *subword.Vocabulary, encoder *model.Encoder, weight float32) {
	sources := encoder.Pieces.Encode(p.Text[from])
	targets, _ := vocabulary.Encode(p.Text[from.Other()])
	for _, link := range p.Links {
		first, end := subword.Covering(sources, link.in(from))
		firstTarget, endTarget := subword.Covering(targets, link.in(from.Other()))
		for _, target := range targets[firstTarget:endTarget] {
			for _, source := range sources[first:end] {
				if target.ID < network.FrequentPieces {
					break
				}
				if counts[source.ID] == nil {
					counts[source.ID] = map[int32]float32{}
				}
				counts[source.ID][target.ID] += weight / float32(end-first)
			}
		}
	}
}
