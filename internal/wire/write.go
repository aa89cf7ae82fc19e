package wire

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
)

// Append appends a value, after its description. If its type cannot be stored, it appends nothing, and [Codec.Err]
// says why.
func (c *Codec) Append(out []byte, value any) []byte {
	t := reflect.TypeOf(value)
	description, ok := c.descriptions[t]
	if !ok {
		var err error
		if description, err = c.describe(nil, t, 0); err != nil {
			c.err = cmp.Or(c.err, err)
			return out
		}
		if c.descriptions == nil {
			c.descriptions = map[reflect.Type][]byte{}
		}
		c.descriptions[t] = description
	}
	addressable := reflect.New(t).Elem()
	addressable.Set(reflect.ValueOf(value))
	return c.write(append(out, description...), addressable)
}

func (c *Codec) describe(out []byte, t reflect.Type, depth int) ([]byte, error) {
	if s, ok := c.standIns[t]; ok {
		t = s.wire
	}
	kind := wireKind(t)
	out = append(out, kind)
	switch {
	case kind == 0 || depth > maxDepth:
		return nil, fmt.Errorf("a %v cannot be stored", t)
	case kind == wireList || kind == wirePointer:
		return c.describe(out, t.Elem(), depth+1)
	case kind != wireStruct:
		return out, nil
	}
	fields, err := c.fields(t)
	out = binary.AppendUvarint(out, uint64(len(fields)))
	for i := 0; i < len(fields) && err == nil; i++ {
		out, err = c.describe(appendString(out, fields[i].name), t.FieldByIndex(fields[i].index).Type, depth+1)
	}
	return out, err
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
		for _, f := range c.fieldLists[v.Type()] {
			out = c.write(out, field(v, f.index))
		}
	case wirePointer:
		if out = appendBool(out, !v.IsNil()); !v.IsNil() {
			out = c.write(out, v.Elem())
		}
	}
	return out
}
