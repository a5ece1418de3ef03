package pipeline

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/ambimt/ambimt/internal/protect"
	"github.com/ambimt/ambimt/internal/sentence"
	"github.com/ambimt/ambimt/internal/text"
)

// unit is a span of an item on its way to a translation. It is translated whole, or it has parts.
type unit struct {
	item *item
	text.Span
	// joint is how the unit follows the one before it, where the source has no white space between them.
	joint joint
	parts []*unit
	// translations, best first, and the annotations behind them, once the unit is done.
	translations []Translation
	annotations  []text.Annotation
	Assessment

	// rival is another way to translate the span. If it has a span lifted out, aside translates that.
	rival, aside *unit
	lifted       text.Span
	isRival      bool
	ofLong       bool // It is, or is part of, a sentence that is too long for the model.
}

type joint uint8

const (
	afterSentence joint = iota
	afterClause
	attached // To a bracket, a bullet or markup.
)

func (u *unit) text() string { return u.Of(u.item.text) }

func (u *unit) part(span text.Span, j joint) *unit {
	part := &unit{item: u.item, Span: span.Trim(u.item.text), joint: j, isRival: u.isRival, ofLong: u.ofLong}
	u.parts = append(u.parts, part)
	return part
}

// claims returns the item's claims inside the unit, with spans in the unit's text.
func (u *unit) claims() (own []text.Annotation) {
	all := u.item.claims
	for _, claim := range all[sort.Search(len(all), func(i int) bool { return all[i].Start >= u.Start }):] {
		if claim.End > u.End {
			break
		}
		if !u.lifted.Overlaps(claim.Span) {
			claim.Span = claim.Shift(-u.Start)
			own = append(own, claim)
		}
	}
	return own
}

// settle finishes a unit without the model: its claims get their wordings, and the rest stays.
func (u *unit) settle() {
	var j joiner
	at := u.Start
	for _, claim := range u.claims() {
		claim.Span = claim.Shift(u.Start)
		gap := u.item.text[at:claim.Start]
		if gap == "" && text.Continues(j.Text, claim.Target) && !claim.Kind.Verbatim() {
			gap = " "
		}
		j.add(gap, copied(claim.Span, claim.Target)[0])
		u.annotations, at = append(u.annotations, claim), claim.End
	}
	if rest := text.At(at, u.End); rest.Len() > 0 {
		j.add("", copied(rest, rest.Of(u.item.text))[0])
	}
	u.translations = []Translation{j.Translation}
}

// hasWords reports whether the model is needed: for the source language outside the claims, or
// for the punctuation beside a term.
func (u *unit) hasWords(claims []text.Annotation) bool {
	s, at, writes := u.text(), 0, u.item.from.Writes
	for _, claim := range claims {
		if strings.ContainsFunc(text.Folded(s[at:claim.Start]), writes) || !claim.Kind.Verbatim() && claim.Len() < len(s) {
			return true
		}
		at = claim.End
	}
	return strings.ContainsFunc(text.Folded(s[at:]), writes)
}

var bullet = regexp.MustCompile(`^(?:[・･][^・･]|[-*+>＊－＞] ?|#{1,6} |[(（]?[0-9０-９]{1,2}(?:[)）]|[.．][^0-9０-９]))`)

// quotes are the brackets that may hold whole sentences, as English and Japanese write them.
var quotes = map[rune][2][2]string{
	'「': {{"「", "」"}, {`"`, `"`}}, '｢': {{"「", "」"}, {`"`, `"`}}, '『': {{"『", "』"}, {`"`, `"`}},
	'"': {{"「", "」"}, {`"`, `"`}}, '“': {{"「", "」"}, {"“", "”"}},
	'（': {{"（", "）"}, {"(", ")"}}, '(': {{"（", "）"}, {"(", ")"}}, '【': {{"【", "】"}, {"[", "]"}},
}

