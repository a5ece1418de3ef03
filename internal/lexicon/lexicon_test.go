package lexicon

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"github.com/ambimt/ambimt/internal/text"
)

func TestTableAgreesWithAMap(t *testing.T) {
	rng, entries := rand.New(rand.NewPCG(1, 1)), map[string]string{}
	key := func() string { return fmt.Sprintf("%o", rng.IntN(1<<rng.IntN(14)+1)) }
	for i := range 300 {
		entries[key()] = fmt.Sprint("v\t", i)
	}
	table := NewTable(entries)
	for range 2000 {
		k := key()
		if value, isPrefix := table.Get(k); value != entries[k] || isPrefix != strings.Contains("\n"+string(table), "\n"+k) {
			t.Fatalf("%s: got %q, %v", k, value, isPrefix)
		}
	}
}

func TestLongestMatchAndInflections(t *testing.T) {
	english := English{NewTable(map[string]string{"gave": "give", "cards": "card"}), NewTable(map[string]string{"give": "gave\tgives"})}
	d := Dictionary{text.English, NewTable(map[string]string{"give": "F\t与える\t9", "give up": "R\t諦める\t20\t止める\t10", "card": "R\tカード\t5"})}
	s := "She gave up cards for Zed."
	var got []string
	for _, m := range d.Matches(s, english.Words(s)) {
		a, _ := m.Annotation()
		got = append(got, m.Of(s)+"="+a.Target)
	}
	if !slices.Equal(got, []string{"gave up=諦める", "cards=カード", "Zed=Zed"}) {
		t.Errorf("got %v", got)
	}
	if forms := english.Inflections("give up"); !slices.Contains(forms, "gave up") || !slices.Contains(english.Inflections("Mana Berry"), "Mana Berries") {
		t.Errorf("got %v", forms)
	}
	if forms := english.Inflections("mana crystal"); !slices.Equal(forms, []string{"mana crystals"}) {
		t.Errorf("got %v", forms)
	}
}

func TestReadEdict(t *testing.T) {
	data, _ := japanese.EUCJP.NewEncoder().String("\u3000？？？ /title/\n試す [ためす] /(v5s) (1) (uk) to test (a (new) thing)/to try/(n) (2) trial/(P)/\n")
	path := filepath.Join(t.TempDir(), "edict")
	if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
	records, err := ReadEdict(path)
	if got := fmt.Sprint(records); err != nil || got != "[{試す ためす [{[v5s 1 uk] [to test to try]} {[n 2] [trial]}] true}]" {
		t.Errorf("got %s, %v", got, err)
	}
}
