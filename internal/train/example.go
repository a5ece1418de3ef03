package train

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/segment"
	"github.com/ambimt/ambimt/internal/sense"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// How often an example gets each kind of input, or goes without it.
const (
	withTerms      = 0.10
	withNames      = 0.35
	withStyle      = 0.85
	withoutGlosses = 0.04
	withoutNumbers = 0.05
)

// example is a sentence, its translation, and for each piece of that the source rows it translates.
type example struct {
	*network.Input
	target  []int32
	aligned [][2]int32
	states  kernels.Matrix // Empty unless the maker ran the encoder.
}

// maker turns pairs into examples.
type maker struct {
	*pipeline.Reader
	data *Data
	rng  *rand.Rand
	// plain turns off all that is random, as evaluation needs.
	plain bool

	worker *cpu.Worker
	// taggers are a work folder's folds, or else the model's one tagger, or none.
	taggers []sense.Tagger
	// withSenses is how often an example is tagged.
	withSenses float64
	// tuned is the direction's encoder, or nil if examples need no states.
	tuned *network.Encoder

	rewordings map[string][]rewording
	// names are those met lately, in both languages: Japanese ones, and foreign ones.
	names [2][][2]string
}

func (m *maker) chance(p float64) bool { return !m.plain && m.rng.Float64() < p }

func (m *maker) example(p Pair) (example, bool) {
	from, to, fold := m.Language, m.Language.Other(), p.fold()
	corpus, tags := m.data.Corpora[p.Corpus], [network.TagGroups]network.Tag{network.NoTag, network.NoTag, network.NoTag}
	if m.chance(corpus.TagChance) {
		tags[0] = corpus.Tag
	}
	if to == text.Japanese && m.chance(withStyle) {
		tags[1] = pipeline.StyleOf(m.Japanese.Analyze(p.Text[to]))
	}
	segmented := strings.Contains(p.Text[from], segment.Break)
	if !segmented && !m.plain && !corpus.isTerms() {
		if p = m.rename(p); from == text.Japanese {
			p = m.reword(p)
		}
	}
	if !segmented && m.chance(unfinishedShare[from]) {
		if cut, ok := m.unfinished(p); ok {
			p, tags[2] = cut, network.Unfinished
		}
	}
	if !segmented {
		p = m.vary(p)
	}
	p, source, ok := m.read(p)
	if !ok {
		return example{}, false
	}
	var states kernels.Matrix
	tagged := m.taggers != nil && (m.plain || m.chance(m.withSenses))
	if len(source.Pieces)+2 > network.MaxLength {
		return example{}, false
	} else if tagged {
		states = m.worker.States(m.Encoder.Encoder, m.Encoder.IDs(source.Pieces)).Clone()
	}
	m.annotate(p, source, m.data.Counted && !corpus.isTerms(), func(matches []lexicon.Match) []text.Annotation {
		if !tagged {
			return nil
		}
		return sense.Tag(m.worker.Unit(), m.taggers[fold%len(m.taggers):][:1], source.ForSenses(matches, states))
	})
	if m.tuned != nil && (!tagged || m.tuned != m.Encoder.Encoder) {
		states = m.worker.States(m.tuned, m.Encoder.IDs(source.Pieces)).Clone()
	}
	source.LeaveContext()
	pieces, ok := m.Vocabulary.Encode(p.Text[to])
	e := example{m.Input(source), append(subword.IDs(pieces), subword.End), make([][2]int32, len(pieces)+1), states}
	e.Tags = tags
	for i, piece := range pieces {
		const widest = 6
		if span, linked := p.linked(to, piece.Span); linked {
			if start, end := source.Rows(source.Map.Forward(span)); end-start <= widest {
				e.aligned[i] = [2]int32{start, end}
			}
		}
	}
	return e, ok || m.plain
}

