package document

import (
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// mirror translates each line by putting its words in capitals and in reverse order.
func mirror(blocks []Block) (all []Translated, _ error) {
	for _, b := range blocks {
		var t Translated
		at := 0
		for line := range strings.SplitSeq(b.Text, "\n") {
			if at > 0 {
				t.Text += "\n"
			}
			for i, word := range slices.Backward(regexp.MustCompile(object+`|[^ `+object+`]+`).FindAllStringIndex(line, -1)) {
				upper := strings.ToUpper(line[word[0]:word[1]])
				t.Links = append(t.Links, text.Link{Source: text.At(word[0], word[1]).Shift(at), Target: text.At(0, len(upper)).Shift(len(t.Text)), Copied: upper == object})
				if t.Text += upper; i > 0 {
					t.Text += " "
				}
			}
			at += len(line) + 1
		}
		all = append(all, t)
	}
	return all, nil
}

func run(format Format, s string) (string, error) {
	var out strings.Builder
	err := Job{format, 20, mirror}.Run(iotest.HalfReader(strings.NewReader(s)), &out)
	return out.String(), err
}

func expect(t *testing.T, format Format, cases map[string]string) {
	t.Helper()
	for s, want := range cases {
		if got, err := run(format, s); err != nil || got != want {
			t.Errorf("%q:\n got %q, %v\nwant %q", s, got, err, want)
		}
	}
}

func TestText(t *testing.T) {
	expect(t, Text, map[string]string{"\ufeffa b\r\n\nc\rd": "B A\r\n\nC\rD", "": ""})
}

func TestHTML(t *testing.T) {
	expect(t, HTML, map[string]string{
		"<p CLASS='x'>\n a <A href=\"?a&b\">b <i>c</i></A>\n d </p>":        "<p CLASS='x'>\n D <A href=\"?a&b\"><i>C</i> B</A> A </p>",
		"<li>a <code>x <b>y</b></code> b <img alt=\"c\"><li>d":              "<li><img alt=\"c\"> B <code>x <b>y</b></code> A<li>D",
		"<p>a <span translate=no>b c</span></p><script>if (a<b) c</script>": "<p><span translate=no>b c</span> A</p><script>if (a<b) c</script>",
		"<div translate=\"NO\">a<p translate=yes>b</p><b>c</b></div>d":      "<div translate=\"NO\">a<p translate=yes>B</p><b>c</b></div>D",
		"<title>a &lt;b&gt; &amp;</title><pre>a  b</pre>":                   "<title>&amp; &lt;B&gt; A</title><pre>a  b</pre>",
		"<ruby>a<rp>(</rp><rt>x</rt><rp>)</rp></ruby> b<ruby>c<rt>y</ruby>": "BC A",
		"a b.<br>C d<a><div>e f</div></a>":                                  "B. A<br>D C<a><div>F E</div></a>",
		"<p translate=no>a<p>b c":                                           "<p translate=no>a<p>C B",
		"<svg><path/><text>a b</text></svg> c":                              "C <svg><path/><text>a b</text></svg>",
	})
}

func TestHTMLKeepsEveryTagAndItsNesting(t *testing.T) {
	rng, tags := rand.New(rand.NewPCG(1, 1)), regexp.MustCompile(`<[^>]*>`)
	var content func(depth int) string
	content = func(depth int) (s string) {
		for range rng.IntN(4) {
			if s += []string{"cat ", "dog", " ", "<br>", "<img>", "<!--c-->", "\n"}[rng.IntN(7)]; depth < 3 && rng.IntN(2) == 0 {
				name := []string{"b", "i", "a", "div"}[rng.IntN(4)]
				s += "<" + name + ">" + content(depth+1) + "</" + name + ">"
			}
		}
		return s
	}
	for range 1500 {
		s := content(0)
		got, err := run(HTML, s)
		var open []string
		for _, tag := range tags.FindAllString(got, -1) {
			if n := len(open) - 1; n >= 0 && tag == "</"+open[n][1:] {
				open = open[:n]
			} else if !slices.Contains([]string{"<br>", "<img>", "<!--c-->"}, tag) {
				open = append(open, tag)
			}
		}
		sorted := func(s string) []string { return slices.Sorted(slices.Values(tags.FindAllString(s, -1))) }
		if err != nil || len(open) > 0 || !slices.Equal(sorted(got), sorted(s)) || strings.Count(got, "CAT") != strings.Count(s, "cat") {
			t.Fatalf("%q gave %q, %v", s, got, err)
		}
	}
}

func TestSubtitles(t *testing.T) {
	const first, second = "00:00:01,000 --> 00:00:02,000", "00:00:02,100 --> 00:00:03,000"
	expect(t, SRT, map[string]string{
		"7\r\n" + first + "\r\naa bb\r\n\r\n9\r\n" + second + "\r\ncc dd":    "7\r\n" + first + "\r\nDD CC\r\n\r\n9\r\n" + second + "\r\nBB AA",
		"1\n" + first + "\n{\\an8}<i>a<b c.</i>\n2\n" + second + "\n12\n\n":  "1\n" + first + "\n{\\an8}<i>C. A<\u2060B</i>\n2\n" + second + "\n12\n\n",
		"1\n" + first + "\n- a b.\n- c d.\n\n2\n" + second + "\n\n":          "1\n" + first + "\nB. A -\nD. C -\n\n2\n" + second + "\n\n",
		"1\n" + first + "\naaaa bbbb cccc dddd eeee ffff\n":                  "1\n" + first + "\nFFFF EEEE DDDD\nCCCC BBBB AAAA\n",
		"1\n" + first + "\na\n\nb\n\n2\n00:00:09,000 --> 00:00:10,000\nc.\n": "1\n" + first + "\nB A\n\n2\n00:00:09,000 --> 00:00:10,000\nC.\n",
	})
	expect(t, VTT, map[string]string{
		"WEBVTT\n\nNOTE a b\n\nid a\n00:01.000 --> 00:02.000 line:0\n<v Ann>a &amp; b&lt;\n\nNOTE c\n": "WEBVTT\n\nNOTE a b\n\nid a\n00:01.000 --> 00:02.000 line:0\n<v Ann>B&lt; &amp; A\n\nNOTE c\n",
	})
}

func TestBadDocumentsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		format   Format
		s, words string
	}{
		{Text, "ab\n\x94\x4c", "byte 3; name its encoding with --encoding"}, {HTML, "a\x00b\x00", "--encoding"}, {Text, "猫\xe7", "byte 3"},
		{SRT, "just text\n", "no cue"}, {SRT, "1\nsoon --> later\n", "line 2"}, {HTML, strings.Repeat("<div>", MaxNesting+1), "512"},
		{SRT, "1\n0:01 --> 0:02\na\n\n2\n0:03 -> 0:04\nb\n", "line 6"},
	} {
		if _, err := run(c.format, c.s); err == nil || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%.40q: got %v", c.s, err)
		}
	}
}

func TestALineFromAPipeIsNotKeptWaiting(t *testing.T) {
	in, pipe := io.Pipe()
	go func() { _, _ = io.WriteString(pipe, "one\ntw") }()
	enough := errors.New("enough")
	err := Lines(in, func(lines, _ []string) error {
		if !slices.Equal(lines, []string{"one"}) {
			t.Errorf("got %q", lines)
		}
		return enough
	})
	if !errors.Is(err, enough) {
		t.Errorf("got %v", err)
	}
}

func FuzzDocuments(f *testing.F) {
	f.Add("1\n00:00:01,000 --> 00:00:02,000\n<i>a,</i>\n\n2\n00:00:02,000 --> 00:00:03,000\nb <b>猫</b>は\n")
	f.Add("<p>a <b>b<br>c</b><code>d<ruby>e<rt>f</p>")
	f.Fuzz(func(t *testing.T, s string) {
		for _, format := range []Format{HTML, SRT, VTT} {
			got, err := run(format, s)
			if fault.StatusOf(err) == fault.Internal || err == nil && text.Validate(got) != nil {
				t.Fatalf("got %q, %v", got, err)
			}
		}
	})
}
