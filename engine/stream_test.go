package engine_test

import (
	"io"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/engine"
)

// streamed pushes s in parts of a size, and returns what was committed before the flush, and all of it.
func streamed(t *testing.T, s string, size int) (early, all string) {
	t.Helper()
	stream, err := builtin(t).Stream(engine.Options{})
	for ; err == nil && s != ""; s = s[min(size, len(s)):] {
		err = stream.Push(t.Context(), s[:min(size, len(s))])
		early += stream.Pull().Text
	}
	if err == nil {
		err = stream.Flush(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return early, early + stream.Pull().Text
}

func TestAStreamCommitsEarlyAndLosesNothing(t *testing.T) {
	early, all := streamed(t, "Yesterday in Paris, my mother bought 48213 books at https://a.example/x and went home. The dog barked\nThe cat slept", 3)
	matches(t, early, "パリ")
	matches(t, all, `パリ.*。犬[^\n]*\n[^\n]*猫`)
	if strings.Count(all, "https://a.example/x") != 1 || strings.Count(all, "48213") != 1 {
		t.Errorf("got %q", all)
	}
}

func TestAStreamTakesJapaneseCutInsideACharacter(t *testing.T) {
	early, all := streamed(t, "私は犬を見ました。猫は寝ています", 2)
	matches(t, early, `dog\.`)
	matches(t, all, `dog\. .*cat`)
}

func TestSpeechWithNoStopsKeepsUp(t *testing.T) {
	early, all := streamed(t, strings.Repeat("and then we went to the park with the dog and um we had lunch ", 12), 5)
	if len(early) < len(all)*3/4 {
		t.Errorf("only %d of %d bytes came before the end", len(early), len(all))
	}
}

func TestDocumentsThroughTheModel(t *testing.T) {
	html := engine.Options{Format: "html"}
	matches(t, translate(t, `<p>私は<a href="/x?a=1&amp;b">図書館</a>で<b>新聞</b>を読みました。</p>`, html).Text, `^<p>I .*<b>[^<]*newspaper[^<]*</b>.*<a href="/x\?a=1&amp;b">[^<]*library</a>\.</p>$`)
	matches(t, translate(t, "<p>記号 &lt;script&gt; と <code>a&lt;b</code> を使います。</p>", html).Text, `&lt;script&gt;.*<code>a&lt;b</code>`)
	if wrapped, flat := translate(t, "<p>The shop is\n   closed on\n Sundays.</p>", html), translate(t, "<p>The shop is closed on Sundays.</p>", html); wrapped.Text != flat.Text {
		t.Errorf("%q and %q", wrapped.Text, flat.Text)
	}
	const first, second = "1\n00:00:01,000 --> 00:00:02,000\n", "\n\n2\n00:00:02,000 --> 00:00:03,000\n"
	got := translate(t, first+"私は昨日、公園で"+second+"大きな犬を見ました。\n", engine.Options{Format: "srt"}).Text
	if whole := translate(t, "私は昨日、公園で大きな犬を見ました。", engine.Options{}).Text; strings.Replace(got, second, " ", 1) != first+whole+"\n" {
		t.Errorf("got %q for %q", got, whole)
	}
}

func TestDecoded(t *testing.T) {
	for data, want := range map[string]string{"\x94\x4c": "猫", "\x94\x4c\xff": ""} {
		in, _ := engine.Decoded(strings.NewReader(data), "Shift_JIS")
		if got, err := io.ReadAll(in); (err != nil) != (want == "") || err == nil && string(got) != want {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestSegmentsAreCommittedAsTheyAreCut(t *testing.T) {
	const line = "The scientists explained the new technology of the analysis to 25 students in the morning."
	for _, policy := range []string{"segments", "context"} {
		r, err := builtin(t).Replay(t.Context(), line, engine.Options{To: "ja", Policy: policy})
		if err != nil || len(r.Chunks) < 2 || r.Chunks[0].Read != 7 || !strings.Contains(r.Text, "25") {
			t.Errorf("%s: %+v, %v", policy, r, err)
		}
	}
	if _, err := builtin(t).Stream(engine.Options{Policy: "segments"}); engine.StatusOf(err) != engine.InvalidArgument {
		t.Error(err)
	}
}
