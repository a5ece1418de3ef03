// Package lexicon holds word knowledge: English lemmas, and dictionary glosses for both directions.
package lexicon

import (
	"maps"
	"slices"
	"strings"
)

// Table is a dictionary as sorted lines of key, tab and value. It is searched where it lies, so
// loading it costs nothing.
type Table string

// NewTable sorts entries into a table. Keys have no control characters, and values no line feeds.
func NewTable(entries map[string]string) Table {
	var out strings.Builder
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		out.WriteString(key + "\t" + entries[key] + "\n")
	}
	return Table(out.String())
}

// From returns the lines from the first whose key is not less than key.
func (t Table) From(key string) Table {
	low, high := 0, len(t)
	for low < high {
		start := low + strings.LastIndexByte(string(t[low:(low+high)/2]), '\n') + 1
		// A tab sorts before any character of a key, so the line itself can be compared.
		if string(t[start:min(len(t), start+len(key))]) >= key {
			high = start
		} else if size := strings.IndexByte(string(t[(low+high)/2:]), '\n'); size >= 0 {
			low = (low+high)/2 + size + 1
		} else {
			low, high = len(t), len(t)
		}
	}
	return t[low:]
}

// Get returns a key's value, or "". It also reports whether any key starts with this one.
func (t Table) Get(key string) (value string, isPrefix bool) {
	line, _, _ := strings.Cut(string(t.From(key)), "\n")
	rest, isPrefix := strings.CutPrefix(line, key)
	if value, found := strings.CutPrefix(rest, "\t"); isPrefix && found {
		return value, true
	}
	return "", isPrefix
}
