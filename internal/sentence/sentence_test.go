package sentence

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/protect"
)

func TestSplit(t *testing.T) {
	for _, marked := range []string{
		"雨だ。|傘は？|ない！", "彼は「行く。待って！」と言った。|私は待った。", "「行こう。」|「うん。」", "【速報】|雨が降る", "【重要】は赤い。", "えっ！と驚いた。", "すごい！|とても速い。",
		"円周率は3.14です。|（たぶん。）|次へ。", "「閉じない。|次の文。", "楽しい。😀|また来る。", "Yahoo!の検索を使う。",
		"Dr. Lee met J. K. Smith at 5 p.m. on Monday.| It rained.", `"Stop!" she said.| He ran.`, "See https://a.example/b?c=d. e.g. this!| Yes.", "No. 5 is here.",
	} {
		line, got, at := strings.ReplaceAll(marked, "|", ""), "", 0
		for _, span := range Split(line, protect.Find(line, nil, nil)) {
			got, at = got+line[at:span.End]+"|", span.End
		}
		if got != marked+"|" {
			t.Errorf("got %q, want %q", got, marked)
		}
	}
}

func TestOnlyWhiteSpaceLiesBetweenSentences(t *testing.T) {
	rng, parts := rand.New(rand.NewPCG(1, 1)), strings.Split("猫|。|「|」|！| |\u3000|A|.|\"|(|）|と|😀|’|<b>", "|")
	for range 3000 {
		line := ""
		for range rng.IntN(14) {
			line += parts[rng.IntN(len(parts))]
		}
		between, at := "", 0
		for _, span := range Split(line, protect.Find(line, nil, nil)) {
			between, at = between+line[at:span.Start], span.End
		}
		if strings.TrimSpace(between+line[at:]) != "" {
			t.Fatalf("%q lost %q", line, between+line[at:])
		}
	}
}

func TestHalvePrefersAClause(t *testing.T) {
	s := "We bought apples, pears and plums, but the shop had no figs at all today"
	if at := Halve(s, lexicon.English{}.Words(s), Anywhere); !strings.HasPrefix(s[at:], "but") {
		t.Errorf("cut before %q", s[at:])
	}
}
