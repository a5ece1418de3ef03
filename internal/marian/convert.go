// Package marian imports models that were saved by transformers' MarianMTModel, and keeps them as bundles.
package marian

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/subword"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// source is a model's files.
type source struct {
	name, to string
	revision *string // Known once a file is fetched.
	fetch    func(name string) (path string, err error)
}

// record is an imported bundle's account of where it came from.
type record struct {
	From     string `json:"from"`
	Revision string `json:"revision,omitempty"`
}

// config is what matters of config.json and tokenizer_config.json.
type config struct {
	Type          string   `json:"model_type"`
	Architectures []string `json:"architectures"`
	Width         int      `json:"d_model"`
	EncoderLayers int      `json:"encoder_layers"`
	DecoderLayers int      `json:"decoder_layers"`
	EncoderHeads  int      `json:"encoder_attention_heads"`
	DecoderHeads  int      `json:"decoder_attention_heads"`
	Activation    string   `json:"activation_function"`
	Scaled        bool     `json:"scale_embedding"`
	Start         int      `json:"decoder_start_token_id"`

	Separate bool   `json:"separate_vocabs"`
	From     string `json:"source_lang"`
	To       string `json:"target_lang"`
}

var activations = map[string]string{"relu": "relu", "swish": "swish", "silu": "swish", "gelu": "gelu"}

func (s source) refuse(format string, args ...any) error {
	return fault.New(fault.BadModel, "%s cannot be imported: "+format, append([]any{s.name}, args...)...)
}

// read returns a file's contents, or nil for a missing one that is not needed.
func (s source) read(name string, needed bool) ([]byte, error) {
	path, err := s.fetch(name)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && needed:
		return nil, s.refuse("it has no %s; check the name", name)
	case missing:
		return nil, nil
	case err != nil:
		return nil, err
	}
	return file.Read(path)
}

func (s source) readJSON(name string, needed bool, into any) error {
	data, err := s.read(name, needed)
	if data == nil || err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(data), text.ByteOrderMark)), into); err != nil {
		return s.refuse("%s is malformed (%v)", name, err)
	}
	return nil
}

func (s source) config() (config, error) {
	// transformers leaves out a setting that has MarianConfig's default.
	c := config{Width: 1024, EncoderLayers: 12, DecoderLayers: 12, EncoderHeads: 16, DecoderHeads: 16, Activation: "gelu", Start: 58100}
	switch err := s.readJSON("config.json", true, &c); {
	case err != nil:
		return c, err
	case c.Type != "marian":
		return c, fault.New(fault.Unsupported, "%s has the architecture %s; only Marian models (MarianMTModel) can be imported",
			s.name, cmp.Or(strings.Join(slices.DeleteFunc(append(c.Architectures, c.Type), func(name string) bool { return name == "" }), ", "), "of no name"))
	case activations[c.Activation] == "":
		return c, fault.New(fault.Unsupported, "%s has the activation %q; only relu, gelu and swish can be imported", s.name, c.Activation)
	case min(c.Width, c.EncoderHeads, c.DecoderHeads, c.EncoderLayers, c.DecoderLayers) < 1 || c.Width%kernels.Lanes != 0 || c.Width%c.EncoderHeads != 0 || c.Width%c.DecoderHeads != 0:
		return c, fault.New(fault.Unsupported, "%s is %d wide; the width must be a multiple of %d and of the heads", s.name, c.Width, kernels.Lanes)
	}
	err := s.readJSON("tokenizer_config.json", false, &c)
	return c, err
}

// side is a vocabulary with the end moved to its front.
type side struct {
	model.MarianSide
	end int // The end's id in the checkpoint.
}

func (v side) id(original int) int32 { return int32(moved(original, v.end)) }

// moved is the id that trades places with this one when the end goes to the front.
func moved(id, end int) int {
	switch id {
	case 0:
		return end
	case end:
		return 0
	}
	return id
}

