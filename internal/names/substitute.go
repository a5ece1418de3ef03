package names

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

//go:embed standins.tsv
var standInTable string

var standIns = text.Table(standInTable)

// PlanVersion is the version of the plans that Substitute writes, and the newest that Restore reads.
const PlanVersion = 1

// Plan says how to undo a substitution in its translation.
type Plan struct {
	Version int    `json:"version"`
	Swaps   []Swap `json:"swaps"`
}

// Swap is one stand-in.
type Swap struct {
	Source  string `json:"source"`
	StandIn string `json:"stand_in"`
	// Expect lists how the stand-in may come out of the translator.
	Expect []string `json:"expect"`
	Target string   `json:"target"`
	Count  int      `json:"count"`
}

// Substitute swaps each annotation, a person or literal text, for a stand-in of its own that s does
// not hold. preferred are stand-ins for people to use first, as rows of Japanese and English.
func Substitute(s string, found []text.Annotation, preferred [][]string) (string, Plan) {
	edits, plan := Swaps(text.Japanese, s, found, preferred)
	substituted, _ := text.Rewrite(s, edits)
	return substituted, plan
}

// Swaps is Substitute as edits, from either language. A number's stand-in is another number.
func Swaps(from text.Language, s string, found []text.Annotation, preferred [][]string) ([]text.Edit, Plan) {
	plan, folded := Plan{PlanVersion, []Swap{}}, strings.ToLower(text.Folded(s))
	for _, a := range found { // A stand-in must not be a real name's spelling either.
		folded += " " + strings.ToLower(a.Target)
	}
	var pool [][]string
	for _, row := range preferred {
		pool = append(pool, append([]string{"any"}, row...))
	}
	pool = slices.DeleteFunc(append(pool, standIns...), func(row []string) bool {
		return slices.ContainsFunc(row[1:], func(form string) bool { return strings.Contains(folded, strings.ToLower(form)) })
	})
	prefix := "QZ" // For literal text, and for people past the end of the list.
	for strings.Contains(folded, strings.ToLower(prefix)) {
		prefix += "X"
	}
	var edits []text.Edit
	index, number := map[[2]string]int{}, 300
	for _, a := range found {
		key := [2]string{a.Of(s), a.Target}
		if _, known := index[key]; !known {
			code := fmt.Sprint(prefix, len(plan.Swaps)+1, "Q")
			forms := []string{code, code}
			i := slices.IndexFunc(pool, func(row []string) bool { return row[0] == a.Gender })
			if i < 0 {
				i = slices.IndexFunc(pool, func(row []string) bool { return row[0] == "any" })
			}
			if i >= 0 && a.Kind == text.Person {
				forms = pool[i][1:]
				pool = slices.DeleteFunc(slices.Clone(pool), func(row []string) bool { return row[1] == forms[0] })
				if from == text.English {
					forms = []string{forms[1], forms[0]}
				}
			}
			for spent := true; spent && a.Kind == text.Number; spent = strings.Contains(folded, forms[0]) {
				number += 17
				forms = []string{fmt.Sprint(number), fmt.Sprint(number)}
			}
			index[key], plan.Swaps = len(plan.Swaps), append(plan.Swaps, Swap{a.Of(s), forms[0], slices.Clone(forms[1:]), a.Target, 0})
		}
		swap := &plan.Swaps[index[key]]
		swap.Count++
		edits = append(edits, text.Edit{Span: a.Span, With: swap.StandIn})
	}
	return edits, plan
}

// Problem is a stand-in that the translator lost or doubled.
type Problem struct {
	Kind   string `json:"kind"`
	Source string `json:"source"`
	Target string `json:"target"`
}

var possessive = regexp.MustCompile(`^['’](?:s\b)?`)

// Restore swaps every stand-in of a translation back, in any letter case, and whether or not it
// was translated. A name that comes fewer times than in the source is not lost, since English has pronouns.
func Restore(translation string, plan Plan) (string, []Problem, error) {
	edits, problems, err := Restorations(translation, plan)
	restored, _ := text.Rewrite(translation, edits)
	return restored, problems, err
}

// Restorations is Restore as edits.
func Restorations(translation string, plan Plan) ([]text.Edit, []Problem, error) {
	if plan.Version < 1 || plan.Version > PlanVersion {
		return nil, nil, fault.New(fault.InvalidArgument, "the plan has version %d, and this ambimt reads up to %d; pass the plan that substitution gave", plan.Version, PlanVersion)
	}
	swapOf, sizes := map[string]int{}, []int{}
	for i, swap := range plan.Swaps {
		for _, form := range append([]string{swap.StandIn}, swap.Expect...) {
			if form == "" || len(form) > 64 || swap.Target == "" {
				return nil, nil, fault.New(fault.InvalidArgument, "swap %d of the plan has an empty or overlong wording; pass the plan that substitution gave", i)
			}
			swapOf[strings.ToLower(form)], sizes = i, append(sizes, len(form))
		}
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	var edits []text.Edit
	counts, done := make([]int, len(plan.Swaps)), 0
	for at := range translation {
		for _, size := range slices.Backward(sizes) {
			end := min(at+size, len(translation))
			i, ok := swapOf[strings.ToLower(translation[at:end])]
			after := translation[end:]
			plural := strings.HasPrefix(after, "s") && !text.IsLatin(text.First(after[1:]))
			isCode := strings.ContainsFunc(translation[at:end], text.IsDigit)
			if at < done || !ok || !isCode && (text.Continues(translation[:at], translation[at:]) || text.Continues(translation[:end], after) && !plural) {
				continue
			}
			with := plan.Swaps[i].Target
			if plural && strings.HasSuffix(with, "s") {
				with += "e"
			}
			if mark := possessive.FindString(after); mark != "" && strings.HasSuffix(translation[:end], "s") && !strings.HasSuffix(mark, "s") && !strings.HasSuffix(with, "s") {
				with, end = with+mark+"s", end+len(mark) // James' becomes Ochi's.
			}
			edits, done = append(edits, text.Edit{Span: text.At(at, end), With: with}), end
			counts[i]++
		}
	}
	problems := []Problem{}
	for i, swap := range plan.Swaps {
		if counts[i] == 0 || counts[i] < swap.Count && swap.Source == swap.Target {
			problems = append(problems, Problem{"lost", swap.Source, swap.Target})
		} else if counts[i] > swap.Count {
			problems = append(problems, Problem{"doubled", swap.Source, swap.Target})
		}
	}
	return edits, problems, nil
}

// NeedsStandIn reports whether an annotation is a person whom another translator might misspell.
func (n Names) NeedsStandIn(a text.Annotation, written string, evenIfFrequent bool) bool {
	return a.Kind == text.Person && a.Firm && written != a.Target && (a.Listed || evenIfFrequent || !n.Frequent(text.Folded(written)))
}
