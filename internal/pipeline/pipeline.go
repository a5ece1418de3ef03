package pipeline

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/glossary"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/protect"
	"github.com/ambimt/ambimt/internal/sense"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Pipeline translates with one model. It is safe for concurrent use; all calls share its threads.
type Pipeline struct {
	Model       *model.Model
	translators [2]func() (*translator, error)
	backend     network.Backend
	workers     chan *Worker
}

// Worker is one thread's share of the back end, and kernels for the heads.
type Worker struct {
	network.Worker
	Unit *kernels.Unit
}

// New returns a pipeline that loads each direction when it is first needed.
func New(m *model.Model, isa kernels.ISA, backend network.Backend, threads int) *Pipeline {
	p := &Pipeline{Model: m, backend: backend, workers: make(chan *Worker, threads)}
	for range threads {
		p.workers <- &Worker{backend.NewWorker(), isa.NewUnit()}
	}
	for from := range p.translators {
		p.translators[from] = sync.OnceValues(func() (*translator, error) { return newTranslator(m, text.Language(from), isa, threads > 1) })
	}
	return p
}

// Each calls work for every number below n, on the pipeline's threads, until one fails or ctx ends.
func (p *Pipeline) Each(ctx context.Context, n int, work func(w *Worker, i int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var next atomic.Int64
	one := func(i int) (err error) {
		defer fault.Recover(&err)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case w := <-p.workers: // Taken for each piece of work, so that a long call does not starve short ones.
			defer func() { p.workers <- w }()
			return work(w, i)
		}
	}
	loop := func() {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			if err := one(i); err != nil {
				stop(err)
			}
		}
	}
	var group sync.WaitGroup
	for range max(0, min(n, cap(p.workers))-1) {
		group.Go(loop)
	}
	loop()
	group.Wait()
	return context.Cause(ctx)
}

// item is an Item in the pipeline.
type item struct {
	*translator
	*Settings
	text    string
	from    text.Language
	claims  []text.Annotation
	scorer  *model.Scorer
	taggers []sense.Tagger
	memory  *names.Memory
	root    *unit
	pending []*unit
	// continuation is set when the item is a sentence of a stream.
	continuation *Continuation
}

func (it *item) unfinished() bool { return it.continuation != nil && it.continuation.Unfinished }

// Run is Translate, or a call that stops before it.
type Run func(context.Context, []Item, Settings) ([]Result, error)

