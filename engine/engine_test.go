package engine_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/kernels"
)

func open(t testing.TB, config engine.Config) *engine.Engine {
	t.Helper()
	e, err := engine.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

var shared = sync.OnceValues(func() (*engine.Engine, error) { return engine.Open(engine.Config{}) })

func builtin(t testing.TB) *engine.Engine {
	t.Helper()
	e, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func translateAll(t testing.TB, e *engine.Engine, texts []string, options engine.Options) []engine.Result {
	t.Helper()
	results, err := e.Translate(t.Context(), texts, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if r.Error != nil {
			t.Fatalf("%.80q: %v", r.Source, r.Error)
		}
	}
	return results
}

func translate(t testing.TB, s string, options engine.Options) engine.Result {
	t.Helper()
	return translateAll(t, builtin(t), []string{s}, options)[0]
}

func matches(t *testing.T, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("%q does not match %q", got, pattern)
	}
}

func refused(t *testing.T, err error, status engine.Status, words string) {
	t.Helper()
	if engine.StatusOf(err) != status || !strings.Contains(fmt.Sprint(err), words) {
		t.Errorf("got status %d, %v; want %d, with %q", engine.StatusOf(err), err, status, words)
	}
}

func Example() {
	e, err := engine.Open(engine.Config{})
	if err != nil {
		panic(err)
	}
	results, err := e.Translate(context.Background(), []string{"猫が好きです。"}, engine.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(results[0].Text)
	// Output: I like cats.
}

func TestTextWithoutWordsComesBackUnchanged(t *testing.T) {
	for _, s := range []string{"", " ", "\u3000\n\n", "。", "！？", "-", "……", "「」", "12,345", "😀😀", "(´・ω・`)", "ーーー", "https://example.com/a", "\r\n"} {
		for _, to := range []string{"", "en", "ja"} {
			if got := translate(t, s, engine.Options{To: to}).Text; got != s {
				t.Errorf("%q to %q became %q", s, to, got)
			}
		}
	}
}

func TestWhiteSpaceIsKept(t *testing.T) {
	matches(t, translate(t, "\t水を飲みます。\r\n \r\n\u3000本を読みます。  \n", engine.Options{}).Text, "^\t[^\r\n]*water\\.\r\n \r\n\u3000[^\r\n]*book[^\r\n]*\\.  \n$")
}

func TestEverySentenceIsTranslated(t *testing.T) {
	r := translate(t, "姉は「明日は雪だ。傘が要る」と言った。私は馬を見た！犬も来た？魚を食べた。", engine.Options{})
	matches(t, r.Text, `(?i)snow.*horse.*dog.*fish`)
	if len(r.Sentences) != 4 || strings.Count(r.Text, `"`)%2 != 0 {
		t.Errorf("%d sentences: %q", len(r.Sentences), r.Text)
	}
}

func TestALongSentenceIsCutAndNotTruncated(t *testing.T) {
	var s strings.Builder
	for n := 101; n < 141; n++ {
		fmt.Fprintf(&s, "第%d倉庫には古い机と椅子が置いてあり、", n)
	}
	got := translate(t, s.String()+"最後の倉庫には象がいた。", engine.Options{}).Text
	for n := 101; n < 141; n++ {
		matches(t, got, fmt.Sprint(n))
	}
	matches(t, got, "elephant")
}

func TestStretchedTextDoesNotLoop(t *testing.T) {
	for _, s := range []string{"うわあああああああああああ！！！！！！", "ねえねえねえねえ、まってよぉぉぉぉぉ………", "はははははははははははは", "だめだめだめだめだめだめ"} {
		got := translate(t, s, engine.Options{}).Text
		counts := map[string]int{}
		for _, word := range regexp.MustCompile(`\pL+`).FindAllString(strings.ToLower(got), -1) {
			counts[word]++
			if counts[word] > 6 || len(word) > 24 || len(got) > 120 {
				t.Fatalf("%s: %q", s, got)
			}
		}
	}
}

func TestWidthDoesNotMatter(t *testing.T) {
	if half, full := translate(t, "ﾃﾚﾋﾞのﾘﾓｺﾝがﾍﾞｯﾄﾞの下にあった｡", engine.Options{}), translate(t, "テレビのリモコンがベッドの下にあった。", engine.Options{}); half.Text != full.Text {
		t.Errorf("%q and %q", half.Text, full.Text)
	}
}

func TestOutputIsTheSameOnEveryPath(t *testing.T) {
	batch := []string{"窓を開けてもいいですか。", "佐藤さんは2024年に3億円を寄付した。", "The train leaves at noon.", "森の奥で古い地図を見つけたが、読めなかった。"}
	options := engine.Options{NBest: 2}
	want := translateAll(t, builtin(t), batch, options)
	for i, isa := range kernels.Available() {
		e := open(t, engine.Config{ISA: isa.Name, Threads: 1 + i})
		var group sync.WaitGroup
		for j := range batch {
			group.Go(func() {
				got, err := e.Translate(t.Context(), []string{batch[j], "はい。"}[:1+j%2], options)
				if err != nil || !slices.Equal(got[0].NBest, want[j].NBest) {
					t.Errorf("%s: got %v, %v; want %v", isa.Name, got, err, want[j].NBest)
				}
			})
		}
		group.Wait()
	}
}

func TestNBestIsOrderedAndDistinct(t *testing.T) {
	r := translate(t, "この本はとても面白かった。", engine.Options{NBest: 4})
	if n := r.NBest; len(n) < 3 || n[0].Text != r.Text || n[0].Text == n[1].Text || n[0].Score < n[1].Score || n[1].Score < n[2].Score {
		t.Errorf("got %v", n)
	}
}

// Random mixtures of words, numbers, literal text and odd characters, in both directions.
func TestNothingFirmIsEverLost(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	literals := []string{"https://a.example/x?y=1", "me@example.org", "%1$s", "{count}", "`ls -l`", "<color=red>", `\N[1]`, "👨‍👩‍👧", "(^_^)", "Привет", "\ue003", "★☆"}
	words := [][]string{{"猫が", "公園で", "走った", "。", "、", "48213人", "は", "「", "」", "\n", "田中さん", "ｶﾞｽ", "㍻"}, {"the cat", "ran", "in a park", ".", ",", "48213", "\"", "\n", "(", "Mr. Smith", "ﬁne"}}
	for i := range 120 {
		parts, own := []string{}, words[i%2]
		for range 1 + rng.IntN(14) {
			if parts = append(parts, own[rng.IntN(len(own))]); rng.IntN(3) == 0 {
				parts = append(parts, " "+literals[rng.IntN(len(literals))]+" ")
			}
		}
		s := strings.Join(parts, strings.Repeat(" ", i%2))
		r := translate(t, s, engine.Options{To: []string{"en", "ja"}[i%2], Beam: 1 + i%3})
		for _, kept := range append(literals, "\n") {
			if strings.Count(r.Text, kept) != strings.Count(s, kept) {
				t.Errorf("%q gave %q, with another count of %q", s, r.Text, kept)
			}
		}
		for _, a := range r.Annotations {
			if _, found := a.Find(r.Text); a.Of(s) != a.Source || a.Firm && !a.Kind.Verbatim() && !found {
				t.Errorf("%q gave %q, against %+v", s, r.Text, a)
			}
		}
	}
}

func TestManyLiteralsInOneSentence(t *testing.T) {
	var s strings.Builder
	for n := range 50 {
		fmt.Fprintf(&s, "{v%d}と", n)
	}
	got := translate(t, s.String()+"猫がいる。", engine.Options{}).Text
	for n := range 50 {
		if strings.Count(got, fmt.Sprintf("{v%d}", n)) != 1 {
			t.Fatalf("{v%d} is not once in %q", n, got)
		}
	}
}

func TestTermsAndPinsHold(t *testing.T) {
	terms := []engine.Term{{Source: "魔石", Target: "mana crystal"}, {Source: "魔石の剣", Target: "Crystalblade™", Exact: true}, {Source: "倒す", Target: "vanquish"}}
	matches(t, translate(t, "魔石の剣で竜を倒した。魔石を三つ拾った。", engine.Options{Terms: terms}).Text, `Crystalblade™.*\. .*mana crystals?`)
	matches(t, translate(t, "勇者は竜を倒した。", engine.Options{Terms: terms}).Text, `vanquished`)
	matches(t, translate(t, "I found two mana crystals.", engine.Options{Terms: terms}).Text, `魔石`)
	matches(t, translate(t, "魔石、魔石！", engine.Options{Terms: terms}).Text, `^[ -~]+$`)
	pin := engine.Pin{Span: engine.Span{Start: 4, End: 6}, Target: "benefit"}
	matches(t, translate(t, "😀彼は利益を得た。", engine.Options{Offsets: "utf16", Pins: []engine.Pin{pin}}).Text, `benefit`)
}

func TestOffsetsAreInTheCallersUnit(t *testing.T) {
	for unit, want := range map[string]engine.Span{"bytes": {Start: 10, End: 21}, "codepoints": {Start: 3, End: 8}, "utf16": {Start: 4, End: 9}} {
		annotations := translate(t, "😀彼は70億ドルを得た。", engine.Options{Offsets: unit}).Annotations
		if i := slices.IndexFunc(annotations, func(a engine.Annotation) bool { return a.Target == "$7 billion" }); i < 0 || annotations[i].Span != want {
			t.Errorf("%s: %+v", unit, annotations)
		}
	}
}

func TestABadItemFailsAlone(t *testing.T) {
	results, err := builtin(t).Translate(t.Context(), []string{"犬\xff", "犬です。", strings.Repeat(" ", engine.MaxItemBytes+1)}, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	refused(t, results[0].Error, engine.InvalidText, "byte 3")
	matches(t, results[1].Text, "dog")
	refused(t, results[2].Error, engine.TooLarge, "64 MiB")
	_, err = builtin(t).Translate(t.Context(), make([]string, engine.MaxBatchItems+1), engine.Options{})
	refused(t, err, engine.TooLarge, "in parts")
}

func TestBadOptionsNameTheCure(t *testing.T) {
	for data, words := range map[string]string{
		`{"baem": 2}`: `did you mean "beam"`, `{"beam": "2"}`: "a whole number", `[1]`: "JSON object", `{} {}`: "nothing after it",
		`{"beam": 99}`: "from 1 to 32", `{"to": "fr"}`: "ja or en", `{"without": ["name"]}`: `did you mean "names"`,
		`{"protect": ["("]}`: "protect", `{"pins": [{"item": 1}]}`: "item 1", `{"terms": [{"source": "猫"}]}`: "term 0",
	} {
		options, err := engine.Decode[engine.Options]([]byte(data))
		if err == nil {
			_, err = builtin(t).Translate(t.Context(), []string{"猫"}, options)
		}
		refused(t, err, engine.InvalidArgument, words)
	}
}

func FuzzOptions(f *testing.F) {
	f.Add(`{"to": "en", "pins": [{"start": 0, "end": 3, "target": "x"}], "offsets": "utf16", "protect": ["a+"]}`)
	f.Add(`{"plans": [{"version": 1, "swaps": [{"stand_in": "a", "expect": ["b"], "target": "c"}]}], "scores": [1]}`)
	f.Fuzz(func(t *testing.T, data string) {
		options, err := engine.Decode[engine.Options]([]byte(data))
		if err == nil {
			_, err = builtin(t).Restore(t.Context(), []string{"猫 b's"}, options)
		}
		if status := engine.StatusOf(err); status != engine.OK && status != engine.InvalidArgument {
			t.Fatal(err)
		}
	})
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := builtin(t).Translate(ctx, slices.Repeat([]string{"長い文章を訳しています。"}, 2000), engine.Options{Progress: func(bytes int) {
		if bytes > 0 {
			cancel()
		}
	}})
	refused(t, err, engine.Cancelled, "cancel")
}

func TestADamagedBundleIsRefused(t *testing.T) {
	data, err := os.ReadFile("../models/builtin/ja-en.amb")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "own.amb")
	write := func(data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(data)
	matches(t, translateAll(t, open(t, engine.Config{Model: path}), []string{"犬です。"}, engine.Options{})[0].Text, "dog")
	data[len(data)/2] ^= 1
	write(data)
	results, _ := open(t, engine.Config{Model: filepath.Dir(path)}).Translate(t.Context(), []string{"犬です。"}, engine.Options{})
	refused(t, results[0].Error, engine.BadModel, "damaged")
	write(data[:len(data)/2])
	_, err = engine.Open(engine.Config{Model: path})
	refused(t, err, engine.BadModel, "cut short")
}

func TestTokenize(t *testing.T) {
	results, err := builtin(t).Tokenize(t.Context(), []string{"ﾊﾟﾝを食べた。㈱山田", strings.Repeat("ヌ", 20000), "She can't go."}, engine.Options{Pieces: true})
	if err != nil {
		t.Fatal(err)
	}
	if r := results[0]; r.Text != "ﾊﾟﾝ を 食べ た 。 ㈱ 山田" || r.Tokens[2].Base != "食べる" || r.Tokens[0].Base != "パン" || len(r.Sentences) != 2 || r.Pieces == nil {
		t.Errorf("got %+v", r)
	}
	if strings.ReplaceAll(results[1].Text, " ", "") != results[1].Source || results[2].Text != "She can 't go ." {
		t.Errorf("got %.60q and %q", results[1].Text, results[2].Text)
	}
}

func TestTheShortlistHasTheWordsThatGrammarCallsFor(t *testing.T) {
	for s, pattern := range map[string]string{
		"そろそろ駅へ戻りましょう。": `^Let`, "猫でもそれくらいは分かる。": `^Even`, "兄たちは庭でチェスをしていた。": `playing chess`,
	} {
		matches(t, translate(t, s, engine.Options{}).Text, pattern)
	}
}

func TestANumeralInAnIdiomIsNoNumber(t *testing.T) {
	for s, pattern := range map[string]string{
		"祖母が七面鳥を焼いた。": `turkey`, "今朝はひどい二日酔いだ。": `hangover`, "この店には2度と来ない。": `again`,
	} {
		got := translate(t, s, engine.Options{}).Text
		if matches(t, got, pattern); regexp.MustCompile(`seven|two|twice|\d`).MatchString(got) {
			t.Errorf("%s has a number: %s", s, got)
		}
	}
	for _, s := range []string{"二枚目の紙を見て。", "観客は三百人だった。", "十二分かかった。", "十月十日に会おう。", "三週間前に来た。", "気温は2度と低い。"} {
		isNumber := func(a engine.Annotation) bool { return a.Kind == "number" && a.Firm }
		if r := translate(t, s, engine.Options{}); !slices.ContainsFunc(r.Annotations, isNumber) {
			t.Errorf("%s lost its number: %s", s, r.Text)
		}
	}
}

func TestCodesNumbersAndRareCharactersComeThrough(t *testing.T) {
	for s, pattern := range map[string]string{
		"０６－９８７６－５４３２に電話した。": `06-9876-5432`, "2031/07/09 18:45に着く。": `2031/07/09.*18:45|18:45.*2031/07/09`, "エラー0x8badf00dが出た。": `0x8badf00d`,
		"気温はマイナス12度だ。": `(-|minus )12|12 degrees below zero`, "VS Codeが動かない。": `VS Code`, "𠮷田さんが来た。": `Yoshida`, "彼は顰蹙を買った。": `^[ -~]+$`, "𪚥という字を見た。": `𪚥`,
		"4割安い。": `40%|(40|[Ff]orty) percent`, "会社は9000万ドルを失った。": `[^T]\$90 million|90 million dollars`, "@ken おはよう #朝活": `^@ken .* #朝活$`,
	} {
		matches(t, translate(t, s, engine.Options{}).Text, pattern)
	}
}
