package bundle

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/fault"
)

func sample(t testing.TB) (data, weights []byte) {
	t.Helper()
	weights, err := EncodeTensors(map[string]Tensor{"w": {[]int{1, 2}, []float32{0.5, -2}}, "b": {[]int{1}, []float32{3}}}, true)
	path := filepath.Join(t.TempDir(), "a.amb")
	if err == nil {
		err = Save(path, Manifest{Kind: "test"}, map[string][]byte{"weights": weights})
	}
	if err == nil {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data, weights
}

func readWeights(data []byte) ([]byte, error) {
	b, err := Open("a.amb", bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return b.Read("weights")
}

func TestTensorsSurviveQuantising(t *testing.T) {
	data, _ := sample(t)
	weights, err := readWeights(data)
	all, tensorErr := ParseTensors(weights).All()
	if err != nil || tensorErr != nil || len(all) != 2 || all["b"].Data[0] != 3 || all["w"].Data[1] != -2 || math.Abs(float64(all["w"].Data[0])-0.5) > 1.0/63 {
		t.Errorf("got %v, %v, %v", all, err, tensorErr)
	}
}

func TestNoChangedByteOrCutGoesUnnoticed(t *testing.T) {
	data, want := sample(t)
	for i := range data {
		if _, err := readWeights(data[:i]); fault.StatusOf(err) != fault.BadModel {
			t.Fatalf("cut at %d: %v", i, err)
		}
		altered := bytes.Clone(data)
		altered[i] ^= 0x10
		if got, err := readWeights(altered); err == nil && !bytes.Equal(got, want) {
			t.Fatalf("a change at %d gave other weights", i)
		}
	}
}

func TestNewerAndOversizedBundlesAreRefused(t *testing.T) {
	for words, size := range map[string]uint64{"upgrade ambimt": 0, "past": MaxUnpacked + 1} {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		manifest, _ := archive.Create(manifestEntry)
		_, err := fmt.Fprintf(manifest, `{"format": %d, "kind": {"changed": true}}`, Format+1)
		_, rawErr := archive.CreateRaw(&zip.FileHeader{Name: "weights", UncompressedSize64: size})
		if err != nil || rawErr != nil || archive.Close() != nil {
			t.Fatal(err, rawErr)
		}
		if _, err := readWeights(data.Bytes()); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestEveryFormatOpens(t *testing.T) {
	for format := 1; format <= Format; format++ {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		manifest, _ := archive.Create(manifestEntry)
		_, err := fmt.Fprintf(manifest, `{"format": %d, "kind": "ja-en"}`, format)
		if err != nil || archive.Close() != nil {
			t.Fatal(err)
		}
		if b, err := Open("a.amb", bytes.NewReader(data.Bytes()), int64(data.Len())); err != nil || b.Kind != "ja-en" {
			t.Errorf("format %d: %v", format, err)
		}
	}
}

func FuzzBundle(f *testing.F) {
	data, weights := sample(f)
	f.Add(data)
	f.Add(weights)
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := readWeights(data); err != nil && fault.StatusOf(err) != fault.BadModel && fault.StatusOf(err) != fault.TooLarge {
			t.Fatal(err)
		}
		if all, err := ParseTensors(data).All(); err == nil && all == nil {
			t.Fatal("no tensors and no error")
		}
	})
}
