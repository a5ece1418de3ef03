package metrics

import (
	"math"
	"slices"
	"testing"
)

func TestValuesWorkedOutByDefinition(t *testing.T) {
	for _, c := range []struct {
		metric            Metric
		output, reference string
		want              float64
	}{
		{BLEU("13a", Tokenise13a), "a b c d x", "a b c d e", 100 * math.Pow(4.0/5*3/4*2/3*1/2, 0.25)},
		{BLEU("13a", Tokenise13a), "", "a", 0},
		{ChrF, "ab", "a c", 25},
		{WER, "a x c", "a b c d", 50},
		{TER, "c d a b", "a b c d", 25},
		{METEOR, "cats sat", "cat sat", 100 * (1 - 0.5/8)},
		{RIBES, "c d a b", "a b c d", 100 * 2.0 / 6},
		{NIST([]string{"a b"}), "a b", "a b", 1},
	} {
		if got := c.metric.Measure([]string{c.output}, []string{c.reference}).Total(); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", c.metric.Name, got, c.want)
		}
	}
}

func TestTokenise13a(t *testing.T) {
	if got := Tokenise13a(`"It's 1,000.5-2, &amp; so."`); !slices.Equal(got, []string{`"`, "It's", "1,000.5", "-", "2", ",", "&", "so", ".", `"`}) {
		t.Errorf("got %q", got)
	}
}

func TestBootstrapIsPaired(t *testing.T) {
	references := []string{"one", "two", "three", "four"}
	table := ChrF.Measure([]string{"one", "to", "tree", "x"}, references)
	if i, same := table.Interval(), table.Minus(table); !(i.Low < i.Value && i.Value < i.High) || same != (Interval{}) {
		t.Errorf("got %v and %v", i, same)
	}
}

func TestWaitingForThreeWordsLagsByThree(t *testing.T) {
	if got := Lagging([]int{3, 4, 5, 6, 6, 6}, 6, 6); got != 3 {
		t.Errorf("got %v", got)
	}
}
