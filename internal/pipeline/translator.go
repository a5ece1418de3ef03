package pipeline

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/search"
	"github.com/ambimt/ambimt/internal/sentence"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// translator is one direction, ready for use.
type translator struct {
	*Reader
	direction *model.Direction
	roles     []search.Role
	names     names.Names
	nameHead  *head.Head
}

func newTranslator(m *model.Model, from text.Language, isa kernels.ISA, parallel bool) (t *translator, err error) {
	defer fault.Recover(&err)
	t = new(translator)
	if parallel {
		go func() { _, _ = NewReader(m, from, nil) }() // Its error comes again below.
	}
	if t.direction, err = m.Direction[from](); err != nil {
		return nil, err
	}
	if t.Reader, err = NewReader(m, from, t.direction.Vocabulary); err != nil {
		return nil, err
	}
	if from == text.Japanese {
		tables, err := m.Names()
		if err != nil {
			return nil, err
		}
		t.names, t.nameHead = t.Names(tables), tables.Head
	}
	for id, piece := range t.Vocabulary.Pieces {
		t.roles = append(t.roles, roleOf(id, piece))
	}
	for _, check := range t.direction.Checks {
		if got := t.check(cpu.NewWorker(isa), check.Input); got != check {
			return nil, fault.New(fault.BadModel, "%s gives %q for its check %q, not %q; get a fresh copy", t.direction.Name, got.Output, check.Input, check.Output)
		}
	}
	return t, nil
}

func roleOf(id int, piece string) search.Role {
	const common = 64 // The vocabulary starts with its most used pieces.
	bare, opens := strings.CutPrefix(piece, subword.Space)
	switch {
	case text.IsSlot(text.First(bare)):
		return search.Reserved
	case strings.ContainsFunc(bare, text.IsDigit):
		return search.Digits
	case !strings.ContainsFunc(bare, unicode.IsLetter):
		return search.Punctuation
	case !opens && text.IsLatin(text.First(bare)):
		return search.Continuation
	case id < common || text.All(bare, text.IsHiragana):
		return search.CommonWord
	}
	return search.WordStart
}

// check translates by the network alone, with no annotations and no guards, so that its result
// stays the same in every release.
func (t *translator) check(w *cpu.Worker, input string) bundle.Check {
	const longest = 16
	pieces := t.Encoder.Pieces.Encode(input)
	in := t.Input(&Source{Pieces: pieces[:min(longest, len(pieces))]})
	in.Shortlist = []int32{}
	return bundle.Check{Input: input, Output: Greedy(w, t.Encoder, t.direction, in, longest)}
}

// Greedy returns the network's own output for an input: its likeliest piece at each step.
func Greedy(w *cpu.Worker, encoder *model.Encoder, d *model.Direction, in *network.Input, longest int) string {
	stepper := w.Start(d.Translator, []*network.Input{in}, w.Encode(encoder.Encoder, [][]int32{in.IDs}))
	found, _ := search.Run(context.Background(), stepper, []search.Task{{MaxLength: longest}}, search.Settings{Beam: 1, Wanted: 1})
	var output strings.Builder
	for _, piece := range found[0][0].Pieces {
		output.WriteString(d.Vocabulary.Text(piece))
	}
	return output.String()
}

// Check returns a check for a direction's bundle.
func (p *Pipeline) Check(from text.Language, input string) (check bundle.Check, err error) {
	t, err := p.translators[from]()
	if err != nil {
		return check, err
	}
	err = p.Each(context.Background(), 1, func(w *cpu.Worker, _ int) error {
		check = t.check(w, input)
		return nil
	})
	return check, err
}

// The model has seen few sentences with more pieces than longestSource, or more annotations than mostFirm.
const longestSource, mostFirm = 80, text.Slots

// job is a unit that the model translates whole.
type job struct {
	*unit
	source *Source
	input  *network.Input
	states kernels.Matrix
	task   search.Task
	// unused are names that are reported, but that the model is not told of.
	unused []text.Annotation
	missed int // Firm annotations that the first search did not meet.
}

