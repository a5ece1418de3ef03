package pipeline

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/search"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// translator is one direction, ready for use.
type translator struct {
	*Reader
	direction *model.Direction
	tuning    tuning
	roles     []search.Role
	names     names.Names
	nameHead  *head.Head
}

func newTranslator(m *model.Model, from text.Language, isa kernels.ISA, parallel bool) (t *translator, err error) {
	defer fault.Recover(&err)
	t = &translator{tuning: tunings[from]}
	if parallel {
		go func() { _, _ = NewReader(m, from, nil) }() // Its error comes again below.
	}
	if t.direction, err = m.Direction[from](); err != nil {
		return nil, err
	}
	if t.direction.Source != nil {
		t.tuning = importedTuning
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
		if got, err := t.check(cpu.NewWorker(isa), check.Input); err != nil || got != check {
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
func (t *translator) check(w network.Worker, input string) (check bundle.Check, err error) {
	const longest, frequent = 16, 1024 // Both are part of the bundle's format.
	direction := *t.direction
	if direction.Source == nil {
		direction.Translator = direction.WithFrequent(frequent)
	}
	pieces := t.Encoder.Pieces.Encode(input)
	in := t.Input(&Source{Pieces: pieces[:min(longest, len(pieces))]})
	in.Shortlist, check.Input = []int32{}, input
	found, err := Bare(context.Background(), w, &direction, []*network.Input{in}, search.Task{MaxLength: longest}, 1)
	if err == nil {
		check.Output = t.direction.Vocabulary.Join(found[0].Pieces)
	}
	return check, err
}

// Bare returns the network's own output for each input, with no guards.
func Bare(ctx context.Context, w network.Worker, d *model.Direction, inputs []*network.Input, task search.Task, beam int) ([]search.Hypothesis, error) {
	states, err := w.Encode(d.Reads, idsOf(inputs))
	if err != nil {
		return nil, err
	}
	stepper, err := w.Start(d.Translator, inputs, states)
	if err != nil {
		return nil, err
	}
	found, err := search.Run(ctx, stepper, slices.Repeat([]search.Task{task}, len(inputs)), search.Settings{Beam: beam, Wanted: 1, Margin: -kernels.Never})
	return slices.Concat(found...), err
}

func idsOf(inputs []*network.Input) (ids [][]int32) {
	for _, in := range inputs {
		ids = append(ids, in.IDs)
	}
	return ids
}

// Check returns a check for a direction's bundle.
func (p *Pipeline) Check(from text.Language, input string) (check bundle.Check, err error) {
	t, err := p.translators[from]()
	if err != nil {
		return check, err
	}
	err = p.Each(context.Background(), 1, func(w *Worker, _ int) (err error) {
		check, err = t.check(w, input)
		return err
	})
	return check, err
}
