package text

// Class is as much of a part of speech as both languages share.
type Class uint8

// The classes.
const (
	Symbol   Class = iota
	Function       // A particle, auxiliary, article or the like.
	Affix
	Numeral
	Noun
	ProperNoun
	Content // Any other word with a meaning of its own.
)

// Word is a morpheme of Japanese or a word of English.
type Word struct {
	Span
	Class Class
	Base  string // The form under which a dictionary lists it.
	Latin string // For a Japanese name or loanword, its likely Latin spelling.
}

// Meaningful reports whether a translation should have a word for this one.
func (w Word) Meaningful() bool { return w.Class >= Noun }

// Distance is the least number of insertions, deletions and substitutions that turn a into b.
func Distance[T comparable](a, b []T) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
