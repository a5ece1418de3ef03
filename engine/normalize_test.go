package engine_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/engine"
)

func normalize(t *testing.T, s string, options engine.Options) engine.Result {
	t.Helper()
	results, err := builtin(t).Normalize(t.Context(), []string{s}, options)
	if err != nil || results[0].Error != nil {
		t.Fatal(s, err, results)
	}
	return results[0]
}

func TestRepairsAndTheirLabels(t *testing.T) {
	for _, c := range [][3]string{
		{"きゅうじつしゅっきん", "休日出勤", "kana_spelling"}, {"編集部はかしこい。", "編集部は賢い。", "kana_spelling"}, {"キモチワルイ！", "気持ち悪い！", "kana_spelling"},
		{"すごーーい！", "すごい！", "non_canonical"}, {"かなちい", "悲しい", "non_canonical"}, {"これはやべえ。", "これはやばい。", "non_canonical"},
		{"元気だょ。", "元気だよ。", "non_canonical"}, {"道を知らん。", "道を知らない。", "non_canonical"},
		{"地味なアプデだが", "地味なアップデートだが", "abbreviation"}, {"漢検を受けた。", "漢字検定を受けた。", "abbreviation"},
		{"また負けたwww", "また負けた(笑)", "slang"}, {"弱すぎて草", "弱すぎて(笑)", "slang"}, {"そうやで。", "そうだよ。", "style"},
		{"ふいんきがいい。", "雰囲気がいい。", "misconversion"}, {"駅迄歩いた。", "駅まで歩いた。", "kanji_spelling"},
		{"ﾃｽﾄは１２０点。", "テストは120点。", "special_characters"}, {"分かりました すぐ行きます", "分かりました。すぐ行きます。", "sentence_end"},
		{"田中さんが来た。", "", "proper_noun"}, {"What is this place about?", "", "other_language"}, {"(´・ω・`)", "", "non_sentence"},
		{"糞野郎が来た。", "", "adult"}, {"爆盛タピオカ丼を食べた。", "", "compound"}, {"(ﾟДﾟ)ｱｱ", "(ﾟДﾟ)アア", "special_characters"},
	} {
		r := normalize(t, c[0], engine.Options{})
		if c[1] == "" {
			c[1] = c[0]
		}
		if r.Text != c[1] || !slices.ContainsFunc(r.Annotations, func(a engine.Annotation) bool { return string(a.Kind) == c[2] }) {
			t.Errorf("%s gives %s with %+v, not %s with %s", c[0], r.Text, r.Annotations, c[1], c[2])
		}
	}
}

func TestWhatIsRightIsLeftAlone(t *testing.T) {
	for _, s := range []string{"さくらちゃんとひなたが来た。", "庭の草を刈った。", "これは草です。", "室町幕府（むろまちばくふ）を開いた。", "えっ、お越しになるの？",
		"ヴォルタは電池を作った。", "https://example.com/ｗｗｗ を見た。", "10〜20人が来た。", "東京ー大阪を走る。", "大笑。", "ピカチュウとイーブイ。", "", "\r\n"} {
		if r := normalize(t, s, engine.Options{Protect: []string{"https://\\S+"}}); r.Text != s {
			t.Errorf("%s became %s", s, r.Text)
		}
	}
	if r := normalize(t, "アプデの日。", engine.Options{Terms: []engine.Term{{Source: "アプデ", Target: "Patch"}}}); r.Text != r.Source {
		t.Errorf("a term became %s", r.Text)
	}
}

func TestNormalisingIsStableAndMapsBack(t *testing.T) {
	parts := strings.Fields("きゅうじつ すごーい アプデ www 草 ｗ ﾃｽﾄ ＡＢ やべえ やで ねん ー ぁ っ 〜 猫 は を 行く です ました 田中 さん 😀 (´・ω・`) 。 ！！！！ （ ） 笑 {x} ゎ 迄 かなちい ん")
	parts = append(parts, " ", "\n", "\r\n")
	rng := rand.New(rand.NewPCG(6, 6))
	for range 3000 {
		var source string
		for range rng.IntN(9) {
			source += parts[rng.IntN(len(parts))]
		}
		r, rebuilt, at := normalize(t, source, engine.Options{}), "", 0
		for _, e := range r.Edits {
			rebuilt, at = rebuilt+source[at:e.Start]+r.Text[e.TextStart:e.TextEnd], e.End
		}
		if again := normalize(t, r.Text, engine.Options{}).Text; again != r.Text || rebuilt+source[at:] != r.Text {
			t.Errorf("%q gives %q, then %q; its edits %v give %q", source, r.Text, again, r.Edits, rebuilt+source[at:])
		}
		for _, a := range r.Annotations {
			if a.Source != a.Of(source) || a.Source == "" {
				t.Errorf("%q has %+v", source, a)
			}
		}
	}
}

func TestTranslationReadsTheRepairedText(t *testing.T) {
	matches(t, translate(t, "かなちい", engine.Options{}).Text, "(?i)sad")
	r := translate(t, "また負けたwww", engine.Options{})
	if matches(t, r.Text, " lol$"); r.Annotations[len(r.Annotations)-1].Kind != "slang" {
		t.Errorf("%+v", r.Annotations)
	}
}
