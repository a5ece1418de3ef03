// Package kana converts between hiragana, katakana and Hepburn romaji.
package kana

import (
	_ "embed"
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
