// Package digest hashes plain structs by their fields, and lists those fields when two runs are compared.
package digest

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/internal/invariants"
)

// Digest hashes and compares values of a type that holds no pointers, by its fields in order and never by its
// padding. Fields that are blank or tagged digest:"-" are left out.
type Digest[T any] struct {
	scalars []scalar
	// runs are the scalars, joined where they touch.
	runs []scalar
}

type scalar struct {
	name       string
	kind       reflect.Type
	start, end uintptr
}

// maxDigest is the most bytes of fields that a type may have.
const maxDigest = 1024

// Of returns the digest of a type.
func Of[T any]() *Digest[T] {
	d := new(Digest[T])
	d.list("", reflect.TypeFor[T](), 0)
	size := uintptr(0)
	for _, s := range d.scalars {
		if size += s.end - s.start; size > maxDigest {
			panic("digest: too large to digest: " + reflect.TypeFor[T]().String())
		}
		if last := len(d.runs) - 1; last >= 0 && d.runs[last].end == s.start {
			d.runs[last].end = s.end
		} else {
			d.runs = append(d.runs, s)
		}
	}
	return d
}

func (d *Digest[T]) list(name string, t reflect.Type, at uintptr) {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if f := t.Field(i); f.Anonymous && f.Tag.Get("digest") != "-" {
				d.list(name, f.Type, at+f.Offset)
			} else if f.Name != "_" && f.Tag.Get("digest") != "-" {
				d.list(name+"."+f.Name, f.Type, at+f.Offset)
			}
		}
	case reflect.Array:
		for i := range t.Len() {
			d.list(fmt.Sprintf("%s[%d]", name, i), t.Elem(), at+uintptr(i)*t.Elem().Size())
		}
	default:
		if kind := t.Kind(); kind > reflect.Float64 || kind == reflect.Int || kind == reflect.Uint || kind == reflect.Uintptr {
			panic("digest: " + name + " is not a number of fixed size")
		}
		d.scalars = append(d.scalars, scalar{name, t, at, at + t.Size()})
	}
}

// Tally takes in values, and is either a hash of them or a list of their fields.
type Tally struct {
	Hash uint64
	// Fields, if it is not nil, is given each field's name and value as text.
	Fields *[][2]string

	buffer [maxDigest]byte
}

// Add takes a value into a tally, under a name.
func (d *Digest[T]) Add(t *Tally, name string, value *T) {
	bytes, n := unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value)), 0
	for i := range d.runs {
		n += copy(t.buffer[n:], bytes[d.runs[i].start:d.runs[i].end])
	}
	t.Hash = xxh3.HashSeed(t.buffer[:n], t.Hash)
	if invariants.On {
		d.audit(name, value)
	}
	if t.Fields != nil {
		d.describe(t, name, *value)
	}
}

func (d *Digest[T]) describe(t *Tally, name string, value T) {
	for _, s := range d.scalars {
		v := reflect.NewAt(s.kind, unsafe.Add(unsafe.Pointer(&value), s.start)).Elem()
		*t.Fields = append(*t.Fields, [2]string{name + s.name, fmt.Sprint(v)})
	}
}
