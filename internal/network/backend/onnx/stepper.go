package onnx

import (
	"slices"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/kernels"
)

// stepper is network.Stepper.
type stepper struct {
	worker     *worker
	session    *session
	translator *network.Translator
	inputs     []*network.Input
	asked      [][]int32
	mask       host
	length     int // Of a padded source.

	step, k           int
	sentences, places []int32 // For each row.
	choices           []network.Choice
	askedLogProbs     []float32
	attention         []float32
}

func (s *stepper) Step(rows []network.Row, k int) error {
	n, bySentence := len(rows), make([][]int32, len(s.inputs))
	pieces, parents := make([]int32, n), make([]int32, n)
	var tags [network.TagGroups][]int32
	s.k, s.sentences, s.places = min(k, s.translator.Frequent.Outputs), make([]int32, n), make([]int32, n)
	for i, row := range rows {
		if pieces[i], parents[i] = row.Piece, int32(row.Parent); s.step == 0 {
			pieces[i], parents[i] = s.translator.Start, int32(row.Sentence)
		}
		s.sentences[i], s.places[i] = int32(row.Sentence), int32(len(bySentence[row.Sentence]))
		bySentence[row.Sentence] = append(bySentence[row.Sentence], int32(i))
		for group, tag := range s.inputs[row.Sentence].Tags {
			tags[group] = append(tags[group], int32(tag))
		}
	}
	slots, beam := padded(bySentence, 0)
	for i, sentence := range s.sentences {
		s.places[i] += sentence * int32(beam)
	}
	asked, askedEach := padded(s.asked, 0)
	inputs := map[string]host{"pieces": tensor(pieces), "positions": tensor(slices.Repeat([]int32{int32(s.step)}, n)), "parents": tensor(parents),
		"sentences": tensor(s.sentences), "places": tensor(s.places), "slots": tensor(slots, len(s.inputs), beam), "mask": s.mask,
		"asked": tensor(asked, len(s.inputs), askedEach), "k": tensor([]int64{int64(s.k)})}
	for group, column := range tags {
		inputs[tagName(group)] = tensor(column)
	}
	best, logProbs := make([]int64, n*s.k), make([]float32, n*s.k)
	s.askedLogProbs, s.attention = make([]float32, n*askedEach), make([]float32, len(slots)*s.length)
	outputs := map[string]host{"best_pieces": tensor(best, n, s.k), "best_log_probs": tensor(logProbs, n, s.k),
		"asked_log_probs": tensor(s.askedLogProbs, n, askedEach), "attention": tensor(s.attention, len(s.inputs), 1, beam, s.length)}
	err := s.session.run(inputs, outputs, s.worker.cache, keptNames(s.translator, "present", "past"))
	s.step, s.choices = s.step+1, s.choices[:0]
	for i, piece := range best {
		s.choices = append(s.choices, network.Choice{Piece: int32(piece), LogProb: logProbs[i]})
	}
	return err
}

func (s *stepper) Best(row int) []network.Choice { return s.choices[row*s.k:][:s.k] }

func (s *stepper) LogProb(row int, piece int32) float32 {
	at := slices.Index(s.asked[s.sentences[row]], piece)
	if at < 0 {
		return kernels.Never
	}
	return s.askedLogProbs[row*len(s.askedLogProbs)/len(s.sentences)+at]
}

func (s *stepper) Attention(row int) []float32 {
	in := s.inputs[s.sentences[row]]
	return s.attention[int(s.places[row])*s.length:][:len(in.IDs)+len(in.Hints)]
}
