package onnx

import (
	"fmt"

	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/kernels"
)

func encodingGraph(p Precision, e *network.Encoder) *graph {
	o := newOps(p, 0)
	o.output("states", typeFloat, o.widen(network.Encode(o, e, o.ids("pieces"), o.ids("positions")).name))
	return &o.graph
}

// bridgeColumns names the columns as inputs.
func bridgeColumns[I any](c *network.BridgeColumns[I]) map[string]*I {
	return map[string]*I{"position": &c.Position, "piece": &c.Piece, "kind": &c.Kind, "hint_start": &c.HintStart, "hint_end": &c.HintEnd,
		"hint_position": &c.HintPosition, "hint_piece": &c.HintPiece, "hint_previous": &c.HintPrevious, "hint_kind": &c.HintKind, "order": &c.Order}
}

// hasShortlists reports whether a translator's sentences can each have their own pieces.
func hasShortlists(t *network.Translator) bool { return t.Frequent.Outputs < t.Table.Rows }

// rememberingGraph gives each decoder layer's keys and values, and what to add to each sentence's
// logits for its shortlist.
func rememberingGraph(p Precision, t *network.Translator) *graph {
	o := newOps(p, t.Decoder.Heads)
	var c network.BridgeColumns[string]
	for name, column := range bridgeColumns(&c) {
		*column = o.ids(name)
	}
	network.Remember(o, t, network.Bridge(o, t, rows{o.narrow(o.input("states", typeFloat)), t.Table.Cols}, c))
	if hasShortlists(t) {
		rare, lists := make([]float32, kernels.Padded(t.Table.Rows)), o.ids("shortlists")
		for piece := t.Frequent.Outputs; piece < len(rare); piece++ {
			rare[piece] = kernels.Never
		}
		sentences := o.op("Concat", o.op("Shape", lists, integer("end", 1)), o.list(1), integer("axis", 0))
		zeros := o.op("ConstantOfShape", o.op("Shape", lists))
		o.output("allowed", typeFloat, o.op("ScatterElements", o.op("Expand", o.constant(typeFloat, rare, len(rare)), sentences), lists, zeros, integer("axis", 1)))
	}
	return &o.graph
}

func tagName(group int) string { return fmt.Sprint("tag", group) }

// steppingGraph gives each row's best pieces and its asked ones, so that the logits stay on the device.
func steppingGraph(p Precision, t *network.Translator) *graph {
	o := newOps(p, t.Decoder.Heads)
	var tags [network.TagGroups]string
	for group := range tags {
		tags[group] = o.ids(tagName(group))
	}
	logits, bias := o.product(network.Decode(o, t, o.ids("pieces"), o.ids("positions"), tags).name, kernels.Pack(t.Table))
	logits = o.op("Add", o.widen(logits), o.constant(typeFloat, bias, len(bias)))
	if hasShortlists(t) {
		logits = o.op("Add", logits, o.op("Gather", o.input("allowed", typeFloat), o.ids("sentences")))
	}
	logProbs, best := o.op("LogSoftmax", logits, integer("axis", -1)), []string{o.name(), o.name()}
	o.node("TopK", best, logProbs, o.input("k", typeInt64))
	o.output("best_log_probs", typeFloat, best[0])
	o.output("best_pieces", typeInt64, best[1])
	o.output("asked_log_probs", typeFloat, o.op("GatherElements", logProbs, o.op("Gather", o.ids("asked"), o.ids("sentences")), integer("axis", 1)))
	return &o.graph
}
