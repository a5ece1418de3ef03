package train

import (
	"fmt"
	"strings"

	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/text"
)

// How often a pair is changed in each way, so that the model meets text as people bring it.
const (
	withLiterals = 0.035
	withMarks    = 0.035
	withNoise    = 0.05
	withoutStop  = 0.08
)

var unfinishedShare = [2]float64{text.Japanese: 0.015, text.English: 0.08}

func (m *maker) vary(p Pair) Pair {
	if m.chance(withLiterals) {
		p = m.addLiterals(p)
	}
	if m.chance(withMarks) {
		p = m.addMarks(p)
	}
	if noise := m.chance(withNoise); noise && m.Language == text.Japanese {
		p = p.edit(m.Language, m.japaneseNoise(p.Text[m.Language])...)
	} else if noise {
		p = p.edit(m.Language, m.englishNoise(p.Text[m.Language])...)
	}
	if s := p.Text[m.Language]; m.chance(withoutStop) {
		if bare := strings.TrimRight(s, "。."); bare != "" {
			p = p.edit(m.Language, text.Edit{Span: text.At(len(bare), len(s))})
		}
	}
	return p
}

// phrases picks up to n runs of Japanese words that pass a test, each with its English.
func (m *maker) phrases(p Pair, n int, test func(text.Word) bool) (picked [][2]text.Span) {
	words, _ := m.Words(text.Japanese, p.Text[text.Japanese])
	english := m.Reference(text.English, p.Text[text.English])
	var all [][2]text.Span
	for i := 0; i < len(words); i++ {
		span := words[i].Span
		if !test(words[i]) {
			continue
		}
		for ; i+1 < len(words) && test(words[i+1]); i++ {
			span.End = words[i+1].End
		}
		other, ok := p.counterpart(text.Japanese, span)
		if first := text.First(other.Of(english.Text)); ok && text.IsDigit(first) {
			all = append(all, [2]text.Span{span, other})
		} else if other, base := english.Phrase(other); ok && base != "" && !strings.HasPrefix(p.Text[text.Japanese][span.End:], "し") {
			all = append(all, [2]text.Span{span, other})
		}
	}
	for _, i := range m.rng.Perm(len(all))[:min(n, len(all))] {
		picked = append(picked, all[i])
	}
	return picked
}

// few is mostly 1 or 2, and now and then up to 6.
func (m *maker) few() int { return 1 + min(5, int(m.rng.ExpFloat64()*1.2)) }

// addLiterals turns nouns and numbers into placeholders on both sides.
func (m *maker) addLiterals(p Pair) Pair {
	var edits [2][]text.Edit
	for i, spans := range m.phrases(p, m.few(), func(w text.Word) bool {
		return w.Class == text.Noun || w.Class == text.ProperNoun || w.Class == text.Numeral
	}) {
		for side, span := range spans {
			edits[side] = append(edits[side], text.Edit{Span: span, With: fmt.Sprintf("{%d}", i)})
		}
	}
	return p.edit(text.Japanese, edits[0]...).edit(text.English, edits[1]...)
}

// addMarks puts tags around phrases, and emoji after phrases or at the only comma.
func (m *maker) addMarks(p Pair) Pair {
	var edits [2][]text.Edit
	insert := func(side, at int, mark string) {
		edits[side] = append(edits[side], text.Edit{Span: text.At(at, at), With: mark})
	}
	if ja, en := p.Text[0], p.Text[1]; strings.Count(ja, "、") == 1 && strings.Count(en, ",") == 1 && m.chance(0.4) {
		a, b := strings.Index(ja, "、"), strings.Index(en, ",")
		return p.edit(text.Japanese, text.Edit{Span: text.At(a, a+len("、")), With: "🌸"}).edit(text.English, text.Edit{Span: text.At(b, b+1), With: " 🌸"})
	}
	for i, spans := range m.phrases(p, min(3, m.few()), func(w text.Word) bool { return w.Class >= text.Affix && w.Class != text.Content }) {
		paired := m.chance(0.65)
		for side, span := range spans {
			if paired {
				insert(side, span.Start, fmt.Sprintf("<b%d>", i))
				insert(side, span.End, fmt.Sprintf("</b%d>", i))
			} else {
				insert(side, span.End, strings.Repeat(" ", side)+string('🌸'+rune(i)))
			}
		}
	}
	return p.edit(text.Japanese, edits[0]...).edit(text.English, edits[1]...)
}

