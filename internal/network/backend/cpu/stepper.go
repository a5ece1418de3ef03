package cpu

import (
	"slices"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/kernels"
)

// stepper is network.Stepper. A row's logits are those of the frequent pieces, which one product
// gives for the whole batch, and then those of its sentence's shortlist.
type stepper struct {
	ops        *ops
	translator *network.Translator
	inputs     []*network.Input
	shortlists []shortlist
	full       shortlist // For inputs without a shortlist; made once for a translator.

	step, k  int
	rows     []network.Row
	columns  [2 + network.TagGroups][]int32
	oldPaths []int32
	logits   matrix
	best     []int32
	logSums  []float32
	choices  []network.Choice
}

type shortlist struct {
	pieces []int32
	layer  *kernels.Packed
}

func (s *stepper) start(o *ops, t *network.Translator, inputs []*network.Input) {
	if s.translator != t {
		s.full = shortlist{}
	}
	s.ops, s.translator, s.inputs, s.step = o, t, inputs, 0
	s.shortlists = resize(s.shortlists, len(inputs))
	for i, in := range inputs {
		if in.Shortlist != nil {
			s.shortlists[i].fill(t, in.Shortlist)
		} else if s.full.layer == nil {
			s.full.fill(t, network.Count(nil, t.Table.Rows)[min(t.Frequent.Outputs, t.Table.Rows):])
		}
	}
}

func (l *shortlist) fill(t *network.Translator, pieces []int32) {
	if l.pieces = pieces; l.layer == nil {
		l.layer = new(kernels.Packed)
	}
	l.layer.Select(t.Table, pieces)
}

func (s *stepper) shortlist(sentence int) shortlist {
	if s.inputs[sentence].Shortlist == nil {
		return s.full
	}
	return s.shortlists[sentence]
}

func (s *stepper) Step(rows []network.Row, k int) error {
	o := s.ops
	o.Release(0)
	o.watched.Release(0)
	o.groups, o.attention = o.groups[:0], o.attention[:0]
	o.paths, s.oldPaths = s.oldPaths[:0], o.paths
	for i := range s.columns {
		s.columns[i] = s.columns[i][:0]
	}
	for i, row := range rows {
		if i == 0 || row.Sentence != rows[i-1].Sentence {
			o.groups = append(o.groups, group{row.Sentence, i, i})
		}
		o.groups[len(o.groups)-1].to++
		o.paths = append(append(o.paths, s.oldPaths[row.Parent*s.step:][:s.step]...), int32(o.past[0].Rows+i))
		if s.step == 0 {
			row.Piece = s.translator.Start
		}
		s.columns[0], s.columns[1] = append(s.columns[0], row.Piece), append(s.columns[1], int32(s.step))
		for g, tag := range s.inputs[row.Sentence].Tags {
			s.columns[2+g] = append(s.columns[2+g], int32(tag))
		}
	}
	s.step, s.k, s.rows = s.step+1, min(k, s.translator.Frequent.Outputs), append(s.rows[:0], rows...)
	s.choose(network.Decode(o, s.translator, s.columns[0], s.columns[1], [network.TagGroups][]int32(s.columns[2:])))
	return nil
}

func (s *stepper) choose(x matrix) {
	o, frequent, widest := s.ops, s.translator.Frequent.Outputs, 0
	for _, g := range o.groups {
		widest = max(widest, s.shortlist(g.sentence).layer.Outputs)
	}
	s.logits = o.matrix(x.Rows, frequent+widest)
	s.best, s.logSums, s.choices = resize(s.best, x.Rows*s.k), resize(s.logSums, x.Rows), s.choices[:0]
	o.unit.Linear(s.logits.Columns(0, frequent), x, s.translator.Frequent, kernels.None)
	for _, g := range o.groups {
		list := s.shortlist(g.sentence)
		own := s.logits.Slice(g.from, g.to).Columns(0, frequent+list.layer.Outputs)
		o.unit.Linear(own.Columns(frequent, own.Cols), x.Slice(g.from, g.to), list.layer, kernels.None)
		o.unit.TopK(own, s.best[g.from*s.k:g.to*s.k], s.logSums[g.from:g.to])
		for i := g.from * s.k; i < g.to*s.k; i++ {
			choice := network.Choice{Piece: s.best[i], LogProb: s.logits.Row(i / s.k)[s.best[i]] - s.logSums[i/s.k]}
			if int(choice.Piece) >= frequent {
				choice.Piece = list.pieces[int(choice.Piece)-frequent]
			}
			s.choices = append(s.choices, choice)
		}
	}
}

func (s *stepper) Best(row int) []network.Choice { return s.choices[row*s.k:][:s.k] }

func (s *stepper) Attention(row int) []float32 { return s.ops.attention[row] }

func (s *stepper) LogProb(row int, piece int32) float32 {
	column := int(piece)
	if frequent := s.translator.Frequent.Outputs; column >= frequent {
		at, found := slices.BinarySearch(s.shortlist(s.rows[row].Sentence).pieces, piece)
		if !found {
			return kernels.Never
		}
		column = frequent + at
	}
	return s.logits.Row(row)[column] - s.logSums[row]
}
