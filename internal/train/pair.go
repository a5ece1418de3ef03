// Package train prepares everything that the PyTorch recipe in models/train reads, and packs
// what it learns into bundles.
package train

import (
	"hash/crc32"
	"slices"
	"sync"

	"github.com/ambimt/ambimt/internal/text"
)

// Pair is a sentence in both languages, folded, with the words that belong together.
type Pair struct {
	Text   [2]string
	Links  []Link
	Corpus uint16
}

// Link is the start and end of a Japanese word, then of an English one.
type Link [4]uint16

func newLink(japanese, english text.Span) Link {
	return Link{uint16(japanese.Start), uint16(japanese.End), uint16(english.Start), uint16(english.End)}
}

func (l Link) in(language text.Language) text.Span {
	return text.At(int(l[2*language]), int(l[2*language+1]))
}

// HeldOut reports whether a pair is among the one in fifty that are never trained on.
func (p Pair) HeldOut() bool { return crc32.ChecksumIEEE([]byte(p.Text[text.Japanese]))%50 == 0 }

// folds is how many shares the pairs fall into. Each is tagged by a tagger that learned from the others.
const folds = 3

func (p Pair) fold() int { return int(crc32.ChecksumIEEE([]byte(p.Text[text.Japanese])) / 50 % folds) }

// linked returns the smallest span of the other language that holds all partners of a span.
func (p Pair) linked(language text.Language, span text.Span) (other text.Span, ok bool) {
	for _, link := range p.Links {
		if partner := link.in(language.Other()); link.in(language).Overlaps(span) {
			if !ok {
				other, ok = partner, true
			}
			other = other.Join(partner)
		}
	}
	return other, ok
}

// counterpart returns the translation of a span, if that is a short phrase that translates nothing else.
func (p Pair) counterpart(language text.Language, span text.Span) (text.Span, bool) {
	const longest = 40
	other, ok := p.linked(language, span)
	back, _ := p.linked(language.Other(), other)
	return other, ok && span.Contains(back) && other.Len() <= longest
}

// edit rewrites one side, and carries the links along. The edits must not overlap.
func (p Pair) edit(language text.Language, edits ...text.Edit) Pair {
	slices.SortStableFunc(edits, func(a, b text.Edit) int { return a.Start - b.Start })
	var moved text.Map
	p.Text[language], moved = text.Rewrite(p.Text[language], edits)
	links := make([]Link, 0, len(p.Links))
	for _, link := range p.Links {
		spans := [2]text.Span{link.in(text.Japanese), link.in(text.English)}
		if spans[language] = moved.Forward(spans[language]); spans[language].Len() > 0 {
			links = append(links, newLink(spans[0], spans[1]))
		}
	}
	p.Links = links
	return p
}

// inParallel calls work for equal runs of the numbers below n, one for each thread.
func inParallel(n, threads int, work func(thread, from, to int)) {
	var group sync.WaitGroup
	for thread := range threads {
		group.Go(func() { work(thread, thread*n/threads, (thread+1)*n/threads) })
	}
	group.Wait()
}
