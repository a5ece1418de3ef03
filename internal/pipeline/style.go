package pipeline

import (
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/text"
)

// StyleOf says whether a Japanese sentence ends in the polite or the plain style. One that ends
// in no predicate has neither.
func StyleOf(tokens []morph.Token) network.Tag {
	style := network.NoTag
	for _, t := range slices.Backward(tokens) {
		switch {
		case t.Conjugation == "助動詞-デス" || t.Conjugation == "助動詞-マス" || t.Lemma == "下さる":
			return network.Polite
		case t.POS[0] == "助動詞":
			style = network.Plain
		case t.POS[0] == "動詞" || t.POS[0] == "形容詞":
			return network.Plain
		case t.POS[0] != "助詞" && t.POS[0] != "補助記号":
			return style
		}
	}
	return style
}

// politeStem returns the form of a verb, or of an auxiliary such as られる, that takes ます.
func politeStem(t morph.Token) (string, bool) {
	last := text.Last(t.Base)
	stem := strings.TrimSuffix(t.Base, string(last))
	switch kind := t.Conjugation; {
	case strings.HasPrefix(kind, "五段") && !honorificVerbs[t.Lemma]:
		return stem + string(kana.WithVowel(last, 'い')), true
	case strings.Contains(kind, "一段") || kind == "助動詞-レル" || kind == "カ行変格" && stem != "く":
		return stem, true
	case strings.HasSuffix(t.Base, "する"):
		return strings.TrimSuffix(t.Base, "する") + "し", true
	}
	return "き", t.Base == "くる"
}

// honorificVerbs have an irregular stem.
var honorificVerbs = text.Set("下さる 為さる 仰る いらっしゃる 御座る")

// PoliteEnding returns the edit that ends a plain statement in the polite style, if it has one.
func PoliteEnding(s string, tokens []morph.Token) (edit text.Edit, ok bool) {
	n := len(tokens) - 2
	if n < 0 || tokens[n+1].Base != "。" || !strings.HasPrefix(tokens[n].Form, "終止形") && tokens[n].Of(s) != "だろう" || StyleOf(tokens) != network.Plain {
		return edit, false
	}
	end, past := tokens[n].End, 0
	if n > 0 && tokens[n].Conjugation == "助動詞-タ" {
		n, past = n-1, 1
	}
	t := tokens[n]
	from := func(start int, present, withPast string) (text.Edit, bool) {
		return text.Edit{Span: text.At(start, end), With: []string{present, withPast}[past]}, true
	}
	stem, isVerb := politeStem(t)
	switch {
	case t.Of(s) == "だろう":
		return from(t.Start, "でしょう", "")
	case t.Conjugation == "助動詞-ダ":
		return from(t.Start, "です", "でした")
	case t.Lemma == "有る" && n > 0 && tokens[n-1].Conjugation == "助動詞-ダ":
		return from(tokens[n-1].Start, "です", "でした")
	case isVerb:
		return from(t.Start, stem+"ます", stem+"ました")
	case t.Lemma == "無い":
		return from(t.Start, "ありません", "ありませんでした")
	case t.Conjugation == "助動詞-ナイ" && n > 0:
		if stem, isVerb := politeStem(tokens[n-1]); isVerb {
			return from(tokens[n-1].Start, stem+"ません", stem+"ませんでした")
		}
	}
	return text.Edit{Span: text.At(end, end), With: "です"}, t.Conjugation == "形容詞" || t.Conjugation == "助動詞-タイ"
}

// keepPolite mends the few statements that the model ends plainly, unless that would cost a firm wording.
func (t *translator) keepPolite(j *job, translation *Translation) {
	if t.Language != text.English || j.item.Style != network.Polite || j.item.unfinished() {
		return
	}
	if edit, ok := PoliteEnding(translation.Text, t.Japanese.Analyze(translation.Text)); ok {
		if mended, _ := text.Rewrite(translation.Text, []text.Edit{edit}); len(j.source.missing(mended)) == 0 {
			translation.edit(edit)
		}
	}
}
