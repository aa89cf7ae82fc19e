// Package codec writes Go values, unexported fields and all, as bytes that describe themselves.
//
// A value is written after a description of its type, in which each field of a struct has its name. Reading
// matches fields by name: one that the reader's type lacks is skipped, and one that the writer's lacked is left
// zero. So stored state stays readable as the structs grow, and only a renamed field needs a migration.
//
// Fields that are blank, funcs, maps, interfaces or tagged codec:"-" are not written.
package codec

import (
	"encoding/binary"
	"errors"
	"reflect"
	"unsafe"
)

// ErrCorrupt is the error for bytes that are not a value of the type asked for.
var ErrCorrupt = errors.New("the data is damaged, or is not of the expected type")

// The kinds on the wire. Integers are varints, and floats their bits, least significant byte first.
const (
	wireBool byte = iota + 1
	wireInt
	wireUint
	wireFloat32
	wireFloat64
	wireString  // a length, and the bytes
	wireList    // a length, and the items; described by the item's type
	wireStruct  // its fields; described by their number, and each one's name and type
	wirePointer // a bool, and if that is true the value; described by the value's type
)

// standIn is what is written in place of a type.
type standIn struct {
	wire  reflect.Type
	write func(reflect.Value) reflect.Value
	read  func(reflect.Value) (reflect.Value, error)
}

// Codec reads and writes values, on one goroutine. The zero value has no stand-ins.
type Codec struct {
	standIns     map[reflect.Type]standIn
	descriptions map[reflect.Type][]byte
	fieldLists   map[reflect.Type][]int
}

// StandIn makes c write a Wire wherever it meets a T.
func StandIn[T, Wire any](c *Codec, write func(T) Wire, read func(Wire) (T, error)) {
	if c.standIns == nil {
		c.standIns = map[reflect.Type]standIn{}
	}
	c.standIns[reflect.TypeFor[T]()] = standIn{
		wire: reflect.TypeFor[Wire](),
		write: func(v reflect.Value) reflect.Value {
			wire := write(v.Interface().(T))
			return reflect.ValueOf(&wire).Elem()
		},
		read: func(v reflect.Value) (reflect.Value, error) {
			value, err := read(v.Interface().(Wire))
			return reflect.ValueOf(&value).Elem(), err
		},
	}
}

// fields returns the indices of a struct's fields that are written.
func (c *Codec) fields(t reflect.Type) []int {
	list, ok := c.fieldLists[t]
	if !ok {
		for i := range t.NumField() {
			f := t.Field(i)
			if kind := f.Type.Kind(); f.Name != "_" && f.Tag.Get("codec") != "-" && kind != reflect.Func && kind != reflect.Map && kind != reflect.Interface {
				list = append(list, i)
			}
		}
		if c.fieldLists == nil {
			c.fieldLists = map[reflect.Type][]int{}
		}
		c.fieldLists[t] = list
	}
	return list
}

// field returns a field of an addressable struct as if it were exported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr())).Elem()
}

// wireKind panics on a type that cannot be written, which is a fault in the program and not in any data.
func wireKind(t reflect.Type) byte {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return wireBool
	case kind >= reflect.Int && kind <= reflect.Int64:
		return wireInt
	case kind >= reflect.Uint && kind <= reflect.Uint64:
		return wireUint
	case kind == reflect.Float32:
		return wireFloat32
	case kind == reflect.Float64:
		return wireFloat64
	case kind == reflect.String:
		return wireString
	case kind == reflect.Slice || kind == reflect.Array:
		return wireList
	case kind == reflect.Struct:
		return wireStruct
	case kind == reflect.Pointer:
		return wirePointer
	}
	panic("codec: cannot write " + t.String())
}

func appendString(out []byte, s string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(s))), s...)
}
