package morph

import (
	"math"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/ikawaha/kagome-dict/dict"

	"github.com/ambimt/ambimt/internal/text"
)

// Searcher finds the cheapest way to cut a text into a dictionary's words.
type Searcher struct {
	Dict *dict.Dict
	// Unknown appends the sizes of the unknown words that may start s.
	Unknown func(d *dict.Dict, s string, sizes []int) []int
	// Skip, unless nil, gives the bytes to pass over before a word.
	Skip func(s string) int
	// LastWins settles equal costs for the later word, as MeCab does.
	LastWins bool
	// others, unless nil, is the dictionary's Index.Dup as an array: how many more entries follow an id with its spelling.
	others []uint16
}

// Step is a word of a path. The id of an unknown word is in the dictionary's UnkDict.
type Step struct {
	text.Span
	ID    int32
	Known bool
}

type node struct {
	start, end, id int32
	cost           int32
	previous       int32
	nextEnding     int32 // Another node with the same end, made earlier.
	right          int16
	known          bool
}

// arrival is a node that ends where the next words start.
type arrival struct{ cost, right, node int32 }

type lattice struct {
	nodes    []node
	ending   []int32 // By byte: the last node made that ends there, or 0.
	arrivals []arrival
	sizes    []int
	flip     int32 // Turns the order of equal nodes round.
}

var lattices = sync.Pool{New: func() any { return new(lattice) }}

// arrive lists the nodes that end at a byte.
func (l *lattice) arrive(at int) {
	l.arrivals = l.arrivals[:0]
	for i := l.ending[at]; i > 0; i = l.nodes[i].nextEnding {
		l.arrivals = append(l.arrivals, arrival{l.nodes[i].cost, int32(l.nodes[i].right), i ^ l.flip})
	}
}

func (l *lattice) add(d *dict.Dict, n node, m dict.Morph) {
	costs, best := d.Connection.Vec[d.Connection.Row*int64(m.LeftID):][:d.Connection.Row], int64(math.MaxInt64)
	for _, a := range l.arrivals { // Without a branch, so that the reads of the large matrix overlap.
		best = min(best, int64(a.cost+int32(costs[a.right]))<<32|int64(a.node))
	}
	n.cost, n.previous, n.right, n.nextEnding = int32(best>>32)+int32(m.Weight), int32(best)^l.flip, m.RightID, l.ending[n.end]
	l.ending[n.end], l.nodes = int32(len(l.nodes)), append(l.nodes, n)
}

// last returns the last entry that is spelled as the first is.
func (s *Searcher) last(first int) int {
	if s.others != nil {
		return first + int(s.others[first])
	}
	return first + int(s.Dict.Index.Dup[int32(first)])
}

// Search visits the words of the cheapest path in order, and returns its cost. s is at most some tens of kilobytes.
func (s Searcher) Search(input string, visit func(Step)) int {
	l, d := lattices.Get().(*lattice), s.Dict
	defer lattices.Put(l)
	l.nodes, l.ending = append(l.nodes[:0], node{}, node{}), append(l.ending[:0], make([]int32, len(input)+1)...)
	if l.ending[0], l.flip = 1, 0; s.LastWins {
		l.flip = math.MaxInt32
	}
	for at := range input {
		if l.ending[at] == 0 {
			continue
		}
		l.arrive(at)
		if s.Skip != nil {
			at += s.Skip(input[at:])
		}
		before, rest := len(l.nodes), input[at:]
		d.Index.Da.CommonPrefixSearchCallback(rest, func(first, size int) {
			for id, last := first, s.last(first); id <= last; id++ {
				l.add(d, node{start: int32(at), end: int32(at + size), id: int32(id), known: true}, d.Morphs[id])
			}
		})
		first, firstSize := utf8.DecodeRuneInString(rest)
		category := int32(d.CharacterCategory(first))
		if len(l.nodes) > before && !d.InvokeList[category] {
			continue
		}
		if l.sizes = s.Unknown(d, rest, l.sizes[:0]); len(l.sizes) == 0 && len(l.nodes) == before {
			l.sizes = append(l.sizes, firstSize)
		}
		for id, last := d.UnkDict.Index[category], d.UnkDict.Index[category]+d.UnkDict.IndexDup[category]; id <= last; id++ {
			for _, size := range l.sizes {
				l.add(d, node{start: int32(at), end: int32(at + size), id: id}, d.UnkDict.Morphs[id])
			}
		}
	}
	l.arrive(len(input))
	l.add(d, node{}, dict.Morph{})
	end := l.nodes[len(l.nodes)-1]
	l.sizes = l.sizes[:0]
	for i := end.previous; i > 1; i = l.nodes[i].previous {
		l.sizes = append(l.sizes, int(i))
	}
	for _, i := range slices.Backward(l.sizes) {
		n := l.nodes[i]
		visit(Step{text.At(int(n.start), int(n.end)), n.id, n.known})
	}
	return int(end.cost)
}

// runs is kagome's guess at unknown words: a run of one kind of character, and that run less its last.
func runs(d *dict.Dict, s string, sizes []int) []int {
	category, last, end := d.CharacterCategory(text.First(s)), 0, len(s)
	for at, r := range s {
		if at > 0 && (!d.GroupList[category] || d.CharacterCategory(r) != category) {
			end = at
			break
		}
		last = at
	}
	if last > 0 {
		sizes = append(sizes, last)
	}
	return append(sizes, end)
}
