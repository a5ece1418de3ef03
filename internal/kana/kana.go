// Package kana converts between hiragana, katakana and Hepburn romaji.
package kana

import (
	_ "embed"
	"regexp"
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

//go:embed hepburn.tsv
var hepburnTable string

var hepburn = func() map[string]string {
	sounds := map[string]string{}
	for _, row := range text.Table(hepburnTable) {
		for fields := strings.Fields(row[0]); len(fields) > 1; fields = fields[2:] {
			sounds[fields[0]] = fields[1]
		}
	}
	return sounds
}()

const distance = 'ァ' - 'ぁ'

// Katakana writes the hiragana of s in katakana.
func Katakana(s string) string { return shift(s, 'ぁ', 'ゖ', distance) }

// Hiragana writes the katakana of s in hiragana.
func Hiragana(s string) string { return shift(s, 'ァ', 'ヶ', -distance) }

func shift(s string, low, high, by rune) string {
	return strings.Map(func(r rune) rune {
		if low <= r && r <= high {
			return r + by
		}
		return r
	}, s)
}

var withMacron = map[rune]rune{'a': 'ā', 'i': 'ī', 'u': 'ū', 'e': 'ē', 'o': 'ō'}

// Romanise spells a pronunciation in lower-case Hepburn. A long vowel must be written with ー,
// as UniDic does; it gets a macron, or no mark. Anything but kana is kept.
func Romanise(pronunciation string, macrons bool) string {
	in := []rune(Katakana(pronunciation))
	var out []rune
	for i, double := 0, false; i < len(in); i++ {
		sound, ok := hepburn[string(in[i:min(i+2, len(in))])]
		if ok {
			i++
		} else if sound, ok = hepburn[string(in[i])]; !ok {
			switch last := len(out) - 1; {
			case in[i] == 'ッ':
				double = true
			case in[i] != 'ー':
				out = append(out, in[i])
			case last >= 0 && macrons && withMacron[out[last]] != 0:
				out[last] = withMacron[out[last]]
			}
			continue
		}
		if double && withMacron[rune(sound[0])] == 0 {
			sound = strings.Replace(sound[:1], "c", "t", 1) + sound
		}
		out, double = append(out, []rune(sound)...), false
	}
	return string(out)
}

var (
	doubledVowels = strings.NewReplacer("ā", "aa", "ī", "ii", "ē", "ei")
	plainVowels   = strings.NewReplacer("ō", "o", "ū", "u", "Ō", "O", "Ū", "U")
)

// Name spells the pronunciation of a Japanese name: Ōtani, Iida, Keiko.
func Name(pronunciation string) string {
	return text.Capitalise(doubledVowels.Replace(Romanise(pronunciation, true)))
}

// WithoutMacrons gives the spelling of passports and most newspapers.
func WithoutMacrons(name string) string { return plainVowels.Replace(name) }

// Where one of these kanji starts with the second vowel of a pair, the pair is no long vowel: Inoue, Matsuura.
var vowelStarts = map[rune]string{'上': "ue", '植': "ue", '内': "uchi", '打': "uchi", '浦': "ura", '氏': "uji", '馬': "uma", '梅': "ume",
	'海': "umi", '牛': "ushi", '臼': "usu", '岡': "oka", '奥': "oku", '沖': "oki", '織': "ori", '尾': "o", '男': "o", '雄': "o", '夫': "o"}

var longVowels = strings.NewReplacer("ou", "ō", "oo", "ō", "uu", "ū", "Ou", "Ō", "Oo", "Ō", "Uu", "Ū", "|", "")

// WithMacrons marks the long vowels of a name that is spelt kana by kana (Ootani). written is its kanji.
func WithMacrons(name, written string) string {
	for at, r := range written {
		if i := strings.LastIndex(name, vowelStarts[r]); at > 0 && vowelStarts[r] != "" && i > 0 && (vowelStarts[r] != "o" || i+1 == len(name)) {
			name = name[:i] + "|" + name[i:]
		}
	}
	return longVowels.Replace(name)
}

var bracketed = regexp.MustCompile(`^[(《]([ぁ-ゖー]+(?:[ ・][ぁ-ゖー]+){0,2}|[ァ-ヶー]+(?:[ ・][ァ-ヶー]+){0,2})[)》、,]`)

// Bracketed returns the kana in brackets at the start of folded text, as in (おち たろう), and
// their size with the bracket before them and the bracket or comma after.
func Bracketed(s string) (reading string, size int) {
	if first := text.First(s); first == '(' || first == '《' {
		if found := bracketed.FindStringSubmatch(s); found != nil {
			return found[1], len(found[0])
		}
	}
	return "", 0
}

// IsRomaji reports whether a word, in any letter case, is made of Japanese syllables.
func IsRomaji(word string) bool {
	word = strings.ToLower(word)
	for word != "" {
		vowel := strings.IndexAny(word, "aiueo")
		switch {
		case vowel >= 0 && syllables[word[:vowel+1]]:
			word = word[vowel+1:]
		case word[0] == 'n' || len(word) > 1 && (word[0] == word[1] || word[:2] == "tc" || word[:2] == "mb" || word[:2] == "mp"):
			word = word[1:]
		default:
			return false
		}
	}
	return true
}

var syllables = func() map[string]bool {
	set := map[string]bool{}
	for kana, sound := range hepburn {
		if !strings.ContainsAny(kana, "ァィゥェォヴ") {
			set[sound] = true
		}
	}
	return set
}()