func (s source) side(tokeniser, vocabulary string) (v side, err error) {
	var ids map[string]int
	if v.Tokeniser, err = s.read(tokeniser, true); err != nil {
		return v, err
	} else if _, err := subword.Parse(v.Tokeniser); err != nil {
		return v, s.refuse("%s: %v", tokeniser, err)
	} else if err := s.readJSON(vocabulary, true, &ids); err != nil {
		return v, err
	}
	var ended bool
	_, hasUnknown := ids["<unk>"]
	if v.end, ended = ids["</s>"]; !ended || !hasUnknown {
		return v, s.refuse("%s lacks </s> or <unk>", vocabulary)
	}
	for piece, id := range ids {
		if id < 0 || id > 2*len(ids) {
			return v, s.refuse("%s gives %q the id %d", vocabulary, piece, id)
		}
		v.Pieces = append(v.Pieces, make([]string, max(0, max(id, v.end)+1-len(v.Pieces)))...)
		v.Pieces[v.id(id)] = piece
	}
	return v, nil
}

var (
	languageCodes = map[string]string{"ja": "ja", "jpn": "ja", "jap": "ja", "jp": "ja", "en": "en", "eng": "en"}
	namedPair     = regexp.MustCompile(`(?:^|[-_.])(ja|jpn|jap|jp|en|eng)[-_2](ja|jpn|jap|jp|en|eng)(?:$|[-_.])`)
	cardLicence   = regexp.MustCompile(`(?m)^license: *['"]?([\w.+-]+)`)
)

// directions goes by the caller, the tokeniser's settings, the name, and last the scripts of the
// two tokenisers. A model that shows nothing serves both ways.
func (s source) directions(c config, from, to side) ([]string, error) {
	if s.to != "" {
		language, ok := text.ParseLanguage(s.to)
		if !ok {
			return nil, fault.New(fault.InvalidArgument, "to is en or ja, not %q", s.to)
		}
		return []string{language.Other().Direction()}, nil
	}
	if named := namedPair.FindStringSubmatch(strings.ToLower(filepath.Base(s.name))); named != nil && (c.From == "" || c.To == "") {
		c.From, c.To = named[1], named[2]
	}
	both := []string{text.Japanese.Direction(), text.English.Direction()}
	if direction := languageCodes[c.From] + "-" + languageCodes[c.To]; slices.Contains(both, direction) {
		return []string{direction}, nil
	} else if c.From != "" && c.To != "" {
		return nil, fault.New(fault.Unsupported, "%s translates from %q to %q; if it does serve Japanese and English, import it with ambimt models add --to", s.name, c.From, c.To)
	}
	japanese := func(v side) int {
		parsed, _ := subword.Parse(v.Tokeniser) // It was parsed before.
		return len(slices.DeleteFunc(parsed.Pieces, func(piece string) bool { return !strings.ContainsFunc(piece, text.IsHiragana) }))
	}
	if a, b := japanese(from), japanese(to); a > 4*b {
		return both[:1], nil
	} else if b > 4*a {
		return both[1:], nil
	}
	return both, nil
}

// convert writes the model as a bundle. The small files come first, so that a refusal is quick.
func (s source) convert(output string) error {
	c, err := s.config()
	if err != nil {
		return err
	}
	from, err := s.side("source.spm", "vocab.json")
	if err != nil {
		return err
	}
	to, err := s.side("target.spm", map[bool]string{false: "vocab.json", true: "target_vocab.json"}[c.Separate])
	if err != nil {
		return err
	}
	shape := network.Shape{Activation: activations[c.Activation], Epsilon: 1e-5}
	own := model.MarianConfig{MarianShape: network.MarianShape{Encoder: shape, Decoder: shape, Scale: 1, Start: to.id(c.Start)}, Unknown: int32(slices.Index(from.Pieces, "<unk>"))}
	if own.Encoder.Heads, own.Decoder.Heads = c.EncoderHeads, c.DecoderHeads; c.Scaled {
		own.Scale = float32(math.Sqrt(float64(c.Width)))
	}
	if own.Directions, err = s.directions(c, from, to); err != nil {
		return err
	}
	var manifest bundle.Manifest
	card, err := s.read("README.md", false)
	if err != nil {
		return err
	} else if stated := cardLicence.FindSubmatch(card); stated != nil {
		manifest.Licence = string(stated[1])
	}
	tensors, err := s.tensors(c, &from, &to)
	if err != nil {
		return err
	}
	if manifest.Training, err = json.Marshal(record{s.name, *s.revision}); err != nil {
		return err
	}
	return model.SaveMarian(output, manifest, own, from.MarianSide, to.MarianSide, tensors)
}
