package train

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Feeding says what Feed writes.
type Feeding struct {
	Work string
	From text.Language
	// Pairs, if set, names a file to write once, in order and with nothing random, in place of the work folder's pairs.
	Pairs string
	// Feeders that share a Seed, each with its own Shard of Shards, take turns through one shuffle.
	Seed, Shard, Shards uint64
	// Skip is how many pairs of its share an earlier run has used.
	Skip int
	// Source and Target are the positions of a row. At most Pieces of the source's are not hints.
	Source, Target, Pieces int
	States                 bool
	// Closing picks the corpora's weights for the run before a release.
	Closing bool
}

// A row's columns. Each position belongs to a sentence, or to -1 as padding.
var (
	sourceColumns = []string{"sentence", "id", "piece", "previous", "position", "kind", "start", "end"}
	targetColumns = []string{"sentence", "previous", "piece", "position", "corpus", "style", "unfinished", "start", "end"}
)

// Feed writes a line of JSON that describes the rows, and then rows of whole examples. A row is
// the count of pairs used so far, the source's columns, and the target's columns, all as int32,
// and with States the encoder's states as bfloat16. A hint has an id of -1.
func Feed(f Feeding, out io.Writer) error {
	m, err := f.maker()
	if err != nil {
		return err
	}
	w := rowWriter{Feeding: f, out: out}
	if f.States {
		w.width = m.Encoder.Width()
	}
	header := map[string]any{"source": f.Source, "target": f.Target, "source_columns": sourceColumns, "target_columns": targetColumns, "width": w.width}
	if err := json.NewEncoder(out).Encode(header); err != nil {
		return err
	}
	const poolSize = 256
	var pool []example
	refused := 0
	for used, p := range f.order(m.data) {
		if e, ok := m.example(p); ok && sourceSize(e) <= f.Source && len(e.IDs) <= f.Pieces && len(e.target) <= f.Target {
			pool, refused = append(pool, e), 0
		} else if refused++; refused > 10000 || m.plain {
			return fault.New(fault.TooLarge, "pair %d does not fit a row; raise --source and --target", used)
		}
		if w.used = used; len(pool) == poolSize {
			if err := w.write(f.takeRow(&pool)); err != nil {
				return err
			}
		}
	}
	for len(pool) > 0 && err == nil {
		err = w.write(f.takeRow(&pool))
	}
	return err
}

func (f Feeding) maker() (*maker, error) {
	m := &maker{data: new(Data), rng: rand.New(rand.NewPCG(f.Seed+uint64(f.Skip), f.Shard)), plain: f.Pairs != ""}
	opened, encoder, err := openWithEncoder(f.Work)
	if err != nil {
		return nil, err
	}
	v, err := readVocabulary(f.Work, f.From)
	if err != nil {
		return nil, err
	}
	if m.Reader, err = pipeline.NewReader(opened, f.From, subword.NewVocabulary(encoder.Pieces, v.Pieces)); err != nil {
		return nil, err
	}
	// Tagging needs the encoder, which a feeder for a GPU cannot run on every sentence and keep up.
	m.worker, m.withSenses = cpu.NewWorker(kernels.Available()[0]), map[bool]float64{true: 0.85, false: 0.3}[f.States]
	if f.States {
		if m.tuned, err = tunedEncoder(encoder, directionFile(f.Work, f.From, weightsFile)); err != nil {
			return nil, err
		}
	}
	if m.taggers, err = feedingTaggers(opened, f.Work, f.From); err != nil {
		return nil, err
	}
	if m.plain {
		return m, m.data.read(f.Pairs)
	}
	if m.data, err = LoadData(f.Work); err != nil {
		return nil, err
	}
	unfit := func(p Pair) bool {
		only := m.data.Corpora[p.Corpus].Only
		return p.HeldOut() || only != "" && only != f.From.Direction()
	}
	if m.data.Pairs = slices.DeleteFunc(m.data.Pairs, unfit); uint64(len(m.data.Pairs)) < f.Shards {
		return nil, fault.New(fault.InvalidArgument, "there are too few pairs to train on")
	}
	return m, nil
}

// tunedEncoder returns the encoder as the weights in a file change it. A new direction has no file yet.
func tunedEncoder(encoder *model.Encoder, path string) (*network.Encoder, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return encoder.Encoder, nil
	}
	data, err := file.Read(path)
	if err != nil {
		return nil, err
	}
	return network.Tune(encoder.Encoder, bundle.ParseTensors(data))
}

