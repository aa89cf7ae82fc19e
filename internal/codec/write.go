package codec

import (
	"encoding/binary"
	"math"
	"reflect"
)

// Append appends a value, after its description.
func (c *Codec) Append(out []byte, value any) []byte {
	t := reflect.TypeOf(value)
	description, ok := c.descriptions[t]
	if !ok {
		if description = c.describe(nil, t); c.descriptions == nil {
			c.descriptions = map[reflect.Type][]byte{}
		}
		c.descriptions[t] = description
	}
	addressable := reflect.New(t).Elem()
	addressable.Set(reflect.ValueOf(value))
	return c.write(append(out, description...), addressable)
}

func (c *Codec) describe(out []byte, t reflect.Type) []byte {
	if s, ok := c.standIns[t]; ok {
		t = s.wire
	}
	kind := wireKind(t)
	out = append(out, kind)
	switch kind {
	case wireList, wirePointer:
		return c.describe(out, t.Elem())
	case wireStruct:
		out = binary.AppendUvarint(out, uint64(len(c.fields(t))))
		for _, i := range c.fields(t) {
			out = c.describe(appendString(out, t.Field(i).Name), t.Field(i).Type)
		}
	}
	return out
}

func appendBool(out []byte, b bool) []byte {
	if b {
		return append(out, 1)
	}
	return append(out, 0)
}

func (c *Codec) write(out []byte, v reflect.Value) []byte {
	if v.Kind() >= reflect.Array {
		if s, ok := c.standIns[v.Type()]; ok {
			v = s.write(v)
		}
	}
	switch wireKind(v.Type()) {
	case wireBool:
		return appendBool(out, v.Bool())
	case wireInt:
		return binary.AppendVarint(out, v.Int())
	case wireUint:
		return binary.AppendUvarint(out, v.Uint())
	case wireFloat32:
		return binary.LittleEndian.AppendUint32(out, *(*uint32)(v.Addr().UnsafePointer()))
	case wireFloat64:
		return binary.LittleEndian.AppendUint64(out, math.Float64bits(v.Float()))
	case wireString:
		return appendString(out, v.String())
	case wireList:
		out = binary.AppendUvarint(out, uint64(v.Len()))
		for i := range v.Len() {
			out = c.write(out, v.Index(i))
		}
	case wireStruct:
		for _, i := range c.fields(v.Type()) {
			out = c.write(out, field(v, i))
		}
	case wirePointer:
		if out = appendBool(out, !v.IsNil()); !v.IsNil() {
			out = c.write(out, v.Elem())
		}
	}
	return out
}
