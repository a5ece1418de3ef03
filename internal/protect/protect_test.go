package protect

import (
	"regexp"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/text"
)

func TestFind(t *testing.T) {
	own := []*regexp.Regexp{regexp.MustCompile(`ID\d+`)}
	for _, marked := range []string{
		"詳細は«https://a.example/b_(c)?d=1&e»を見て", "(see «www.example.com/x»).", "«a.b@c.example»まで", "«@taro_1»さん、«#猫の日» です", "«`a < b`»と«ID42»",
		"«%1$s»が«%d»個、«{count}»と«{{name}}»と«${x}»", "50%の人、100%sure、C#と#1", "‹<color=red>›敵‹</color>›だ«\\N[1]»‹\\C[2]›", "a<b かつ c > d",
		"やった‹👨‍👩‍👧🎉›ね‹1️⃣›", "眠い‹(´・ω・`)›", "ごめん‹m(_ _)m›", "東京（とうきょう）と(A・B)と(注)", "‹＼(^o^)／›終わり", "‹★☆★›新発売‹♪›", "‹=====›",
		"«Привет мир»と«안녕»", "«Dvořák»のcafé", "25℃で㍻、…「よし」〜！", "«03-1234-5678»と«v1.2.3»と3-1", "«0x80070057»と«AB-1234»と175cmとPS5、«2024/01/15»", "«https://a.example/日本/頁» と «https://a.example/»を見て", "«config.json»の«max_size»", "‹\ue001›は‹①›",
	} {
		s := strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(marked)
		var edits []text.Edit
		for _, a := range Find(s, own, func(r rune) bool { return r == 'é' || r == 'á' }) {
			edits = append(edits, text.Edit{Span: a.Span, With: map[text.Kind]string{text.Literal: "«" + a.Target + "»", text.Mark: "‹" + a.Target + "›"}[a.Kind]})
		}
		if got, _ := text.Rewrite(s, edits); got != marked {
			t.Errorf("got %s, want %s", got, marked)
		}
	}
}
