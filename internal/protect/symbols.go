package protect

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/ambimt/ambimt/internal/text"
)

const (
	// faceParts are characters that stand between brackets in faces, and hardly ever in asides.
	faceParts = "^＾´｀`ﾟ゜°ωДд∀▽∇＿_￣≧≦◕‿﹏ε∇◡□¯˘ಠ╹ᴗ꒳●◎＞＜><;；*＊・･"
	arms      = `[\\/ヽヾ٩۶＼／ﾉﾂ彡ｼ┻━╯︵┐┌σΣ∑φっ✧☆♪*＊¯_]`
	// prose is the punctuation that a translator reads, and rewrites in its own language's way.
	prose = "、。「」『』【】〈〉《》〔〕・〜～…‥―—–‐‑−“”‘’〝〟〆〇°′″¥£€×÷±·"
)

var (
	face       = regexp.MustCompile(`(?:\bm|` + arms + `{0,3})[(（]([^()（）]{2,16})[)）](?:m\b|ノ\b|` + arms + `{0,6})`)
	bareFace   = regexp.MustCompile(`\^[_o.-]?\^;?|＾[＿]?＾；?|\b(?:T_T|orz)\b|>_<|-_-`)
	asciiRun   = regexp.MustCompile(`[-=*+#~_|/<>^＝＊＋＃＿｜／＜＞]{3,}`)
	wordInside = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}ー]{2}|\p{Han}|[A-Za-zＡ-Ｚａ-ｚ]{2}|[B-CE-NP-SYZb-cf-mr-sy]|[0-9０-９]{2}`)
)

// findFaces finds kaomoji and runs of ASCII symbols.
func findFaces(s, symbols string, add func(text.Kind, text.Span)) {
	if strings.ContainsAny(symbols, "(（") && strings.ContainsAny(symbols, faceParts) {
		for _, at := range face.FindAllStringSubmatchIndex(s, -1) {
			if inside := s[at[2]:at[3]]; strings.ContainsAny(inside, faceParts) && !wordInside.MatchString(inside) && !strings.Contains(inside, " > ") {
				add(text.Mark, text.At(at[0], at[1]))
			}
		}
	}
	if !strings.ContainsAny(symbols, "-=*+#~_|/<>^＝＊＋＃＿｜／＜＞＾z") {
		return
	}
	for _, p := range []*regexp.Regexp{bareFace, asciiRun} {
		for _, at := range p.FindAllStringIndex(s, -1) {
			add(text.Mark, text.At(at[0], at[1]))
		}
	}
}

// findUnwritable finds, within a span, emoji and other symbols, and words in scripts or with
// letters that the translator cannot write.
func findUnwritable(s string, within text.Span, writable func(rune) bool, add func(text.Kind, text.Span)) {
	ordinary := func(r rune) bool {
		return ' ' <= r && r <= '~' || text.IsJapanese(r) || text.IsBlank(r) || '！' <= r && r <= '･' || r == '￥' || strings.ContainsRune(prose, r)
	}
	if text.All(within.Of(s), ordinary) {
		return
	}
	inWord := func(r rune) bool { return (unicode.IsLetter(r) || unicode.IsMark(r)) && !text.IsJapanese(r) }
	done := within.Start
	for clusters := graphemes.FromString(within.Of(s)); clusters.Next(); {
		span, cluster := text.At(clusters.Start(), clusters.End()).Shift(within.Start), clusters.Value()
		first := text.First(cluster)
		// Units and era names such as ℃ and ㍻ fold to letters, which the translator reads.
		readable := !strings.ContainsRune(cluster, '\ufe0f') && !unicode.Is(unicode.No, first) && first != '™' && !text.IsSlot(first) &&
			text.All(text.Folded(cluster), func(r rune) bool { return ordinary(r) || unicode.IsLetter(r) && (writable == nil || writable(r)) })
		switch {
		case span.Start < done || readable || text.IsJapanese(first):
		case unicode.IsLetter(first) && !strings.ContainsRune(cluster, '\ufe0f'):
			span.Start = done + len(strings.TrimRightFunc(s[done:span.Start], inWord))
			span.End = within.End - len(strings.TrimLeftFunc(s[span.End:within.End], inWord))
			for next := span.End + 1; next < within.End && s[span.End] == ' ' && inWord(text.First(s[next:])) && !text.IsLatin(text.First(s[next:])); next = span.End + 1 {
				span.End = within.End - len(strings.TrimLeftFunc(s[next:within.End], inWord))
			}
			add(text.Literal, span)
			done = span.End
		default:
			add(text.Mark, span)
			done = span.End
		}
	}
}
