package normalize

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// A candidate is judged as in a noisy channel: by how much likelier the words around it become,
// less the cost of the slip that it supposes. All of these are in nats.
const (
	costStretch   = 1.5
	costKana      = 6.5
	costAgreed    = 2.5 // In place of costKana, where the analyser takes the kana for that very word.
	costOnPurpose = 10  // Times the share of kanji: a writer who uses many meant the kana.
	costKanji     = 4.0
	costKatakana  = 2.5 // Beyond costKana.
	costSound     = 2.5
	costShort     = 3.0 // Two kana spell many words.
	// A candidate that loses under hintBy, or leads a word of the same sound by under surelyBy, is only a hint.
	hintBy, surelyBy = 2.5, 1.0
)

type candidate struct {
	Finding
	cost float32
}

// surprise is the negative log-probability of a text: the corpora's for its words, and a share of
// UniDic's, which knows what may follow what. It also reports whether a real word lies at a byte.
func (n Normalizer) surprise(s string, at int) (sum float32, sound bool) {
	const logWords, unidicUnit, unknownCharacter = 16.8, 2000, 0.8
	tokens, cost := n.Analyzer.Weigh(s)
	sum = float32(cost) / unidicUnit
	for _, t := range tokens {
		count := n.count(s, t)
		sound = sound || t.Contains(text.At(at, at+1)) && count > 0 && t.POS[0] != "記号" && t.POS[0] != "補助記号" && t.POS[1] != "フィラー"
		if sum += logWords - kernels.Log(float32(count)+0.5); !t.Known() {
			sum += float32(unknownCharacter * float32(utf8.RuneCountInString(t.Of(s))))
		}
	}
	return sum, sound
}

func isKana(r rune) bool { return text.IsHiragana(r) || text.IsKatakana(r) || isWave(r) }
func isWave(r rune) bool { return r == '〜' || r == '~' || r == '～' }

const stretchMarks = "ー〜~～ぁぃぅぇぉ"

func without(s, characters string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(characters, r) {
			return -1
		}
		return r
	}, s)
}

var babyTalk = strings.NewReplacer("ちゅ", "す", "ちゃ", "さ", "ちょ", "そ", "しゅ", "す", "ち", "し")

// sounds returns what kana may stand for, each with what that costs beyond a plain spelling in kana.
func sounds(written string) (found []candidate) {
	add := func(spelling string, cost float32) {
		if sound := kana.Sound(spelling); !slices.ContainsFunc(found, func(c candidate) bool { return c.With == sound }) {
			found = append(found, candidate{Finding{With: sound}, cost})
		}
	}
	add(written, 0)
	if text.IsKatakana(text.First(written)) {
		return found
	}
	add(without(written, stretchMarks), 0)
	add(without(written, stretchMarks+"っ"), costSound)
	add(babyTalk.Replace(without(written, stretchMarks)), costSound)
	if runes := []rune(found[0].With); len(runes) > 2 && runes[len(runes)-1] == 'ー' && text.Last(written) != 'い' { // やべえ, すげー, さみい.
		last := runes[len(runes)-2]
		for _, vowel := range map[rune]string{'え': "あお", 'い': "う"}[kana.Vowel(last)] {
			if was := kana.WithVowel(last, vowel); was != 0 {
				add(string(runes[:len(runes)-2])+string(was)+"い", 0)
			}
		}
	}
	return found
}

// respellings returns the words that the kana around a token may spell.
func (l *line) respellings(i int) (found []candidate) {
	const back, longest = 3, 12
	own := l.tokens[i]
	for first := i; first >= max(0, i-back) && text.All(l.text[l.tokens[first].Start:own.End], isKana); first-- {
		start := l.tokens[first].Start
		opening := text.First(l.text[start:])
		if strings.ContainsRune(stretchMarks[:len("ー〜~～")]+"っんを", opening) || text.IsKatakana(opening) && text.IsKatakana(text.Last(l.text[:start])) {
			continue
		}
		for end, size := start, 1; size <= longest && isKana(text.First(l.text[end:])); size++ {
			end += len(string(text.First(l.text[end:])))
			span := text.At(start, end)
			if size < 2 || end < own.End && (end <= own.Start || own.Known()) || l.cutsKatakana(end) {
				continue
			}
			found = append(found, l.spelledBy(span)...)
		}
	}
	return found
}

// cutsKatakana reports whether a byte lies inside a run of katakana, unless Japanese words start and end there.
func (l *line) cutsKatakana(at int) bool {
	if !text.IsKatakana(text.First(l.text[at:])) || !text.IsKatakana(text.Last(l.text[:at])) {
		return false
	}
	native := func(t morph.Token) bool { return t.Len() > 2*len("あ") && strings.ContainsFunc(t.Lemma, text.IsKanji) }
	next := l.at(at)
	return l.tokens[next].Start != at || !native(l.tokens[next]) || !native(l.tokens[next-1])
}

