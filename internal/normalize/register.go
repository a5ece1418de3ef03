package normalize

import (
	"regexp"
	"strings"

	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
)

// listedRepairs writes abbreviations out, and mends the misspellings that dictionaries list.
func (l *line) listedRepairs() (found []Finding) {
	const listedGain = 20 // A dictionary outranks the guesses from sound.
	for i := 0; i < len(l.tokens); i++ {
		if label, standard, last := l.listed(i); label != "" {
			span := l.tokens[i].Join(l.tokens[last].Span)
			inWord := text.IsKatakana(text.Last(l.text[:span.Start])) && text.IsKatakana(text.First(l.text[span.Start:])) || text.IsKatakana(text.Last(l.text[:span.End])) && text.IsKatakana(text.First(l.text[span.End:]))
			if i = last; standard != "" && !inWord && !l.mayBeName(span) {
				found = append(found, Finding{Span: span, Label: label, With: standard, gain: listedGain})
			}
		}
	}
	return found
}

func isPlainEnd(t morph.Token) bool {
	return strings.HasPrefix(t.Form, "終止形") || strings.HasPrefix(t.Form, "連体形")
}

// styleRepairs brings the endings of dialects and playful speech to the standard.
func (l *line) styleRepairs() (found []Finding) {
	const styleGain, context = 10, 3
	for i, t := range l.tokens {
		if t.Of(l.text) == "ん" && t.Conjugation == "助動詞-ヌ" && i > 0 && l.tokens[i-1].POS[0] == "動詞" && l.tokens[i-1].Lemma != "為る" && l.tokens[i-1].Lemma != "済む" &&
			(l.endsClause(t.End) || i+1 < len(l.tokens) && l.tokens[i+1].POS[0] == "助詞" && l.tokens[i+1].Lemma != "と" && l.tokens[i+1].Lemma != "ばかり") && l.free(t.Span) && !l.isReading(t.Start) {
			found = append(found, Finding{Span: t.Span, Label: NonCanonical, With: "ない", gain: styleGain}) // As in わからん.
		}
		if !l.endsClause(t.End) || !isKana(text.Last(t.Of(l.text))) {
			continue
		}
		for _, row := range endings {
			span := text.At(t.End-len(row[0]), t.End)
			if span.Start <= 0 || span.Of(l.text) != row[0] || !l.free(span) || t.Start < span.Start && t.Known() && l.counts[i] > 2 {
				continue
			}
			// The words before it are read again with the standard ending, which the analyser knows.
			from := l.tokens[max(0, l.at(span.Start)-context)].Start
			again := l.Analyzer.Analyze(l.text[from:span.Start] + row[1])
			for _, before := range again {
				noun := before.POS[0] == "名詞" && before.POS[2] != "副詞可能" && before.POS[2] != "サ変可能" || before.POS[0] == "形状詞" || before.POS[0] == "代名詞" && row[0] != "やった" || before.Lemma == "そう" || before.POS[1] == "準体助詞"
				fits := map[string]bool{"noun": noun && (row[0] != "やった" || before.POS[0] == "形状詞"), "plain": isPlainEnd(before), "any": noun || isPlainEnd(before), "stem": strings.HasPrefix(before.Form, "未然形")}
				if from+before.End == span.Start && fits[row[2]] && !l.isName(i) {
					found = append(found, Finding{Span: span, Label: Style, With: row[1], gain: styleGain + float32(span.Len())})
				}
			}
		}
	}
	return found
}

// endsSentence reports whether a token can only be the end of a sentence, where no word follows.
func endsSentence(t morph.Token) bool {
	return t.POS[1] == "終助詞" || t.POS[0] == "助動詞" && (strings.HasPrefix(t.Form, "終止形") || t.Form == "意志推量形") || t.POS[0] == "形容詞" && strings.HasPrefix(t.Form, "終止形")
}

// sentenceEnds puts a full stop for a space between sentences, and with atEnd after the last.
func (l *line) sentenceEnds(atEnd bool) (found []Finding) {
	for i, t := range l.tokens {
		last := string(text.Last(t.Of(l.text)))
		span, stop := text.At(t.End-len(last), t.End), map[bool]string{false: "。", true: "？"}[t.Lemma == "か"]
		if i+1 < len(l.tokens) {
			next := l.tokens[i+1]
			// Text that is spaced word by word, as for children, has spaces after particles too.
			if span.End = next.Start; next.Start == t.End || t.POS[1] != "終助詞" && t.Conjugation != "助動詞-デス" && t.Conjugation != "助動詞-マス" && (i == 0 || l.tokens[i-1].Conjugation != "助動詞-マス") ||
				next.POS[0] == "助詞" || next.POS[0] == "助動詞" || !text.IsJapanese(text.First(next.Of(l.text))) || !l.free(next.Span) || t.Lemma == "か" || t.Lemma == "の" {
				continue
			}
		} else if !atEnd || i == 0 {
			continue
		}
		if endsSentence(t) && l.free(span) && !strings.ContainsAny(span.Of(l.text), "\t") {
			found = append(found, Finding{Span: span, Label: SentenceEnd, With: last + stop})
		}
	}
	return found
}

var laughter = regexp.MustCompile(`[wｗ]+|[WＷ]{3,}|[(（]笑い?(?: ?[)）])?|草(?:生える|不可避)?|笑+`)

// Laughter finds where Japanese writes that it laughs: www, 草 and (笑). 草 also means grass, so
// it counts only where a sentence could not need that.
func Laughter(s string) (found []text.Span) {
	if !strings.ContainsAny(s, "wｗWＷ笑草") {
		return nil
	}
	for _, at := range laughter.FindAllStringIndex(s, -1) {
		span := text.At(at[0], at[1])
		written, before, after := span.Of(s), s[:span.Start], text.First(text.Folded(s[span.End:min(len(s), span.End+len("あ"))]))
		last := text.Last(strings.TrimRight(before, " 　"))
		ends := !text.IsWordCharacter(after) && !strings.ContainsRune("./:-_@=", after)
		laughs := ends && (text.IsJapanese(last) || strings.ContainsRune("。、！？!?…」)）〜", last))
		switch first := text.First(written); {
		case first == '(' || first == '（':
			laughs = ends || strings.ContainsAny(written, ")）")
		case written == "草":
			laughs = (after == text.First("") || text.IsBlank(after) || after == 'w') && (strings.ContainsRune("てで", last) || strings.HasSuffix(before, "すぎ") || strings.HasSuffix(before, "のは"))
		case first == '草':
			laughs = ends && (written != "草生える" || !strings.HasSuffix(before, "に") && !text.IsKanji(last))
		case first == '笑':
			laughs = laughs && !text.IsKanji(last) && !strings.ContainsRune("のお", last)
		default:
			laughs = laughs || text.IsJapanese(last) && text.IsJapanese(after) && len([]rune(written)) > 1 && text.IsHiragana(last) && !strings.ContainsRune("のはがをにと", after)
		}
		if n := len(found) - 1; laughs && n >= 0 && found[n].End == span.Start {
			found[n].End = span.End
		} else if laughs {
			found = append(found, span)
		}
	}
	return found
}