// translate finishes a batch of units of one call. It returns the parts of those that had to be cut.
func (t *translator) translate(ctx context.Context, w *cpu.Worker, units []*unit) (again []*unit, err error) {
	var jobs []*job
	var ids [][]int32
	for _, u := range units {
		j, parts := t.read(u)
		if again = append(again, parts...); j != nil {
			jobs, ids = append(jobs, j), append(ids, t.Encoder.IDs(j.source.Pieces))
		}
	}
	for i, states := range w.Encode(t.Encoder.Encoder, ids) {
		if jobs[i].states = states; jobs[i].item.findsNames() {
			t.annotateNames(w.Unit(), jobs[i])
		} else if !jobs[i].item.Without[WithNames] {
			jobs[i].source.Annotate(t.englishNames(jobs[i].source))
		}
	}
	jobs = slices.DeleteFunc(jobs, func(j *job) bool {
		matches := t.Matches(j.source)
		if t.Language == text.Japanese {
			t.assess(w.Unit(), j, matches)
		}
		// A name by itself needs no model, which could only add to it.
		if s := j.source; len(s.Annotations) == 1 && s.Annotations[0].Kind == text.Person && s.Annotations[0].Len() == len(s.Text) {
			j.translations = copied(j.Span, s.Annotations[0].Target)
		} else if j.item.annotateOnly {
			j.translations = copied(j.Span, j.text())
		} else {
			t.annotate(j, matches)
			return false
		}
		j.report()
		return true
	})
	// Most annotations are met by the hint alone. Only the sentences that miss one are searched again, under constraints.
	for _, constrained := range []bool{false, true} {
		found, err := t.search(ctx, w, jobs, constrained)
		if err != nil {
			return nil, err
		}
		unmet := jobs[:0]
		for i, j := range jobs {
			if found[i][0].Cut && !constrained && j.item.continuation == nil && j.lifted.Len() == 0 {
				if parts, ok := j.halve(j.source, sentence.Anywhere); ok {
					again = append(again, parts...)
					continue
				}
			}
			if !t.finish(j, found[i], constrained) {
				unmet = append(unmet, t.constrain(j))
			} else {
				again = append(again, j.preEdit()...)
			}
		}
		jobs = unmet
	}
	return again, nil
}

// read analyses a unit, or cuts it if it is too long for the model.
func (t *translator) read(u *unit) (*job, []*unit) {
	claims, without := u.claims(), u.item.Without
	written, moved := u.text(), text.Map{}
	if u.lifted.Len() > 0 {
		written, moved = text.Rewrite(written, []text.Edit{{Span: u.lifted.Shift(-u.Start)}})
		for i := range claims {
			claims[i].Span = moved.Forward(claims[i].Span)
		}
	}
	s := t.Read(written, claims, 0, !without[WithNormalize])
	s.Map = moved.Then(s.Map)
	if len(s.Pieces) <= longestSource && !without[WithNumbers] {
		s.Annotate(t.Numbers(s))
	}
	if len(s.Pieces) <= longestSource && len(claims) <= mostFirm || u.lifted.Len() > 0 {
		return &job{unit: u, source: s}, nil
	}
	parts, ok := u.halve(s, sentence.Anywhere)
	if !ok { // One endless word.
		u.settle()
	}
	return nil, parts
}

// annotate runs the producers that come after the encoder, and makes the model's input.
func (t *translator) annotate(j *job, matches []lexicon.Match) {
	s, settings := j.source, j.item.Settings
	for i, a := range s.Annotations {
		if a.Inflects {
			s.Annotations[i].Forms = t.inflections(a.Target)
		}
	}
	if t.Language == text.Japanese && !settings.Without[WithGlosses] {
		for _, name := range LatinNames(s) { // The digits of Windows 11 are part of its name.
			if !slices.ContainsFunc(s.Annotations, func(a text.Annotation) bool {
				return a.Overlaps(name.Span) && (a.Kind != text.Number || !name.Contains(a.Span))
			}) {
				s.Annotations = append(slices.DeleteFunc(s.Annotations, func(a text.Annotation) bool { return name.Contains(a.Span) }), name)
			}
		}
	}
	if !settings.Without[WithGlosses] {
		s.Annotate(Glosses(matches))
	}
	j.input = t.Input(s)
	if t.Language == text.English {
		j.input.Tags[1] = settings.Style
	}
	if !settings.Without[WithShortlist] {
		j.input.Shortlist = t.shortlist(j)
	}
	j.task = t.task(j)
	if c := j.item.continuation; c != nil {
		j.task.Prefix, j.task.MaxLength = c.Prefix, max(j.task.MaxLength, len(c.Prefix))
	}
}

// inflections returns the other forms that satisfy a term.
func (t *translator) inflections(term string) []string {
	if t.Language == text.Japanese {
		return t.English.Inflections(term)
	}
	tokens := t.Japanese.Analyze(term)
	if len(tokens) == 0 || tokens[len(tokens)-1].Conjugation == "" {
		return nil
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(term, "する"), string(text.Last(term)))
	return slices.DeleteFunc([]string{stem}, func(s string) bool { return s == "" })
}

func (t *translator) search(ctx context.Context, w *cpu.Worker, jobs []*job, constrained bool) ([][]search.Hypothesis, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	inputs, states, tasks := make([]*network.Input, len(jobs)), make([]kernels.Matrix, len(jobs)), make([]search.Task, len(jobs))
	for i, j := range jobs {
		inputs[i], states[i], tasks[i] = j.input, j.states, j.task
	}
	call, tuned := jobs[0].item.Settings, tunings[t.Language]
	settings := search.Settings{Beam: call.Beam, Wanted: call.Wanted, LengthReward: tuned.lengthReward, Coverage: tuned.coverage, Repetition: tuned.repetition, Margin: tuned.margin,
		Role: func(piece int32) search.Role { return t.roles[piece] }}
	if call.Wanted > 1 {
		settings.Margin = -kernels.Never
	}
	if constrained {
		settings.Beam = max(settings.Beam, constrainedBeam)
		settings.Wanted = settings.Beam
	}
	return search.Run(ctx, w.Start(t.direction.Translator, inputs, states), tasks, settings)
}
