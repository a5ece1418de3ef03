package subword

import (
	"errors"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers and piece types of sentencepiece_model.proto.
const (
	modelPieces, modelTrainer, modelNormalizer                  = 1, 2, 3
	pieceText, pieceScore, pieceType                            = 1, 2, 3
	trainerModelType, trainerSpaceAsSuffix, trainerByteFallback = 3, 24, 35
	normalizerCharsmap, normalizerDummyPrefix                   = 2, 3
	normalizerTrimSpaces, normalizerEscapeSpaces                = 4, 5

	typeNormal, typeUnknown, typeUserDefined = 1, 2, 4
	unigram                                  = 1
)

var errMalformed = errors.New("not a SentencePiece model")

// field is one field of a message: its whole encoding, and its value as bytes or a number.
type field struct {
	number protowire.Number
	raw    []byte
	bytes  []byte
	value  uint64
}

func eachField(message []byte, visit func(field) error) error {
	for len(message) > 0 {
		number, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			return errMalformed
		}
		f := field{number: number, raw: message[:size]}
		_, _, tag := protowire.ConsumeTag(message)
		switch kind {
		case protowire.BytesType:
			f.bytes, _ = protowire.ConsumeBytes(message[tag:])
		case protowire.VarintType:
			f.value, _ = protowire.ConsumeVarint(message[tag:])
		case protowire.Fixed32Type:
			bits, _ := protowire.ConsumeFixed32(message[tag:])
			f.value = uint64(bits)
		}
		if err := visit(f); err != nil {
			return err
		}
		message = message[size:]
	}
	return nil
}

func parsePiece(message []byte) (text string, score float32, kind uint64, err error) {
	kind = typeNormal
	err = eachField(message, func(f field) error {
		switch f.number {
		case pieceText:
			text = string(f.bytes)
		case pieceScore:
			score = math.Float32frombits(uint32(f.value))
		case pieceType:
			kind = f.value
		}
		return nil
	})
	return text, score, kind, err
}

// Cut returns a model file with only the normal pieces that keep accepts, and then the added
// ones. It also returns the old id of each piece that stayed.
func Cut(model []byte, keep func(piece string) bool, added []string) (cut []byte, kept []int, err error) {
	var rest []byte
	id := 0
	err = eachField(model, func(f field) error {
		if f.number == modelTrainer || f.number == modelNormalizer {
			rest = append(rest, f.raw...)
		}
		if f.number != modelPieces {
			return nil
		}
		piece, _, kind, err := parsePiece(f.bytes)
		if kind != typeNormal || keep(piece) {
			cut, kept = append(cut, f.raw...), append(kept, id)
		}
		id++
		return err
	})
	for _, piece := range added {
		message := protowire.AppendString(protowire.AppendTag(nil, pieceText, protowire.BytesType), piece)
		message = protowire.AppendFixed32(protowire.AppendTag(message, pieceScore, protowire.Fixed32Type), math.Float32bits(-10))
		cut = protowire.AppendBytes(protowire.AppendTag(cut, modelPieces, protowire.BytesType), message)
	}
	return append(cut, rest...), kept, err
}
