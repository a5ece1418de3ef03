package onnx

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Element types, of TensorProto.DataType.
const typeFloat, typeInt8, typeInt32, typeInt64, typeHalf = 1, 3, 6, 7, 10

// message is a protobuf message. The field numbers in this file are those of onnx.proto.
type message []byte

func (m message) number(field protowire.Number, n int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(n))
}

func (m message) bytes(field protowire.Number, data []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), data)
}

func (m message) text(field protowire.Number, s string) message { return m.bytes(field, []byte(s)) }

// graph is a GraphProto in the making. A value is its name.
type graph struct {
	body   message
	values int
	inputs []string
}

// attribute is an AttributeProto.
type attribute message

func integer(name string, n int) attribute {
	return attribute(message{}.text(1, name).number(3, n).number(20, 2))
}

func integers(name string, all ...int) attribute {
	m := message{}.text(1, name)
	for _, n := range all {
		m = m.number(8, n)
	}
	return attribute(m.number(20, 7))
}

func fraction(name string, x float32) attribute {
	m := protowire.AppendFixed32(protowire.AppendTag(message{}.text(1, name), 2, protowire.Fixed32Type), math.Float32bits(x))
	return attribute(message(m).number(20, 1))
}

func (g *graph) name() string {
	g.values++
	return fmt.Sprint("v", g.values)
}

// node adds an operator with the given outputs. An argument is a value or an attribute.
func (g *graph) node(operator string, outputs []string, arguments ...any) {
	m := message{}.text(4, operator)
	if operator == "DynamicQuantizeMatMul" {
		m = m.text(7, "com.microsoft")
	}
	for _, argument := range arguments {
		if a, ok := argument.(attribute); ok {
			m = m.bytes(5, a)
		} else {
			m = m.text(1, argument.(string))
		}
	}
	for _, output := range outputs {
		m = m.text(2, output)
	}
	g.body = g.body.bytes(1, m)
}

// op is node for one output.
func (g *graph) op(operator string, arguments ...any) string {
	name := g.name()
	g.node(operator, []string{name}, arguments...)
	return name
}

func (g *graph) constant(kind int, data any, shape ...int) string {
	name := g.name()
	m := message{}.number(2, kind).text(8, name)
	for _, n := range shape {
		m = m.number(1, n)
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, data) // It takes any slice of numbers.
	g.body = g.body.bytes(5, m.bytes(9, raw))
	return name
}

func (g *graph) list(all ...int) string {
	data := make([]int64, len(all))
	for i, n := range all {
		data[i] = int64(n)
	}
	return g.constant(typeInt64, data, len(all))
}

func valueInfo(name string, kind int) message {
	return message{}.text(1, name).bytes(2, message{}.bytes(1, message{}.number(1, kind)))
}

// input declares an input of any shape, once.
func (g *graph) input(name string, kind int) string {
	if !slices.Contains(g.inputs, name) {
		g.inputs, g.body = append(g.inputs, name), g.body.bytes(11, valueInfo(name, kind))
	}
	return name
}

func (g *graph) output(name string, kind int, value string) {
	g.node("Identity", []string{name}, value)
	g.body = g.body.bytes(12, valueInfo(name, kind))
}

// model returns the ModelProto.
func (g *graph) model() []byte {
	const irVersion, opset = 8, 17
	return message{}.number(1, irVersion).bytes(8, message{}.number(2, opset)).bytes(8, message{}.text(1, "com.microsoft").number(2, 1)).
		bytes(7, g.body.text(2, "ambimt"))
}