// swallows reports whether a span would take in, or cut, a longer word that the corpora know.
func (l *line) swallows(span text.Span, bent bool) bool {
	for i := l.at(span.Start); i < len(l.tokens) && l.tokens[i].Start < span.End; i++ {
		if t := l.tokens[i]; t.Span != span && t.Len() > 2*len("あ") && (l.counts[i] >= rareCount || bent && l.counts[i] > 4) {
			return true
		}
	}
	return false
}

func (l *line) spelledBy(span text.Span) (found []candidate) {
	const commonWord = 200
	written, own := span.Of(l.text), l.tokens[l.at(span.Start)]
	katakana := strings.ContainsFunc(without(written, "ー"), text.IsKatakana)
	for i, sound := range sounds(written) {
		bent, short := i > 0 || !katakana && strings.ContainsAny(written, stretchMarks), utf8.RuneCountInString(without(sound.With, "ゃゅょ")) <= 2
		for _, spelling := range l.spellings(sound.With) {
			c, entries := candidate{Finding{Span: span, Label: KanaSpelling, With: spelling}, sound.cost + costKana}, l.Analyzer.Entries(spelling)
			agreed := own.Span == span && slices.ContainsFunc(entries, func(e morph.Token) bool { return e.Lemma == own.Lemma })
			common := slices.ContainsFunc(entries, func(e morph.Token) bool { return l.count(spelling, e) >= commonWord })
			noun := !slices.ContainsFunc(entries, func(e morph.Token) bool {
				return e.POS[0] != "名詞" && e.POS[0] != "接尾辞" && e.POS[0] != "記号"
			})
			switch plain := text.All(spelling, text.IsHiragana); {
			case spelling == written, bent && noun && (i > 0 || !common), l.swallows(span, bent), utf8.RuneCountInString(spelling) == 1 && (short || !agreed):
				continue
			case katakana && (text.All(spelling, text.IsKatakana) || !common && !agreed || short && (noun || plain || !agreed)),
				agreed && !katakana && text.All(spelling, text.IsKatakana) && !strings.Contains(own.Lemma, "-"):
				continue // Katakana is mostly a name or a loanword, and one spelling of a loanword is as good as another.
			case plain && !katakana:
				c.cost, bent = sound.cost+costStretch+costSound, true
			case agreed:
				c.cost = costAgreed
			case katakana:
				c.cost += costKatakana
			case bent:
				c.cost -= costSound
			}
			if bent {
				c.Label = NonCanonical
			}
			if !bent {
				c.cost += float32(costOnPurpose * l.kanjiShare)
			}
			if short {
				c.cost += costShort
			}
			found = append(found, c)
		}
	}
	return found
}

// unstretchings returns the ways to undo each mark that draws a sound out, within a token.
func (l *line) unstretchings(t morph.Token) (found []candidate) {
	for at, r := range t.Of(l.text) {
		at += t.Start
		before, end := text.Last(l.text[:at]), len(l.text)-len(strings.TrimLeft(l.text[at:], stretchMarks))
		if r == 'っ' && l.endsClause(at+len("っ")) {
			end = at + len("っ")
		}
		ranges := isWave(r) && text.IsWordCharacter(text.First(l.text[end:])) && !text.IsHiragana(text.First(l.text[end:]))
		if end == at || ranges || before == 'ー' || !text.IsHiragana(before) && (!text.IsKanji(before) || isWave(r) || !text.IsHiragana(text.First(l.text[end:]))) {
			continue
		}
		vowel := kana.Vowel(before)
		if own := kana.Vowel(r); own != vowel && r != 'っ' && own != 0 {
			vowel = 0 // A small vowel of its own, as in ねむぃ.
		}
		for _, with := range slices.Compact([]string{"", strings.Trim(string(vowel), "\x00"), map[rune]string{'お': "う", 'え': "い"}[vowel], kana.Sound(l.text[at:end])}) {
			// It takes the character before it along, so that no span is empty.
			if span := text.At(at-len(string(before)), end); !strings.ContainsAny(with, "ーっ") {
				found = append(found, candidate{Finding{Span: span, Label: NonCanonical, With: string(before) + with}, costStretch})
			}
		}
	}
	return found
}

var (
	grammarWords = text.Set("助詞 助動詞 副詞 連体詞 接続詞 代名詞")
	smallKana    = map[string][]string{"ゃ": {"や"}, "ゅ": {"ゆ"}, "ょ": {"よ"}, "ゎ": {"わ", "は"}}
)

// inKana returns the usual spelling in hiragana of a word whose kanji have only one reading.
func (l *line) inKana(t morph.Token) (found []candidate) {
	if slices.ContainsFunc(l.Analyzer.Entries(t.Of(l.text)), func(e morph.Token) bool {
		return e.POS[1] != "固有名詞" && text.First(e.Reading) != text.First(t.Reading)
	}) ||
		text.First(t.Base) == '何' || text.IsKanji(text.Last(l.text[:t.Start])) && t.POS[0] != "助詞" {
		return nil
	}
	for _, spelling := range l.spellings(kana.Sound(t.Pronunciation)) {
		if text.All(spelling, text.IsHiragana) && slices.ContainsFunc(l.Analyzer.Entries(spelling), func(e morph.Token) bool { return e.Lemma == t.Lemma }) {
			found = append(found, candidate{Finding{Span: t.Span, Label: KanjiSpelling, With: spelling}, costKanji})
		}
	}
	return found
}

