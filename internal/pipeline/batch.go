package pipeline

import (
	"context"
	"slices"

	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/search"
	"github.com/ambimt/ambimt/internal/sentence"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// job is a unit that the model translates whole.
type job struct {
	*unit
	source *Source
	reading
	input  *network.Input
	states kernels.Matrix
	task   search.Task
	plan   names.Plan // The stand-ins that an imported model reads.
	// unused are annotations that are reported, but that the model is not told of.
	unused []text.Annotation
	missed int // Firm annotations that the first search did not meet.
}

// translate finishes a batch of units of one call. It returns the parts of those that had to be cut.
func (t *translator) translate(ctx context.Context, w *Worker, units []*unit) (again []*unit, err error) {
	var jobs []*job
	for _, u := range units {
		j, parts := t.read(u)
		if again = append(again, parts...); j != nil {
			jobs = append(jobs, j)
		}
	}
	if err := encode(w, t.Encoder.Encoder, jobs, func(j *job) []int32 { return t.Encoder.IDs(j.source.Pieces) }); err != nil {
		return nil, err
	}
	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return !t.annotate(w.Unit, j) })
	for _, j := range jobs {
		if c := j.item.continuation; c != nil && c.Context != "" {
			j.source.LeaveContext()
		}
		if t.direction.Source == nil {
			t.hint(j)
		} else {
			t.swapIn(j)
		}
		j.task = t.task(j)
	}
	if own := t.direction.Reads; own != t.Encoder.Encoder {
		if err := encode(w, own, jobs, func(j *job) []int32 { return j.input.IDs }); err != nil {
			return nil, err
		}
	}
	more, err := t.decode(ctx, w, jobs)
	return append(again, more...), err
}

func encode(w *Worker, e *network.Encoder, jobs []*job, ids func(*job) []int32) error {
	sentences := make([][]int32, len(jobs))
	for i, j := range jobs {
		sentences[i] = ids(j)
	}
	all, err := w.Encode(e, sentences)
	for i, states := range all {
		jobs[i].states = states
	}
	return err
}

// hint makes the built-in model's input.
func (t *translator) hint(j *job) {
	if j.input, j.reading = t.Input(j.source), (reading{j.source.Pieces, 1}); t.Language == text.English {
		j.input.Tags[1] = j.item.Style
	}
	if !j.item.Without[WithShortlist] {
		j.input.Shortlist = t.shortlist(j)
	}
}

// decode searches freely first, which meets most annotations. Only the sentences that miss one
// are searched again, under constraints.
func (t *translator) decode(ctx context.Context, w *Worker, jobs []*job) (again []*unit, err error) {
	for constrained := false; len(jobs) > 0; constrained = true {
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
			} else if t.direction.Source == nil { // The scorer knows only the built-in model's weak sentences.
				again = append(again, j.preEdit()...)
			}
		}
		jobs = unmet
	}
	return again, nil
}

func (t *translator) search(ctx context.Context, w *Worker, jobs []*job, constrained bool) ([][]search.Hypothesis, error) {
	inputs, states, tasks := make([]*network.Input, len(jobs)), make([]kernels.Matrix, len(jobs)), make([]search.Task, len(jobs))
	for i, j := range jobs {
		j.input.Asked = j.task.Asked()
		inputs[i], states[i], tasks[i] = j.input, j.states, j.task
	}
	call := jobs[0].item.Settings
	settings := search.Settings{Beam: call.Beam, Wanted: call.Wanted, LengthReward: t.tuning.lengthReward, Coverage: t.tuning.coverage,
		Repetition: t.tuning.repetition, Stutter: t.tuning.stutter, Margin: t.tuning.margin, Role: func(piece int32) search.Role { return t.roles[piece] }}
	if call.Wanted > 1 {
		settings.Margin = -kernels.Never
	}
	if constrained {
		settings.Beam = max(settings.Beam, constrainedBeam)
		settings.Wanted = settings.Beam
	}
	stepper, err := w.Start(t.direction.Translator, inputs, states)
	if err != nil {
		return nil, err
	}
	return search.Run(ctx, stepper, tasks, settings)
}
