package document

import (
	"slices"
	"sort"
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

// markup is a block with the tags that were taken out of it.
type markup struct {
	Block
	root    *tag
	objects map[int]string // By offset in the text: what each object stands for.
	breaks  []string       // What each line feed stands for.
}

// tag is a pair of tags around a span of the source, or one tag at a point of it.
type tag struct {
	open, close    string
	source, target text.Span
	children       []*tag
}

func (m *markup) addObject(at int, kind text.Kind, raw string) {
	if m.objects == nil {
		m.objects = map[int]string{}
	}
	m.objects[at] = raw
	m.Objects = append(m.Objects, text.Annotation{Kind: kind, Span: text.At(at, at+len(object)), Target: object, Confidence: 1, Firm: true})
}

// objectsIn returns what each object stands for, by its offset in a translation.
func (m *markup) objectsIn(t Translated) map[int]string {
	objects := map[int]string{}
	for _, link := range t.Links {
		if raw, ok := m.objects[link.Source.Start]; ok && link.Copied && link.Target.Of(t.Text) == object {
			objects[link.Target.Start] = raw
		}
	}
	return objects
}

// word is a run of links that no tag may cut.
type word struct {
	text.Span
	links []text.Link
	// reach bounds the sources of this and all earlier words from above, and floor those of this
	// and all later ones from below. They narrow the search for a tag to its own sentences.
	reach, floor int
	taken        bool
}

func wordsOf(t Translated) (all []word) {
	for _, links := range text.LinkedWords(t.Text, t.Links) {
		all = append(all, word{Span: links[0].Target.Join(links[len(links)-1].Target), links: links})
	}
	reach, floor := 0, int(^uint(0)>>1)
	for i := range all {
		j := len(all) - 1 - i
		for _, link := range all[i].links {
			reach = max(reach, link.Source.End)
		}
		for _, link := range all[j].links {
			floor = min(floor, link.Source.Start)
		}
		all[i].reach, all[j].floor = reach, floor
	}
	return all
}

// affinity is positive if a word translates a span, and a little negative if not.
func (w word) affinity(s string, span text.Span) (score float64) {
	for _, link := range w.links {
		switch punctuation := !strings.ContainsFunc(link.Target.Of(s), text.IsWordCharacter) && !link.Copied; {
		case link.Source.Overlaps(span) || link.Source.Len() == 0 && span.Start < link.Source.Start && link.Source.End < span.End:
			if score++; punctuation {
				score -= 1.1
			}
		default:
			score -= 0.6
		}
	}
	return score / float64(len(w.links))
}

// place gives a tag's children their spans among its words. No two overlap.
func (t *tag) place(translation Translated, own []word) {
	for _, child := range t.children {
		first, end := 0, len(own)
		if child.source != t.source || child.source.Len() == 0 {
			first, end = child.find(translation, own)
		}
		switch {
		case child.source == t.source && first < end:
			child.target = t.target
		case first < end:
			child.target = own[first].Join(own[end-1].Span)
		case first < len(own):
			child.target = text.At(own[first].Start, own[first].Start)
		default:
			child.target = text.At(t.target.End, t.target.End)
		}
		child.place(translation, own[first:end])
		for i := first; i < end; i++ {
			own[i].taken = true
		}
	}
	slices.SortStableFunc(t.children, func(a, b *tag) int { return a.target.Start + a.target.End - b.target.Start - b.target.End })
}

// find returns the run of free words that best translates the tag's source.
func (t *tag) find(translation Translated, own []word) (first, end int) {
	low := sort.Search(len(own), func(i int) bool { return own[i].reach > t.source.Start })
	high := max(low, sort.Search(len(own), func(i int) bool { return own[i].floor >= t.source.End }))
	if t.source.Len() == 0 {
		return (low + high) / 2, (low + high) / 2
	}
	// A tag around whole sentences takes their punctuation too.
	if low < high && own[low].floor >= t.source.Start && own[high-1].reach <= t.source.End && !slices.ContainsFunc(own[low:high], func(w word) bool { return w.taken }) {
		return low, high
	}
	best, sum, start := 0.0, 0.0, low
	for i := low; i < high; i++ {
		if sum += own[i].affinity(translation.Text, t.source); sum <= 0 || own[i].taken {
			sum, start = 0, i+1
		} else if sum > best {
			best, first, end = sum, start, i+1
		}
	}
	if best > 0 {
		return first, end
	}
	// Nothing translates it. A link must still have a word to click on, so it takes a free one nearby.
	const near = 8
	for _, step := range []int{1, -1} {
		for i, n := min(low, len(own)-1), 0; i >= 0 && i < len(own) && n < near; i, n = i+step, n+1 {
			if !own[i].taken && strings.ContainsFunc(own[i].Of(translation.Text), text.IsWordCharacter) {
				return i, i + 1
			}
		}
	}
	return high, high
}

// render writes a translation with the tags around the words that translate theirs.
func (m *markup) render(t Translated, escape func(string) string) string {
	m.root.target = text.At(0, len(t.Text))
	m.root.place(t, wordsOf(t))
	objects := m.objectsIn(t)
	var out strings.Builder
	at, breaks := 0, m.breaks
	textUpTo := func(end int) {
		for at < end {
			next := strings.IndexAny(t.Text[at:end], "\n"+object)
			switch raw, isObject := objects[at]; {
			case isObject:
				out.WriteString(raw)
				at += len(object)
			case t.Text[at] == '\n' && len(breaks) > 0:
				out.WriteString(breaks[0])
				at, breaks = at+1, breaks[1:]
			default:
				if next < 0 {
					next = end - at
				}
				next = max(next, len(string(text.First(t.Text[at:]))))
				out.WriteString(escape(t.Text[at : at+next]))
				at += next
			}
		}
	}
	var write func(*tag)
	write = func(own *tag) {
		textUpTo(own.target.Start)
		out.WriteString(own.open)
		for _, child := range own.children {
			write(child)
		}
		textUpTo(own.target.End)
		out.WriteString(own.close)
	}
	write(m.root)
	return out.String()
}
