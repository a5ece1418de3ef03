package pipeline

import (
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/morph"
)

func TestSplice(t *testing.T) {
	analyzer, err := morph.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, marked := range []string{
		"営業部の森です、|資料を持ってきました。",
		"もう家に帰るよ |明日は早いから",
		"席が空いていませんね、|次の便にしますか?",
		"雨が降ったので、家にいました。",
		"それだけじゃないんだよ、健太。",
		"この件についてはですね、まだ決めていません。",
		"必ず明日には行きます、と彼は言った。",
		"「もう家に帰るよ、眠いから」と彼は言った。",
		"コーヒーにしますか、紅茶にしますか。",
		"駅前に新しくできた、大きな店に行った。",
		"",
	} {
		s := strings.ReplaceAll(marked, "|", "")
		if got := splice(s, analyzer.Analyze(s)); got != max(0, strings.Index(marked, "|")) {
			t.Errorf("%s is cut before %q", marked, s[got:])
		}
	}
}
