package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
)

// maxDepth bounds the nesting of a description.
const maxDepth = 32

// description is a type as the writer had it.
type description struct {
	kind  byte
	name  string // as a field
	parts []description
	// least is the fewest bytes that a value takes, which bounds what a list's length may claim.
	least int
	// targets is, for each part, the index of its field in the struct that it is being read into, or nil if the
	// field is retired.
	targets [][]int
}

// Reader reads values that were appended one after another. After an error it reads nothing more.
type Reader struct {
	codec *Codec
	data  []byte
	err   error
}

// Reader returns a reader of data.
func (c *Codec) Reader(data []byte) *Reader { return &Reader{codec: c, data: data} }

// More reports whether there are bytes left, and no error.
func (r *Reader) More() bool { return len(r.data) > 0 && r.err == nil }

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Read reads the next value into what a pointer points to, which should be zero. With nil it skips one.
func (r *Reader) Read(pointer any) {
	var into reflect.Value
	if pointer != nil {
		into = reflect.ValueOf(pointer).Elem()
	}
	if d := r.description(0); r.err == nil {
		r.read(&d, into)
	}
}

func (r *Reader) fail(err error) {
	if r.data = nil; r.err == nil {
		r.err = err
	}
}

// take returns n bytes, which are zero after an error.
func (r *Reader) take(n int) []byte {
	if n > len(r.data) {
		r.fail(ErrCorrupt)
		return make([]byte, n)
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *Reader) uvarint() uint64 {
	x, n := binary.Uvarint(r.data)
	if n <= 0 {
		r.fail(ErrCorrupt)
		return 0
	}
	r.data = r.data[n:]
	return x
}

// count reads how many things follow, each of at least some bytes.
func (r *Reader) count(each int) int {
	n := r.uvarint()
	if n > uint64(len(r.data)/max(1, each)) {
		r.fail(ErrCorrupt)
		return 0
	}
	return int(n)
}

func (r *Reader) string() string { return string(r.take(r.count(1))) }

func (r *Reader) description(depth int) description {
	d := description{kind: r.take(1)[0], least: 1}
	switch {
	case d.kind == 0 || d.kind > wirePointer || depth > maxDepth:
		r.fail(ErrCorrupt)
	case d.kind == wireList || d.kind == wirePointer:
		d.parts = []description{r.description(depth + 1)}
	case d.kind == wireStruct:
		d.parts, d.least = make([]description, r.count(2)), 0
		for i := range d.parts {
			name := r.string()
			d.parts[i] = r.description(depth + 1)
			d.parts[i].name, d.least = name, d.least+d.parts[i].least
		}
	}
	return d
}

// read reads a value into v, or skips it if v is not valid.
func (r *Reader) read(d *description, v reflect.Value) {
	if !v.IsValid() {
		r.plain(d, v)
		return
	}
	s, standsIn := r.codec.standIns[v.Type()]
	into := v
	if standsIn {
		into = reflect.New(s.wire).Elem()
	}
	if wireKind(into.Type()) != d.kind {
		r.fail(ErrCorrupt)
		return
	}
	if r.plain(d, into); standsIn && r.err == nil {
		value, err := s.read(into)
		if v.Set(value); err != nil {
			r.fail(err)
		}
	}
}

func (r *Reader) plain(d *description, v reflect.Value) {
	keep := v.IsValid()
	switch d.kind {
	case wireBool:
		if b := r.take(1)[0]; keep {
			v.SetBool(b != 0)
		}
	case wireInt:
		if x := r.uvarint(); keep {
			signed := int64(x>>1) ^ -int64(x&1)
			v.SetInt(signed)
			r.fits(v.Int() == signed)
		}
	case wireUint:
		if x := r.uvarint(); keep {
			v.SetUint(x)
			r.fits(v.Uint() == x)
		}
	case wireFloat32:
		if x := binary.LittleEndian.Uint32(r.take(4)); keep {
			*(*uint32)(v.Addr().UnsafePointer()) = x
		}
	case wireFloat64:
		if x := binary.LittleEndian.Uint64(r.take(8)); keep {
			v.SetFloat(math.Float64frombits(x))
		}
	case wireString:
		if s := r.string(); keep {
			v.SetString(s)
		}
	case wireList:
		r.list(&d.parts[0], v)
	case wireStruct:
		r.fields(d, v)
	case wirePointer:
		if r.take(1)[0] == 0 {
			return
		}
		if keep {
			v.Set(reflect.New(v.Type().Elem()))
			v = v.Elem()
		}
		r.read(&d.parts[0], v)
	}
}

func (r *Reader) list(item *description, v reflect.Value) {
	n := r.count(item.least)
	if v.Kind() == reflect.Slice && n > 0 {
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	}
	r.fits(!v.IsValid() || n <= v.Len())
	for i := 0; i < n && r.err == nil; i++ {
		var into reflect.Value
		if v.IsValid() {
			into = v.Index(i)
		}
		r.read(item, into)
	}
}

// fits fails unless what was read has room in its target.
func (r *Reader) fits(ok bool) {
	if !ok {
		r.fail(ErrCorrupt)
	}
}

func (r *Reader) fields(d *description, v reflect.Value) {
	if v.IsValid() && d.targets == nil {
		r.match(d, v.Type())
	}
	for i := 0; i < len(d.parts) && r.err == nil; i++ {
		switch part := &d.parts[i]; {
		case !v.IsValid():
			r.read(part, v)
		case d.targets[i] != nil:
			r.read(part, field(v, d.targets[i]))
		default:
			r.retired(part, v)
		}
	}
}

func (r *Reader) retired(d *description, into reflect.Value) {
	f := r.codec.retired[retiredName{into.Type(), d.name}]
	value := reflect.New(f.wire).Elem()
	r.read(d, value)
	if r.err != nil {
		return
	}
	if err := f.take(into, value); err != nil {
		r.fail(err)
	}
}

// match finds the field of a struct for each part of a description.
func (r *Reader) match(d *description, t reflect.Type) {
	fields, err := r.codec.fields(t)
	for _, part := range d.parts {
		if i := slices.IndexFunc(fields, func(f storedField) bool { return f.name == part.name }); i >= 0 {
			d.targets = append(d.targets, fields[i].index)
		} else if _, ok := r.codec.retired[retiredName{t, part.name}]; ok {
			d.targets = append(d.targets, nil)
		} else if err == nil {
			err = fmt.Errorf("%w: it has the field %q, which this program does not know", ErrCorrupt, part.name)
		}
	}
	if err != nil {
		r.fail(err)
	}
}
