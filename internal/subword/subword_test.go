package subword

import (
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/ambimt/ambimt/internal/text"
)

func tinyModel() (file []byte) {
	for i, piece := range []string{"<unk>", "▁", "a", "b", "ab", "▁ab", "abc", "c"} {
		message := protowire.AppendString(protowire.AppendTag(nil, pieceText, protowire.BytesType), piece)
		message = protowire.AppendFixed32(protowire.AppendTag(message, pieceScore, protowire.Fixed32Type), math.Float32bits(-float32(i)))
		if i == 0 {
			message = protowire.AppendVarint(protowire.AppendTag(message, pieceType, protowire.VarintType), typeUnknown)
		}
		file = protowire.AppendBytes(protowire.AppendTag(file, modelPieces, protowire.BytesType), message)
	}
	return file
}

func TestEncode(t *testing.T) {
	m, err := Parse(tinyModel())
	if err != nil {
		t.Fatal(err)
	}
	want := []Piece{{text.At(1, 1), 1, "▁"}, {text.At(1, 4), 6, "abc"}, {text.At(4, 10), 0, "猫犬"}, {text.At(10, 14), 5, "▁ab"}}
	if got := m.Encode(" abc猫犬  ab "); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := m.Encode("  "); len(got) != 0 {
		t.Errorf("got %v", got)
	}
	v := NewVocabulary(m, []string{"</s>", "▁", "ab", "c"})
	if got, ok := v.Encode("abc"); !ok || !slices.Equal(IDs(got), []int32{1, 2, 3}) {
		t.Errorf("got %v, %v", got, ok)
	}
	if _, ok := v.Encode("猫"); ok {
		t.Error("a character outside the vocabulary was written")
	}
}

func TestCut(t *testing.T) {
	cut, kept, err := Cut(tinyModel(), func(piece string) bool { return len(piece) == 1 }, []string{"猫"})
	m, parseErr := Parse(cut)
	if err != nil || parseErr != nil || !slices.Equal(kept, []int{0, 2, 3, 7}) || !slices.Equal(m.Pieces, []string{"<unk>", "a", "b", "c", "猫"}) {
		t.Errorf("got %v, %v, %v", kept, err, parseErr)
	}
}

func FuzzModel(f *testing.F) {
	f.Add(tinyModel(), "ab c")
	f.Add(append(tinyModel(), "\x1a\x10\x12\x0e\x08\x00\x00\x00\x00\x00\x00\x00a\x01\x00\x00b\x00"...), "\x00a")
	f.Fuzz(func(t *testing.T, file []byte, s string) {
		m, err := Parse(file)
		if err != nil {
			return
		}
		for _, p := range m.Encode(s) {
			if p.Start > p.End || p.End > len(s) || int(p.ID) >= len(m.Pieces) {
				t.Fatalf("got %v", p)
			}
		}
	})
}
