package normalize

import (
	"math"
	"sort"
	"strings"

	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
)

// rareCount is the count under which a word may be a slip of the analyser or of the writer.
const rareCount = 40

// line is an analysed text, and the spans of it that must stay as they are, in order.
type line struct {
	Normalizer
	text       string
	tokens     []morph.Token
	counts     []int
	kanjiShare float32
	claimed    []text.Span
}

func (n Normalizer) analyse(s string, claimed []text.Span) *line {
	l := &line{Normalizer: n, text: s, tokens: n.Analyzer.Analyze(s), claimed: claimed}
	l.counts = make([]int, len(l.tokens))
	for i, t := range l.tokens {
		l.counts[i] = n.count(s, t)
	}
	var kanji, all float32
	for _, r := range s {
		if all++; text.IsKanji(r) {
			kanji++
		}
	}
	l.kanjiShare = kanji / (all + 4) // A short text says little of its writer.
	return l
}

// nextClaim returns the first claimed span that ends after a byte, or one past any text.
func nextClaim(claimed []text.Span, at int) text.Span {
	if i := sort.Search(len(claimed), func(i int) bool { return claimed[i].End > at }); i < len(claimed) {
		return claimed[i]
	}
	return text.At(math.MaxInt, math.MaxInt)
}

func overlaps(claimed []text.Span, span text.Span) bool {
	return nextClaim(claimed, span.Start).Start < span.End
}

func (l *line) free(span text.Span) bool { return !overlaps(l.claimed, span) }

// at returns the index of the token that holds a byte, or of the next one.
func (l *line) at(offset int) int {
	return sort.Search(len(l.tokens), func(i int) bool { return l.tokens[i].End > offset })
}

// isName goes by the analyser, and by an honorific after a word that is no common noun.
func (l *line) isName(i int) bool {
	t := l.tokens[i]
	return t.POS[1] == "固有名詞" || t.POS[0] == "名詞" && l.counts[i] < rareCount && l.honoured(t.Span)
}

func (l *line) honoured(span text.Span) bool {
	rest := l.text[span.End:]
	for honorific := range honorifics {
		if strings.HasPrefix(rest, honorific) {
			return true
		}
	}
	return false
}

// mayBeName is the cautious test, for a span that is about to be rewritten. It also goes by the
// words around it, and by whether anyone has such a name.
func (l *line) mayBeName(span text.Span) bool {
	written, before, after := span.Of(l.text), text.Last(l.text[:span.Start]), text.First(l.text[span.End:])
	// A name in kana can be cut anywhere, so the honorific may lie a little further on.
	for end := span.End; end <= span.End+2*len("あ"); end += len("あ") {
		if l.honoured(text.At(span.Start, end)) {
			return true
		} else if next := text.First(l.text[end:]); !text.IsHiragana(next) && !text.IsKatakana(next) || strings.ContainsRune("のはがをにとでも", next) {
			break
		}
	}
	if before == '・' || after == '・' && text.IsKatakana(text.Last(written)) || strings.ContainsRune("「『", before) && strings.ContainsRune("」』", after) {
		return true
	}
	for _, entry := range l.Analyzer.Entries(written) {
		if entry.POS[1] == "固有名詞" {
			return true
		}
	}
	first := l.at(span.Start)
	return first > 0 && l.tokens[first-1].End == span.Start && l.tokens[first-1].POS[2] == "人名" && l.tokens[first].POS[0] != "助詞" && l.tokens[first].POS[0] != "助動詞"
}

// listed returns the longest listed word that starts at a token, and its last token. The analyser
// often cuts such a word into several.
func (l *line) listed(i int) (label text.Kind, standard string, last int) {
	const longest = 5
	first := l.tokens[i]
	if first.POS[0] == "助詞" || first.POS[0] == "助動詞" || text.IsKatakana(text.Last(l.text[:first.Start])) && text.IsKatakana(text.First(first.Of(l.text))) && i > 0 && !l.tokens[i-1].Known() {
		return "", "", i
	}
	for j := i; j < min(i+longest, len(l.tokens)); j++ {
		span := first.Join(l.tokens[j].Span)
		value, goesOn := l.Listed.Get(span.Of(l.text))
		if t := l.tokens[j]; value == "" && t.Conjugation != "" && t.Base != t.Of(l.text) {
			value, _ = l.Listed.Get(l.text[span.Start:t.Start] + t.Base)
			value, _, _ = strings.Cut(value, "\t") // The standard form would need inflecting.
		}
		// A run of common words is seldom the rare word that it spells.
		plain := j > i && text.All(span.Of(l.text), text.IsHiragana) && span.Len() < 5*len("あ") && min(l.counts[i], l.counts[j]) >= rareCount
		if value != "" && l.free(span) && !plain {
			kind, with, _ := strings.Cut(value, "\t")
			label, standard, last = text.Kind(kind), with, j
		}
		if !goesOn {
			break
		}
	}
	return label, standard, last
}

// endsClause reports whether nothing but punctuation, a space or laughter follows.
func (l *line) endsClause(at int) bool {
	next := text.First(l.text[at:])
	return !text.IsWordCharacter(next) || next == 'w' || next == 'ー' || next == '笑'
}
