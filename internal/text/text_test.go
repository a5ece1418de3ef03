package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func TestFoldIsNFKCAndMapsBack(t *testing.T) {
	rng, parts := rand.New(rand.NewPCG(1, 1)), []string{"ｶ", "ﾞ", "ﾊﾟ", "㍻", "Ａ", "a", "猫", "…", "e", "\u0301", " ", "😀", "か", "\u3099"}
	for range 2000 {
		s := ""
		for range rng.IntN(8) {
			s += parts[rng.IntN(len(parts))]
		}
		folded, moved := Fold(s)
		if folded != norm.NFKC.String(s) {
			t.Fatalf("%q gave %q", s, folded)
		}
		for at, r := range folded {
			back := moved.Back(At(at, at+len(string(r))))
			if !utf8.ValidString(back.Of(s)) || !strings.ContainsRune(Folded(back.Of(s)), r) || !moved.Forward(back).Contains(At(at, at+1)) {
				t.Fatalf("%q: %q maps to %q", s, r, back.Of(s))
			}
		}
	}
}

func TestMapLeavesInsertionsAndDeletionsOutside(t *testing.T) {
	s, moved := Rewrite("ab cd ef", []Edit{{At(3, 3), "<"}, {At(5, 5), ">"}, {At(5, 6), ""}})
	if got := moved.Forward(At(3, 5)).Of(s) + moved.Forward(At(6, 8)).Of(s); s != "ab <cd>ef" || got != "cdef" {
		t.Errorf("got %q and %q", s, got)
	}
}

func TestResolvePrefersTheStrongerKindAndThenTheLonger(t *testing.T) {
	got := Resolve([]Annotation{{Kind: Gloss, Span: At(0, 9)}, {Kind: Term, Span: At(4, 6)}, {Kind: Term, Span: At(3, 8)},
		{Kind: Number, Span: At(0, 2)}, {Kind: Literal, Span: At(9, 14)}, {Kind: Person, Listed: true, Span: At(10, 12)}})
	if !slices.EqualFunc(got, []Span{{0, 2}, {3, 8}, {10, 12}}, func(a Annotation, s Span) bool { return a.Span == s }) {
		t.Errorf("got %v", got)
	}
}

func TestFindWord(t *testing.T) {
	for _, c := range []struct {
		s, phrase string
		found     bool
	}{{"a career", "car", false}, {"the car's door", "car", true}, {"1,200 men", "200", false}, {"3.5 km", "3", false}, {"in 2020, we", "2020", true}, {"the 3rd", "3", true}, {"猫が", "猫", true}} {
		if _, found := FindWord(c.s, c.phrase); found != c.found {
			t.Errorf("%q in %q: %v", c.phrase, c.s, found)
		}
	}
}
