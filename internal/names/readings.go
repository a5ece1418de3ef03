// Package names finds the names in Japanese text, spells them in Latin letters, and swaps them for
// stand-ins around a translator that does not know them.
package names

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/morph"
)

// Names is what finding and spelling need, but for the head. It is safe for concurrent use.
type Names struct {
	// Readings maps a name, or a kanji as ^X or X$ (first or last in a name), to its Readings.
	Readings lexicon.Table
	// Letters is the transliterator's n-grams.
	Letters    lexicon.Table
	Dictionary lexicon.Dictionary
	Analyzer   *morph.Analyzer
}

// Role is the part that a reading plays in a name.
type Role byte

// The roles.
const (
	Surname Role = 's'
	Given   Role = 'g'
	Other   Role = 'u' // A priest's or an artist's name, or unclassified.
	Full    Role = 'h' // A surname and a given name, in that order.
	Foreign Role = 'k'
	// These two have no spelling. They only tell the head that the word also names something else.
	OfPlace Role = 'p'
	OfBody  Role = 'o'
)

// Reading is a spelling of a name, with macrons, and how many corpus sentences have it.
type Reading struct {
	Role  Role
	Latin string
	Votes int
}

// FormatReadings returns a value of Names.Readings.
func FormatReadings(readings []Reading) string {
	fields := make([]string, len(readings))
	for i, r := range readings {
		if fields[i] = string(r.Role) + r.Latin; r.Votes > 0 {
			fields[i] += "=" + strconv.Itoa(r.Votes)
		}
	}
	return strings.Join(fields, "\t")
}

// readings returns a person's name's.
func (n Names) readings(written string) []Reading {
	return slices.DeleteFunc(n.listings(written), func(r Reading) bool { return r.Latin == "" })
}

func (n Names) listings(written string) (readings []Reading) {
	value, _ := n.Readings.Get(written)
	for field := range strings.SplitSeq(value, "\t") {
		if field != "" {
			latin, votes, _ := strings.Cut(field[1:], "=")
			count, _ := strconv.Atoi(votes)
			readings = append(readings, Reading{Role(field[0]), latin, count})
		}
	}
	return readings
}

// roles returns the letters of the roles that a string is listed in, and + if a corpus bears it out.
func roles(readings []Reading) string {
	var letters []byte
	for _, r := range readings {
		if letters = append(letters, byte(r.Role)); r.Votes > 1 {
			letters = append(letters, '+')
		}
	}
	slices.Sort(letters)
	return string(slices.Compact(letters))
}

// Frequent reports whether the corpora have a name at least five times, which is the paper's
// bound for a name that a translator knows.
func (n Names) Frequent(written string) bool {
	return slices.ContainsFunc(n.readings(compact(written)), func(r Reading) bool { return r.Votes >= 5 })
}
