package pipeline

import (
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/search"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
)

// tuning is a direction's search settings, chosen on development sets. ratio is the usual
// number of output pieces for each source piece. senseReward is for writing a sense that the
// tagger is sure of, and glossReward for a dictionary's suggestion.
type tuning struct{ lengthReward, coverage, repetition, stutter, margin, ratio, senseReward, glossReward float32 }

var tunings = [2]tuning{text.Japanese: {1.2, 1, 0.5, 3, 5, 1.1, 0, 0.7}, text.English: {1.2, 1, 0.5, 2, 5, 1.2, 0, 0}}

// An imported model's attention was not trained to cover the source, and a large model seldom repeats itself.
// It reads no hints, so senses reach it through the search.
var importedTuning = tuning{lengthReward: 0.5, margin: 5, ratio: 1.1, senseReward: 1}

// reward is what the search gains by writing a suggestion.
func (t tuning) reward(a text.Annotation) float32 {
	switch a.Kind {
	case text.Sense:
		return t.senseReward * a.Confidence
	case text.Gloss:
		return t.glossReward
	}
	return 0
}

// constrainedBeam is the least beam that leaves room for hypotheses at several stages of their constraints.
const constrainedBeam = 6

// task says what the search must know of a sentence.
func (t *translator) task(j *job) search.Task {
	s, in := j.source, j.input
	first, end := j.rows(text.At(s.context, len(s.Text)))
	task := search.Task{MinLength: max(1, int(end-first)/4), Expected: float32(end-first) * t.tuning.ratio,
		MaxLength: min(2*len(j.pieces)+len(in.Hints)+12, network.MaxLength-1), Repeats: repeats(in.IDs),
		Words: slices.Repeat([]int32{-1}, len(in.IDs)+len(in.Hints))}
	// What an annotation covers is one word, as are words that share a piece.
	cover := func(span text.Span) {
		start, end := j.rows(span)
		if free := slices.Index(task.Words[start:end], -1); free >= 0 {
			for row := start + int32(free); row < end; row++ {
				task.Words[row] = int32(task.WordCount)
			}
			task.WordCount++
		}
	}
	for _, a := range s.Annotations {
		if cover(a.Span); t.tuning.reward(a) > 0 {
			task.Favours = append(task.Favours, search.Favour{Wordings: t.spellings(t.inflected(a)), Reward: t.tuning.reward(a)})
		}
	}
	for _, word := range s.Words {
		if word.Meaningful() && word.Start >= s.context {
			cover(word.Span)
		}
	}
	for i, hint := range in.Hints {
		task.Words[len(in.IDs)+i] = task.Words[hint.End-1]
	}
	for slot := range s.Slots {
		if id, ok := t.Vocabulary.ID(string(slot)); ok {
			task.Slots = append(task.Slots, id)
		}
	}
	if t.direction.Source != nil {
		task.Aligned = len(j.pieces)
	}
	if c := j.item.continuation; c != nil {
		task.Prefix, task.MaxLength = c.Prefix, max(task.MaxLength, len(c.Prefix))
	}
	return task
}

// repeats returns the most copies of one run that stand side by side in the source, up to three.
func repeats(ids []int32) int {
	most := 1
	for period := 1; 2*period <= len(ids); period++ {
		run := 0
		for i := period; i < len(ids); i++ {
			if run++; ids[i] != ids[i-period] {
				run = 0
			}
			most = max(most, 1+run/period)
		}
	}
	return min(most, 3)
}

// inflected gives an English suggestion the forms that a translation may have it in.
func (t *translator) inflected(a text.Annotation) text.Annotation {
	if !a.Firm && t.Language == text.Japanese {
		a.Target = strings.TrimPrefix(a.Target, "be ")
		a.Forms = t.English.Inflections(a.Target)
	}
	return a
}

// spellings returns the pieces of each way to write a wording: after a space, at the start of a
// sentence, and straight after a bracket or a currency sign.
func (t *translator) spellings(a text.Annotation) (ways [][]int32) {
	add := func(pieces []int32) {
		if len(pieces) > 0 && !slices.ContainsFunc(ways, func(way []int32) bool { return slices.Equal(way, pieces) }) {
			ways = append(ways, pieces)
		}
	}
	if id, ok := t.Vocabulary.ID(a.Target); ok && text.IsSlot(text.First(a.Target)) {
		return [][]int32{{id}}
	}
	for _, wording := range a.Wordings() {
		add(t.Wording(wording))
		if t.Language == text.Japanese {
			add(t.Wording(text.Capitalise(wording)))
		} else if spaced, ok := t.Vocabulary.Encode(wording); ok {
			add(subword.IDs(spaced))
		}
	}
	if pieces, ok := t.Vocabulary.Encode("$" + a.Target); ok && len(pieces) > 1 && strings.HasSuffix(pieces[0].Text, "$") && a.Kind == text.Number {
		add(subword.IDs(pieces[1:]))
	}
	return ways
}

// constrain makes a job's firm annotations constraints of its search.
func (t *translator) constrain(j *job) *job {
	s := j.source
	var seen []string
	for _, a := range s.Annotations {
		// One mention does for a name or a number that the source repeats.
		if !a.Firm || slices.Contains(seen, a.Target) || len(j.task.Constraints) == search.MaxConstraints {
			continue
		}
		if ways := t.spellings(j.standIn(a)); ways != nil {
			j.task.Constraints, seen = append(j.task.Constraints, ways), append(seen, a.Target)
			if j.input.Shortlist != nil {
				j.input.Shortlist = t.tidy(append(j.input.Shortlist, slices.Concat(ways...)...))
			}
		}
	}
	if !j.item.Without[WithNumbers] {
		known := s.unannotatedText()
		j.task.AllowsDigits = func(piece int32) bool { return strings.Contains(known, strings.TrimSpace(t.Vocabulary.Text(piece))) }
	}
	return j
}

// unannotatedText returns the source without its numbers, and with the suggested wordings.
func (s *Source) unannotatedText() string {
	var edits []text.Edit
	for _, a := range s.Annotations {
		if a.Kind == text.Number {
			edits = append(edits, text.Edit{Span: a.Span, With: " "})
		} else {
			edits = append(edits, text.Edit{Span: a.Span, With: a.Of(s.Text) + " " + a.Target + " "})
		}
	}
	rest, _ := text.Rewrite(s.Text, edits)
	return rest
}

// shortlist returns the rarer pieces that a sentence's translation may use: those that the corpora
// link to its pieces, and those of its annotations in any inflection.
func (t *translator) shortlist(j *job) []int32 {
	list := append(make([]int32, 0, 1024), j.input.Pieces...)
	for _, id := range j.input.IDs {
		list = append(list, t.direction.Partners[id]...)
	}
	for _, a := range j.source.Annotations {
		a = t.inflected(a)
		for _, other := range a.Alternatives {
			a.Forms = append(slices.Clip(a.Forms), other.Target)
		}
		list = append(list, slices.Concat(t.spellings(a)...)...)
	}
	return t.tidy(list)
}

// tidy sorts a shortlist, and leaves out the pieces that every sentence has.
func (t *translator) tidy(list []int32) []int32 {
	list = slices.DeleteFunc(list, func(piece int32) bool { return int(piece) < t.direction.Frequent.Outputs })
	slices.Sort(list)
	return slices.Compact(list)
}
