package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ambimt/ambimt/internal/document"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/glossary"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/search"
	"github.com/ambimt/ambimt/internal/sense"
	"github.com/ambimt/ambimt/internal/text"
)

// Config is how an engine is opened. The zero value is the built-in model on every core.
type Config struct {
	// Model is a bundle, or a folder of bundles, to use in place of the built-in ones of the same
	// kind. It may also be a Marian model's folder, or its name on the hub, which is imported once.
	Model   string `json:"model,omitempty"`
	Threads int    `json:"threads,omitempty"`
	// ISA forces an instruction set. It defaults to $AMBIMT_ISA, and then to the fastest.
	ISA string `json:"isa,omitempty"`
	// Glossary is a TSV, CSV or TBX file of terms that hold in every call.
	Glossary string `json:"glossary,omitempty"`
	// Lexicon is a bundle of senses whose words overrule the built-in ones.
	Lexicon string `json:"lexicon,omitempty"`
	// Backend is "cpu" for our own kernels, or "onnx" or "cuda" for ONNX Runtime.
	Backend string `json:"backend,omitempty"`
	// Precision is ONNX Runtime's: "fp32", "fp16" or "int8". It defaults to fp16 on CUDA.
	Precision string `json:"precision,omitempty"`
	// ONNXRuntime is that library's file. It defaults to $AMBIMT_ONNXRUNTIME, and then to libonnxruntime.so.
	ONNXRuntime string `json:"onnxruntime,omitempty"`
	// Downloading is told how many bytes of a hub model's file have arrived.
	Downloading func(name string, done, total int64) `json:"-"`
}

// Term is a glossary entry. Its translation may be inflected unless it is Exact.
type Term = glossary.Entry

// Pin fixes the wording of one span of one item.
type Pin struct {
	Item int `json:"item"`
	Span
	Target string `json:"target"`
	Exact  bool   `json:"exact,omitempty"`
}

// Options belong to one call. The zero value is the default.
type Options struct {
	// To is "en" or "ja". Without it, each item's script decides.
	To string `json:"to,omitempty"`
	// Beam is the width of the search; 1 is greedy.
	Beam int `json:"beam,omitempty"`
	// NBest asks for that many translations of each item.
	NBest int `json:"nbest,omitempty"`
	// Style of Japanese output: "polite" or "plain".
	Style string `json:"style,omitempty"`
	// Without turns features off.
	Without []string `json:"without,omitempty"`
	// Withhold lists the flags that keep a sense from steering the translation.
	Withhold []string `json:"withhold,omitempty"`
	// Terms add to the engine's glossary, and overrule it.
	Terms []Term `json:"terms,omitempty"`
	Pins  []Pin  `json:"pins,omitempty"`
	// Names spells people, and overrules everything but pins.
	Names []Name `json:"names,omitempty"`
	// NameOrder is "given-first" or "surname-first", and Macrons marks long vowels, for Japanese names.
	NameOrder string `json:"name_order,omitempty"`
	Macrons   bool   `json:"macrons,omitempty"`
	// For SubstituteNames: AllNames swaps common names too, and StandIns are used before the built-in ones.
	AllNames bool   `json:"all_names,omitempty"`
	StandIns []Name `json:"stand_ins,omitempty"`
	// Plans and Scores are for Restore.
	Plans  []Plan    `json:"plans,omitempty"`
	Scores []float64 `json:"scores,omitempty"`
	// Protect lists regular expressions (RE2) for more text to keep byte for byte.
	Protect []string `json:"protect,omitempty"`
	// FlagUnder flags each sentence whose confidence, or for Score suitability, is under it.
	FlagUnder float64 `json:"flag_under,omitempty"`
	// Format makes each item a document: "text", "html", "srt" or "vtt".
	Format string `json:"format,omitempty"`
	// Width is the longest line of a subtitle, in columns. A Japanese character takes two.
	Width int `json:"width,omitempty"`
	// Latency is for how many words a phrase must hold before a stream commits it.
	Latency int `json:"latency,omitempty"`
	// Policy is how a stream commits: "agreement", "segments" or "context".
	Policy string `json:"policy,omitempty"`
	// Pieces makes Tokenize list the encoder's pieces too.
	Pieces bool `json:"pieces,omitempty"`
	// Offsets is the unit of every span, in and out: "bytes", "codepoints" or "utf16".
	Offsets string `json:"offsets,omitempty"`
	// TokensAsJSON keeps the tokens for Result.AppendJSON alone, and leaves Result.Tokens empty. That is faster.
	TokensAsJSON bool `json:"-"`
	// Progress is called, from any goroutine, with each further count of input bytes that is done.
	Progress func(bytes int) `json:"-"`
}

