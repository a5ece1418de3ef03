package train

import (
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Preparation says what Prepare reads.
type Preparation struct {
	Work    string
	Corpora []string
	// Edict is the folder of edict and enamdict. With it, edict's words are trained on too.
	Edict string
	// With WordNet and KatakanaLatin, the tables are built anew; with MiniLM, the encoder is.
	WordNet, KatakanaLatin, MiniLM string
	// Counted says that the built-in tables were ranked on these corpora.
	Counted bool
	Threads int
}

// openWork returns the model of a work folder: the built-in one, less what the folder replaces.
func openWork(work string) (*model.Model, error) { return model.Open(Bundles(work)) }

// Bundles returns a work folder as the path of a model, which is empty if it has no bundle yet.
func Bundles(work string) string {
	if own, _ := fs.Glob(os.DirFS(work), "*.amb"); own == nil {
		return ""
	}
	return work
}

func newPipeline(m *model.Model, threads int) *pipeline.Pipeline {
	return pipeline.New(m, kernels.Available()[0], cpu.Backend(kernels.Available()[0]), threads)
}

// openWithEncoder is openWork for a caller that needs the encoder at once.
func openWithEncoder(work string) (*model.Model, *model.Encoder, error) {
	m, err := openWork(work)
	if err != nil {
		return nil, nil, err
	}
	encoder, err := m.Encoder()
	return m, encoder, err
}

// Prepare fills a work folder with aligned pairs, and for each direction its vocabulary and the
// weights to start from. It keeps a vocabulary that is there, so a run can go on with new data.
func Prepare(p Preparation, progress *log.Logger) error {
	for _, from := range []text.Language{text.Japanese, text.English} {
		if err := os.MkdirAll(directionFile(p.Work, from, ""), 0o777); err != nil {
			return err
		}
	}
	d, err := p.pairsAndTables(progress)
	if err != nil {
		return err
	}
	if p.MiniLM != "" {
		progress.Print("importing the encoder")
		if err := importEncoder(p.MiniLM, p.Work, d, p.Threads); err != nil {
			return err
		}
	}
	m, err := openWork(p.Work)
	if err != nil {
		return err
	}
	progress.Print("counting pieces")
	return errors.Join(unpack(m, model.EncoderKind, filepath.Join(p.Work, "encoder.safetensors")),
		p.direction(m, d, text.Japanese), p.direction(m, d, text.English))
}

func (p Preparation) english() (lexicon.English, error) {
	if p.WordNet != "" {
		return lexicon.BuildEnglish(p.WordNet)
	}
	m, err := openWork(p.Work)
	if err != nil {
		return lexicon.English{}, err
	}
	return m.English()
}

func (p Preparation) pairsAndTables(progress *log.Logger) (*Data, error) {
	d := &Data{Counted: p.Counted || p.WordNet != ""}
	if err := d.read(p.Corpora...); err != nil {
		return nil, err
	}
	english, err := p.english()
	if err != nil {
		return nil, err
	}
	lexer, err := pipeline.NewLexer(english)
	if err != nil {
		return nil, err
	}
	var edict []lexicon.Record
	if p.Edict != "" {
		if edict, err = lexicon.ReadEdict(filepath.Join(p.Edict, "edict")); err != nil {
			return nil, err
		}
		d.add(edictCorpus, edictPairs(edict))
	}
	if err := d.align(lexer, p.Threads, progress); err != nil {
		return nil, err
	}
	if err := d.save(p.Work); err != nil || p.WordNet == "" {
		return d, err
	}
	progress.Print("ranking glosses")
	listed, err := readListings(edict, filepath.Join(p.Edict, "enamdict"), p.KatakanaLatin, english)
	if err != nil {
		return nil, err
	}
	var dictionaries [2]lexicon.Dictionary
	inParallel(2, 2, func(i, _, _ int) { dictionaries[i] = buildDictionary(d, lexer, text.Language(i), listed[i]) })
	return d, model.SaveTables(p.Work, english, dictionaries)
}

func (p Preparation) direction(m *model.Model, d *Data, from text.Language) error {
	encoder, err := m.Encoder()
	if err != nil {
		return err
	}
	v, err := readVocabulary(p.Work, from)
	if errors.Is(err, fs.ErrNotExist) {
		var trained *model.Direction
		if trained, err = m.Direction[from](); p.MiniLM != "" || fault.StatusOf(err) == fault.Unsupported {
			v.Pieces, err = choosePieces(d, encoder, from.Other(), p.Threads), nil
		} else if err == nil {
			v.Pieces, err = trained.Vocabulary.Pieces, unpack(m, from.Direction(), directionFile(p.Work, from, weightsFile))
		}
	}
	if err != nil {
		return err
	}
	return writeVocabulary(p.Work, from, v.Pieces, d, encoder, p.Threads)
}

const weightsFile = "weights.safetensors"

// unpack writes a bundle's weights as floats, and its training record beside them.
func unpack(m *model.Model, kind, path string) error {
	return m.Use(kind, func(b *bundle.Bundle) error {
		data, err := b.Read(model.WeightsEntry)
		if err != nil {
			return err
		}
		tensors, err := bundle.ParseTensors(data).All()
		if err != nil {
			return b.Damaged(err)
		}
		if data, err = bundle.EncodeTensors(tensors, false); err != nil {
			return err
		}
		return errors.Join(file.Write(path, data), file.Write(recordPath(path), b.Training))
	})
}

func recordPath(weights string) string {
	return weights[:len(weights)-len(filepath.Ext(weights))] + ".json"
}
