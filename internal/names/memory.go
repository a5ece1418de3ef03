package names

import (
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/normalize"
	"github.com/ambimt/ambimt/internal/text"
)

// Memory holds the readings that a document settles, so that a name is spelled one way through it.
// The zero value is empty, and nil is too. Learn must not run beside anything else.
type Memory struct {
	spellings map[string]string
	given     map[string]bool // Read from the text itself, which outranks a dictionary's full name.
}

// mostRemembered keeps a long document's memory flat.
const mostRemembered = 1 << 16

func (m *Memory) recall(key string) (string, bool) {
	if m == nil {
		return "", false
	}
	latin, ok := m.spellings[key]
	return latin, ok
}

func (m *Memory) keep(key, latin string, given bool) {
	if m.spellings == nil {
		m.spellings, m.given = map[string]string{}, map[string]bool{}
	}
	if _, known := m.spellings[key]; len(m.spellings) < mostRemembered && (!known || given && !m.given[key]) {
		m.spellings[strings.Clone(key)], m.given[strings.Clone(key)] = latin, given
	}
}

// keepParts remembers the surname and the given name of a full one.
func (m *Memory) keepParts(key string, cut int, latin string, given bool) {
	if words := strings.Fields(latin); cut > 0 && len(words) > 1 {
		m.keep(key[:cut], words[0], given)
		m.keep(key[cut:], words[len(words)-1], given)
	}
}

// Learn notes the readings in brackets, and the known full names, of a folded text.
func (n Names) Learn(m *Memory, s string) {
	for rest := s; ; {
		start := strings.IndexFunc(rest, text.IsKanji)
		if start < 0 {
			return
		}
		run := rest[start:]
		rest = strings.TrimLeftFunc(run, text.IsKanji)
		if after := strings.TrimLeftFunc(strings.TrimPrefix(rest, " "), text.IsKanji); len(after) < len(rest)-1 && strings.HasPrefix(after, "(") {
			rest = after
		}
		run = run[:len(run)-len(rest)]
		if reading, size := kana.Bracketed(strings.TrimPrefix(rest, "さん")); size > 0 && normalize.IsReading(run, reading) {
			n.learnReading(m, strings.TrimRight(run, "氏様"), reading)
		}
		n.learnFullNames(m, compact(run))
	}
}

func (n Names) learnFullNames(m *Memory, run string) {
	for start := range run {
		for end, more := start, true; more && end < len(run); {
			end += len(string(text.First(run[end:])))
			var value string
			if value, more = n.Readings.Get(run[start:end]); strings.HasPrefix(value, string(Full)) && end-start > 2*len("字") {
				latin := n.readings(run[start:end])[0].Latin
				cut, _ := n.surname(run[start:end], latin)
				m.keepParts(run[start:end], cut, latin, false)
			}
		}
	}
}

// surname returns how much of a name is a surname whose listed reading opens latin, and that reading.
func (n Names) surname(key, latin string) (cut int, reading string) {
	plain := strings.ToLower(kana.WithoutMacrons(latin))
	for at := range key {
		for _, r := range n.readings(key[:at]) {
			own := strings.ToLower(kana.WithoutMacrons(r.Latin))
			if rest, ok := strings.CutPrefix(plain, own); ok && r.Role == Surname && len(own) > len(reading) && rest != "" && (rest[0] == ' ' || !strings.Contains(plain, " ") && kana.IsRomaji(rest)) {
				cut, reading = at, own
			}
		}
	}
	return cut, reading
}

// learnReading takes a reading for the end of a run of kanji, whose start may be a title.
func (n Names) learnReading(m *Memory, run, reading string) {
	words := strings.FieldsFunc(reading, isSeparator)
	for i, word := range words {
		words[i] = kana.WithMacrons(text.Capitalise(kana.Romanise(word, false)), run)
	}
	if len(words) == 3 && words[1] == "No" {
		words[1] = "no"
	}
	latin := strings.Join(words, " ")
	for start := range run {
		key := compact(run[start:])
		if size := len([]rune(key)); size > 6 || isSeparator(text.First(run[start:])) || len([]rune(reading)) < size {
			continue
		}
		whole := slices.ContainsFunc(n.readings(key), func(r Reading) bool { return kana.WithoutMacrons(r.Latin) == kana.WithoutMacrons(latin) })
		cut, surname := n.surname(key, latin)
		if space := strings.IndexByte(run[start:], ' '); space > 0 && len(words) > 1 {
			cut = len(compact(run[start : start+space]))
		}
		spelled := latin
		if letters := []rune(latin); cut > 0 && len(words) == 1 && !whole {
			spelled = string(letters[:len(surname)]) + " " + text.Capitalise(string(letters[len(surname):]))
		}
		if cut == 0 && len(words) > 1 {
			_, cut = n.japanese(key, nil)
		}
		m.keep(key, spelled, true)
		if m.keepParts(key, cut, spelled, true); whole || cut > 0 || len(key) <= 2*len("字") {
			return
		}
	}
}