// What Options.Beam and Options.Width are when they are 0.
const (
	DefaultBeam  = 4
	DefaultWidth = 42
)

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidArgument, format, args...)
}

// Decode reads a Config or Options from JSON. An unknown name is an error that gives the nearest known one.
func Decode[T Config | Options](data []byte) (settings T, err error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return settings, nil
	}
	if err := text.Validate(string(data)); err != nil {
		return settings, invalid("options: %v", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var mismatch *json.UnmarshalTypeError
	switch err = decoder.Decode(&settings); {
	case err == nil:
		if _, err := decoder.Token(); err != io.EOF {
			return settings, invalid("options must be one JSON object, with nothing after it")
		}
		return settings, nil
	case errors.As(err, &mismatch) && mismatch.Field != "":
		return settings, invalid("the option %q cannot be a JSON %s; it takes %s", mismatch.Field, mismatch.Value, describe(mismatch.Type))
	}
	if quoted, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		name, _ := strconv.Unquote(quoted)
		return settings, unknownName("option", name, fieldNames(reflect.TypeFor[T]()))
	}
	return settings, invalid("options must be a JSON object: %v", err)
}

func describe(t reflect.Type) string {
	return map[reflect.Kind]string{reflect.Int: "a whole number", reflect.Float64: "a number", reflect.String: "a string",
		reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Struct: "an object"}[t.Kind()]
}

func fieldNames(t reflect.Type) (names []string) {
	var nested []string
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" && name != "" {
			names = append(names, name)
		}
		if field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct {
			nested = append(nested, fieldNames(field.Type.Elem())...)
		}
	}
	return append(names, nested...)
}

func unknownName[S ~string](what string, name S, known []S) error {
	known = slices.DeleteFunc(slices.Clone(known), func(k S) bool { return k == name })
	name = name[:min(len(name), 80)]
	nearest := slices.MinFunc(known, func(a, b S) int {
		return text.Distance([]rune(string(name)), []rune(string(a))) - text.Distance([]rune(string(name)), []rune(string(b)))
	})
	return invalid("unknown %s %q; did you mean %q?", what, name, nearest)
}

// oneOf returns the place of a value among the choices. An empty value is the first choice.
func oneOf(option, value string, choices ...string) (int, error) {
	if i := slices.Index(choices, strings.ToLower(value)); i >= 0 || value == "" {
		return max(i, 0), nil
	}
	return 0, invalid("%s is %s, not %q", option, strings.Join(choices, " or "), value)
}

// call is checked options.
type call struct {
	pipeline.Settings
	unit      offsetUnit
	format    document.Format
	width     int
	flagUnder float64
	pins      map[int][]Pin
}

