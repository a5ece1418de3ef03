package names

import (
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Kinds are the kinds of name. A word's label is 0 outside a name, and otherwise 1 + 4 * kind + place.
var Kinds = []text.Kind{text.Person, text.Place, text.Organization}

const begins, inside, ends, alone = 0, 1, 2, 3

//go:embed affixes.tsv
var affixTable string

var affixes = text.Table(affixTable)

var honorifics, families = text.Set(affixes[0][1]), text.Set(affixes[1][1])

var titles, married = strings.Fields(affixes[2][1]), strings.Fields(affixes[3][1])

// Titled reports whether a text itself gives a name a title that shows a gender.
func Titled(s string, name text.Span) bool {
	before, after := strings.TrimRight(s[:name.Start], " .・"), strings.TrimLeft(s[name.End:], " ご御")
	return slices.ContainsFunc(titles, func(word string) bool { return strings.HasSuffix(before, word) }) ||
		slices.ContainsFunc(married, func(word string) bool { return strings.HasPrefix(after, word) })
}

// Analysis is a folded sentence with its morphemes, pieces and the encoder's states.
type Analysis struct {
	Text   string
	Tokens []morph.Token
	Pieces []subword.Piece
	States kernels.Matrix
}

func script(r rune) byte {
	for i, is := range []func(rune) bool{text.IsKanji, text.IsKatakana, text.IsHiragana, unicode.IsUpper, unicode.IsLetter, unicode.IsDigit} {
		if is(r) {
			return 'a' + byte(i)
		}
	}
	return '.'
}

// Sentence returns what the head reads. style says whose conventions to follow in marking names; 0 is the usual one.
func (n Names) Sentence(u *kernels.Unit, a Analysis, style int) head.Sentence {
	s := head.Sentence{States: kernels.NewMatrix(len(a.Tokens), a.States.Cols), Features: make([][]head.Feature, len(a.Tokens))}
	add := func(word int, kind byte, value string) {
		s.Features[word] = append(s.Features[word], head.NewFeature(kind, value))
	}
	for i, t := range a.Tokens {
		first, end := subword.Covering(a.Pieces, t.Span)
		for row := first; row < end; row++ {
			u.AddScaled(s.States.Row(i), a.States.Row(row+1), 1/float32(end-first))
		}
		surface := t.Of(a.Text)
		runes := []rune(surface)
		shape := string([]byte{script(runes[0]), script(runes[len(runes)-1]), '0' + byte(min(len(runes), 6))})
		s.Features[i] = make([]head.Feature, 0, 14)
		add(i, 'c', strconv.Itoa(style))
		add(i, 'w', surface)
		add(i, 'p', strings.Join(t.POS[:], " "))
		add(i, 's', shape+strconv.FormatBool(t.Known())+strconv.FormatBool(i > 0 && a.Tokens[i-1].End < t.Start))
		add(i, '<', string(runes[0]))
		add(i, '>', string(runes[len(runes)-1]))
		add(i, '2', string(runes[max(0, len(runes)-2):]))
	}
	// What the dictionaries know of each run of words, on its first and last word.
	for i, t := range a.Tokens {
		if t.POS[0] == "助詞" || t.POS[0] == "助動詞" || t.POS[0] == "補助記号" {
			continue
		}
		for j, inNames, inWords := i, true, true; j < min(i+5, len(a.Tokens)) && (inNames || inWords); j++ {
			written, known := a.Text[t.Start:a.Tokens[j].End], ""
			if key := compact(written); inNames {
				var value string
				if value, inNames = n.Readings.Get(key); value != "" && !strings.HasSuffix(written, "・") {
					known = roles(n.listings(key))
				}
			}
			if inWords {
				var value string
				if value, inWords = n.Dictionary.Table.Get(written); value != "" {
					known += "/" + value[:1] + string(script(text.First(value[min(2, len(value)):])))
				}
			}
			if known != "" && j == i {
				add(i, '=', known+string(script(text.First(written))))
			} else if known != "" {
				add(i, '[', known)
				add(j, ']', known)
			}
		}
	}
	return s
}

// Labels returns the head's labels for the names of a sentence. A name takes every word that it touches.
func Labels(tokens []morph.Token, found []text.Annotation) []int {
	labels := make([]int, len(tokens))
	for _, name := range found {
		first := slices.IndexFunc(tokens, func(t morph.Token) bool { return t.Overlaps(name.Span) })
		base := 1 + 4*slices.Index(Kinds, name.Kind)
		for i := first; i >= 0 && i < len(tokens) && tokens[i].Overlaps(name.Span); i++ {
			last := i+1 == len(tokens) || !tokens[i+1].Overlaps(name.Span)
			labels[i] = base + map[[2]bool]int{{true, false}: begins, {false, false}: inside, {false, true}: ends, {true, true}: alone}[[2]bool{i == first, last}]
		}
	}
	return labels
}

// leastPerson is the confidence under which a person is not reported. The head errs toward finding them.
const leastPerson = 0.6

func (n Names) isFull(written string) bool {
	return slices.ContainsFunc(n.readings(compact(written)), func(r Reading) bool { return r.Role == Full })
}

// lastOfPerson corrects the head on conversation, of which it has seen little. It returns the last
// word of a person's name without a closing particle (トムね), or -1 for an ordinary word (鬼ね, おやすみ).
func lastOfPerson(a Analysis, first, last int) int {
	// After hiragana, such a particle is more likely the end of the name: まりな.
	closed := last > first && a.Tokens[last].POS[1] == "終助詞" && !text.IsHiragana(text.Last(a.Tokens[last-1].Of(a.Text)))
	if closed {
		last--
	}
	word := a.Tokens[last]
	polite := last > 0 && first >= last-1 && a.Tokens[last-1].Of(a.Text) == "お" && text.All(word.Of(a.Text), text.IsHiragana)
	if word.Known() && word.POS[1] == "普通名詞" && (closed && first == last || polite) {
		return -1
	}
	return last
}

// Find returns the likeliest names of a sentence, with their confidence and no spelling yet.
func (n Names) Find(u *kernels.Unit, h *head.Head, a Analysis) (found []text.Annotation) {
	const longest = 16 // Words of a name.
	logProbs := h.LogProbs(u, n.Sentence(u, a, 0))
	type path struct {
		score       float32
		start, kind int // Of the last name, or kind -1 if the last word is in none.
	}
	best := make([]path, len(a.Tokens)+1)
	for end := 1; end < len(best); end++ {
		best[end] = path{best[end-1].score + logProbs.Row(end - 1)[0], end - 1, -1}
		for kind := range Kinds {
			label := func(word, place int) float32 { return logProbs.Row(word)[1+4*kind+place] }
			own, rest := label(end-1, alone), label(end-1, ends)
			for start := end - 1; start >= max(0, end-longest) && !strings.ContainsFunc(a.Tokens[start].Of(a.Text), text.IsSlot); start-- {
				if start < end-1 {
					own, rest = rest+label(start, begins), rest+label(start, inside)
				}
				if score := best[start].score + own; score > best[end].score {
					best[end] = path{score, start, kind}
				}
			}
		}
	}
	for end := len(a.Tokens); end > 0; end = best[end].start {
		if p := best[end]; p.kind >= 0 {
			mean := float64(p.score-best[p.start].score) / float64(end-p.start)
			kind, last := Kinds[p.kind], end-1
			if suffix := a.Tokens[last].Of(a.Text); last > p.start && (families[suffix] || kind == text.Person && honorifics[suffix]) {
				kind, last = text.Person, last-1
			}
			if kind == text.Person {
				if last = lastOfPerson(a, p.start, last); last < 0 {
					continue
				}
			}
			name := text.Annotation{Kind: kind, Span: a.Tokens[p.start].Join(a.Tokens[last].Span), Confidence: float32(math.Round(1000*math.Exp(mean)) / 1000)}
			for _, t := range a.Tokens[p.start+1 : last+1] { // A title before a known full name: 関白豊臣秀吉.
				if rest := text.At(t.Start, name.End); kind == text.Person && t.Start-name.Start > len("字") && n.isFull(rest.Of(a.Text)) && !n.isFull(name.Of(a.Text)) {
					name.Span = rest
				}
			}
			if kind != text.Person || name.Confidence >= leastPerson {
				found = append(found, name)
			}
		}
	}
	for i := 1; i < len(a.Tokens); i++ { // A listed surname before 一族 is one, whatever else the word means.
		if t := a.Tokens[i-1]; families[a.Tokens[i].Of(a.Text)] && strings.Contains(roles(n.readings(compact(t.Of(a.Text)))), string(Surname)) {
			found = append(found, text.Annotation{Kind: text.Person, Span: t.Span, Confidence: leastPerson})
		}
	}
	return text.Resolve(found)
}
