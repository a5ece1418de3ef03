package document

import (
	"math"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/width"

	"github.com/ambimt/ambimt/internal/text"
)

// Endings after which a Japanese sentence goes on, and those among them after which it does not.
var (
	openEndings   = []string{"、", "，", "→", "は", "が", "を", "に", "へ", "と", "で", "も", "の", "て", "から", "まで", "より", "ば", "たら", "なら", "けど", "ながら"}
	closedEndings = []string{"こんにちは", "こんばんは", "では", "どうも", "かも", "るの", "たの", "なの", "いの", "くの", "のに", "って", "ないで", "こと", "本当に"}
)

// runsOn reports whether a break between two texts falls inside a sentence.
func runsOn(before, after string) bool {
	before, after = strings.TrimRightFunc(before, text.IsBlank), strings.TrimLeftFunc(after, text.IsBlank)
	endsIn := func(endings []string) bool {
		for _, ending := range endings {
			if strings.HasSuffix(before, ending) {
				return true
			}
		}
		return false
	}
	last, first := text.Last(before), text.First(after)
	if text.IsLatin(last) || text.IsDigit(last) || last == ',' {
		return unicode.IsLower(first) || last == ',' && text.IsLatin(first) || strings.HasPrefix(after, "I ")
	}
	return after != "" && endsIn(openEndings) && !endsIn(closedEndings)
}

// columns is the width of a text on a screen.
func columns(s string) (n int) {
	for clusters := graphemes.FromString(s); clusters.Next(); {
		switch r := text.First(clusters.Value()); {
		case clusters.Value() == object:
		case width.LookupRune(r).Kind() == width.EastAsianWide || width.LookupRune(r).Kind() == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

// cutPoint is a place where a line may break: its offset, the columns before it, and how many
// columns of imbalance it is worth.
type cutPoint struct {
	at, column int
	worth      float64
}

func cutPoints(s string) (points []cutPoint) {
	column := 0
	for clusters := graphemes.FromString(s); clusters.Next(); column += columns(clusters.Value()) {
		at := clusters.Start()
		last, next := text.Last(s[:at]), text.First(s[at:])
		japanese := text.IsJapanese(last) || text.IsJapanese(next) || strings.ContainsRune("、。！？", last)
		if at == 0 || next == ' ' || last != ' ' && (!japanese || strings.ContainsRune("、。！？」』）ーっゃゅょッャュョァィゥェォ・…", next) || strings.ContainsRune("「『（", last) || text.IsDigit(last)) {
			continue
		}
		point := cutPoint{at: at, column: column}
		switch before := text.Last(strings.TrimRight(s[:at], " ")); {
		case strings.ContainsRune(".!?。！？", before):
			point.worth = 14
		case strings.ContainsRune(",;:、", before):
			point.worth = 8
		case last != ' ' && (!text.IsHiragana(last) || text.IsHiragana(next)):
			point.worth = -10 // Probably inside a word.
		}
		points = append(points, point)
	}
	return points
}

// divide cuts s into a part for each share, as near to those shares of its width as good breaks
// allow, and no wider than limit where it can. With too few breaks there are fewer parts.
func divide(s string, shares []float64, limit int) (parts []text.Span) {
	points, total, rest := cutPoints(s), columns(s), 0.0
	for _, share := range shares {
		rest += share
	}
	from := cutPoint{}
	for i, share := range shares[:len(shares)-1] {
		if len(points) == 0 {
			break
		}
		left := len(shares) - 1 - i
		ideal, best, least := float64(from.column)+float64(total-from.column)*share/rest, 0, math.Inf(1)
		for j, p := range points[:max(1, len(points)-left+1)] {
			over := max(0, p.column-from.column-limit-strings.Count(s[p.at-1:p.at], " "))
			if cost := math.Abs(float64(p.column)-ideal) - p.worth + 1000*float64(over) + 100*float64(max(0, total-p.column-left*limit)); cost < least {
				best, least = j, cost
			} else if over > 0 {
				break
			}
		}
		parts = append(parts, text.At(from.at, points[best].at).Trim(s))
		from, points, rest = points[best], points[best+1:], rest-share
	}
	return append(parts, text.At(from.at, len(s)).Trim(s))
}

// wrap cuts a line into the fewest even ones that fit a width.
func wrap(s string, limit int) []text.Span {
	lines, start, last := 1, 0, 0
	for _, p := range append(cutPoints(s), cutPoint{column: columns(s) + 1}) {
		if p.column-1-start > limit && last > start {
			lines, start = lines+1, last
		}
		last = p.column
	}
	for spare := 0; ; spare++ {
		shares := make([]float64, lines+spare)
		for i := range shares {
			shares[i] = 1
		}
		parts := divide(s, shares, limit)
		if end := parts[len(parts)-1].Of(s); spare == 2 || columns(end) <= limit || len(cutPoints(end)) == 0 {
			return parts
		}
	}
}
