package segment

import (
	"slices"
	"strconv"
	"strings"
)

// Tree is a parsed sentence, by its words between spaces.
type Tree struct {
	Segment
	// sizes has, for the boundary after each word, the tokens of the largest constituent that ends or starts there.
	sizes []int
}

var roleOf = map[string]Role{"NOUN": Nominal, "PROPN": Nominal, "ADJ": Nominal, "DET": Nominal, "NUM": Nominal, "VERB": Verb}

// ReadTrees reads the lines of a CoNLL-U file. A constituent is a word with all that depends on it.
func ReadTrees(lines []string) (trees []Tree) {
	var tokens [][]string
	joinedUntil := 0
	for _, line := range append(lines, "") {
		fields := strings.Split(line, "\t")
		if _, end, multiword := strings.Cut(fields[0], "-"); len(fields) == 10 && multiword {
			joinedUntil, _ = strconv.Atoi(end)
		} else if id, err := strconv.Atoi(fields[0]); len(fields) == 10 && err == nil {
			if tokens = append(tokens, fields); id < joinedUntil {
				fields[9] = "SpaceAfter=No"
			}
		} else if line == "" && tokens != nil {
			trees, tokens, joinedUntil = append(trees, newTree(tokens)), nil, 0
		}
	}
	return trees
}

func newTree(tokens [][]string) (t Tree) {
	const form, partOfSpeech, parent, miscellany = 1, 3, 6, 9
	first, last, sizes := make([]int, len(tokens)), make([]int, len(tokens)), make([]int, len(tokens)+1)
	for i := range tokens {
		first[i], last[i] = i, i
	}
	for i := range tokens {
		for up, steps := i, 0; up >= 0 && up < len(tokens) && steps <= len(tokens) && tokens[i][partOfSpeech] != "PUNCT"; steps++ {
			first[up], last[up] = min(first[up], i), max(last[up], i)
			up, _ = strconv.Atoi(tokens[up][parent])
			up--
		}
	}
	for i, token := range tokens {
		if size := last[i] - first[i] + 1; token[partOfSpeech] != "PUNCT" {
			sizes[first[i]], sizes[last[i]+1] = max(sizes[first[i]], size), max(sizes[last[i]+1], size)
		}
	}
	for i, spaced := 0, true; i < len(tokens); i++ {
		if spaced {
			t.Words, t.Roles, t.sizes = append(t.Words, ""), append(t.Roles, Other), append(t.sizes, 0)
		}
		n := len(t.Words) - 1
		t.Words[n], t.Roles[n] = t.Words[n]+strings.ReplaceAll(tokens[i][form], " ", ""), max(t.Roles[n], roleOf[tokens[i][partOfSpeech]])
		if t.sizes[n], spaced = sizes[i+1], !strings.Contains(tokens[i][miscellany], "SpaceAfter=No"); tokens[i][partOfSpeech] == "PUNCT" {
			t.sizes[n] = max(t.sizes[n], sizes[i])
		}
	}
	return t
}

// Decision is a window of a tree, and the right label for each of its open words.
type Decision struct {
	Window
	Labels []int
	End    int // The words of the segment.
}

// Decisions cuts a tree from left to right at the largest boundary in reach, or the last of equal ones.
func (t Tree) Decisions() (all []Decision) {
	for start := 0; start < len(t.Words); {
		d := Decision{Window: Window{t.Words[:start], t.Words[start:min(len(t.Words), start+Longest+1)]}}
		if d.End = len(d.Open); d.End > Longest {
			reach := t.sizes[start:][:Longest]
			for d.End = Longest; reach[d.End-1] < slices.Max(reach); {
				d.End--
			}
		}
		for i := range d.Open {
			d.Labels = append(d.Labels, Label(t.Roles[start+i], i+1 == d.End))
		}
		all, start = append(all, d), start+d.End
	}
	return all
}