// order yields the pairs, each with the count so far. Every pair comes round at its corpus's rate
// from a phase of its own, so none is seen again before the rest of its corpus has been seen.
func (f Feeding) order(d *Data) iter.Seq2[int, Pair] {
	if f.Pairs != "" {
		return slices.All(d.Pairs)
	}
	return func(yield func(int, Pair) bool) {
		const slicesPerEpoch = 8
		rng, due := rand.New(rand.NewPCG(f.Seed, 0)), make([]float64, len(d.Pairs))
		for i := range due {
			due[i] = rng.Float64()
		}
		for used := 0; ; {
			var turn []int
			for i := int(f.Shard); i < len(due); i += int(f.Shards) {
				corpus := &d.Corpora[d.Pairs[i].Corpus]
				weight := corpus.Weight
				if f.Closing {
					weight = corpus.Closing
				}
				for due[i] += weight / slicesPerEpoch; due[i] >= 1; due[i]-- {
					turn = append(turn, i)
				}
			}
			rng.Shuffle(len(turn), func(i, j int) { turn[i], turn[j] = turn[j], turn[i] })
			for _, i := range turn {
				if used++; used > f.Skip && !yield(used, d.Pairs[i]) {
					return
				}
			}
		}
	}
}

func sourceSize(e example) int { return len(e.IDs) + len(e.Hints) }

// takeRow takes the oldest example, and then those that leave both sides of the row equally full.
func (f Feeding) takeRow(pool *[]example) (row []example) {
	source, target, pieces := f.Source, f.Target, f.Pieces
	for next := 0; next >= 0; {
		e := (*pool)[next]
		row, *pool = append(row, e), slices.Delete(*pool, next, next+1)
		source, target, pieces, next = source-sourceSize(e), target-len(e.target), pieces-len(e.IDs), -1
		best := math.Inf(1)
		for i, e := range *pool {
			a, b := float64(source-sourceSize(e))/float64(f.Source), float64(target-len(e.target))/float64(f.Target)
			a = min(a, float64(pieces-len(e.IDs))/float64(f.Pieces))
			if f.Pairs != "" && (i > 0 || a < 0 || b < 0) {
				break
			}
			// Room too small for another example is lost. Age counts, so that no length is passed over for long.
			cost := math.Abs(a-b) + float64(i)/2000
			if min(a, b) < 0.1 {
				cost = 2*max(a, b) + float64(i)/2000 - 0.1
			}
			if a >= 0 && b >= 0 && cost < best {
				next, best = i, cost
			}
		}
	}
	return row
}

type rowWriter struct {
	Feeding
	out    io.Writer
	width  int // Of the states, or 0 without them.
	used   int
	buffer []byte
}

func (w *rowWriter) write(row []example) (err error) {
	var source, target []int32
	for n, e := range row {
		sentence, offset := int32(n), int32(len(source)/len(sourceColumns))
		for i, id := range e.IDs {
			at := offset + int32(i)
			source = append(source, sentence, id, e.Pieces[i], -1, int32(i), int32(e.Kinds[i]), at, at+1)
		}
		for _, h := range e.Hints {
			source = append(source, sentence, -1, h.Piece, h.Previous, h.Position, int32(h.Kind), offset+h.Start, offset+h.End)
		}
		previous := int32(subword.End)
		for i, piece := range e.target {
			target = append(target, sentence, previous, piece, int32(i), int32(e.Tags[0]), int32(e.Tags[1]), int32(e.Tags[2]), offset+e.aligned[i][0], offset+e.aligned[i][1])
			previous = piece
		}
	}
	for len(source) < w.Source*len(sourceColumns) {
		source = append(source, -1, -1, -1, -1, 0, 0, 0, 1)
	}
	for len(target) < w.Target*len(targetColumns) {
		target = append(target, -1, -1, -1, 0, -1, -1, -1, 0, 0)
	}
	if w.buffer, err = binary.Append(w.buffer[:0], binary.LittleEndian, slices.Concat([]int32{int32(w.used)}, source, target)); err != nil {
		return err
	}
	if w.States {
		w.appendStates(row)
	}
	_, err = w.out.Write(w.buffer)
	return err
}

func (w *rowWriter) appendStates(row []example) {
	at := len(w.buffer)
	w.buffer = append(w.buffer, make([]byte, 2*w.Source*w.width)...)
	for _, e := range row {
		for j, x := range e.states.Data {
			binary.LittleEndian.PutUint16(w.buffer[at+2*j:], uint16((math.Float32bits(x)+0x8000)>>16))
		}
		at += 2 * sourceSize(e) * w.width
	}
}
