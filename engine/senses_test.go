package engine_test

import (
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/train"
)

func senseOf(t *testing.T, e *engine.Engine, sentence, word string, options engine.Options) (engine.Annotation, string) {
	t.Helper()
	results, err := e.TagSenses(t.Context(), []string{sentence}, options)
	if err != nil || results[0].Error != nil {
		t.Fatal(err, results)
	}
	for _, a := range results[0].Annotations {
		if a.Source == word && a.Of(sentence) == word {
			return a, results[0].Text
		}
	}
	t.Fatalf("%s has no sense for %s: %+v", sentence, word, results[0].Annotations)
	return engine.Annotation{}, ""
}

func TestContextChoosesTheSense(t *testing.T) {
	for _, c := range [][3]string{{"会社は売上を伸ばし、大きな利益を出した。", "利益", "profit"}, {"それは国家の利益に反する。", "利益", "interest"}, {"このカレーはとても辛い。", "辛い", "spicy"}} {
		tag, numbered := senseOf(t, builtin(t), c[0], c[1], engine.Options{})
		total := float64(tag.Confidence)
		for _, other := range tag.Alternatives {
			total += float64(other.Confidence)
		}
		if tag.Target != c[2] || math.Abs(total-1) > 0.01 || !strings.Contains(numbered, fmt.Sprintf(" %s_%02d ", c[1], tag.Number)) {
			t.Errorf("%s gives %+v and %s", c[0], tag, numbered)
		}
	}
}

func TestSensesSteerUnlessTheyAreOffOrOverruled(t *testing.T) {
	const sentence = "会社は大きな利益を出した。"
	isSense := func(a engine.Annotation) bool { return a.Kind == "sense" && a.Source == "利益" }
	pinned := translate(t, sentence, engine.Options{Pins: []engine.Pin{{Span: engine.Span{Start: 18, End: 24}, Target: "windfall"}}})
	for i, r := range []engine.Result{translate(t, sentence, engine.Options{}), translate(t, sentence, engine.Options{Without: []string{"senses"}}), pinned} {
		if slices.ContainsFunc(r.Annotations, isSense) != (i == 0) {
			t.Errorf("call %d has %+v", i, r.Annotations)
		}
	}
	matches(t, pinned.Text, "windfall")
	if r := translate(t, "The company made a great effort to develop the area.", engine.Options{}); !slices.ContainsFunc(r.Annotations, func(a engine.Annotation) bool { return a.Kind == "sense" }) {
		t.Errorf("English has no senses: %+v", r.Annotations)
	}
}

func TestALexiconIsLearnedFromATranslationMemory(t *testing.T) {
	tmx, folder := "\ufeff<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<tmx version=\"1.4\"><body>", t.TempDir()
	for _, who := range [][2]string{{"先生", "The teacher"}, {"少年", "The boy"}, {"医者", "The doctor"}, {"父", "My father"}, {"兵士", "The soldier"}, {"友達", "My friend"}} {
		for _, when := range [][2]string{{"昨日", " yesterday"}, {"今日", " today"}, {"", ""}} {
			for _, what := range [][2]string{{"野球場でバットを振った", "swung a bat at the ballpark"}, {"台所でバットを洗った", "washed a tray in the kitchen"},
				{"野球場で旗を振った", "swung a flag at the ballpark"}, {"台所で野菜を洗った", "washed a vegetable in the kitchen"}, {"バットを買った", "bought a bat"}, {"バットを拭いた", "wiped a tray"}} {
				tmx += fmt.Sprintf(`<tu><tuv xml:lang="EN-US"><seg>%s <bpt i="1">&lt;b&gt;</bpt>%s%s.</seg></tuv><tuv xml:lang="ja-JP"><seg>%sは%s<hi>%s</hi>。</seg></tuv></tu>`,
					who[1], what[1], when[1], who[0], when[0], what[0])
			}
		}
	}
	corpus, output := filepath.Join(folder, "memory.TMX"), filepath.Join(folder, "field.amb")
	m, err := model.Open("")
	if err != nil || os.WriteFile(corpus, []byte(tmx+"</body></tmx>"), 0o666) != nil {
		t.Fatal(err)
	}
	tagging := train.Tagging{Rule: train.PaperRule, LeastExamples: 10, Sentences: 1000, Threads: 2}
	if err := train.BuildLexicon(tagging, m, []string{corpus}, output, log.New(io.Discard, "", 0)); err != nil {
		t.Fatal(err)
	}
	e := open(t, engine.Config{Lexicon: output})
	for sentence, want := range map[string]string{"選手は球場でバットを振る。": "bat", "母は台所でバットを洗う。": "tray"} {
		if tag, _ := senseOf(t, e, sentence, "バット", engine.Options{}); tag.Target != want || len(tag.Alternatives) != 1 {
			t.Errorf("%s gives %+v", sentence, tag)
		}
	}
	senseOf(t, e, "会社は利益を出した。", "利益", engine.Options{}) // The built-in words stay.
	tagging.Frequency = 1000
	if err := train.BuildLexicon(tagging, m, []string{corpus}, output, log.New(io.Discard, "", 0)); err == nil || !strings.Contains(err.Error(), "--min-frequency") {
		t.Error(err)
	}
}
