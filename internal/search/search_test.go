package search

import (
	"slices"
	"testing"

	"github.com/ambimt/ambimt/internal/network"
)

// bigrams is a decoder whose next piece depends on the last alone. What it does not list is unlikely.
type bigrams struct {
	next map[int32][]network.Choice
	rows []network.Row
}

func (b *bigrams) Step(rows []network.Row, _ int) error {
	b.rows = slices.Clone(rows)
	return nil
}
func (b *bigrams) Best(row int) []network.Choice { return b.next[b.rows[row].Piece] }
func (b *bigrams) Attention(int) []float32       { return nil }

func (b *bigrams) LogProb(row int, piece int32) float32 {
	if i := slices.IndexFunc(b.Best(row), func(c network.Choice) bool { return c.Piece == piece }); i >= 0 {
		return b.Best(row)[i].LogProb
	}
	return -9
}

func choices(pairs ...float32) (all []network.Choice) {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		all = append(all, network.Choice{Piece: int32(pairs[0]), LogProb: pairs[1]})
	}
	return all
}

func TestSearch(t *testing.T) {
	garden := map[int32][]network.Choice{0: choices(1, -0.5, 2, -1), 1: choices(3, -2, 0, -3), 2: choices(0, -0.1, 3, -1), 3: choices(0, -0.1), 7: choices(8, -5), 8: choices(0, -0.1)}
	stutter := map[int32][]network.Choice{0: choices(1, -0.1), 1: choices(1, -0.1, 0, -5)}
	silent := map[int32][]network.Choice{0: choices(0, -0.1, 9, -1, 1, -2), 1: choices(0, -0.1), 9: choices(0, -0.1)}
	chatty := map[int32][]network.Choice{14: choices(0, -0.1)}
	for piece := range int32(6) {
		chatty[piece] = choices(1, -0.5, 2, -0.6, 3, -0.7, 4, -0.8, 5, -0.9)
	}
	for name, c := range map[string]struct {
		model  map[int32][]network.Choice
		beam   int
		reward float32
		task   Task
		want   []int32
	}{
		"greedy":                   {garden, 1, 0, Task{}, []int32{1, 3}},
		"a beam finds better":      {garden, 2, 0, Task{}, []int32{2}},
		"a reward lengthens":       {garden, 2, 2, Task{Expected: 2}, []int32{2, 3}},
		"a least length":           {garden, 2, 0, Task{MinLength: 2}, []int32{2, 3}},
		"a prefix":                 {garden, 2, 0, Task{Prefix: []int32{1}}, []int32{1, 3}},
		"a constraint":             {garden, 4, 0, Task{Constraints: []Constraint{{{7, 8}}}}, []int32{7, 8}},
		"its likeliest wording":    {garden, 4, 0, Task{Constraints: []Constraint{{{7, 8}, {3}}}}, []int32{2, 3}},
		"a long, unlikely wording": {chatty, 4, 0, Task{Constraints: []Constraint{{{10, 11, 12, 13, 14}}}}, []int32{10, 11, 12, 13, 14}},
		"no loop":                  {stutter, 1, 0, Task{}, []int32{1, 1}},
		"the source's repeats":     {stutter, 1, 0, Task{Repeats: 3}, []int32{1, 1, 1}},
		"not empty, no slot":       {silent, 2, 0, Task{}, []int32{1}},
		"a slot that is owed":      {silent, 2, 0, Task{Slots: []int32{9}}, []int32{9}},
	} {
		c.task.MaxLength = 10
		role := func(piece int32) Role { return map[int32]Role{9: Reserved}[piece] }
		found, err := Run(t.Context(), &bigrams{next: c.model}, []Task{c.task}, Settings{Beam: c.beam, Wanted: 1, LengthReward: c.reward, Margin: 99, Role: role})
		if err != nil || !slices.Equal(found[0][0].Pieces, c.want) {
			t.Errorf("%s: got %v, %v", name, found, err)
		}
	}
}

func TestAWordIsNotSaidAgainAtOnceWithoutCause(t *testing.T) {
	const hot, and, dry = 1, 2, 3
	model := map[int32][]network.Choice{0: choices(hot, 0), hot: choices(and, -0.1), and: choices(hot, -0.2, dry, -1.5), dry: choices(0, 0)}
	settings := Settings{Beam: 1, Wanted: 1, Margin: 99, Stutter: 3, Role: func(int32) Role { return WordStart }}
	for repeats, want := range map[int]int32{1: dry, 2: hot} {
		found, err := Run(t.Context(), &bigrams{next: model}, []Task{{MaxLength: 3, Repeats: repeats}}, settings)
		if err != nil || !slices.Equal(found[0][0].Pieces, []int32{hot, and, want}) {
			t.Errorf("with %d in the source: got %v, %v", repeats, found, err)
		}
	}
}
