package names

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

//go:embed variants.tsv
var variantTable string

var usualKanji = func() map[rune]rune {
	usual := map[rune]rune{}
	for pair := range text.Set(variantTable) {
		usual[text.First(pair)] = text.Last(pair)
	}
	return usual
}()

// UsualKanji returns edits that write the variants outside Unicode's basic plane, such as 𠮷, in
// their usual forms. Neither UniDic nor the encoder has them.
func UsualKanji(s string, claimed []text.Span) (edits []text.Edit) {
	for at, r := range s {
		if span := text.At(at, at+utf8.UTFMax); r > 0xffff && usualKanji[r] != 0 && !slices.ContainsFunc(claimed, span.Overlaps) {
			edits = append(edits, text.Edit{Span: span, With: string(usualKanji[r])})
		}
	}
	return edits
}

const separators = " ・=゠"

func isSeparator(r rune) bool { return strings.ContainsRune(separators, r) }

// compact gives the form under which the tables list a name.
func compact(written string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) || unicode.Is(unicode.Variation_Selector, r) {
			return -1
		} else if usual, ok := usualKanji[r]; ok {
			return usual
		}
		return r
	}, written)
}

// Key is compact, for building the tables.
func Key(written string) string { return compact(text.Folded(written)) }

// Style is how Japanese names are written. The zero value is "Shohei Otani".
type Style struct{ SurnameFirst, Macrons bool }

// write sets out a spelling that is in Japanese order. "Fujiwara no Michinaga" has only that order.
func (s Style) write(latin string) string {
	if words := strings.Fields(latin); len(words) == 2 && !s.SurnameFirst {
		latin = words[1] + " " + words[0]
	}
	if !s.Macrons {
		latin = kana.WithoutMacrons(latin)
	}
	return latin
}

// choice is a spelling and its support, which is about a logarithm of how often it is seen.
type choice struct {
	latin string
	score float32
}

const guessed, remembered = -4, 20

// part returns the best reading of one word of a name in a role, or in any for Other.
func (n Names) part(written string, role Role, memory *Memory) (best choice) {
	if latin, ok := memory.recall(written); ok {
		return choice{latin, remembered}
	}
	if !strings.ContainsFunc(written, text.IsKanji) {
		return choice{spellKana(written), 0}
	}
	var choices []choice
	offer := func(latin string, score float32) {
		if i := slices.IndexFunc(choices, func(c choice) bool { return kana.WithoutMacrons(c.latin) == kana.WithoutMacrons(latin) }); i >= 0 {
			choices[i].score += score
		} else {
			choices = append(choices, choice{latin, score})
		}
	}
	// enamdict does not rank its readings. UniDic's costs and the corpora's votes do.
	bonus := float32(2.5)
	for _, t := range n.Analyzer.Entries(written) {
		if fits := map[string]Role{"姓": Surname, "名": Given, "一般": Other}[t.POS[3]]; t.POS[2] == "人名" && (fits == role || role == Other && (fits == Surname || bonus > 2)) {
			offer(kana.Name(t.Pronunciation), bonus)
			bonus /= 3
		}
	}
	seen := map[string]bool{}
	for place, r := range n.readings(written) {
		if fits := r.Role == role || role == Other || r.Role == Other; r.Role != Full && (fits || r.Votes > 0) && !seen[r.Latin] {
			score := kernels.Log(float32(1+r.Votes)) + 0.3/float32(1+place)
			if len(written) == len("字") { // One kanji gets votes from longer words that it is part of.
				score /= 2
			}
			if seen[r.Latin] = true; !fits && !slices.ContainsFunc(n.readings(written), func(o Reading) bool { return o.Role == role }) {
				score = score/2 - 2
			}
			offer(r.Latin, score)
		}
	}
	best = choice{n.byKanji(written), guessed * float32(len([]rune(written))) / 2}
	for _, c := range choices {
		if c.score > best.score {
			best = c
		}
	}
	return best
}

