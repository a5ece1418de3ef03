// Package search finds likely outputs of a decoder: greedily or with a beam, and under constraints.
package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/kernels"
)

// MaxBeam bounds the beam.
const MaxBeam = 32

// Settings are the same for a whole batch.
type Settings struct {
	Beam int
	// Wanted is how many hypotheses to return, at most Beam.
	Wanted int
	// LengthReward is added for each piece, up to the expected length. It offsets the model's
	// taste for short outputs.
	LengthReward float32
	// Coverage weighs the logarithm of the attention that each source word has had.
	Coverage float32
	// Repetition is the cost of opening a word that says again what the output has said, for each
	// piece of the repeated run, up to three.
	Repetition float32
	// Stutter is the further cost of a word that is one of the last few pieces, as in "hot and hot".
	Stutter float32
	// Margin drops hypotheses whose log-probability is this far under the best one's.
	Margin float32
	// Role says what a piece is to the guards. Nil turns them off.
	Role func(piece int32) Role
}

// Role is what the guards know of a piece.
type Role uint8

// The roles.
const (
	WordStart    Role = iota // Letters that open a word, or any Japanese.
	CommonWord               // A WordStart that any sentence may have several times.
	Continuation             // Letters that go on with one.
	Digits
	Punctuation
	Reserved // A slot: written only if the source has it, and only once.
)

// Task is one sentence's part of the search.
type Task struct {
	// MinLength and MaxLength bound the pieces of the output, less its end.
	MinLength, MaxLength int
	Expected             float32
	// Words gives, for each position that the decoder attends to, the source word that it stands for, or -1.
	Words     []int32
	WordCount int
	// Repeats is how often the source itself says one thing, which the output may then do too.
	Repeats     int
	Constraints []Constraint
	// Slots are the Reserved pieces that the output may have.
	Slots []int32
	// AllowsDigits, unless nil, says which Digits pieces may be written outside a constraint.
	AllowsDigits func(piece int32) bool
	// Prefix is pieces that the output must start with.
	Prefix []int32
	// Favours are wordings that the output gains by, once each.
	Favours []Favour
	// Aligned is how many positions a piece can translate, if not all. A Marian model idles on its end mark.
	Aligned int
}

// Asked lists the pieces that the search may force.
func (t *Task) Asked() []int32 {
	asked := slices.Clone(t.Prefix)
	for _, constraint := range t.Constraints {
		asked = append(asked, slices.Concat(constraint...)...)
	}
	return asked
}

// Hypothesis is a finished output.
type Hypothesis struct {
	Pieces   []int32
	LogProbs []float32 // Of each piece, and of the end.
	Attended []int32   // For each piece, the position that had most of the attention.
	Covered  []float32 // For each source word, the attention that it had.
	Score    float32
	// Cut means that the output reached MaxLength, and not an end of its own.
	Cut bool
}

// node is a hypothesis in the making. Nodes share their past.
type node struct {
	parent         *node
	piece          int32
	attended       int32
	logProb, total float32
	length         int
	worded         bool // It has a piece that is not punctuation.
	covered        []float32
	progress       progress
	row            int // The parent's, in the step that made it.
	place          int // Among candidates with as much progress.
}

type beam struct {
	*Task
	*Settings
	live     []*node
	finished []Hypothesis
}