func (e *Engine) check(o Options, texts []string) (*call, error) {
	c := &call{Settings: pipeline.Settings{Beam: o.Beam, Wanted: max(o.NBest, 1), Without: map[pipeline.Feature]bool{}, Progress: o.Progress}, pins: map[int][]Pin{}}
	if err := checkBatch(texts); err != nil {
		return nil, err
	}
	if c.Beam == 0 {
		c.Beam = max(DefaultBeam, c.Wanted)
	}
	if o.NBest < 0 || c.Beam < c.Wanted || c.Beam > search.MaxBeam {
		return nil, invalid("beam must be from 1 to %d, and nbest from 1 to the beam", search.MaxBeam)
	}
	to, toErr := oneOf("to", o.To, "ja", "en")
	if from := text.Language(to).Other(); o.To != "" {
		c.From = &from
	}
	style, styleErr := oneOf("style", o.Style, "polite", "plain")
	unit, unitErr := oneOf("offsets", o.Offsets, "bytes", "codepoints", "utf16")
	order, orderErr := oneOf("name_order", o.NameOrder, "given-first", "surname-first")
	c.NameStyle = names.Style{SurnameFirst: order == 1, Macrons: o.Macrons}
	format, formatErr := oneOf("format", o.Format, document.Formats...)
	c.Style, c.unit, c.format = network.Polite+network.Tag(style), offsetUnit(unit), document.Format(format)
	if c.flagUnder = o.FlagUnder; !(c.flagUnder >= 0 && c.flagUnder <= 1) {
		return nil, invalid("flag_under must be from 0 to 1")
	}
	if c.width = cmp.Or(o.Width, DefaultWidth); c.width < 8 {
		return nil, invalid("width must be at least 8 columns")
	}
	for _, name := range o.Without {
		if c.Without[pipeline.Feature(name)] = true; !slices.Contains(pipeline.Features, pipeline.Feature(name)) {
			return nil, unknownName("feature", pipeline.Feature(name), pipeline.Features)
		}
	}
	c.Lexicons, c.Withheld = e.lexicons, o.Withhold
	for _, flag := range o.Withhold {
		if !slices.Contains(sense.Flags, flag) {
			return nil, unknownName("flag", flag, sense.Flags)
		}
	}
	for _, source := range o.Protect {
		pattern, err := regexp.Compile(source)
		if err != nil {
			return nil, invalid("protect: %v", err)
		}
		c.Patterns = append(c.Patterns, pattern)
	}
	for _, pin := range o.Pins {
		if c.pins[pin.Item] = append(c.pins[pin.Item], pin); pin.Item < 0 || pin.Item >= len(texts) {
			return nil, invalid("a pin names item %d, but there are %d items, counted from 0", pin.Item, len(texts))
		}
	}
	return c, errors.Join(toErr, styleErr, unitErr, formatErr, orderErr, e.addGlossaries(c, o))
}

func (e *Engine) addGlossaries(c *call, o Options) error {
	terms := slices.Clone(o.Terms)
	for i := range terms {
		terms[i].Where = "term " + strconv.Itoa(i)
	}
	for i, name := range o.Names {
		if _, err := oneOf("gender", name.Gender, "male", "female"); err != nil {
			return err
		}
		terms = append(terms, Term{Source: name.Source, Target: name.Target, Exact: true, Person: true, Gender: strings.ToLower(name.Gender), Where: "name " + strconv.Itoa(i)})
	}
	if len(terms) > 0 {
		own, err := glossary.New(terms)
		if err != nil {
			return err
		}
		c.Glossaries = append(c.Glossaries, own)
	}
	if e.glossary != nil {
		c.Glossaries = append(c.Glossaries, e.glossary)
	}
	return nil
}

// item checks one text and its pins.
func (c *call) item(index int, s string) (pipeline.Item, error) {
	item := pipeline.Item{Text: s}
	if err := CheckItemSize(len(s)); err != nil {
		return item, err
	}
	if err := text.Validate(s); err != nil {
		return item, err
	}
	offsets := newOffsets(s, c.unit)
	for _, pin := range c.pins[index] {
		span, ok := offsets.toBytes(pin.Span)
		if span = span.Trim(s); !ok || span.Len() == 0 || strings.TrimSpace(pin.Target) == "" || strings.ContainsAny(span.Of(s)+pin.Target, "\r\n") {
			return item, invalid("the pin from %d to %d needs a target, and must cover whole characters on one line of the text", pin.Start, pin.End)
		}
		item.Pins = append(item.Pins, text.Annotation{Kind: text.Pin, Span: span, Target: strings.TrimSpace(pin.Target), Confidence: 1, Firm: true, Inflects: !pin.Exact})
	}
	if item.Pins = text.Resolve(item.Pins); len(item.Pins) < len(c.pins[index]) {
		return item, invalid("two pins overlap; keep one of them")
	}
	return item, nil
}