func spellKana(written string) string {
	return kana.WithMacrons(text.Capitalise(kana.Romanise(written, false)), "")
}

// byKanji guesses a reading from how each character is usually read at its end of a name.
func (n Names) byKanji(written string) (latin string) {
	sound := ""
	for at, r := range written {
		keys := []string{"^" + string(r), string(r) + "$"}
		if at > 0 {
			slices.Reverse(keys)
		}
		if readings := append(n.readings(keys[0]), n.readings(keys[1])...); len(readings) > 0 {
			sound = readings[0].Latin
		} else if entries := n.Analyzer.Entries(string(r)); text.IsKanji(r) && r != '々' && len(entries) > 0 && entries[0].Pronunciation != "" {
			sound = strings.ToLower(kana.Name(entries[0].Pronunciation))
		} else if r != '々' {
			sound = kana.Romanise(string(r), false)
		}
		latin += sound
	}
	return text.Capitalise(latin)
}

// japanese spells a name that has kanji or hiragana, surname first. cut is where its given name starts, or 0.
func (n Names) japanese(written string, memory *Memory) (best choice, cut int) {
	key, size := compact(written), len([]rune(compact(written)))
	if best = n.part(key, Other, memory); best.score >= remembered {
		return best, 0
	}
	if latin, ok := n.listed(key); ok && best.score < 1 && !strings.Contains(latin, " ") {
		best = choice{latin, 3}
	}
	if best.score >= 0 && text.All(key, text.IsKanji) { // A word that is listed whole is seldom two.
		best.score += 3
	}
	spaced := strings.IndexFunc(written, isSeparator)
	for at := range key {
		if at == 0 || spaced > 0 && at != len(compact(written[:spaced])) {
			continue
		}
		first, second := n.part(key[:at], Surname, memory), n.part(key[at:], Given, memory)
		score := min(first.score, 4) + min(second.score, 2) - 1
		switch {
		case size == 2 && spaced < 0:
			continue
		case first.score < 0: // Surnames are well listed, unlike given names.
			score -= 3
		case at == len("字"):
			score--
		}
		if text.IsKanji(text.Last(key[:at])) != text.IsKanji(text.First(key[at:])) {
			score += 2
		} else if !text.IsKanji(text.Last(key[:at])) {
			score -= 4
		}
		if score > best.score || spaced > 0 {
			best, cut = choice{first.latin + " " + second.latin, score}, at
		}
	}
	if i := slices.IndexFunc(n.readings(key), func(r Reading) bool { return r.Role == Full }); i >= 0 {
		best = choice{n.readings(key)[i].Latin, remembered}
	}
	return best, cut
}

// listed returns a dictionary's spelling of a name: its first gloss with a capital.
func (n Names) listed(written string) (string, bool) {
	for _, g := range n.Dictionary.Entry(written).Glosses {
		if unicode.IsUpper(text.First(g.Text)) {
			return g.Text, true
		}
	}
	return "", false
}

// ListedForeign returns the known Latin spelling of a katakana word.
func (n Names) ListedForeign(word string) (string, bool) {
	readings := n.readings(word)
	if len(readings) > 0 && readings[0].Votes > 0 {
		return readings[0].Latin, true
	}
	if latin, ok := n.listed(word); ok && !strings.Contains(latin, " ") {
		return latin, true
	}
	for _, t := range n.Analyzer.Entries(word) {
		if _, origin, _ := strings.Cut(t.Lemma, "-"); t.POS[2] == "人名" && text.All(origin, text.IsASCII) {
			return text.Capitalise(origin), true
		}
	}
	if len(readings) > 0 {
		return readings[0].Latin, true
	}
	return "", false
}

