package text

import (
	"strings"
	"unicode"
)

// Language is Japanese or English. It indexes arrays that hold something for each.
type Language int

// The languages.
const (
	Japanese Language = iota
	English
)

// Other returns the other language.
func (l Language) Other() Language { return 1 - l }

func (l Language) String() string { return [...]string{"ja", "en"}[l] }

// Direction names translation out of l, as in "ja-en".
func (l Language) Direction() string { return l.String() + "-" + l.Other().String() }

// ParseLanguage reads "ja" or "en".
func ParseLanguage(code string) (Language, bool) {
	if strings.EqualFold(code, "en") {
		return English, true
	}
	return Japanese, strings.EqualFold(code, "ja")
}

// IsHiragana includes the long-vowel mark.
func IsHiragana(r rune) bool { return 'ぁ' <= r && r <= 'ゞ' || r == 'ー' }

// IsKatakana includes the long-vowel mark, but not half-width forms.
func IsKatakana(r rune) bool { return 'ァ' <= r && r <= 'ヺ' || 'ー' <= r && r <= 'ヾ' }

// IsKanji includes the repetition mark 々.
func IsKanji(r rune) bool { return r >= '⺀' && unicode.Is(unicode.Han, r) || r == '〆' }

// IsJapanese reports whether r is kana of any width, or kanji.
func IsJapanese(r rune) bool {
	return r >= '⺀' && (IsHiragana(r) || IsKatakana(r) || IsKanji(r) || 'ｦ' <= r && r <= 'ﾟ')
}

// IsLatin reports whether r is a letter of the Latin script.
func IsLatin(r rune) bool {
	return 'a' <= r|0x20 && r|0x20 <= 'z' || r >= 0xAA && unicode.Is(unicode.Latin, r)
}

// IsDigit reports whether r is an ASCII digit.
func IsDigit(r rune) bool { return '0' <= r && r <= '9' }

// IsASCII reports whether r is ASCII.
func IsASCII(r rune) bool { return r <= unicode.MaxASCII }

// Writes reports whether r is a letter of the language.
func (l Language) Writes(r rune) bool {
	if l == English {
		return IsLatin(r)
	}
	return IsJapanese(r) && !strings.ContainsRune("ーｰ゛゜ﾞﾟ", r)
}

// Capitalise puts the first letter of s in upper case.
func Capitalise(s string) string {
	first := First(s)
	if !unicode.IsLower(first) {
		return s
	}
	return string(unicode.ToUpper(first)) + s[len(string(first)):]
}

// IsWordCharacter reports whether r is a letter of either language, or a digit.
func IsWordCharacter(r rune) bool { return IsLatin(r) || IsDigit(r) || IsJapanese(r) }