// isReading reports whether kana stand in brackets after a word, where they say how it is read.
func (l *line) isReading(at int) bool {
	const longest = 40 * len("あ")
	inside := func(r rune) bool { return isKana(r) || strings.ContainsRune(" 　・、,/", r) }
	before := strings.TrimRightFunc(l.text[max(0, at-longest):at], inside)
	after := strings.TrimLeftFunc(l.text[at:min(len(l.text), at+longest)], inside)
	return strings.ContainsRune("(（《", text.Last(before)) && (strings.ContainsRune(")）》", text.First(after)) || strings.ContainsAny(l.text[at:min(len(l.text), at+longest)-len(after)], "、,"))
}

// candidates returns the repairs of a token that is rare enough to doubt.
func (l *line) candidates(i int) (found []candidate) {
	const rareKanji = 200
	t := l.tokens[i]
	written := t.Of(l.text)
	plain := func(with string, cost float32) candidate {
		return candidate{Finding{Span: t.Span, Label: NonCanonical, With: with}, cost}
	}
	switch {
	case t.POS[0] == "感動詞" && (t.POS[1] != "フィラー" || t.Len() > len("あ")) && t.Len() < 4*len("あ"):
		return nil // An interjection is spelled as it sounds.
	case t.Conjugation != "" && isPlainEnd(t) && t.Base != written && l.counts[i] < 4*rareCount && strings.HasSuffix(t.Pronunciation, "ー") && strings.HasSuffix(t.Base, "い"):
		return []candidate{plain(t.Base, 0)} // The analyser knows it for what it is, as with やべえ.
	case l.counts[i] < rareKanji && grammarWords[t.POS[0]] && strings.ContainsFunc(written, text.IsKanji):
		return l.inKana(t)
	case smallKana[written] != nil && kana.Vowel(text.Last(l.text[:t.Start])) != 'い':
		for _, with := range smallKana[written] {
			found = append(found, plain(with, 0))
		}
	case strings.ContainsAny(written, stretchMarks+"っ") && (l.counts[i] < 20*rareCount || t.POS[0] == "補助記号"):
		found = l.unstretchings(t)
	}
	if text.All(written, isKana) && (l.counts[i] < rareCount || found != nil || t.POS[0] == "記号" || t.POS[1] == "フィラー") {
		found = append(found, l.respellings(i)...)
	}
	return found
}

// spellingRepairs judges every candidate among its neighbours. Confidence is what it gains.
func (l *line) spellingRepairs() (found []Finding) {
	const neighbours = 2
	seen, before := map[text.Edit]bool{}, map[text.Span]float32{}
	for i := range l.tokens {
		for _, c := range l.candidates(i) {
			if edit := (text.Edit{Span: c.Span, With: c.With}); seen[edit] || !l.free(c.Span) {
				continue
			} else {
				seen[edit] = true
			}
			window := l.tokens[max(0, l.at(c.Start)-neighbours)].Join(l.tokens[min(len(l.tokens)-1, l.at(c.End-1)+neighbours)].Span).Join(c.Span)
			if before[window] == 0 {
				before[window], _ = l.surprise(window.Of(l.text), 0)
			}
			after, sound := l.surprise(l.text[window.Start:c.Start]+c.With+l.text[c.End:window.End], c.Start-window.Start)
			if c.gain = before[window] - after - c.cost; sound && c.gain > -hintBy && !l.mayBeName(c.Span) && !l.isWord(c.Finding) && !l.isReading(c.Start) {
				found = append(found, c.Finding)
			}
		}
	}
	for i := range found {
		f := &found[i]
		given, _ := l.Counts.Get(NameKey(f.Of(l.text)))
		f.Hint = f.gain <= 0 || given != "" && f.Label == KanaSpelling
		for j := max(0, i-2); j < min(len(found), i+3) && strings.ContainsFunc(f.With, text.IsKanji); j++ { // The spellings of one span come together.
			f.Hint = f.Hint || j != i && found[j].Span == f.Span && found[j].gain > f.gain-surelyBy
		}
	}
	return slices.DeleteFunc(found, func(f Finding) bool { return f.Hint && f.Label != KanaSpelling })
}

// isWord reports whether a repair would take a part of a name, or a listed word, for another word.
func (l *line) isWord(f Finding) bool {
	for i := l.at(f.Start); i < len(l.tokens) && l.tokens[i].Start < f.End; i++ {
		label, _, last := l.listed(i)
		if t := l.tokens[i]; t.POS[1] == "固有名詞" && (l.counts[i] > 2 && t.Len() > 2*len("あ") || text.IsKatakana(text.First(t.Base))) || label != "" && (label == Abbreviation || f.Label == KanaSpelling) && l.tokens[last].End >= f.End-len("あ") {
			return true
		}
	}
	return false
}
