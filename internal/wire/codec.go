// Package wire writes Go values as bytes that describe themselves.
//
// A value is written after a description of its type, in which each field of a struct has its stored name. That name
// is the field's tag, as in wire:"velocity". wire:"-" leaves the field out, and wire:"inline" stores the fields of a
// struct as its parent's. So renaming or regrouping changes no file. Only an exported field of a public type may go
// without a tag, since the API already fixes its name.
//
// Reading matches fields by their stored names. One that the file lacks is left zero, so a struct may grow. One that
// the reader lacks is an error, so nothing is ever dropped.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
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
	retired      map[retiredName]retiredField
	descriptions map[reflect.Type][]byte
	fieldLists   map[reflect.Type][]storedField
	err          error
}

// Err returns the first error of [Codec.Append].
func (c *Codec) Err() error { return c.err }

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

type retiredName struct {
	in   reflect.Type
	name string
}

// retiredField is a field that old files have, and what takes its value.
type retiredField struct {
	wire reflect.Type
	take func(into, value reflect.Value) error
}

// Retired makes c read a field that T had in an older format. take is given its value, and the T being read.
func Retired[T, Wire any](c *Codec, name string, take func(into *T, value *Wire) error) {
	if c.retired == nil {
		c.retired = map[retiredName]retiredField{}
	}
	c.retired[retiredName{reflect.TypeFor[T](), name}] = retiredField{reflect.TypeFor[Wire](), func(into, value reflect.Value) error {
		return take(into.Addr().Interface().(*T), value.Addr().Interface().(*Wire))
	}}
}

// storedField is a field of a struct, and the name that files know it by.
type storedField struct {
	index []int
	name  string
}

// fields returns the fields of a struct that are stored. It is an error if one has no stored name.
func (c *Codec) fields(t reflect.Type) ([]storedField, error) {
	list, ok := c.fieldLists[t]
	if ok {
		return list, nil
	}
	public := exported(t.Name()) && !strings.Contains(t.PkgPath()+"/", "/internal/")
	for i := range t.NumField() {
		f := t.Field(i)
		name := f.Tag.Get("wire")
		switch {
		case name == "-" || f.Name == "_":
			continue
		case name == "inline":
			inner, err := c.fields(f.Type)
			if err != nil {
				return nil, err
			}
			for _, each := range inner {
				list = append(list, storedField{append([]int{i}, each.index...), each.name})
			}
			continue
		case name == "" && public && f.IsExported():
			name = f.Name
		case name == "":
			return nil, fmt.Errorf("the field %s of %v needs a stored name, as in wire:%[1]q", f.Name, t)
		}
		if slices.ContainsFunc(list, func(other storedField) bool { return other.name == name }) {
			return nil, fmt.Errorf("two fields of %v have the stored name %q", t, name)
		}
		list = append(list, storedField{f.Index, name})
	}
	if c.fieldLists == nil {
		c.fieldLists = map[reflect.Type][]storedField{}
	}
	c.fieldLists[t] = list
	return list, nil
}

// field returns a field of an addressable struct as if it were exported.
func field(v reflect.Value, index []int) reflect.Value {
	f := v.FieldByIndex(index)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr())).Elem()
}

// wireKind returns 0 for a type that cannot be written.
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
	return 0
}

func appendString(out []byte, s string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(s))), s...)
}

func exported(name string) bool { return strings.IndexFunc(name, unicode.IsUpper) == 0 }
