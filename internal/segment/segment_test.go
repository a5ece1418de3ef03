package segment

import (
	"fmt"
	"strings"
	"testing"
)

func TestATreeIsCutAndItsPhrasesAreRepeated(t *testing.T) {
	var lines []string
	for i, token := range strings.Split("They PRON 2|explained VERB 0|the DET 5|new ADJ 5|technology NOUN 2|of ADP 9|the DET 9|DNA PROPN 9|analysis NOUN 5|to ADP 14|the DET 14|very ADV 13|young ADJ 14|students NOUN 2|. PUNCT 2", "|") {
		f, spacing := strings.Fields(token), map[bool]string{true: "SpaceAfter=No", false: "_"}[i == 13]
		lines = append(lines, fmt.Sprintf("%d\t%s\t_\t%s\t_\t_\t%s\t_\t_\t%s", i+1, f[0], f[1], f[2], spacing))
	}
	tree := ReadTrees(append([]string{"# text = ..."}, lines...))[0]
	var segments []Segment
	var got []string
	for _, d := range tree.Decisions() {
		segments = append(segments, Segment{d.Open[:d.End], tree.Roles[len(d.Earlier):][:d.End]})
		got = append(got, Repeated(segments, Verbs))
	}
	want := "They explained / the new technology / the new technology of the DNA analysis / explained to the very young students."
	if joined := strings.Join(got, " / "); joined != want {
		t.Error(joined)
	}
	if got := Context(segments[:3]) + Repeated(segments[:3], Nothing); got != "They explained the new technology _BREAK_ of the DNA analysis" || Context(segments[:1]) != "" {
		t.Error(got)
	}
}