// Translate gives a result for every item. It fails as a whole only when ctx ends, or on an internal error.
func (p *Pipeline) Translate(ctx context.Context, items []Item, settings Settings) ([]Result, error) {
	results, opened := make([]Result, len(items)), make([]*item, len(items))
	err := p.Each(ctx, len(items), func(_ *Worker, i int) error {
		opened[i], results[i].Err = p.open(ctx, items[i], &settings)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var pending []*unit
	done := 0
	for i, it := range opened {
		if done += len(items[i].Text); results[i].Err == nil {
			pending = append(pending, it.pending...)
			if settings.Memory != nil {
				it.learn(settings.Memory)
			}
		}
	}
	report := func(bytes int) {
		if settings.Progress != nil {
			settings.Progress(bytes)
		}
	}
	report(done - bytesOf(pending))
	for len(pending) > 0 {
		batches := p.batches(pending, settings.Beam)
		again := make([][]*unit, len(batches))
		err := p.Each(ctx, len(batches), func(w *Worker, i int) (err error) {
			again[i], err = batches[i][0].item.translate(ctx, w, batches[i])
			report(bytesOf(batches[i]) - bytesOf(again[i]))
			return err
		})
		if err != nil {
			return nil, err
		}
		pending = slices.Concat(again...)
	}
	for i, it := range opened {
		if results[i].Err == nil {
			results[i] = it.result()
		}
	}
	return results, nil
}

func bytesOf(units []*unit) (n int) {
	for _, u := range units {
		if !u.isRival { // Its span is counted already.
			n += u.Len()
		}
	}
	return n
}

// BatchSize is the most of that many sentences to take together, so that every thread gets some.
func (p *Pipeline) BatchSize(sentences, beam int) int {
	return max(1, min(p.backend.Rows/max(beam, 2), (sentences+cap(p.workers)-1)/cap(p.workers)))
}

// batches groups units of one direction and about one length.
func (p *Pipeline) batches(units []*unit, beam int) (batches [][]*unit) {
	slices.SortStableFunc(units, func(a, b *unit) int {
		if a.item.from != b.item.from {
			return int(a.item.from - b.item.from)
		}
		return b.Len() - a.Len()
	})
	most := p.BatchSize(len(units), beam)
	for len(units) > 0 {
		n := 1
		for n < min(most, len(units), p.backend.Bytes/units[0].Len()) && units[n].item.from == units[0].item.from {
			n++
		}
		batches, units = append(batches, units[:n]), units[n:]
	}
	return batches
}

// Detect returns the language of a text by its script, and false if it has no letter of either.
func Detect(s string) (text.Language, bool) {
	japanese, latinWords, inWord := 0, 0, false
	count := func(part string) {
		for _, r := range text.Folded(part) {
			if text.Japanese.Writes(r) {
				japanese++
			} else if text.IsLatin(r) && !inWord {
				latinWords++
			}
			inWord = text.IsLatin(r)
		}
	}
	if count(s); japanese > 0 && latinWords > 0 { // Addresses and markup say nothing of the language.
		at := 0
		japanese, latinWords = 0, 0
		for _, literal := range protect.Find(s, nil, nil) {
			count(s[at:literal.Start])
			at = literal.End
		}
		count(s[at:])
	}
	if 2*japanese >= latinWords && (japanese >= latinWords || strings.ContainsFunc(s, text.IsHiragana) && !strings.ContainsRune(".?!", text.Last(strings.TrimSpace(s)))) {
		return text.Japanese, japanese > 0
	}
	return text.English, true
}

// load gives an item its direction, its scorer and its taggers.
func (p *Pipeline) load(it *item) (err error) {
	if it.translator, err = p.translators[it.from](); err != nil {
		return err
	}
	if it.scorer = it.Scorer; it.scorer == nil {
		it.scorer, err = p.Model.Scorer()
	}
	if err == nil {
		err = p.loadTaggers(it)
	}
	return err
}

// open finds an item's claims and sentences.
func (p *Pipeline) open(ctx context.Context, in Item, settings *Settings) (*item, error) {
	it := &item{Settings: settings, text: in.Text, claims: in.Pins}
	it.root = &unit{item: it, Span: text.At(0, len(in.Text))}
	from, worded := Detect(in.Text)
	if it.from = from; settings.From != nil {
		it.from = *settings.From
	}
	if !worded {
		it.root.settle()
		return it, nil
	}
	if err := p.load(it); err != nil {
		return nil, err
	}
	if settings.Memory == nil {
		it.learn(new(names.Memory))
	}
	var lines []text.Span
	it.claims = slices.Clone(in.Pins)
	at := 0
	for line := range text.Lines(in.Text) {
		span := text.At(at, at+len(line)).Trim(in.Text)
		for _, claim := range it.claim(span.Of(in.Text)) {
			claim.Span = claim.Shift(span.Start)
			it.claims = append(it.claims, claim)
		}
		lines, at = append(lines, span), at+len(line)
	}
	it.claims = text.Resolve(it.claims)
	for _, line := range lines {
		whole := unit{item: it, Span: line}
		it.pending = append(it.pending, whole.split()...)
		it.root.parts = append(it.root.parts, whole.parts...)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return it, nil
}

// learn adds the item's readings to a memory, which its names are then spelled by.
func (it *item) learn(memory *names.Memory) {
	if it.memory = memory; it.translator != nil && it.findsNames() {
		it.names.Learn(memory, text.Folded(it.text))
	}
}

// claim finds the literal text and the glossary's terms in a line.
func (it *item) claim(line string) []text.Annotation {
	literals := it.Protect(line, it.Patterns)
	if it.from == text.Japanese && !it.Without[WithNormalize] {
		literals = text.Resolve(laughter(line, literals))
	}
	return it.withTerms(it.from, line, literals, it.Glossaries)
}

// withTerms adds the glossaries' terms to a line's literal text.
func (l Lexer) withTerms(from text.Language, line string, literals []text.Annotation, glossaries []*glossary.Glossary) []text.Annotation {
	if len(glossaries) == 0 {
		return literals
	}
	folded, moved := text.Fold(line)
	words, _ := l.Words(from, folded)
	var terms []text.Annotation
	for _, g := range glossaries {
		terms = append(terms, g.Find(from, line, folded, moved, words)...)
	}
	// A term outranks literal text that it covers, but a word inside an address is no term.
	terms = slices.DeleteFunc(terms, func(term text.Annotation) bool {
		i, _ := slices.BinarySearchFunc(literals, term.Start+1, func(a text.Annotation, at int) int { return a.End - at })
		for ; i < len(literals) && literals[i].Start < term.End; i++ {
			if !term.Contains(literals[i].Span) {
				return true
			}
		}
		return false
	})
	return append(terms, literals...)
}

func (it *item) result() Result {
	it.root.gather(it.Wanted)
	r := Result{From: it.from, Translations: it.root.translations, Annotations: it.root.annotations, Assessment: it.root.Assessment, Confidence: 1}
	for i, a := range r.Annotations {
		if r.Annotations[i].Source = a.Of(it.text); a.Slang {
			r.Annotations[i].Kind = text.Slang
		}
	}
	for _, part := range it.root.parts {
		s := Sentence{part.Span, part.translations[0], part.Assessment, it.confidence(part.translations[0])}
		r.Sentences, r.Confidence = append(r.Sentences, s), min(r.Confidence, s.Confidence)
	}
	return r
}
