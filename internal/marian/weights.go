package marian

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/kernels"
)

func (s source) checkpoint() (tensors map[string]bundle.Tensor, err error) {
	path, err := s.fetch("model.safetensors")
	if errors.Is(err, fs.ErrNotExist) {
		if path, err = s.fetch("pytorch_model.bin"); errors.Is(err, fs.ErrNotExist) {
			return nil, s.refuse("it has neither model.safetensors nor pytorch_model.bin")
		} else if err != nil {
			return nil, err
		}
		tensors, err = readPickle(path)
	} else if err != nil {
		return nil, err
	} else if data, readErr := file.Read(path); readErr != nil {
		return nil, readErr
	} else {
		tensors, err = bundle.ParseTensors(data).All()
	}
	if err != nil {
		return nil, s.refuse("its weights are damaged or cut short (%v); get a fresh copy", err)
	}
	return tensors, nil
}

// renamer moves a checkpoint's tensors to our names, and keeps its first failure.
type renamer struct {
	theirs, ours map[string]bundle.Tensor
	width        int
	err          error
}

// take returns the first of the named tensors that there is. A size of 0 in shape allows any.
func (r *renamer) take(shape []int, names ...string) bundle.Tensor {
	for _, name := range names {
		if t, ok := r.theirs[name]; ok && slices.EqualFunc(t.Shape, shape, func(has, wanted int) bool { return has == wanted || wanted == 0 && has > 0 }) {
			return t
		} else if ok {
			names = []string{name}
			break
		}
	}
	if r.err == nil {
		r.err = fmt.Errorf("its tensor %s is missing, or does not have the shape that config.json gives", names[0])
	}
	return bundle.Tensor{}
}

// spread cuts data into equal groups of runs of size values, and pads every group with zeros to whole lanes of runs.
func spread(data []float32, groups, size int, scale float32) (out []float32) {
	n := len(data) / groups / size
	if n == kernels.Padded(n) {
		return data
	}
	for group := range slices.Chunk(data, n*size) {
		for _, x := range group {
			out = append(out, x*scale)
		}
		out = append(out, make([]float32, (kernels.Padded(n)-n)*size)...)
	}
	return out
}

// in takes a layer that widens a state into that many groups, such as heads.
func (r *renamer) in(ours, theirs string, outputs, groups int, scale float32) int {
	w := r.take([]int{outputs, r.width}, theirs+".weight")
	if r.err != nil {
		return 0
	}
	if b := r.take(w.Shape[:1], theirs+".bias"); r.err == nil {
		bias := spread(b.Data, groups, 1, scale)
		r.ours[ours+".weight"] = bundle.Tensor{Shape: []int{len(bias), r.width}, Data: spread(w.Data, groups, r.width, scale)}
		r.ours[ours+".bias"] = bundle.Tensor{Shape: []int{len(bias)}, Data: bias}
	}
	return w.Shape[0]
}

// out takes the layer that narrows those groups again, and the norm after it.
func (r *renamer) out(ours, theirs, ourNorm, theirNorm string, inputs, groups int) {
	if w := r.take([]int{r.width, inputs}, theirs+".weight"); r.err == nil {
		data := spread(w.Data, groups*r.width, 1, 1)
		r.ours[ours+".weight"] = bundle.Tensor{Shape: []int{r.width, len(data) / r.width}, Data: data}
	}
	for to, from := range map[string]string{ours + ".bias": theirs + ".bias", ourNorm + ".weight": theirNorm + ".weight", ourNorm + ".bias": theirNorm + ".bias"} {
		r.ours[to] = r.take([]int{r.width}, from)
	}
}

func (r *renamer) attention(ours, theirs string, heads int) {
	size := r.width / heads
	// Scores are divided by the root of the padded size, so the queries make up for the padding.
	r.in(ours+".q", theirs+".q_proj", r.width, heads, float32(math.Sqrt(float64(kernels.Padded(size))/float64(size))))
	r.in(ours+".k", theirs+".k_proj", r.width, heads, 1)
	r.in(ours+".v", theirs+".v_proj", r.width, heads, 1)
	r.out(ours+".out", theirs+".out_proj", ours+".norm", theirs+"_layer_norm", r.width, heads)
}

func (r *renamer) stack(name string, layers, heads int) {
	for i := 0; i < layers && r.err == nil; i++ {
		ours, theirs := fmt.Sprintf("%s.%d.", name, i), fmt.Sprintf("model.%s.layers.%d.", name, i)
		if r.attention(ours+"own", theirs+"self_attn", heads); name == "decoder" {
			r.attention(ours+"cross", theirs+"encoder_attn", heads)
		}
		r.out(ours+"feed.down", theirs+"fc2", ours+"feed.norm", theirs+"final_layer_norm", r.in(ours+"feed.up", theirs+"fc1", 0, 1, 1), 1)
	}
}

// table takes embeddings, with the end's row first. Rows that the vocabulary does not name get an empty piece.
func (r *renamer) table(v *side, names ...string) bundle.Tensor {
	t := r.take([]int{0, r.width}, names...)
	if r.err == nil && t.Shape[0] < len(v.Pieces) {
		r.err = fmt.Errorf("its vocabulary has %d pieces, but its embeddings only %d", len(v.Pieces), t.Shape[0])
	}
	if r.err != nil {
		return t
	}
	if v.Pieces = append(v.Pieces, make([]string, t.Shape[0]-len(v.Pieces))...); v.end > 0 {
		t.Data = slices.Concat(t.Data[v.end*r.width:][:r.width], t.Data[r.width:v.end*r.width], t.Data[:r.width], t.Data[(v.end+1)*r.width:])
	}
	return t
}

func (s source) tensors(c config, from, to *side) (map[string]bundle.Tensor, error) {
	theirs, err := s.checkpoint()
	if err != nil {
		return nil, err
	}
	r := &renamer{theirs: theirs, ours: map[string]bundle.Tensor{}, width: c.Width}
	r.stack("encoder", c.EncoderLayers, c.EncoderHeads)
	r.stack("decoder", c.DecoderLayers, c.DecoderHeads)
	// Of tied tables, safetensors keeps any one.
	const shared, encoder, decoder, output = "model.shared.weight", "model.encoder.embed_tokens.weight", "model.decoder.embed_tokens.weight", "lm_head.weight"
	r.ours["table"] = r.table(to, output, decoder, shared, encoder)
	for name, t := range map[string]bundle.Tensor{"target_table": r.table(to, decoder, shared, output, encoder), "source_table": r.table(from, encoder, shared, decoder, output)} {
		if !slices.Equal(t.Data, r.ours["table"].Data) {
			r.ours[name] = t
		}
	}
	given := bundle.Tensor{Data: make([]float32, len(to.Pieces))}
	if _, ok := theirs["final_logits_bias"]; ok {
		given = r.take([]int{1, len(to.Pieces)}, "final_logits_bias")
	}
	if r.err == nil && (c.Start < 0 || c.Start >= len(to.Pieces)) {
		r.err = fmt.Errorf("its decoder_start_token_id, %d, is not in the vocabulary", c.Start)
	}
	if r.err != nil {
		return nil, s.refuse("%v", r.err)
	}
	bias := make([]float32, len(to.Pieces))
	for id, piece := range to.Pieces {
		if bias[id] = given.Data[to.id(id)]; piece == "" || piece == "<pad>" || piece == "<unk>" {
			bias[id] = kernels.Never
		}
	}
	r.ours["bias"], r.ours["positions"] = bundle.Tensor{Shape: []int{len(bias)}, Data: bias}, network.Sinusoids(c.Width)
	return r.ours, nil
}
