package train

import (
	"regexp"
	"strings"

	"github.com/ambimt/ambimt/internal/kana"
)

var (
	capitals = regexp.MustCompile(`\b[A-Z]{2,}\b`)
	aside    = regexp.MustCompile(` ?\([^()]*\)`)
)

// cleanKyoto removes two habits of the Kyoto corpus's English that users do not want: surnames in
// capitals, and explanations in brackets that the Japanese does not have.
func cleanKyoto(japanese, english string) string {
	english = capitals.ReplaceAllStringFunc(english, func(word string) string {
		if strings.Contains(japanese, word) || !kana.IsRomaji(word) || strings.Trim(word, "I") == "" || word == "USA" || word == "NATO" {
			return word
		}
		return word[:1] + strings.ToLower(word[1:])
	})
	if !strings.Contains(japanese, "(") {
		english = strings.TrimSpace(aside.ReplaceAllString(english, ""))
	}
	return english
}
