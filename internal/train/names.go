package train

import (
	"encoding/json"
	"hash/crc32"
	"log"
	"path/filepath"
	"slices"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Labelled is a sentence with its names marked.
type Labelled struct {
	Text  string
	Names []text.Annotation
	// HeldOut is true for one id in five, which the head is not trained on.
	HeldOut bool
}

var entityKinds = map[string]text.Kind{
	"人名": text.Person, "PERSON": text.Person,
	"地名": text.Place, "施設名": text.Place, "LOCATION": text.Place, "GPE": text.Place, "LOC": text.Place, "FAC": text.Place,
	"法人名": text.Organization, "政治的組織名": text.Organization, "その他の組織名": text.Organization, "ORG": text.Organization, "ORGANIZATION": text.Organization,
}

// ReadLabelled reads JSON lines with id, text, and entities of start, end and type in code points.
func ReadLabelled(path string) (all []Labelled, err error) {
	lines, err := file.Lines(path)
	for i, line := range lines {
		var record struct {
			ID, Text string
			Entities []struct {
				Start, End int
				Type       string
			}
		}
		if line == "" {
			continue
		} else if err := json.Unmarshal([]byte(line), &record); err != nil {
			return nil, fault.New(fault.InvalidArgument, "%s:%d: %v", path, i+1, err)
		}
		runes, l := []rune(record.Text), Labelled{Text: record.Text, HeldOut: crc32.ChecksumIEEE([]byte(record.ID))%5 == 0}
		for _, e := range record.Entities {
			if e.Start < 0 || e.End < e.Start || e.End > len(runes) {
				return nil, fault.New(fault.InvalidArgument, "%s:%d: an entity lies outside its text", path, i+1)
			} else if kind, ok := entityKinds[e.Type]; ok {
				l.Names = append(l.Names, text.Annotation{Kind: kind, Span: text.At(len(string(runes[:e.Start])), len(string(runes[:e.End])))})
			}
		}
		all = append(all, l)
	}
	return all, err
}

// Naming says what TrainNames reads.
type Naming struct {
	Work string
	// Labelled lists files of marked names. The first sets the conventions, counts double, and keeps its held-out fifth.
	Labelled []string
	// With Enamdict and KatakanaLatin, the readings and the transliterator are built anew, with the work folder's pairs.
	Enamdict, KatakanaLatin string
	Epochs                  int
}

// TrainNames writes the names' bundle into a work folder.
func TrainNames(t Naming, progress *log.Logger) error {
	m, err := openWork(t.Work)
	if err != nil {
		return err
	}
	reader, err := pipeline.NewReader(m, text.Japanese, nil)
	if err != nil {
		return err
	}
	tables, err := t.tables(m, progress)
	if err != nil {
		return err
	}
	finder, worker := reader.Names(tables), cpu.NewWorker(kernels.Available()[0])
	var examples []head.Example
	var sources []string
	for style, path := range t.Labelled {
		progress.Print("encoding ", filepath.Base(path))
		sentences, err := ReadLabelled(path)
		if err != nil {
			return err
		}
		for i, l := range sentences {
			// Sentences without a person teach little that the rest do not.
			dull := style > 0 && i%2 > 0 && len(l.Names) < 2 && !slices.ContainsFunc(l.Names, func(a text.Annotation) bool { return a.Kind == text.Person })
			s := reader.Read(l.Text, nil, 0, false)
			if dull || style == 0 && l.HeldOut || len(s.Pieces) > 200 || len(s.Tokens) == 0 {
				continue
			}
			for j := range l.Names {
				l.Names[j].Span = s.Map.Forward(l.Names[j].Span)
			}
			states := worker.States(reader.Encoder.Encoder, reader.Encoder.IDs(s.Pieces))
			e := head.Example{Sentence: finder.Sentence(worker.Unit(), s.Analysis(states), style), Labels: names.Labels(s.Tokens, l.Names)}
			if examples = append(examples, e); style == 0 {
				examples = append(examples, e)
			}
		}
		sources = append(sources, filepath.Base(path))
	}
	if examples == nil {
		return fault.New(fault.InvalidArgument, "there are no sentences to train on")
	}
	tensors := head.Train(worker.Unit(), examples, t.Epochs, 1, func(epoch int, loss float64) { progress.Printf("epoch %d, loss %.4f", epoch, loss) })
	record, err := json.Marshal(map[string]any{"from": sources, "epochs": t.Epochs})
	if err != nil {
		return err
	}
	return model.SaveNames(t.Work, reader.Encoder, record, *tables, tensors)
}

func (t Naming) tables(m *model.Model, progress *log.Logger) (*model.Names, error) {
	if t.Enamdict == "" {
		return m.Names()
	}
	progress.Print("ranking readings")
	enamdict, err := lexicon.ReadEdict(t.Enamdict)
	if err != nil {
		return nil, err
	}
	rows, err := file.Rows(t.KatakanaLatin, 3)
	if err != nil {
		return nil, err
	}
	d, err := LoadData(t.Work)
	if err != nil {
		return nil, err
	}
	var pairs [][2]string
	for _, row := range rows {
		if text.All(row[0], text.IsKatakana) && text.All(row[1], func(r rune) bool { return 'a' <= r && r <= 'z' }) {
			pairs = append(pairs, [2]string{row[0], row[1]})
		}
	}
	return &model.Names{Readings: buildReadings(enamdict, rows, d), Letters: names.TrainLetters(pairs)}, nil
}