// peel separates what needs no model from the edges of a unit: bullets, emoji, markup and
// enclosing quotes. It returns the units that are left to translate.
func (u *unit) peel() []*unit {
	s, claims := u.text(), u.claims()
	if !u.hasWords(claims) {
		u.settle()
		return nil
	}
	if head, tail := edges(s, claims); head > 0 || tail < len(s) {
		if head > 0 {
			u.part(text.At(0, head).Shift(u.Start), attached).settle()
		}
		core := u.part(text.At(head, tail).Shift(u.Start), attached)
		if tail < len(s) {
			j := attached
			if first := claims[slices.IndexFunc(claims, func(a text.Annotation) bool { return a.Start >= tail })]; first.Kind != text.Mark || protect.Decorates(first) {
				j = afterSentence
			}
			u.part(text.At(tail, len(s)).Shift(u.Start), j).settle()
		}
		return core.peel()
	}
	opener := text.First(s)
	marks, quoted := quotes[opener]
	inside := text.At(len(string(opener)), len(s)-len(string(text.Last(s))))
	if !quoted || u.item.depth(u) > maxNesting || sentence.Brackets(s)[0] != len(s) || len(claims) > 0 && (claims[0].Start == 0 || claims[len(claims)-1].End == len(s)) {
		return []*unit{u}
	}
	own := marks[u.item.from.Other()]
	opening := u.part(text.At(u.Start, u.Start+inside.Start), attached)
	opening.translations = copied(opening.Span, own[0])
	inner := u.part(inside.Shift(u.Start), attached).split()
	closing := u.part(text.At(u.Start+inside.End, u.End), attached)
	closing.translations = copied(closing.Span, own[1])
	return inner
}

// maxNesting bounds how many enclosing quotes are peeled, which keeps the time linear.
const maxNesting = 4

// depth counts the opening marks just before a unit.
func (i *item) depth(u *unit) (n int) {
	for before := i.text[:u.Start]; n <= maxNesting && quotes[text.Last(before)] != [2][2]string{}; n++ {
		before = before[:len(before)-len(string(text.Last(before)))]
	}
	return n
}

// edges returns where the sentence proper starts and ends. Markup stays in unless all of it is at the edges.
func edges(s string, claims []text.Annotation) (head, tail int) {
	if found := bullet.FindString(s); found != "" && (len(claims) == 0 || claims[0].Start >= len(found)) {
		if head = len(found); !strings.ContainsRune("-*+>＊－＞ )）", text.Last(found)) {
			head -= len(string(text.Last(found)))
		}
		if rest := text.First(s[head:]); text.Last(found) == ' ' || text.IsJapanese(rest) || text.IsBlank(rest) || strings.ContainsAny(found, "・･)）") {
			return head, len(s)
		}
	}
	peel := func(may func(text.Annotation) bool) (head, tail int, rest []text.Annotation) {
		for rest = claims; len(rest) > 0 && may(rest[0]) && text.At(head, rest[0].Start).Trim(s).Len() == 0; rest = rest[1:] {
			head = rest[0].End
		}
		for tail = len(s); len(rest) > 0 && may(rest[len(rest)-1]) && text.At(rest[len(rest)-1].End, tail).Trim(s).Len() == 0; rest = rest[:len(rest)-1] {
			tail = rest[len(rest)-1].Start
		}
		return head, tail, rest
	}
	// A link after the full stop is no word of the sentence, nor in Japanese is a mention or a tag that stands apart.
	head, tail, rest := peel(func(a text.Annotation) bool {
		before := text.Last(strings.TrimRightFunc(s[:a.Start], text.IsBlank))
		spaced := text.IsBlank(text.First(s[a.End:])) && a.Start == 0 && a.Target[0] == '@' || text.IsBlank(text.Last(s[:a.Start])) && a.Target[0] == '#'
		return a.Kind == text.Mark || a.Kind == text.Literal && (strings.ContainsRune("。！？!?", before) || spaced && strings.ContainsFunc(s, text.IsJapanese))
	})
	if slices.ContainsFunc(rest, func(a text.Annotation) bool { return a.Kind == text.Mark && !protect.Decorates(a) }) {
		head, tail, _ = peel(protect.Decorates)
	}
	return head, tail
}

// split makes the unit's sentences its parts, and returns the units that are left to translate.
func (u *unit) split() (pending []*unit) {
	for _, span := range sentence.Split(u.text(), u.claims()) {
		pending = append(pending, u.part(span.Shift(u.Start), afterSentence).peel()...)
	}
	return pending
}

