package pipeline

import (
	"testing"

	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
)

func TestPlainStatementsBecomePolite(t *testing.T) {
	analyzer, err := morph.Load()
	if err != nil {
		t.Fatal(err)
	}
	for plain, want := range map[string]string{
		"大臣は言った。": "大臣は言いました。", "本を読んだ。": "本を読みました。", "長崎に拠点を置く。": "長崎に拠点を置きます。", "報告された。": "報告されました。",
		"勝利した。": "勝利しました。", "伝えられている。": "伝えられています。", "彼が来る。": "彼が来ます。", "雨だった。": "雨でした。", "事実である。": "事実です。",
		"誰も待たなかった。": "誰も待ちませんでした。", "金がない。": "金がありません。", "海は広かった。": "海は広かったです。", "晴れるだろう。": "晴れるでしょう。",
		"本を買いました。": "本を買いました。", "早く行け。": "早く行け。", "「行った。」": "「行った。」", "赤い花。": "赤い花。",
	} {
		got := plain
		if edit, ok := PoliteEnding(plain, analyzer.Analyze(plain)); ok {
			got, _ = text.Rewrite(plain, []text.Edit{edit})
		}
		if got != want {
			t.Errorf("%s gives %s, not %s", plain, got, want)
		}
	}
}