// read analyses the source, and puts slots into the translation for the literal text that it keeps.
func (m *maker) read(p Pair) (Pair, *pipeline.Source, bool) {
	from, to := m.Language, m.Language.Other()
	var claims []text.Annotation
	var edits []text.Edit
	for _, claim := range m.Protect(p.Text[from], nil) {
		rest := p.Text[to]
		for _, e := range edits {
			rest = rest[:e.Start] + strings.Repeat(" ", e.Len()) + rest[e.End:]
		}
		if at := strings.Index(rest, claim.Target); at >= 0 {
			claims, edits = append(claims, claim), append(edits, text.Edit{Span: text.At(at, at+len(claim.Target))})
		}
	}
	if len(claims) > text.Slots {
		return p, nil, false
	}
	first := 0
	if m.chance(0.5) {
		first = m.rng.IntN(text.Slots)
	}
	source := m.Read(p.Text[from], claims, first, m.plain)
	for i, claim := range claims {
		edits[i].With = source.Annotations[i].Target
		spans := [2]text.Span{claim.Span, claim.Span}
		spans[to] = edits[i].Span
		p.Links = append(slices.DeleteFunc(slices.Clone(p.Links), func(l Link) bool {
			return l.in(from).Overlaps(spans[from]) || l.in(to).Overlaps(spans[to])
		}), newLink(spans[0], spans[1]))
	}
	return p.edit(to, edits...), source, true
}

// annotate runs the producers that translation runs, and plays the caller and the names from the reference.
func (m *maker) annotate(p Pair, source *pipeline.Source, counted bool, tag func([]lexicon.Match) []text.Annotation) {
	to := m.Language.Other()
	ref := m.Reference(to, p.Text[to])
	if !m.chance(withoutNumbers) {
		numbers := m.Numbers(source)
		for i := range numbers {
			_, kept := numbers[i].Find(ref.Text)
			numbers[i].Firm = kept || m.plain
		}
		source.Annotate(numbers)
	}
	matches := m.Matches(source)
	terms, names, found := m.chance(withTerms), m.chance(withNames), tag(matches)
	for i := range matches {
		match := &matches[i]
		used := slices.IndexFunc(match.Glosses, func(g lexicon.Gloss) bool { return ref.Uses(g.Text) })
		isName := slices.ContainsFunc(match.Words, func(w text.Word) bool { return w.Class == text.ProperNoun })
		if names && isName || terms && m.chance(0.3) {
			found = append(found, m.firm(p, source, ref, matches[i:], isName)...)
		}
		if counted { // A pair must not vote for its own wording, or hints would be truer than in use.
			for j, g := range match.Glosses {
				if g.Score > lexicon.Vote || g.Score == lexicon.Vote && used == j {
					if used == j || ref.Uses(g.Text) {
						match.Glosses[j].Score -= lexicon.Vote
					}
				}
			}
			match.Rank()
		}
	}
	if !m.chance(withoutGlosses) {
		found = append(found, pipeline.Glosses(matches)...)
	}
	source.Annotate(found)
}

// firm returns the reference's words for the first match, or for the compound that starts with it.
func (m *maker) firm(p Pair, source *pipeline.Source, ref lexicon.Reference, matches []lexicon.Match, isName bool) []text.Annotation {
	span := matches[0].Span
	for _, next := range matches[1:min(3, len(matches))] {
		if gap := source.Text[span.End:next.Start]; gap != "" && gap != "・" && gap != " " || isName != (next.Words[0].Class == text.ProperNoun) || !isName && m.chance(0.4) {
			break
		}
		span.End = next.End
	}
	other, ok := p.counterpart(m.Language, source.Map.Back(span))
	inflected, base := ref.Phrase(other)
	if !ok || base == "" {
		return nil
	}
	a := text.Annotation{Kind: text.Term, Span: span, Target: inflected.Of(ref.Text), Firm: true}
	if !isName && m.chance(0.65) {
		a.Target, a.Inflects = base, true
	}
	if !isName && inflected.Start == 0 && ref.Language == text.English && text.All(a.Target[1:], func(r rune) bool { return r >= 'a' || r == ' ' }) {
		a.Target = strings.ToLower(a.Target) // The capital is the sentence's, not the term's.
	}
	return []text.Annotation{a}
}