// halve cuts a unit in two at its best joint outside its firm annotations, if that is at least as good as least.
func (u *unit) halve(s *Source, least float64) (pending []*unit, ok bool) {
	words := slices.Clone(s.Words)
	for _, a := range s.Annotations {
		from := sort.Search(len(words), func(i int) bool { return words[i].Start > a.Start })
		for i := from; a.Firm && i < len(words) && words[i].Start < a.End; i++ {
			words[i].Start = -1
		}
	}
	words = slices.DeleteFunc(words, func(w text.Word) bool { return w.Start < 0 })
	return u.cut(s, sentence.Halve(s.Text, words, least))
}

// cut makes two parts of a unit, at a place in its source.
func (u *unit) cut(s *Source, at int) (pending []*unit, ok bool) {
	if at = u.Start + s.Map.Back(text.At(at, len(s.Text))).Start; at <= u.Start || at >= u.End {
		return nil, false
	}
	first, second := u.part(text.At(u.Start, at), attached), u.part(text.At(at, u.End), afterClause)
	if strings.ContainsRune("。．.!?！？", text.Last(first.text())) {
		second.joint = afterSentence
	}
	return append(first.peel(), second.peel()...), true
}

// gather finishes a unit from its parts.
func (u *unit) gather(ranks int) {
	if u.rival != nil {
		u.chooseRival()
	}
	if u.translations != nil {
		return
	}
	most := 1
	for _, part := range u.parts {
		part.gather(ranks)
		u.add(part.Assessment)
		most, u.annotations = max(most, len(part.translations)), append(u.annotations, part.annotations...)
	}
	for rank := range min(ranks, most) {
		var j joiner
		at := u.Start
		for i, part := range u.parts {
			t, gap := part.translations[min(rank, len(part.translations)-1)], u.item.text[at:part.Start]
			if i > 0 {
				gap = u.item.gap(gap, part.joint, j.Text, t.Text)
			}
			if i > 0 && part.joint == afterClause && u.item.from == text.Japanese {
				gap, t.Text = part.runOn(j.Text, gap, t.Text)
			}
			j.add(gap, t)
			at = part.End
		}
		j.add(u.item.text[at:u.End], Translation{})
		u.translations = append(u.translations, j.Translation)
	}
}

// openers are no names, but open sentences so often that they usually have a capital.
var openers = strings.Fields("yes yeah oh ah hey hello hi wow okay please thank thanks sorry congratulations goodbye")

// runOn joins the English of two clauses that were translated apart, where the first does not end a sentence.
func (u *unit) runOn(before, gap, after string) (string, string) {
	if last := text.Last(before); last != ',' && !text.IsLatin(last) && !text.IsDigit(last) {
		return gap, after
	} else if last != ',' && !slices.Contains([]string{"and", "but", "so"}, before[strings.LastIndexByte(before, ' ')+1:]) {
		gap = "," + gap
	}
	rest := strings.TrimLeftFunc(after, text.IsLatin)
	word := after[:len(after)-len(rest)]
	lower := strings.ToLower(word)
	suggested := func(form string) bool {
		return slices.ContainsFunc(u.annotations, func(a text.Annotation) bool {
			return a.Kind != text.Phrase && strings.HasPrefix(a.Target+" ", form+" ")
		})
	}
	if word != "I" && word == text.Capitalise(lower) && !suggested(word) && (suggested(lower) || u.item.usuallyLower(word) || slices.Contains(openers, lower)) {
		after = lower + rest
	}
	return gap, after
}

// gap returns the white space between two translations. The source's is kept, but for the one
// space between sentences that English has and Japanese has not.
func (i *item) gap(source string, j joint, before, after string) string {
	switch last := text.Last(before); {
	case i.from == text.Japanese && source == "" && (j != attached || text.Continues(before, after) || strings.ContainsRune("）)．.", last) && text.IsLatin(text.First(after))):
		return " "
	case i.from == text.English && source == " " && j != attached && !text.IsASCII(last) && !text.IsASCII(text.First(after)):
		return ""
	case i.from == text.English && source == " " && j != attached && strings.ContainsRune("。！？", last) && text.IsDigit(text.First(after)):
		return ""
	}
	return source
}