var smallVowels = map[rune]string{'a': "ぁ", 'i': "ぃ", 'u': "ぅ", 'e': "ぇ", 'o': "ぉ"}

// japaneseNoise writes words in the wrong script, drops particles and stretches endings.
func (m *maker) japaneseNoise(s string) (edits []text.Edit) {
	tokens := m.Japanese.Analyze(s)
	for i, t := range tokens {
		surface, with := t.Of(s), t.Of(s)
		last := i+1 == len(tokens) || i+2 == len(tokens) && tokens[i+1].POS[0] == "補助記号"
		switch {
		case strings.ContainsFunc(surface, text.IsKanji) && t.Known() && t.POS[1] != "固有名詞" && t.POS[1] != "数詞" && m.chance(0.15):
			if with = t.Reading; surface != t.Base {
				with = t.Pronunciation
			}
			if !m.chance(0.2) {
				with = kana.Hiragana(with)
			}
		case t.POS[0] == "形容詞" && surface == t.Base && t.Known() && m.chance(0.3):
			with = m.slurred(kana.Hiragana(t.Reading))
		case text.All(surface, text.IsKatakana) && m.chance(0.1):
			with = kana.Hiragana(surface)
		case (surface == "を" || surface == "は" || surface == "が") && m.chance(0.25):
			with = ""
		case surface == "い" && i > 0 && tokens[i-1].Of(s) == "て", surface == "、" && m.chance(0.5):
			with = ""
		case last && text.IsHiragana(text.Last(surface)) && m.chance(0.5):
			endings := []string{"ー", "〜", "っ", "ーー", smallVowels[text.Last(kana.Romanise(surface, false))]}
			with += endings[m.rng.IntN(len(endings))]
		}
		if with != surface {
			edits = append(edits, text.Edit{Span: t.Span, With: with})
		}
	}
	return edits
}

// slurred says an adjective as in やべえ, or draws it out as in すごーい.
func (m *maker) slurred(adjective string) string {
	stem := strings.TrimSuffix(adjective, "い")
	last := text.Last(stem)
	if bent := kana.WithVowel(last, 'え'); bent != 0 && strings.ContainsRune("あお", kana.Vowel(last)) && m.chance(0.5) {
		return strings.TrimSuffix(stem, string(last)) + string(bent) + []string{"え", "ー", "ぇ"}[m.rng.IntN(3)]
	}
	return stem + []string{"ーい", "っ", "〜い"}[m.rng.IntN(3)]
}

// englishNoise writes the sentence in capitals, or as a speech recogniser does.
func (m *maker) englishNoise(s string) (edits []text.Edit) {
	shout, fillers := m.chance(0.15), m.chance(0.3)
	for _, word := range m.English.Words(s) {
		with := strings.ToLower(word.Of(s))
		switch {
		case shout:
			with = strings.ToUpper(with)
		case strings.ContainsAny(with, `.,?!;"`) && word.Class == text.Symbol:
			with = ""
		case fillers && strings.HasSuffix(s[:word.Start], " ") && m.chance(0.08):
			with = []string{"uh ", "um ", "you know ", with + " "}[m.rng.IntN(4)] + with
		}
		edits = append(edits, text.Edit{Span: word.Span, With: with})
	}
	return edits
}

// unfinished cuts the source at a word, and keeps the start of the translation that needs nothing beyond it.
func (m *maker) unfinished(p Pair) (Pair, bool) {
	from, to := m.Language, m.Language.Other()
	words, _ := m.Words(from, p.Text[from])
	if len(words) < 4 {
		return p, false
	}
	cut, end := words[m.rng.IntN(len(words)-2)].End, len(p.Text[to])
	for _, link := range p.Links {
		if link.in(from).End > cut {
			end = min(end, link.in(to).Start)
		}
	}
	p = p.edit(from, text.Edit{Span: text.At(cut, len(p.Text[from]))})
	return p.edit(to, text.Edit{Span: text.At(end, len(p.Text[to]))}), true
}