func (n Names) foreign(written string) string {
	words := strings.FieldsFunc(written, isSeparator)
	for _, key := range []string{written, compact(written)} {
		if latin, ok := n.listed(key); ok && len(words) > 1 && len(strings.Fields(latin)) == len(words) {
			return latin
		}
	}
	for i, word := range words {
		rest := strings.TrimLeftFunc(word, text.IsKatakana)
		stem := word[:len(word)-len(rest)]
		latin, ok := n.ListedForeign(stem)
		if !ok && stem != "" {
			latin = n.Transliterate(stem)
		}
		if number, regnal := strings.CutSuffix(rest, "世"); regnal && roman(number) != "" {
			rest = roman(number)
		} else if strings.ContainsFunc(rest, text.IsJapanese) {
			spelled, _ := n.japanese(rest, nil)
			rest = kana.WithoutMacrons(spelled.latin)
		} else if len(rest) == 1 && i < len(words)-1 {
			rest += "."
		}
		words[i] = strings.TrimSpace(latin + " " + rest)
	}
	return strings.Join(words, " ")
}

func roman(number string) (numeral string) {
	n := slices.Index([]rune("〇一二三四五六七八九十"), text.First(number))
	if text.All(number, text.IsDigit) && len(number) <= 2 {
		n = int(number[len(number)-1]-'0') + 10*(len(number)-1)*int(number[0]-'0')
	} else if len([]rune(number)) != 1 {
		return ""
	}
	return strings.Repeat("X", max(n, 0)/10) + strings.Split(",I,II,III,IV,V,VI,VII,VIII,IX", ",")[max(n, 0)%10]
}

// Person spells a person's name, which is in NFKC. It reports false if the spelling is a wild
// guess, which means that the span is probably not just a name.
func (n Names) Person(written string, style Style, memory *Memory) (latin string, ok bool) {
	_, known := memory.recall(compact(written))
	ok = true
	first, hasKanji := text.First(written), strings.ContainsFunc(written, text.IsKanji)
	switch listed, isListed := n.listed(compact(written)); {
	case !strings.ContainsFunc(written, text.IsJapanese):
		latin = written
	case !known && (text.IsKatakana(first) || text.IsLatin(first)):
		latin = n.foreign(written)
	case !known && hasKanji && isListed && strings.Contains(listed, " ") && !kana.IsRomaji(strings.ReplaceAll(listed, " ", "")) && len([]rune(written)) < 5:
		latin = listed // Chinese and Korean names keep their own readings and order.
	default:
		spelled, _ := n.japanese(written, memory)
		latin, ok = style.write(spelled.latin), spelled.score >= guessed && !strings.ContainsFunc(written, text.IsDigit)
	}
	return latin, ok && latin != "" && !strings.ContainsFunc(latin, text.IsJapanese)
}

// Spell gives a found name its wording. A person's is firm. So is a rare place's or body's that a
// dictionary has whole; any other is put together from its words, and is only for the caller to read.
func (n Names) Spell(a Analysis, name text.Annotation, style Style, memory *Memory) text.Annotation {
	written := name.Of(a.Text)
	if name.Kind == text.Person {
		name.Target, name.Firm = n.Person(written, style, memory)
		return name
	}
	if latin, ok := memory.recall(compact(written)); ok {
		name.Target, name.Firm = Style{true, style.Macrons}.write(latin), true
		return name
	}
	var words []string
	matches := n.Dictionary.Matches(a.Text, morph.Words(slices.DeleteFunc(slices.Clone(a.Tokens), func(t morph.Token) bool { return !name.Contains(t.Span) })))
	for _, m := range matches {
		if len(m.Glosses) > 0 {
			words = append(words, text.Capitalise(m.Glosses[0].Text))
		}
		if name.Firm = m.Span == name.Span && !m.Frequent && len(m.Glosses) > 0 && words[0] == m.Glosses[0].Text; name.Firm {
			for _, g := range m.Glosses {
				name.Forms = append(name.Forms, g.Text, g.Text+"n", g.Text+"s")
			}
		}
	}
	name.Target = strings.Join(words, " ")
	return name
}
