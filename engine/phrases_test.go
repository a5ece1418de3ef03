package engine_test

import (
	"slices"
	"testing"

	"github.com/ambimt/ambimt/engine"
)

func isPhrase(a engine.Annotation) bool { return a.Kind == "phrase" }

func TestSetPhrases(t *testing.T) {
	for source, want := range map[string]string{
		"いつもお世話になっております。":            `^Thank you for your continued support\.$`,
		"「おかえりなさーい！」":                `^"Welcome back!"$`,
		"お疲れさま〜、また明日ね😊":              `^Thanks for your hard work, see you tomorrow\. ?😊$`,
		"ごめん、財布を家に忘れた。":              `^Sorry, .*(wallet|purse)`,
		"ありがとう、佐藤さん。":                `^Thank you, Sato`,
		"図面を送りましたので、ご検討のほどお願いいたします。": `(?i)sent.*thank you for your consideration\.$`,
		"恐れ入りますが、窓を閉めてください。":         `^I'm sorry to trouble you, but [a-z].* window`,
		"Thanks in advance!":         `^よろしくお願いいたします！$`,
	} {
		r := translate(t, source, engine.Options{})
		if matches(t, r.Text, want); !slices.ContainsFunc(r.Annotations, isPhrase) {
			t.Errorf("%s reports no phrase: %+v", source, r.Annotations)
		}
	}
	matches(t, translate(t, "Thank you.", engine.Options{Style: "plain"}).Text, `^ありがとう。$`)
}

func TestTheCallerOverrulesASetPhrase(t *testing.T) {
	const source = "お誕生日おめでとう。"
	if r := translate(t, source, engine.Options{Without: []string{"phrases"}}); slices.ContainsFunc(r.Annotations, isPhrase) {
		t.Errorf("got %+v", r.Annotations)
	}
	matches(t, translate(t, source, engine.Options{Pins: []engine.Pin{{Span: engine.Span{Start: 3, End: 12}, Target: "Hatchday"}}}).Text, `Hatchday`)
}
