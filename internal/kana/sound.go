package kana

import "strings"

var fullSize = strings.NewReplacer("ぁ", "あ", "ぃ", "い", "ぅ", "う", "ぇ", "え", "ぉ", "お", "ゎ", "わ", "ゕ", "か", "ゖ", "け", "ぢ", "じ", "づ", "ず", "を", "お", "〜", "ー", "~", "ー", "～", "ー")

var vowels = func() (table ['ゖ' - 'ぁ' + 1]rune) {
	for i := range table {
		sound := Romanise(string('ぁ'+rune(i)), false)
		if at := strings.LastIndexAny(sound, "aiueo"); at >= 0 {
			table[i] = []rune("あいうえお")[strings.IndexByte("aiueo", sound[at])]
		}
	}
	for i, r := range []rune("ゃゅょ") {
		table[r-'ぁ'] = []rune("あうお")[i]
	}
	return table
}()

// Vowel returns the vowel that a hiragana ends in, as a hiragana, or 0.
func Vowel(r rune) rune {
	if r < 'ぁ' || r > 'ゖ' {
		return 0
	}
	return vowels[r-'ぁ']
}

// Sound writes kana so that all spellings of one sound are equal: in full-size hiragana, with one ー for a long vowel.
func Sound(s string) string {
	var out []rune
	vowel := rune(0)
	for _, r := range fullSize.Replace(Hiragana(s)) {
		if r != 'ー' && r != vowel && (vowel != 'お' || r != 'う') && (vowel != 'え' || r != 'い') {
			out, vowel = append(out, r), Vowel(r)
		} else if len(out) == 0 || out[len(out)-1] != 'ー' {
			out = append(out, 'ー')
		}
	}
	return string(out)
}

// WithVowel returns the hiragana of the same consonant with another vowel, as in べ to ば, or 0.
func WithVowel(r, vowel rune) rune {
	for _, row := range []string{"あいうえお", "かきくけこ", "がぎぐげご", "さしすせそ", "ざじずぜぞ", "たちつてと", "だぢづでど", "なにぬねの", "ばびぶべぼ", "ぱぴぷぺぽ", "まみむめも", "らりるれろ"} {
		if strings.ContainsRune(row, r) {
			return []rune(row)[strings.IndexRune("あいうえお", vowel)/len("あ")]
		}
	}
	return 0
}
