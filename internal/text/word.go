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
