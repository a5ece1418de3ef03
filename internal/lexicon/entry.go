package lexicon

import (
	"slices"
	"strconv"
	"strings"
)

// Vote is what one corpus sentence that uses a gloss adds to its score.
const Vote = 10

// Gloss is a translation of a dictionary word. Its score is its votes plus a little for its place in the dictionary.
type Gloss struct {
	Text  string
	Score int
}

// Entry is what the dictionary knows of a word.
type Entry struct {
	// Frequent means that the corpora have the word often enough for the model to know it.
	Frequent bool
	Glosses  []Gloss // Best first.
}

// Rank puts the glosses in order and drops those with no support.
func (e *Entry) Rank() {
	e.Glosses = slices.DeleteFunc(e.Glosses, func(g Gloss) bool { return g.Score <= 0 })
	slices.SortStableFunc(e.Glosses, func(a, b Gloss) int { return b.Score - a.Score })
}

// String is the entry as a value of a Table: F or R, then each gloss and its score.
func (e Entry) String() string {
	fields := []string{"R"}
	if e.Frequent {
		fields[0] = "F"
	}
	for _, g := range e.Glosses {
		fields = append(fields, g.Text, strconv.Itoa(g.Score))
	}
	return strings.Join(fields, "\t")
}

func parseEntry(value string) Entry {
	fields := strings.Split(value, "\t")
	e := Entry{Frequent: fields[0] == "F"}
	for fields = fields[1:]; len(fields) > 1; fields = fields[2:] {
		score, _ := strconv.Atoi(fields[1])
		e.Glosses = append(e.Glosses, Gloss{fields[0], score})
	}
	return e
}
