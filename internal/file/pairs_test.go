package file

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestPairsAreTheSameHoweverTheyAreSaved(t *testing.T) {
	want := [][]string{{"「はい」", `"Yes"`}, {"猫です。", "A cat."}}
	for name, content := range map[string]string{
		"plain.tsv":   "「はい」\t\"Yes\"\n猫です。\tA cat.\n",
		"swapped.tsv": "\ufeff\"Yes\"\t「はい」\r\n\r\nA cat.\t猫です。\r\n",
		"quoted.tsv":  `"「はい」"	"""Yes"""` + "\n" + `"猫です。"	"A cat."`,
		"memory.TMX": `<tmx><body><tu><tuv xml:lang="en-US"><seg>"Yes"</seg></tuv><tuv xml:lang="ja-JP"><seg>「はい」</seg></tuv></tu>
			<tu><tuv xml:lang="ja"><seg>猫です。</seg></tuv><tuv xml:lang="en"><seg>A <bpt>&lt;b></bpt>cat.</seg></tuv></tu></body></tmx>`,
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Pairs(path); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
