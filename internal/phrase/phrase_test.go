package phrase

import (
	"slices"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/text"
)

func TestEveryWayOfEveryRowIsFound(t *testing.T) {
	for from, table := range map[text.Language]string{text.Japanese: japaneseTable, text.English: englishTable} {
		for _, row := range text.Table(table) {
			for _, way := range expand(row[0]) {
				if got, _ := Translate(from, way, false); got != row[1] || strings.ContainsAny(way, "(|)") || text.Folded(way) != way {
					t.Errorf("%s gives %q, not %q", way, got, row[1])
				}
			}
		}
	}
}

func TestExpand(t *testing.T) {
	if got := slices.Sorted(slices.Values(expand("(|a)b(c|d)"))); !slices.Equal(got, []string{"abc", "abd", "bc", "bd"}) {
		t.Errorf("got %q", got)
	}
}

func TestTheEndOfTheSourceCarriesOver(t *testing.T) {
	for _, c := range []struct {
		from         text.Language
		source, want string
		plain        bool
	}{
		{text.Japanese, "ありがとう。", "Thank you.", false},
		{text.Japanese, "ありがとうっ!", "Thank you!", false},
		{text.Japanese, "ごめん...", "Sorry...", false},
		{text.Japanese, "了解、", "Got it,", false},
		{text.Japanese, "そうですか。", "I see.", false},
		{text.Japanese, "そうですか?", "Is that so?", false},
		{text.Japanese, "ありがとう?", "", false},
		{text.Japanese, "ありがとうの気持ち", "", false},
		{text.English, "You’re welcome!", "どういたしまして！", true},
		{text.English, "GOOD MORNING.", "おはようございます。", false},
		{text.English, "Good morning", "おはよう。", true},
	} {
		if got, _ := Translate(c.from, c.source, c.plain); got != c.want {
			t.Errorf("%s gives %q, not %q", c.source, got, c.want)
		}
	}
}

func TestOpening(t *testing.T) {
	for s, want := range map[string]string{"了解、すぐ行く。": "了解、", "ごめん、と彼は言った。": "", "了解、": "", "以上です、先生。": "", "雨が降り、風も吹いた。": ""} {
		if got := s[:Opening(s)]; got != want {
			t.Errorf("%s opens with %q, not %q", s, got, want)
		}
	}
}

func TestClosing(t *testing.T) {
	for s, want := range map[string]string{
		"明日は休みますので、よろしくお願いします。":                    "よろしくお願いします。",
		"工事をしますが、何卒、よろしくお願いします。":                   "何卒、よろしくお願いします。",
		strings.Repeat("雨が降り、", 40) + "もう帰るね、おやすみ": "おやすみ",
		"来てくれて、ありがとう。":                             "",
		"おいしそうなので、いただきます。":                         "",
		"駅から、お気をつけて。":                              "",
		"、":                                        "",
	} {
		if at := Closing(s); (at == 0) != (want == "") || at > 0 && s[at:] != want {
			t.Errorf("%s closes with %q, not %q", s, s[at:], want)
		}
	}
}
