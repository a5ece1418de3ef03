package numbers

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
)

func targets(found []text.Annotation) string {
	var all []string
	for _, a := range found {
		all = append(all, a.Target)
	}
	return strings.Join(all, "|")
}

func TestJapanese(t *testing.T) {
	analyzer, err := morph.Load()
	if err != nil {
		t.Fatal(err)
	}
	for s, want := range map[string]string{
		"70億人": "7 billion", "1億2000万円": "120 million yen", "3.5万ドル": "$35,000", "1万2345個": "12,345", "三百二十五人": "325", "5千円": "5,000 yen", "12.5%増": "12.5%", "気温はマイナス5度": "-5", "気温は-3度": "-3", "3-1で勝つ": "3|1", "10:30に": "10:30", "1兆5000億": "1.5 trillion",
		"二〇二四年": "2024", "千九百九十五年": "1995", "1,234,567件": "1,234,567", "007番": "007", "1億2345万6789": "123,456,789",
		"令和元年": "2019", "平成三十一年4月30日": "2019|April|30", "昭和64年": "1989", "3割引き": "30%", "打率三割二分五厘": "32.5%", "3分の2が": "two-thirds",
		"7時半": "7:30", "15時に": "3 p.m.", "9時5分": "9:05", "3時間": "3", "猫が三匹": "three", "二人で": "two", "3か月": "3",
		"千葉の八百屋": "", "十分に休む": "", "数十万人": "", "一緒に一番を": "", "二三日": "", "万が一": "", "PS5を": "",
	} {
		if got := targets(Find(text.Japanese, s, morph.Words(analyzer.Analyze(s)))); got != want {
			t.Errorf("%s: got %q, want %q", s, got, want)
		}
	}
}

func TestEnglish(t *testing.T) {
	for s, want := range map[string]string{
		"7 billion people": "70億", "$2.5 million": "250万", "twenty-one cats": "21", "three hundred and five": "305", "a thousand and one": "1000",
		"on May 5, 2020": "5月|5|2020", "May I go?": "", "one of them": "", "two three": "2|3", "12,000 yen": "12,000", "£3m": "300万",
	} {
		if got := targets(Find(text.English, s, lexicon.English{}.Words(s))); got != want {
			t.Errorf("%s: got %q, want %q", s, got, want)
		}
	}
}

func TestEveryJapaneseWritingReadsBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		want := new(big.Rat).Mul(big.NewRat(1+rng.Int64N(99999), 1), power(rng.Int64N(11)))
		for _, written := range inJapanese(want) {
			if got, size := numeral(written + "個"); got == nil || got.Cmp(want) != 0 || size != len(written) {
				t.Fatalf("%s read as %v", written, got)
			}
		}
	}
}
