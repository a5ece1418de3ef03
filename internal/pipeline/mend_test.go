package pipeline

import (
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

func intoEnglish(t *testing.T) *translator {
	t.Helper()
	m, err := model.Open("")
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := newTranslator(m, text.Japanese, kernels.Available()[0], false)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestMending(t *testing.T) {
	tr := intoEnglish(t)
	for _, c := range []struct {
		written, want string
		names         []string
	}{
		{"Sesen Aks sang with Harris.", "Sesen Aksu sang with Harris.", []string{"Sesen Aksu", "Harris"}},
		{"I met Taka hashi, a poet.", "I met Takahashi, a poet.", []string{"Takahashi"}},
		{"Yamada met a man.", "Yamada met a man.", []string{"Yamada", "Yamada Jr"}},
		{"Yamada met a man.", "Yamada met a man.", []string{"Yamada", "Hamada"}},
		{"Many came.", "Many came.", []string{"Mary"}},
	} {
		s, translation := new(Source), Translation{Text: c.written}
		for _, name := range c.names {
			s.Annotations = append(s.Annotations, text.Annotation{Kind: text.Person, Target: name, Firm: true})
		}
		if tr.mendSpellings(s, &translation); translation.Text != c.want {
			t.Errorf("%q became %q", c.written, translation.Text)
		}
	}

	for _, c := range [][3]string{
		{"認知症は病気だ。", "dementia is a disease.", "Dementia is a disease."},
		{"認知症", "dementia", "dementia"},
		{"npmは速い。", "npm is fast.", "npm is fast."},
		{"アイフォンは高い。", "iPhones are dear.", "iPhones are dear."},
	} {
		translation := Translation{Text: c[1]}
		if tr.mendCapital(&job{unit: new(unit), source: &Source{Text: c[0]}}, &translation); translation.Text != c[2] {
			t.Errorf("%q became %q", c[1], translation.Text)
		}
	}

	stops := Translation{Text: "Wait . . it rained in 2013,. At 9 a.m., so."}
	if tr.mendStops(&stops); stops.Text != "Wait... it rained in 2013. At 9 a.m., so." {
		t.Errorf("got %q", stops.Text)
	}

	u := &unit{item: &item{translator: tr}, annotations: []text.Annotation{{Kind: text.Person, Target: "Hope"}, {Kind: text.Gloss, Target: "dementia"}}}
	for _, c := range [][3]string{
		{"It rained", "Costs rose.", "It rained, costs rose."},
		{"It rained, and", "Dementia spread.", "It rained, and dementia spread."},
		{"It rained,", "Hope left.", "It rained, Hope left."},
		{"It rained,", "Japan won.", "It rained, Japan won."},
		{"It rained,", "I'm wet.", "It rained, I'm wet."},
		{"It rained, so", "Please wait.", "It rained, so please wait."},
		{"Sorry,", "Yes, I did.", "Sorry, yes, I did."},
		{"It rained.", "We left.", "It rained. We left."},
	} {
		if gap, after := u.runOn(c[0], " ", c[1]); c[0]+gap+after != c[2] {
			t.Errorf("got %q, want %q", c[0]+gap+after, c[2])
		}
	}
}

func TestATitleStaysOnlyWhereTheSourceHasOne(t *testing.T) {
	for source, want := range map[string]string{
		"スミスさんが来た。": "Smith came.", "大スタースミスが来た。": "Smith came.", "スミス夫人が来た。": "Mrs. Smith came.",
		"スミスご夫妻が来た。": "Mrs. Smith came.", "ミセス・スミスが来た。": "Mrs. Smith came.", "Mrs. スミスが来た。": "Mrs. Smith came.",
	} {
		at, translation := strings.LastIndex(source, "スミス"), Translation{Text: "Mrs. Smith came."}
		name := text.Annotation{Kind: text.Person, Span: text.At(at, at+len("スミス")), Target: "Smith"}
		if mendTitles(source, []text.Annotation{name}, &translation); translation.Text != want {
			t.Errorf("%s: got %q, want %q", source, translation.Text, want)
		}
	}
}
