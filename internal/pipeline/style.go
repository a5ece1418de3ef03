package pipeline

import (
	"slices"

	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/network"
)

// StyleOf says whether a Japanese sentence ends in the polite or the plain style. One that ends
// in no predicate has neither.
func StyleOf(tokens []morph.Token) network.Tag {
	style := network.NoTag
	for _, t := range slices.Backward(tokens) {
		switch {
		case t.Conjugation == "助動詞-デス" || t.Conjugation == "助動詞-マス" || t.Lemma == "下さる":
			return network.Polite
		case t.POS[0] == "助動詞":
			style = network.Plain
		case t.POS[0] == "動詞" || t.POS[0] == "形容詞":
			return network.Plain
		case t.POS[0] != "助詞" && t.POS[0] != "補助記号":
			return style
		}
	}
	return style
}
