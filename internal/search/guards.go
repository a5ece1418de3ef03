package search

import (
	"slices"

	"github.com/ambimt/ambimt/internal/subword"
)

// allows refuses an end that comes too soon, a slot that is not owed, and a piece that makes a loop.
func (b *beam) allows(n *node, piece int32) bool {
	if piece == subword.End {
		return n.length >= b.MinLength && (n.worded || b.Role == nil) && b.satisfied(n.progress)
	}
	if b.Role == nil {
		return true
	}
	switch role := b.Role(piece); {
	case n.progress.pieces > 0 && b.Role(n.piece) == Digits && b.AllowsDigits != nil:
		return false // A number that was begun for a constraint must be finished.
	case role == Reserved:
		return slices.Contains(b.Slots, piece) && !n.has(piece)
	case (role == Continuation || role == Digits) && n.progress.justMet && role == b.joins(n.piece):
		return false // It would turn the wording that was asked for into another word or number.
	case role == Digits:
		return (b.AllowsDigits == nil || b.AllowsDigits(piece)) && !n.loops(piece, b.Repeats+digitRepeats)
	}
	return !n.loops(piece, b.Repeats)
}

// penalty discourages saying a thing twice, which a small model does when it loses its place.
func (b *beam) penalty(n *node, piece int32) float32 {
	if b.Role == nil || b.Role(piece) > CommonWord || b.Repeats > 1 {
		return 0
	}
	const near = 3
	longest, stutter := 0, float32(0)
	for earlier := n; earlier.parent != nil; earlier = earlier.parent {
		if earlier.piece == piece {
			if longest = max(longest, 1+shared(n, earlier.parent)); n.length-earlier.length < near {
				stutter = b.Stutter
			}
		}
	}
	if b.Role(piece) == CommonWord {
		longest, stutter = max(0, longest-2), 0
	}
	return float32(b.Repetition*float32(min(longest, 3))) + stutter
}

// shared counts the last pieces that two nodes have in common. b is the shorter.
func shared(a, b *node) (n int) {
	for ; b.parent != nil && a.piece == b.piece; a, b = a.parent, b.parent {
		n++
	}
	return n
}

// digitRepeats allows for numbers such as 1,000,000,000.
const digitRepeats = 4

// joins returns the role of a piece that would run on from this one.
func (b *beam) joins(piece int32) Role {
	if role := b.Role(piece); role != WordStart && role != CommonWord {
		return role
	}
	return Continuation
}

func (n *node) has(piece int32) bool {
	for ; n.parent != nil; n = n.parent {
		if n.piece == piece {
			return true
		}
	}
	return false
}

// loops reports whether the piece would end more copies of a run, one after another, than the
// source gives cause for. A word or two may come twice ("very, very"); a phrase may not.
func (n *node) loops(piece int32, repeats int) bool {
	const longestRun, shortRun = 24, 2
	earlier := n
	for period := 1; period <= longestRun && earlier.parent != nil; period, earlier = period+1, earlier.parent {
		if earlier.piece != piece {
			continue
		}
		allowed := max(repeats, 1)
		if period <= shortRun {
			allowed = max(repeats, 2)
		}
		if 1+shared(n, earlier.parent) >= allowed*period {
			return true
		}
	}
	return false
}
