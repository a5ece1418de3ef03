package engine_test

import (
	"os"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/engine"
)

func BenchmarkTranslate(b *testing.B) {
	data, err := os.ReadFile("../bench/sentences.txt")
	if err != nil {
		b.Fatal(err)
	}
	sentences, e := strings.Fields(string(data)), open(b, engine.Config{Threads: 1})
	for name, size := range map[string]int{"one": 1, "batch": len(sentences)} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + size) % len(sentences) {
				if _, err := e.Translate(b.Context(), sentences[i:i+size], engine.Options{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/1000/float64(b.N*size), "ms/sentence")
		})
	}
}
