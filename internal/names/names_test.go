package names

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/text"
)

func people(s string, spellings ...string) (found []text.Annotation) {
	for at := 0; len(spellings) > 0; spellings = spellings[1:] {
		fields := strings.Split(spellings[0]+"=", "=")
		start := at + strings.Index(s[at:], fields[0])
		at = start + len(fields[0])
		found = append(found, text.Annotation{Kind: text.Person, Span: text.At(start, at), Target: fields[1], Gender: fields[2]})
	}
	return found
}

func TestEachPersonGetsAStandInThatTheTextLacks(t *testing.T) {
	s := "越智と田中と楓と最上と越智"
	got, plan := Substitute(s, people(s, "越智=Ochi", "楓=Kaede=female", "最上=Yamada", "越智=Ochi"), nil)
	if got != "鈴木と田中とメアリーと中村と鈴木" || len(plan.Swaps) != 3 || plan.Swaps[0].Count != 2 {
		t.Errorf("got %q, %v", got, plan)
	}
}

func TestRestore(t *testing.T) {
	s := "越智とジェームズ"
	_, plan := Substitute(s, people(s, "越智=Ochi", "ジェームズ=James"), nil)
	for translation, want := range map[string]string{
		"TANAKA’s dog met the Yamadas.": "Ochi’s dog met the Jameses. []",
		"田中 met Yamada's cat.":          "Ochi met James's cat. []",
		"Tanaka saw Tanaka at Yamadaya": "Ochi saw Ochi at Yamadaya [{doubled 越智 Ochi} {lost ジェームズ James}]",
	} {
		if got, problems, err := Restore(translation, plan); err != nil || fmt.Sprint(got, " ", problems) != want {
			t.Errorf("got %q, %v, %v", got, problems, err)
		}
	}
}

func TestMorePeopleThanStandInsSurviveTheRoundTrip(t *testing.T) {
	var s, want string
	var spellings []string
	for i := range 60 {
		s, want, spellings = s+fmt.Sprintf("人%02d ", i), want+fmt.Sprintf("P%d ", i), append(spellings, fmt.Sprintf("人%02d=P%d", i, i))
	}
	substituted, plan := Substitute(s, people(s, spellings...), nil)
	if got, problems, err := Restore(substituted, plan); got != want || len(problems) > 0 || err != nil {
		t.Errorf("got %q, %v, %v", got, problems, err)
	}
}

func TestTheTransliteratorLearnsFromContext(t *testing.T) {
	var pairs [][2]string
	for range 3 {
		pairs = append(pairs, [2]string{"マルク", "marc"}, [2]string{"リンダ", "linda"}, [2]string{"マリン", "malin"}, [2]string{"ダルク", "darc"})
	}
	if got := (Names{Letters: TrainLetters(pairs)}).Transliterate("リンダルク"); got != "Lindarc" {
		t.Errorf("got %s", got)
	}
}

func FuzzPlan(f *testing.F) {
	f.Add(`{"version": 1, "swaps": [{"stand_in": "田中", "expect": ["Tanakas"], "target": "Ochi", "count": 1}]}`, "İ Tanakas' 田中")
	f.Fuzz(func(t *testing.T, data, translation string) {
		var plan Plan
		if json.Unmarshal([]byte(data), &plan) != nil || text.Validate(translation) != nil {
			return
		}
		if got, _, err := Restore(translation, plan); err == nil && text.Validate(got) != nil {
			t.Fatalf("got %q", got)
		}
	})
}
