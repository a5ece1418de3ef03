package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/engine"
)

func findNames(t *testing.T, s string, options engine.Options) engine.Result {
	t.Helper()
	results, err := builtin(t).SubstituteNames(t.Context(), []string{s}, options)
	if err != nil || results[0].Error != nil {
		t.Fatal(err, results)
	}
	return results[0]
}

func people(r engine.Result) string {
	var spelled []string
	for _, a := range r.Annotations {
		if a.Kind == "person" {
			spelled = append(spelled, a.Target)
		}
	}
	return strings.Join(spelled, ", ")
}

func TestPeopleAreFoundAndSpelled(t *testing.T) {
	for s, want := range map[string]string{
		"この山には高山植物が多い。": "", "王によって法律が定められた。": "", "最上一族は多くの城を築いた。": "Mogami", "アーサー・ウェイリーが訳した。": "Arthur Waley",
		"髙橋さんと越智さんが来た。": "Takahashi, Ochi", "小鳥遊さんは医者だ。": "Takanashi", "福沢諭吉は学者だった。": "Yukichi Fukuzawa", "藤原道長は権力を握った。": "Fujiwara no Michinaga",
		"井上さんと飯田さんが話した。": "Inoue, Iida", "ルイ14世は宮殿を建てた。": "Louis XIV", "習近平は会談した。": "Xi Jinping",
		"トムね、鉛筆をなくしちゃったの。": "Tom", "次はママ、鬼ね": "", "娘はお母さんにおやすみのキスをした。": "", "おきくさんが来た。": "Okiku", "でもさ、おとうさんは怒ると思うよ。": "",
		"中島さんが来た。中島健太（なかしま けんた）は医者だ。": "Nakashima, Kenta Nakashima",
	} {
		if got := people(findNames(t, s, engine.Options{})); got != want {
			t.Errorf("%s: got %q, want %q", s, got, want)
		}
	}
	if got := people(findNames(t, "大谷翔平は笑った。", engine.Options{NameOrder: "surname-first", Macrons: true})); got != "Ōtani Shōhei" {
		t.Errorf("got %q", got)
	}
}

func TestTheCallersNamesWinAndNoGenderIsGuessed(t *testing.T) {
	got := translate(t, "東さんは田中さんに手紙を書いた。", engine.Options{Names: []engine.Name{{Source: "東", Target: "Azuma", Gender: "female"}}}).Text
	if matches(t, got, `Azuma.*Tanaka`); strings.Contains(got, "Mr") {
		t.Errorf("got %q", got)
	}
}

func TestOnlyADocumentSharesSpellings(t *testing.T) {
	lines := []string{"中島（なかしま）さんが来た。", "中島さんは医者だ。"}
	matches(t, translateAll(t, builtin(t), lines, engine.Options{})[1].Text, "Nakajima")
	var out strings.Builder
	if err := builtin(t).TranslateDocument(t.Context(), strings.NewReader(strings.Join(lines, "\n")), &out, engine.Options{}); err != nil {
		t.Fatal(err)
	}
	matches(t, out.String(), "Nakashima.*\n.*Nakashima")
}

func TestTheBestOutputThatRestoresIsKept(t *testing.T) {
	r := findNames(t, "小鳥遊さんは{item}を買った。", engine.Options{})
	results, err := builtin(t).Restore(t.Context(), []string{"He bought QZ2Q.", "Tanaka got QZ2Q.", "Tanaka bought QZ2Q."},
		engine.Options{Plans: []engine.Plan{*r.Plan}, Scores: []float64{-1, -3, -2}})
	if err != nil || r.Text != "田中さんはQZ2Qを買った。" || len(results) != 1 || results[0].Text != "Takanashi bought {item}." {
		t.Errorf("got %q, %+v, %v", r.Text, results, err)
	}
}

func TestAWordIsSpelledAsANameOnlyWhereItIsOne(t *testing.T) {
	for s, want := range map[string]string{
		"原子核は陽子と中性子からできている。": "proton", "昨日、陽子さんと映画を見た。": "Yoko", "今年はサンマの水揚げが少ない。": "catch",
		"金星は地球より小さい。": "Venus", "新幹線は速い。": "Shinkansen",
	} {
		r := translate(t, s, engine.Options{Without: []string{"senses"}})
		if !slices.ContainsFunc(r.Annotations, func(a engine.Annotation) bool { return a.Target == want }) {
			t.Errorf("%s: no %s in %+v", s, want, r.Annotations)
		}
	}
}
