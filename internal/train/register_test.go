package train

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/text"
)

func testMaker(t *testing.T) *maker {
	t.Helper()
	builtIn, err := model.Open("")
	if err != nil {
		t.Fatal(err)
	}
	reader, err := pipeline.NewReader(builtIn, text.Japanese, nil)
	if err != nil {
		t.Fatal(err)
	}
	return &maker{Reader: reader, rng: rand.New(rand.NewPCG(1, 2))}
}

// linkedPair has one link.
func linkedPair(japanese, english, word, translation string) Pair {
	a, b := strings.Index(japanese, word), strings.Index(english, translation)
	return Pair{Text: [2]string{japanese, english}, Links: []Link{newLink(text.At(a, a+len(word)), text.At(b, b+len(translation)))}}
}

func TestRegistersKeepTheEnglishAndTheLinks(t *testing.T) {
	m := testMaker(t)
	for _, c := range [][4]string{
		{"business", "切符を用意した。", "I got a ticket ready.", `^切符を用意(いたしました|させていただきました)。$`},
		{"business", "切符を用意した。", "He got a ticket ready.", `^切符を用意しました。$`},
		{"business", "切符を確認してください。", "Check the ticket.", `^切符を(ご確認|確認を|確認してくださいます|確認していただけます)`},
		{"chat", "切符をなくしてしまった。", "I lost my ticket.", `^切符をなくしちゃった`},
		{"tale", "私立の切符はない", "No private ticket", `^私立の切符はない$`},
		{"headline", "東京は、切符を廃止した。", "Tokyo abolished the ticket.", `^東京、切符を廃止。$`},
		{"subjectless", "私は切符を買った。", "I bought a ticket.", `^切符を買った。$`},
		{"subjectless", "私は切符が好きだ。", "The ticket pleases me.", `^私は切符が好きだ。$`},
	} {
		for range 10 {
			p := m.inRegister(linkedPair(c[1], c[2], "切符", "ticket"), c[0])
			if !regexp.MustCompile(c[3]).MatchString(p.Text[0]) || p.Text[1] != c[2] || p.Links[0].in(text.Japanese).Of(p.Text[0]) != "切符" {
				t.Errorf("%s: %s became %+v", c[0], c[1], p)
			}
		}
	}
}

func TestANameChangesOnBothSidesUnlessItHasAGender(t *testing.T) {
	m, seen := testMaker(t), map[[2]string]bool{}
	m.rename(linkedPair("メアリーが来た。", "Mary came.", "メアリー", "Mary"))
	for range 30 {
		seen[m.rename(linkedPair("トムは寝た。", "Tom slept.", "トム", "Tom")).Text] = true
		if p := m.rename(linkedPair("トムは手を洗った。", "Tom washed his hands.", "トム", "Tom")); !strings.HasPrefix(p.Text[1], "Tom") {
			t.Errorf("got %q", p.Text)
		}
	}
	if len(seen) != 2 || !seen[[2]string{"メアリーは寝た。", "Mary slept."}] {
		t.Errorf("got %v", seen)
	}
}
