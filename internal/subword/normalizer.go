package subword

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

// Space is how a piece writes a space.
const Space = "▁"

// normalizer applies a model's compiled rules: a darts-clone trie over a pool of replacements.
type normalizer struct {
	units                   []uint32
	replacements            string
	dummyPrefix, trimSpaces bool
}

func (n *normalizer) setRules(blob []byte) error {
	if len(blob) == 0 {
		return nil
	}
	if len(blob) < 8 {
		return errMalformed
	}
	size := int(binary.LittleEndian.Uint32(blob))
	if size < 4 || size > len(blob)-4 {
		return errMalformed
	}
	n.units, n.replacements = make([]uint32, size/4), string(blob[4+size:])
	_, err := binary.Decode(blob[4:], binary.LittleEndian, n.units)
	return err
}

// prefix returns what the longest rule makes of the start of s, and how many bytes it takes.
func (n *normalizer) prefix(s string) (replacement string, size int) {
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	if len(n.units) > 0 {
		node, value := offset(n.units[0]), 0
		for i := range len(s) {
			node ^= uint32(s[i])
			if int(node) >= len(n.units) || n.units[node]&(1<<31|0xff) != uint32(s[i]) {
				break
			}
			unit := n.units[node]
			if node ^= offset(unit); unit>>8&1 == 1 && int(node) < len(n.units) {
				value, size = int(n.units[node]&(1<<31-1)), i+1
			}
		}
		if size > 0 && value < len(n.replacements) {
			replacement, _, _ = strings.Cut(n.replacements[value:], "\x00")
			return replacement, size
		}
	}
	r, size := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError {
		return "\ufffd", size
	}
	return s[:size], size
}

// apply returns the normal form of s and, for each of its bytes and its end, an offset in s.
func (n *normalizer) apply(s string) (string, []int32) {
	out, origin := make([]byte, 0, 2*len(s)+3), make([]int32, 0, 2*len(s)+4)
	emit := func(part string, at int) {
		out = append(out, part...)
		for range len(part) {
			origin = append(origin, int32(at))
		}
	}
	afterSpace := n.trimSpaces
	for at := 0; at < len(s); {
		part, size := n.prefix(s[at:])
		if n.dummyPrefix && len(out) == 0 && (!n.trimSpaces || part != " ") {
			emit(Space, at)
		}
		if afterSpace {
			part = strings.TrimLeft(part, " ")
		}
		if part != "" {
			emit(strings.ReplaceAll(part, " ", Space), at)
			afterSpace = n.trimSpaces && strings.HasSuffix(part, " ")
		}
		at += size
	}
	normal, origin := string(out), append(origin, int32(len(s)))
	if n.trimSpaces {
		normal = strings.TrimRight(normal, Space)
	}
	return normal, origin
}
