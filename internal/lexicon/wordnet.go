package lexicon

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/text"
)

func endsInConsonantY(word string) bool {
	return len(word) > 1 && word[len(word)-1] == 'y' && !strings.ContainsRune("aeiou", rune(word[len(word)-2]))
}

func plural(word string) string {
	switch {
	case endsInConsonantY(word):
		return word[:len(word)-1] + "ies"
	case strings.HasSuffix(word, "ch") || strings.HasSuffix(word, "sh") || strings.ContainsRune("sxz", text.Last(word)):
		return word + "es"
	}
	return word + "s"
}

func withSuffix(word, suffix string) string {
	switch {
	case endsInConsonantY(word) && suffix != "ing":
		return word[:len(word)-1] + "i" + suffix
	case strings.HasSuffix(word, "e") && (suffix != "ing" || len(word) > 2 && !strings.HasSuffix(word, "ee")):
		return word[:len(word)-1] + suffix
	}
	return word + suffix
}

func regularForms(word, pos string) []string {
	switch {
	case pos == "noun" && strings.HasSuffix(word, "man"):
		return []string{word[:len(word)-3] + "men", plural(word)}
	case pos == "noun":
		return []string{plural(word)}
	case pos == "verb" && strings.HasSuffix(word, "o"):
		return []string{word + "es", plural(word), word + "ed", word + "ing"}
	case pos == "verb":
		return []string{plural(word), withSuffix(word, "ed"), withSuffix(word, "ing")}
	case len(word) <= 6:
		return []string{withSuffix(word, "er"), withSuffix(word, "est")}
	}
	return nil
}

// BuildEnglish reads WordNet's word lists, exceptions and counts from a folder. Where a form has
// several lemmas, or is one itself (saw, building, evening), the counts choose.
func BuildEnglish(folder string) (English, error) {
	var failure error
	rows := func(name string) (rows [][]string) {
		lines, err := file.Lines(filepath.Join(folder, name))
		if err != nil {
			failure = err
		}
		for _, line := range lines {
			if fields := strings.Fields(line); len(fields) > 1 && line[0] != ' ' && !strings.ContainsAny(fields[0], "_-.'") {
				rows = append(rows, fields)
			}
		}
		return rows
	}
	uses := map[string]int{} // By lemma, and by lemma and part of speech.
	for _, row := range rows("cntlist.rev") {
		lemma, sense, _ := strings.Cut(row[0], "%")
		n, _ := strconv.Atoi(row[len(row)-1])
		uses[lemma] += n
		uses[lemma+" "+map[rune]string{'1': "noun", '2': "verb", '3': "adj", '5': "adj"}[text.First(sense)]] += n
	}
	lemmas, support, forms, isLemma := map[string]string{}, map[string]int{}, map[string][]string{}, map[string]bool{}
	add := func(form, lemma, pos string) {
		if form == lemma || len(lemma) < 2 || slices.Contains(forms[lemma], form) && lemmas[form] != lemma {
			return
		}
		if !slices.Contains(forms[lemma], form) {
			forms[lemma] = append(forms[lemma], form)
		}
		if n := uses[lemma+" "+pos] + 1; n > support[form] && (!functionWords[form] || functionWords[lemma]) {
			lemmas[form], support[form] = lemma, n
		}
	}
	for _, pos := range []string{"verb", "noun", "adj"} {
		for _, row := range rows(pos + ".exc") {
			add(row[0], row[1], pos)
		}
		for _, row := range rows("index." + pos) {
			isLemma[row[0]] = true
			for _, form := range regularForms(row[0], pos) {
				add(form, row[0], pos)
			}
		}
	}
	joined := map[string]string{}
	for lemma, own := range forms {
		joined[lemma] = strings.Join(own, "\t")
	}
	for form := range lemmas {
		// A lemma's count covers all its forms, so one form gets only a share of it.
		if isLemma[form] && 4*uses[form]+1 >= support[form] {
			delete(lemmas, form)
		}
	}
	return English{NewTable(lemmas), NewTable(joined)}, failure
}
