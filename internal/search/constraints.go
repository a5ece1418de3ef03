package search

import "slices"

// MaxConstraints is how many constraints one sentence may have.
const MaxConstraints = 64

// Constraint is the wordings, as pieces, of which the output must have one.
type Constraint [][]int32

// progress is how far a hypothesis has come with its constraints.
type progress struct {
	met uint64
	// The wording that the last pieces began, and how many pieces of it they are.
	constraint, wording, pieces uint8
	justMet                     bool
	// done ranks hypotheses for the beam: two for each constraint met, and one for one begun.
	done uint8
}

// stage counts each piece of a begun wording. Else a fresh start, which has cost less, would always
// take the place of a long wording that is nearly written.
func (p progress) stage() int { return int(p.done)<<8 | int(p.pieces) }

func (t *Task) satisfied(p progress) bool { return int(p.done) == 2*len(t.Constraints) }

// after returns the progress that a piece makes.
func (t *Task) after(p progress, piece int32) progress {
	var begun []int32
	if p.pieces > 0 {
		begun = t.Constraints[p.constraint][p.wording][:p.pieces]
	}
	base := progress{met: p.met, done: p.done &^ 1}
	for {
		next := base
		for i, constraint := range t.Constraints {
			for j, wording := range constraint {
				if p.met>>i&1 == 1 || len(wording) <= len(begun) || wording[len(begun)] != piece || !slices.Equal(wording[:len(begun)], begun) {
					continue
				}
				if len(wording) == len(begun)+1 {
					// A longer wording ("profit", "profits") must stay possible.
					longer := slices.ContainsFunc(constraint, func(w []int32) bool { return len(w) > len(wording) && slices.Equal(w[:len(wording)], wording) })
					return progress{met: p.met | 1<<i, done: base.done + 2, justMet: !longer}
				}
				if next.pieces == 0 {
					next.constraint, next.wording, next.pieces, next.done = uint8(i), uint8(j), uint8(len(begun)+1), base.done+1
				}
			}
		}
		if next.pieces > 0 || len(begun) == 0 {
			return next
		}
		begun = begun[1:]
	}
}

// wanted offers the pieces that would go on with a wording that is begun, or else begin one.
func (t *Task) wanted(p progress, offer func(piece int32)) {
	for i, constraint := range t.Constraints {
		if p.met>>i&1 == 1 || p.pieces > 0 && i != int(p.constraint) {
			continue
		}
		for _, wording := range constraint {
			if len(wording) > int(p.pieces) && slices.Equal(wording[:p.pieces], constraint[int(p.wording)%len(constraint)][:p.pieces]) {
				offer(wording[p.pieces])
			}
		}
	}
}

// interleaveByProgress reorders candidates, which are best first, so that the beam is shared among
// the stages of progress (dynamic beam allocation: Post and Vilar 2018). The best of each stage
// comes first, furthest stage first, then each stage's second best, and so on.
func interleaveByProgress(candidates []node) []node {
	seen := map[int]int{}
	for i := range candidates {
		stage := candidates[i].progress.stage()
		candidates[i].place, seen[stage] = seen[stage], seen[stage]+1
	}
	slices.SortStableFunc(candidates[1:], func(x, y node) int {
		if x.place != y.place {
			return x.place - y.place
		}
		return y.progress.stage() - x.progress.stage()
	})
	return candidates
}
