package normalize

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/text"
)

//go:embed remarks.txt
var remarkList string

var remarks = text.Set(remarkList)

// Readings returns edits that drop the hiragana readings in brackets after kanji, outside the
// claimed spans. They say how to pronounce a word, and would be translated as more words.
func Readings(s string, claimed []text.Span) (edits []text.Edit) {
	for at, r := range s {
		if r != '(' && r != '《' || !text.IsKanji(text.Last(s[:at])) {
			continue
		}
		reading, size := kana.Bracketed(s[at:])
		span := text.At(at, at+size)
		if last := text.Last(span.Of(s)); last == '、' || last == ',' { // More follows in the brackets.
			span.Start += len(string(r))
		}
		if text.IsHiragana(text.First(reading)) && IsReading(s[:at], reading) && !slices.ContainsFunc(claimed, span.Overlaps) {
			edits = append(edits, text.Edit{Span: span})
		}
	}
	return edits
}

// IsReading tells a reading of the kanji that end before from a remark, by its length and its ending.
func IsReading(before, reading string) bool {
	kanji := len([]rune(before[len(strings.TrimRightFunc(before, func(r rune) bool { return text.IsKanji(r) || r == ' ' })):]))
	isSentence := slices.ContainsFunc([]string{"です", "ます", "ません", "ください", "けど", "のみ", "だけ", "った", "ない"}, func(end string) bool { return strings.HasSuffix(reading, end) })
	return len([]rune(reading)) <= 5*kanji && !remarks[reading] && !isSentence
}
