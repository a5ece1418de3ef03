package engine

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

type offsetUnit int

const (
	inBytes offsetUnit = iota
	inCodePoints
	inUTF16
)

// offsets converts between bytes and the caller's unit.
type offsets struct {
	text string
	// counts holds, for each byte and for the end, the units before its character. It is nil for bytes.
	counts []int32
}

func newOffsets(s string, unit offsetUnit) offsets {
	o := offsets{text: s}
	if unit == inBytes {
		return o
	}
	o.counts = make([]int32, 0, len(s)+1)
	count := int32(0)
	for _, r := range s {
		for range utf8.RuneLen(r) {
			o.counts = append(o.counts, count)
		}
		if count++; unit == inUTF16 && utf16.RuneLen(r) == 2 {
			count++
		}
	}
	o.counts = append(o.counts, count)
	return o
}

func (o offsets) fromBytes(span Span) Span {
	if o.counts == nil {
		return span
	}
	return Span{Start: int(o.counts[span.Start]), End: int(o.counts[span.End])}
}

// toBytes reports false unless the span runs forwards from one character's edge to another's.
func (o offsets) toBytes(span Span) (Span, bool) {
	ends := [2]int{span.Start, span.End}
	for i, at := range ends {
		ok := at >= 0 && at <= len(o.text)
		if ok && o.counts != nil {
			at, ok = slices.BinarySearch(o.counts, int32(at))
		}
		if ends[i] = at; !ok || at < len(o.text) && !utf8.RuneStart(o.text[at]) || ends[0] > at {
			return Span{}, false
		}
	}
	return Span{Start: ends[0], End: ends[1]}, true
}
