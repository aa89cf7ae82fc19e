package stored

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
)

// This file reads the encoding of snapshots, recordings and overlays, in which a value follows a description of its
// type. It shares no code with the library, and panics on bad data.

type kind byte

const (
	boolKind kind = iota + 1
	intKind
	uintKind
	float32Kind
	float64Kind
	stringKind
	listKind
	structKind
	pointerKind
)

type description struct {
	kind kind
	// name is set on a struct's field.
	name string
	// parts are a struct's fields, or the one type of a list's items or a pointer's target.
	parts []*description
}

type value struct {
	*description
	// text is a string, or a bool or a number in a form that keeps every bit.
	text string
	// items are a struct's fields, a list's items, or the target of a pointer that is not nil.
	items []value
}

// decode returns the values that were written one after another.
func decode(data []byte) (values []value) {
	for in := input(data); len(in) > 0; {
		values = append(values, in.value(in.description()))
	}
	return values
}

type input []byte

func (in *input) take(n int) []byte {
	taken := (*in)[:n]
	*in = (*in)[n:]
	return taken
}

func (in *input) uvarint() uint64 {
	x, n := binary.Uvarint(*in)
	if n <= 0 {
		panic("a number is cut short")
	}
	in.take(n)
	return x
}

func (in *input) string() string { return string(in.take(int(in.uvarint()))) }

func (in *input) description() *description {
	d := &description{kind: kind(in.take(1)[0])}
	if d.kind == listKind || d.kind == pointerKind {
		d.parts = []*description{in.description()}
	}
	if d.kind == structKind {
		for range in.uvarint() {
			name := in.string()
			field := in.description()
			field.name, d.parts = name, append(d.parts, field)
		}
	}
	return d
}

func (in *input) value(d *description) value {
	v := value{description: d}
	switch d.kind {
	case boolKind:
		v.text = strconv.FormatBool(in.take(1)[0] != 0)
	case intKind:
		zigzag := in.uvarint()
		v.text = strconv.FormatInt(int64(zigzag>>1)^-int64(zigzag&1), 10)
	case uintKind:
		v.text = strconv.FormatUint(in.uvarint(), 10)
	case float32Kind:
		v.text = strconv.FormatFloat(float64(math.Float32frombits(binary.LittleEndian.Uint32(in.take(4)))), 'g', -1, 32)
	case float64Kind:
		v.text = strconv.FormatFloat(math.Float64frombits(binary.LittleEndian.Uint64(in.take(8))), 'g', -1, 64)
	case stringKind:
		v.text = in.string()
	case listKind, pointerKind: // a pointer is a list of none or one
		for range in.uvarint() {
			v.items = append(v.items, in.value(d.parts[0]))
		}
	case structKind:
		for _, field := range d.parts {
			v.items = append(v.items, in.value(field))
		}
	default:
		panic(fmt.Sprintf("no kind of value has the number %d", d.kind))
	}
	return v
}
