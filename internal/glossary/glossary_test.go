package glossary

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/text"
)

func load(name, content string) (string, error) {
	entries, err := Parse(name, content)
	if err == nil {
		_, err = New(entries)
	}
	var got []string
	for _, e := range entries {
		got = append(got, fmt.Sprint(e.Source, "=", e.Target, " ", e.Exact))
	}
	return strings.Join(got, "; "), err
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, content := range []string{
		"魔石\tmana, raw\n剣\tSword\texact\n", "# Game terms\r\n\r\n 魔石 \tmana, raw\t\t\r\n\t\t\r\n剣\tSword\tEXACT", "魔石,\"mana, raw\"\r剣, Sword, yes\r",
		"sep=;\nSource;Target;Exact;Note\n魔石;mana, raw;;a note\n剣;Sword;true\n", "English\t日本語\texact\nmana, raw\t魔石\nSword\t剣\t1\n",
	} {
		if got, err := load("terms", content); err != nil || got != "魔石=mana, raw false; 剣=Sword true" {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

const tbx = `<?xml version="1.0"?><martif><text><body><termEntry><descrip>d</descrip>
<langSet xml:lang="en-US"><tig><term>blade</term></tig><ntig><termGrp><term>sword</term><termNote>preferredTerm-admn-sts</termNote></termGrp></ntig></langSet>
<langSet xml:lang="ja"><tig><term>剣</term></tig></langSet></termEntry></body></text></martif>`

func TestTBX(t *testing.T) {
	if got, err := load("a.tbx", tbx); err != nil || got != "剣=sword false; blade=剣 false" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadRowsGiveTheirLine(t *testing.T) {
	for content, words := range map[string]string{
		"剣\tsword\n\n剣\tblade\n": "t:3", "My terms\n剣\tsword\n": "t:1", "剣,sword\n石,stone, raw\n": "t:2", "剣,sword\n\"石,stone\n": "t:2",
		"剣\tsword\n\tstone\n": "t:2", "<?xml version=\"1.0\"?>\n<a>": "t:2", "剣\tsword\n石\t\"raw\n盾\tshield\n": "t:2",
	} {
		if _, err := load("t", content); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestAnExactMatchBeatsALooseOne(t *testing.T) {
	g, _ := New([]Entry{{Source: "apple", Target: "りんご"}, {Source: "Apple", Target: "アップル"}, {Source: "情報技術", Target: "IT"}})
	s, got := "Apple sold it ａｐｐｌｅ pineapple IT", ""
	folded, moved := text.Fold(s)
	for _, a := range g.Find(text.English, s, folded, moved, lexicon.English{}.Words(folded)) {
		got += a.Of(s) + a.Target
	}
	if got != "AppleアップルａｐｐｌｅりんごIT情報技術" {
		t.Errorf("got %s", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("source;target\n\"a\";b;exact\n")
	f.Add(tbx)
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := load("t", content); err != nil && !strings.HasPrefix(err.Error(), "t") {
			t.Fatalf("the message does not name the file: %v", err)
		}
	})
}
