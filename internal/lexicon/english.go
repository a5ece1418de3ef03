package lexicon

import (
	_ "embed"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/text"
)

//go:embed function_words.txt
var functionWordList string

var functionWords = text.Set(functionWordList)

// English knows the inflections of English words.
type English struct {
	Lemmas Table // From an inflected form to its likeliest lemma.
	Forms  Table // From a lemma to its inflected forms, tab-separated.
}

// Lemma returns a word's dictionary form in lower case.
func (e English) Lemma(word string) string {
	word = strings.ToLower(word)
	if lemma, _ := e.Lemmas.Get(word); lemma != "" {
		return lemma
	}
	return word
}

// Inflections returns the other forms of a phrase: with its last word inflected, as in "credit
// cards", or its first, as in "gave up".
func (e English) Inflections(phrase string) (forms []string) {
	inflect := func(word text.Span) {
		lower := strings.ToLower(word.Of(phrase))
		listed, _ := e.Forms.Get(lower)
		if listed == "" && text.IsLatin(text.Last(lower)) {
			listed = plural(lower)
		}
		for _, form := range strings.Fields(listed) {
			if strings.HasPrefix(form, lower) {
				form = word.Of(phrase) + form[len(lower):]
			} else if lower != word.Of(phrase) {
				form = text.Capitalise(form)
			}
			forms = append(forms, phrase[:word.Start]+form+phrase[word.End:])
		}
	}
	inflect(text.At(strings.LastIndexAny(phrase, " -")+1, len(phrase)))
	if first := strings.IndexByte(phrase, ' '); first > 0 && unicode.IsLower(text.First(phrase)) && e.leads(phrase[:first], phrase[first+1:]) {
		inflect(text.At(0, first))
	}
	return forms
}

var particles = text.Set("up\ndown\nout\noff\naway\nback")

// leads reports whether a phrase's first word is its head: one before a small word, as in "point of
// view", or an irregular verb, as in "make money". Any other only modifies the rest.
func (e English) leads(first, rest string) bool {
	second, _, _ := strings.Cut(rest, " ")
	listed, _ := e.Forms.Get(first)
	return functionWords[second] || particles[second] ||
		strings.Contains(listed+"\t", "ing\t") && !strings.Contains(listed+"\t", "ed\t")
}

// Words cuts English into words, numbers and single symbols. A capital that does not open a
// sentence makes a proper noun.
func (e English) Words(s string) (words []text.Word) {
	opening := true
	for at := 0; at < len(s); {
		first := text.First(s[at:])
		end := at + len(string(first))
		if text.IsBlank(first) {
			at = end
			continue
		}
		clitic := (first == '\'' || first == '’') && text.IsLatin(text.Last(s[:at])) && text.IsLatin(text.First(s[end:]))
		for end < len(s) && (clitic && end == at+len(string(first)) || text.Continues(s[at:end], s[end:])) {
			end += len(string(text.First(s[end:])))
		}
		word := text.Word{Span: text.At(at, end), Base: s[at:end]}
		switch lower := strings.ToLower(word.Base); {
		case text.IsDigit(first):
			word.Class = text.Numeral
		case clitic || functionWords[lower] && (len(lower) == 1 || word.Base != strings.ToUpper(lower)):
			word.Class, word.Base = text.Function, e.Lemma(strings.Replace(lower, "’", "'", 1))
		case unicode.IsUpper(first) && !opening:
			word.Class, word.Base = text.ProperNoun, lower
		case unicode.IsLetter(first):
			word.Class, word.Base = text.Content, e.Lemma(lower)
		}
		opening = strings.ContainsRune(".!?:\"“", first) || opening && word.Class == text.Symbol
		words, at = append(words, word), end
	}
	return words
}
