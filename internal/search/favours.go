package search

import "slices"

// Favour is a reward for the first time that the output has one of the wordings.
type Favour struct {
	Wordings [][]int32
	Reward   float32
}

// favour returns what a piece earns by ending a favoured wording.
func (t *Task) favour(n *node, piece int32) (reward float32) {
	for _, f := range t.Favours {
		if !f.endsWith(n, piece) {
			continue
		}
		earlier := n
		for earlier.parent != nil && !f.endsWith(earlier.parent, earlier.piece) {
			earlier = earlier.parent
		}
		if earlier.parent == nil {
			reward = max(reward, f.Reward)
		}
	}
	return reward
}

func (f Favour) endsWith(before *node, piece int32) bool {
	return slices.ContainsFunc(f.Wordings, func(wording []int32) bool {
		rest, n := wording[:len(wording)-1], before
		if wording[len(rest)] != piece {
			return false
		}
		for len(rest) > 0 && n.parent != nil && n.piece == rest[len(rest)-1] {
			rest, n = rest[:len(rest)-1], n.parent
		}
		return len(rest) == 0
	})
}
