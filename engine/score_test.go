package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/engine"
)

const (
	easy = "私は学生です。"
	hard = "嘉休は涅槃宗の空禅に帰依し、洛中の富士屋にて反魂丹なる薬を鬻ぎつつ、南蛮吹きの秘法をば子孫に伝えたとの由である。"
)

func score(t *testing.T, texts ...string) []engine.Result {
	t.Helper()
	results, err := builtin(t).Score(t.Context(), texts, engine.Options{FlagUnder: 0.5})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestAnItemHasItsLowestScores(t *testing.T) {
	r := score(t, easy, hard, easy+hard, "")
	if r[0].Flagged || !r[1].Flagged || *r[2].Suitability != *r[1].Suitability || *r[2].Sentences[0].Suitability != *r[0].Suitability || *r[3].Suitability != 1 {
		t.Errorf("got %s, %s, %s, %s", r[0].Text, r[1].Text, r[2].Text, r[3].Text)
	}
	both := translate(t, easy+hard, engine.Options{FlagUnder: 0.5})
	if s := both.Sentences; *both.Suitability != *r[1].Suitability || *both.Confidence != *s[1].Confidence || s[0].Flagged || !s[1].Flagged {
		t.Errorf("got confidence %v and %v", *s[0].Confidence, *s[1].Confidence)
	}
}

func TestReasonsPointAtTheirCause(t *testing.T) {
	long := strings.Repeat("駅の前の店の横の", 6) + "道。"
	for s, want := range map[string]string{
		"ﾒﾓ：小鳥遊さんが来た。": "rare_name 小鳥遊", "それを見てワロタ。": "slang ワロタ", "ペグモリャンを食べた。": "unknown_word ペグモリャン", long: "long_clause " + long,
	} {
		reasons := score(t, s)[0].Reasons
		if !slices.ContainsFunc(reasons, func(r engine.Reason) bool { return string(r.Kind)+" "+r.Of(s) == want && r.Source == r.Of(s) }) {
			t.Errorf("%s: got %v", s, reasons)
		}
	}
	if reasons := score(t, easy)[0].Reasons; reasons != nil {
		t.Errorf("got %v", reasons)
	}
}

func TestDoubtsLinkBothTexts(t *testing.T) {
	r := translate(t, "😀"+hard+hard, engine.Options{})
	for _, d := range r.Doubts {
		if d.Of(r.Text) != d.Word || d.SourceEnd > len(r.Source) || d.SourceStart < len("😀") {
			t.Errorf("got %+v", d)
		}
	}
	if len(r.Doubts) == 0 {
		t.Errorf("no word of %q is doubted", r.Text)
	}
}

func TestPreEditingNeverLowersConfidenceOrLosesAnAside(t *testing.T) {
	s := strings.Replace(hard, "富士屋", "富士屋（寛永期に48213両で開いた書林）", 1)
	edited, plain := translate(t, s, engine.Options{}), translate(t, s, engine.Options{Without: []string{"preedit"}})
	if *edited.Confidence < *plain.Confidence || strings.Count(strings.ReplaceAll(edited.Text, ",", ""), "48213") != 1 {
		t.Errorf("got %q for %q", edited.Text, plain.Text)
	}
}
