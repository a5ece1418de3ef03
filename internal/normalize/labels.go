package normalize

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
)

// The phenomena of Fujii et al. (2020), and one for a full stop that is left out.
const (
	ProperNoun        text.Kind = "proper_noun"
	Abbreviation      text.Kind = "abbreviation"
	Slang                       = text.Slang
	KanaSpelling      text.Kind = "kana_spelling"
	Style             text.Kind = "style"
	NonCanonical      text.Kind = "non_canonical"
	Misconversion     text.Kind = "misconversion"
	KanjiSpelling     text.Kind = "kanji_spelling"
	Compound          text.Kind = "compound"
	SpecialCharacters text.Kind = "special_characters"
	OtherLanguage     text.Kind = "other_language"
	Adult             text.Kind = "adult"
	NonSentence       text.Kind = "non_sentence"
	SentenceEnd       text.Kind = "sentence_end"
)

// Labels lists them all.
var Labels = []text.Kind{ProperNoun, Abbreviation, Slang, KanaSpelling, Style, NonCanonical, Misconversion, KanjiSpelling, Compound,
	SpecialCharacters, OtherLanguage, Adult, NonSentence, SentenceEnd}

var (
	latinWords = regexp.MustCompile(`[A-Za-z][A-Za-z']*(?:[ ,]+[A-Za-z][A-Za-z']*)*`)
	acronym    = regexp.MustCompile(`^[A-Z]{2,5}$`)
)

// labels returns what a line shows besides its repairs, in the text that it was moved from. literals are its claims.
func (l *line) labels(literals []text.Annotation, moved text.Map) (found []Finding) {
	add := func(label text.Kind, span text.Span) {
		found = append(found, Finding{Span: moved.Back(span), Label: label, Hint: true})
	}
	for i, a := range literals {
		a.Span = l.claimed[i]
		if first := text.First(a.Of(l.text)); a.Kind == text.Mark && first != '<' {
			add(SpecialCharacters, a.Span)
		} else if unicode.IsLetter(first) && !text.IsLatin(first) && !text.IsJapanese(first) {
			add(OtherLanguage, a.Span)
		}
	}
	worded := slices.ContainsFunc(l.tokens, func(t morph.Token) bool {
		return l.free(t.Span) && strings.ContainsFunc(t.Of(l.text), func(r rune) bool { return text.Japanese.Writes(r) || text.IsLatin(r) })
	})
	if whole := text.At(0, len(l.text)).Trim(l.text); !worded && whole.Len() > 0 && !slices.ContainsFunc(found, func(f Finding) bool { return f.Label == OtherLanguage }) {
		add(NonSentence, whole)
	}
	if strings.ContainsFunc(l.text, text.IsLatin) {
		for _, at := range latinWords.FindAllStringIndex(l.text, -1) {
			span := text.At(at[0], at[1])
			switch words := span.Of(l.text); {
			case !l.free(span) || strings.Trim(words, "wW") == "":
			case acronym.MatchString(words):
				add(Abbreviation, span)
			case strings.Count(words, " ") >= 2 && slices.ContainsFunc(strings.Fields(words), func(w string) bool { return w == strings.ToLower(w) }):
				add(OtherLanguage, span)
			case words != strings.ToLower(words):
				add(ProperNoun, span)
			}
		}
	}
	for i := 0; i < len(l.tokens); i++ {
		span := l.tokens[i].Span
		if label, _, end := l.listed(i); label != "" {
			add(label, span.Join(l.tokens[end].Span))
			i = end
		} else if l.isName(i) && l.free(span) {
			for ; i+1 < len(l.tokens) && (l.isName(i+1) || l.tokens[i+1].Of(l.text) == "・" && i+2 < len(l.tokens) && l.isName(i+2)); i++ {
				span.End = l.tokens[i+1].End
			}
			add(ProperNoun, span)
		} else if last := l.compound(i); last > i {
			add(Compound, span.Join(l.tokens[last].Span))
			i = last
		}
	}
	return found
}

// compound returns the last token of a coinage that starts at i: words in two scripts, one of them
// rare, that are written as one noun.
func (l *line) compound(i int) int {
	last, scripts, rare := i-1, map[bool]bool{}, false
	for ; last+1 < len(l.tokens) && !l.isName(last+1) && l.free(l.tokens[last+1].Span); last++ {
		t := l.tokens[last+1]
		if label, _, _ := l.listed(last + 1); label != "" || t.POS[0] != "名詞" && t.POS[0] != "接頭辞" && t.POS[0] != "形状詞" || t.POS[1] == "数詞" ||
			t.POS[2] == "副詞可能" || !text.All(t.Of(l.text), text.IsJapanese) || last >= i && l.tokens[last].End < t.Start {
			break
		}
		scripts[text.IsKatakana(text.First(t.Of(l.text)))], rare = true, rare || l.counts[last+1] < rareCount
	}
	if len(scripts) < 2 || !rare {
		return i
	}
	return last
}
