package train

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/text"
)

//go:embed registers.tsv
var registerTable string

// registers says how often each is tried on a pair. Most pairs have no word that its rules fit.
var registers = []struct {
	name  string
	share float64
	// longest is the most bytes of Japanese: people seldom chat in the sentences of an encyclopaedia.
	longest int
}{{"business", 0.13, 200}, {"chat", 0.15, 100}, {"tale", 0.05, 100}, {"headline", 0.1, 240}}

const withoutSubject = 0.3

// rewording is a row of registers.tsv.
type rewording struct {
	before, words string
	final         bool
	with          []string
	english       *regexp.Regexp
}

func readRewordings() map[string][]rewording {
	all := map[string][]rewording{}
	for _, row := range text.Table(registerTable) {
		r := rewording{before: row[1], with: strings.Split(row[3], "|"), english: regexp.MustCompile(strings.Join(row[4:], ""))}
		r.words, r.final = strings.CutSuffix(row[2], "$")
		all[row[0]] = append(all[row[0]], r)
	}
	return all
}

// reword says the Japanese of some pairs in another register, and leaves out the subject of some.
func (m *maker) reword(p Pair) Pair {
	for _, r := range registers {
		if len(p.Text[text.Japanese]) <= r.longest && m.chance(r.share) {
			p = m.inRegister(p, r.name)
			break
		}
	}
	if m.chance(withoutSubject) {
		p = m.inRegister(p, "subjectless")
	}
	return p
}

func (m *maker) inRegister(p Pair, name string) Pair {
	if m.rewordings == nil {
		m.rewordings = readRewordings()
	}
	s := p.Text[text.Japanese]
	if name == "business" {
		if edit, ok := pipeline.PoliteEnding(s, m.Japanese.Analyze(s)); ok {
			p = p.edit(text.Japanese, edit)
		}
	}
	s = p.Text[text.Japanese]
	var edits []text.Edit
	tokens, done := m.Japanese.Analyze(s), 0
	for i, t := range tokens {
		for _, r := range m.rewordings[name] {
			if t.Start >= done && r.fits(s, tokens, i) && r.english.MatchString(p.Text[text.English]) {
				with := r.with[m.rng.IntN(len(r.with))]
				if prefix, rest, keeps := strings.Cut(with, "*"); keeps {
					// An honorific prefix is for a noun that opens its word.
					if with = rest; prefix != "" && tokens[i-1].Start >= done && (i < 2 || tokens[i-2].POS[0] == "助詞") && text.IsKanji(text.First(tokens[i-1].Base)) {
						edits = append(edits, text.Edit{Span: text.At(tokens[i-1].Start, tokens[i-1].Start), With: prefix})
					}
				}
				edits, done = append(edits, text.Edit{Span: text.At(t.Start, t.Start+len(r.words)), With: with}), t.Start+max(1, len(r.words))
			}
		}
	}
	return p.edit(text.Japanese, edits...)
}

// fits reports whether the rule's words stand at token i.
func (r rewording) fits(s string, tokens []morph.Token, i int) bool {
	rest, found := strings.CutPrefix(s[tokens[i].Start:], r.words)
	whole := func(t morph.Token) bool { return t.End == tokens[i].Start+len(r.words) }
	if !found || r.final && strings.Trim(rest, "。?!") != "" || r.words != "" && !slices.ContainsFunc(tokens[i:], whole) {
		return false
	}
	if r.before == "-" || r.before == "^" || i == 0 {
		// A prefix or a suffix would make a pronoun part of another word.
		alone := i+1 == len(tokens) || tokens[i].POS[0] != "代名詞" || !whole(tokens[i]) || tokens[i+1].POS[0] == "助詞"
		return alone && tokens[i].POS[0] != "接尾辞" && (r.before == "-" || r.before == "^" && i == 0)
	}
	last := tokens[i-1]
	return slices.Contains(last.POS[:], r.before) || last.Form == r.before && !slices.Contains([]string{"助動詞-マス", "助動詞-デス", "助動詞-ダ"}, last.Conjugation) || last.Of(s) == r.before
}