// Run searches every sentence that the stepper was started on, and returns each one's hypotheses, best first.
func Run(ctx context.Context, stepper network.Stepper, tasks []Task, settings Settings) ([][]Hypothesis, error) {
	beams := make([]beam, len(tasks))
	for i := range beams {
		beams[i] = beam{Task: &tasks[i], Settings: &settings, live: []*node{{piece: subword.End, covered: make([]float32, tasks[i].WordCount)}}}
	}
	var rows []network.Row
	var candidates []node
	for {
		rows = rows[:0]
		for i := range beams {
			for _, n := range beams[i].live {
				rows = append(rows, network.Row{Sentence: i, Parent: n.row, Piece: n.piece})
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(rows) == 0 {
			break
		}
		const spare = 3 // For the end, and for pieces that the guards refuse.
		if err := stepper.Step(rows, settings.Beam+spare); err != nil {
			return nil, err
		}
		row := 0
		for i := range beams {
			if b, size := &beams[i], len(beams[i].live); size > 0 {
				candidates = b.expand(stepper, row, candidates[:0])
				b.advance(stepper, candidates)
				row += size
			}
		}
	}
	results := make([][]Hypothesis, len(beams))
	for i, b := range beams {
		results[i] = b.finished
	}
	return results, nil
}

// expand lists the ways to go on from each live node, whose rows start at first.
func (b *beam) expand(stepper network.Stepper, first int, candidates []node) []node {
	for i, n := range b.live {
		row, start := first+i, len(candidates)
		offer := func(piece int32, logProb, penalty float32) {
			if !slices.ContainsFunc(candidates[start:], func(c node) bool { return c.piece == piece }) {
				candidates = append(candidates, node{parent: n, piece: piece, logProb: logProb, total: n.total + logProb - penalty,
					length: n.length + 1, row: row, progress: b.after(n.progress, piece)})
			}
		}
		force := func(piece int32) { offer(piece, max(stepper.LogProb(row, piece), leastLogProb), 0) }
		if n.length < len(b.Prefix) {
			force(b.Prefix[n.length])
			continue
		}
		if n.length < b.MaxLength {
			for _, choice := range stepper.Best(row) {
				if b.allows(n, choice.Piece) {
					offer(choice.Piece, choice.LogProb, b.penalty(n, choice.Piece)-b.favour(n, choice.Piece))
				}
			}
			b.wanted(n.progress, force)
		}
		if len(candidates) == start {
			force(subword.End)
		}
	}
	return candidates
}

// leastLogProb is what a forced piece costs when the shortlist lacks it.
const leastLogProb = -30

// advance keeps the best candidates.
func (b *beam) advance(stepper network.Stepper, candidates []node) {
	slices.SortStableFunc(candidates, func(x, y node) int { return cmp.Compare(y.total, x.total) })
	if len(b.Constraints) > 0 {
		candidates = interleaveByProgress(candidates)
	}
	b.live = b.live[:0]
	for rank, c := range candidates {
		if len(b.live) == b.Beam || b.Beam == 1 && rank > 0 || len(b.Constraints) == 0 && c.total < candidates[0].total-b.Margin {
			break
		}
		if c.piece == subword.End && rank >= b.Beam {
			continue
		}
		n := new(node)
		*n = c
		b.attend(n, stepper.Attention(c.row))
		if n.piece == subword.End {
			b.finish(n)
		} else {
			n.worded = n.parent.worded || b.Role == nil || b.Role(n.piece) != Punctuation
			b.live = append(b.live, n)
		}
	}
	if len(b.finished) == b.Wanted {
		// Going on can only lose probability, and gain what is left of the reward and the coverage.
		bar := b.finished[b.Wanted-1].Score
		b.live = slices.DeleteFunc(b.live, func(n *node) bool {
			return n.total+float32(b.LengthReward*min(b.Expected, float32(n.length+lookAhead))) <= bar
		})
	}
}

// lookAhead is how many more pieces a hypothesis is credited with when it is compared with a finished one.
const lookAhead = 8

func (b *beam) attend(n *node, weights []float32) {
	n.covered = slices.Clone(n.parent.covered)
	for at, word := range b.Words {
		if word >= 0 {
			n.covered[word] += weights[at]
		}
		if weights[at] > weights[n.attended] && (b.Aligned == 0 || at < b.Aligned) {
			n.attended = int32(at)
		}
	}
}

func (b *beam) finish(end *node) {
	// Rambling on to MaxLength can cost less than a wording that the model thinks impossible.
	if !b.satisfied(end.progress) && len(b.finished) > 0 {
		return
	}
	length := end.length - 1
	h := Hypothesis{Pieces: make([]int32, length+1), LogProbs: make([]float32, length+1), Attended: make([]int32, length+1),
		Covered: end.covered, Cut: length >= b.MaxLength, Score: end.total + float32(b.LengthReward*min(b.Expected, float32(length)))}
	for n := end; n.parent != nil; n = n.parent {
		h.Pieces[n.length-1], h.LogProbs[n.length-1], h.Attended[n.length-1] = n.piece, n.logProb, n.attended
	}
	h.Pieces, h.Attended = h.Pieces[:length], h.Attended[:length]
	for _, attention := range end.covered {
		const floor, enough = 0.05, 0.6
		h.Score += float32(b.Coverage * kernels.Log(min(max(attention, floor), enough)/enough))
	}
	at := slices.IndexFunc(b.finished, func(other Hypothesis) bool { return other.Score < h.Score })
	if at < 0 {
		at = len(b.finished)
	}
	b.finished = slices.Insert(b.finished, at, h)
	b.finished = b.finished[:min(len(b.finished), b.Wanted)]
}
