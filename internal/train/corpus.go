package train

import (
	"bufio"
	_ "embed"
	"encoding/gob"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ambimt/ambimt/internal/align"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/text"
)

//go:embed mix.tsv
var mixTable string

// maxBytes bounds a side of a pair. Longer ones would not fit a row of a batch.
const maxBytes = 600

// Corpus is how one file's pairs are used.
type Corpus struct {
	Name string
	// Weight is the passes over it in an epoch. Closing is the same for the run before a release,
	// which favours general prose: a long run at that weight would learn it by heart.
	Weight, Closing float64
	// Only names the one direction that may learn from it, or is empty.
	Only      string
	Tag       network.Tag
	TagChance float64
}

func newCorpus(name string) Corpus {
	c := Corpus{Name: name, Weight: 1, Closing: 1, Tag: network.NoTag}
	for _, row := range text.Table(mixTable) {
		if row[0] == name {
			tag, _ := strconv.Atoi(row[3])
			c.Tag = network.FirstCorpus + network.Tag(tag)
			c.Weight, _ = strconv.ParseFloat(row[1], 64)
			c.Closing, _ = strconv.ParseFloat(row[2], 64)
			c.TagChance, _ = strconv.ParseFloat(row[4], 64)
			c.Only = strings.Join(row[5:], "")
		}
	}
	return c
}

var termsTag = sync.OnceValue(func() network.Tag { return newCorpus(edictCorpus).Tag })

func (c Corpus) isTerms() bool { return c.Tag == termsTag() }

// Data is the aligned pairs of a work folder.
type Data struct {
	Corpora []Corpus
	Pairs   []Pair
	// Counted means that the dictionaries' scores include votes from these pairs.
	Counted bool
}

func (d *Data) add(name string, rows [][]string) {
	d.Corpora = append(d.Corpora, newCorpus(name))
	for _, row := range rows {
		p := Pair{Corpus: uint16(len(d.Corpora) - 1)}
		for language := range p.Text {
			p.Text[language] = strings.TrimSpace(text.Folded(row[language]))
		}
		if strings.HasPrefix(name, "kyoto-") {
			p.Text[text.English] = cleanKyoto(p.Text[text.Japanese], p.Text[text.English])
		}
		if a, b := len(p.Text[0]), len(p.Text[1]); min(a, b) > 0 && max(a, b) <= maxBytes {
			d.Pairs = append(d.Pairs, p)
		}
	}
}

// read adds files of pairs.
func (d *Data) read(paths ...string) error {
	for _, path := range paths {
		rows, err := file.Pairs(path)
		if err != nil {
			return err
		}
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		d.add(name, rows)
	}
	return nil
}

// With fewer pairs than this the aligner knows too little to call any of them wrong.
const leastJudged = 100_000

// align links the words of every pair, and drops pairs in which hardly any belong together.
func (d *Data) align(lexer pipeline.Lexer, threads int, progress *log.Logger) error {
	if progress.Printf("aligning %d pairs", len(d.Pairs)); len(d.Pairs) == 0 {
		return fault.New(fault.InvalidArgument, "there are no usable pairs; each needs Japanese and English, of at most %d bytes each", maxBytes)
	}
	doubtful, kept := d.link(lexer, threads), d.Pairs[:0]
	for i, p := range d.Pairs {
		if len(d.Pairs) < leastJudged || !doubtful[i] {
			kept = append(kept, p)
		}
	}
	d.Pairs = slices.Clip(kept)
	progress.Printf("kept %d pairs", len(d.Pairs))
	return nil
}

// link gives every pair its links, and says which have too few.
func (d *Data) link(lexer pipeline.Lexer, threads int) (doubtful []bool) {
	numbered, spans := make([]align.Pair, len(d.Pairs)), make([][2][][2]uint16, len(d.Pairs))
	inParallel(2, 2, func(side, _, _ int) {
		numbers := map[string]int32{}
		for i, p := range d.Pairs {
			words, _ := lexer.Words(text.Language(side), p.Text[side])
			for _, word := range words {
				if _, known := numbers[word.Base]; !known {
					numbers[word.Base] = int32(len(numbers))
				}
				numbered[i][side] = append(numbered[i][side], numbers[word.Base])
				spans[i][side] = append(spans[i][side], [2]uint16{uint16(word.Start), uint16(word.End)})
			}
		}
	})
	for i, links := range align.Train(numbered, threads) {
		for _, link := range links {
			a, b := spans[i][0][link[0]], spans[i][1][link[1]]
			d.Pairs[i].Links = append(d.Pairs[i].Links, Link{a[0], a[1], b[0], b[1]})
		}
		words := len(spans[i][0]) + len(spans[i][1])
		doubtful = append(doubtful, words >= 24 && 2*len(links) < words/4)
	}
	return doubtful
}

func dataPath(work string) string { return filepath.Join(work, "pairs.gob") }

func (d *Data) save(work string) error {
	return file.Replace(dataPath(work), func(w io.Writer) error { return gob.NewEncoder(w).Encode(d) })
}

// LoadData reads the pairs that Prepare left in a work folder.
func LoadData(work string) (*Data, error) {
	f, err := os.Open(dataPath(work))
	if err != nil {
		return nil, err
	}
	d := new(Data)
	err = gob.NewDecoder(bufio.NewReader(f)).Decode(d)
	for i, c := range d.Corpora { // So that a new mix needs no new alignment.
		d.Corpora[i] = newCorpus(c.Name)
	}
	return d, errors.Join(err, f.Close())
}
