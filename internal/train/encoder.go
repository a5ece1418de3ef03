package train

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
)

const (
	encoderLayers = 8
	encoderRecord = `{"from": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "layers": 8}`
	// A piece stays if the corpora use it this often. Japanese pieces and single characters always do.
	keptPieceUses = 3
)

var bertNames = map[string]string{
	"own.q": "attention.self.query", "own.k": "attention.self.key", "own.v": "attention.self.value",
	"own.out": "attention.output.dense", "own.norm": "attention.output.LayerNorm",
	"feed.up": "intermediate.dense", "feed.down": "output.dense", "feed.norm": "output.LayerNorm",
}

// countPieces counts the ids that encode gives for one side of the pairs that are trained on.
func countPieces(d *Data, language text.Language, size, threads int, encode func(string) []subword.Piece) []float64 {
	counts := make([][]float64, threads)
	inParallel(len(d.Pairs), threads, func(thread, from, to int) {
		counts[thread] = make([]float64, size)
		for _, p := range d.Pairs[from:to] {
			if !p.HeldOut() {
				for _, piece := range encode(p.Text[language]) {
					counts[thread][piece.ID] += d.Corpora[p.Corpus].Weight
				}
			}
		}
	})
	for _, more := range counts[1:] {
		for id, n := range more {
			counts[0][id] += n
		}
	}
	return counts[0]
}

func slotPieces() (pieces []string) {
	for _, kind := range []text.Kind{text.Literal, text.Mark} {
		for n := range text.Slots {
			pieces = append(pieces, string(text.Slot(kind, n)))
		}
	}
	return pieces
}

// importEncoder makes the encoder's bundle from a folder with MiniLM's files: its first layers,
// and the part of its vocabulary that Japanese and English use.
func importEncoder(folder, work string, d *Data, threads int) error {
	piecesFile, err := file.Read(filepath.Join(folder, "sentencepiece.bpe.model"))
	if err != nil {
		return err
	}
	all, err := subword.Parse(piecesFile)
	if err != nil {
		return err
	}
	japanese, english := countPieces(d, text.Japanese, len(all.Pieces), threads, all.Encode), countPieces(d, text.English, len(all.Pieces), threads, all.Encode)
	piecesFile, kept, err := subword.Cut(piecesFile, func(piece string) bool {
		id, _ := all.ID(piece)
		uses, first := japanese[id]+english[id], text.First(piece)
		single := utf8.RuneCountInString(piece) == 1 && (uses > 0 || first <= 'ž' || text.IsKanji(first) && inJIS(first))
		return !text.IsSlot(first) && (single || uses >= keptPieceUses || strings.ContainsFunc(piece, text.IsHiragana) || strings.ContainsFunc(piece, text.IsKatakana))
	}, slotPieces())
	if err != nil {
		return err
	}
	// The network's ids are SentencePiece's plus one, but for its three marks.
	for i := range kept {
		kept[i]++
	}
	copy(kept, []int{3, 0, 2})
	for _, piece := range slotPieces() {
		standIn, _ := all.ID(map[bool]string{false: "X", true: "*"}[text.IsMarkSlot(text.First(piece))])
		kept = append(kept, int(standIn)+1)
	}
	data, err := file.Read(filepath.Join(folder, "model.safetensors"))
	if err != nil {
		return err
	}
	tensors, err := renameBERT(bundle.ParseTensors(data), kept)
	if err != nil {
		return err
	}
	config := model.EncoderConfig{Shape: network.Shape{Heads: 12, Activation: "gelu", Epsilon: 1e-12},
		ID: fmt.Sprintf("minilm-8-%.4x", sha256.Sum256(piecesFile)), Start: 1, End: 2}
	return model.SaveEncoder(work, config, []byte(encoderRecord), piecesFile, tensors)
}

func renameBERT(bert *bundle.Tensors, rows []int) (map[string]bundle.Tensor, error) {
	tensors := map[string]bundle.Tensor{}
	for _, part := range []string{".weight", ".bias"} {
		tensors["norm"+part] = bert.Tensor("embeddings.LayerNorm" + part)
		for layer := range encoderLayers {
			for ours, theirs := range bertNames {
				tensors[fmt.Sprintf("layers.%d.%s%s", layer, ours, part)] = bert.Tensor(fmt.Sprintf("encoder.layer.%d.%s%s", layer, theirs, part))
			}
		}
	}
	words, positions := bert.Tensor("embeddings.word_embeddings.weight"), bert.Tensor("embeddings.position_embeddings.weight")
	segment := bert.Tensor("embeddings.token_type_embeddings.weight")
	if bert.Err() != nil {
		return nil, bert.Err()
	}
	width := words.Shape[1]
	table := bundle.Tensor{Shape: []int{len(rows), width}}
	for _, row := range rows {
		table.Data = append(table.Data, words.Data[row*width:][:width]...)
	}
	positions = bundle.Tensor{Shape: []int{network.MaxLength, width}, Data: positions.Data[:network.MaxLength*width]}
	for i := range positions.Data {
		positions.Data[i] += segment.Data[i%width]
	}
	tensors["table"], tensors["positions"] = table, positions
	return tensors, nil
}

// inJIS tells the kanji of Japanese from those that only Chinese uses.
func inJIS(r rune) bool {
	_, err := japanese.ShiftJIS.NewEncoder().String(string(r))
	return err == nil
}
