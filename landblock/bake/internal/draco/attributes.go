package draco

import (
	"errors"
	"fmt"
	"math"
)

// The ways to store an attribute's values.
const (
	storedPlain     = 0 // as they are
	storedIntegers  = 1 // as corrections to a prediction
	storedQuantized = 2 // the same, of steps on a grid
	storedNormals   = 3 // the same, of two coordinates on an octahedron
)

// The types of a component.
const (
	typeInt8 = iota + 1
	typeUint8
	typeInt16
	typeUint16
	typeInt32
	typeUint32
	typeInt64
	typeUint64
	typeFloat32
	typeFloat64
	typeBool
)

var typeSizes = [...]int{
	typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeInt32: 4, typeUint32: 4,
	typeInt64: 8, typeUint64: 8, typeFloat32: 4, typeFloat64: 8, typeBool: 1,
}

// attribute is count values as the stream holds them.
type attribute struct {
	id                uint32
	dataType, coding  byte
	components, count int

	// plain is set for storedPlain, and the other two for the rest.
	plain       []byte
	corrections []uint32
	prediction  *prediction

	// A quantized component is its origin plus a number of steps.
	origin []float32
	step   float32
}

func (a *attribute) readHeader(in *stream) {
	in.byte() // what it is for, which glTF says by its id
	a.dataType, a.components = in.byte(), int(in.byte())
	in.byte() // whether it is normalized, which glTF says too
	a.id = in.varint()
	switch {
	case a.dataType < typeInt8 || a.dataType > typeBool || a.components == 0:
		in.fail(damaged("an attribute has %d components of type %d", a.components, a.dataType))
	case a.components > maxComponents:
		in.fail(fmt.Errorf("an attribute of %d components is over the limit of %d", a.components, maxComponents))
	}
}

func (a *attribute) readValues(in *stream, count int) {
	if in.err != nil {
		return
	}
	a.count = count
	size := a.components
	switch a.coding {
	case storedPlain:
		a.plain = in.table(count, size*typeSizes[a.dataType])
		return
	case storedIntegers, storedQuantized:
	case storedNormals:
		size = 2
	default:
		in.fail(damaged("attribute coding %d is unknown", a.coding))
	}
	a.prediction = readScheme(in)
	if compressed := in.byte() != 0; compressed {
		a.corrections = readIntegers(in, count, size)
	} else {
		a.corrections = readPlainIntegers(in, count*size)
	}
	a.prediction.readParameters(in)
}

func readPlainIntegers(in *stream, count int) []uint32 {
	width := int(in.byte())
	if width < 1 || width > 4 {
		in.fail(damaged("an integer has %d bytes", width))
	}
	data := in.table(count, width)
	if !in.afford(count, 4) {
		return nil
	}
	values := make([]uint32, count)
	for i := range values {
		values[i] = littleEndian(data[i*width:][:width])
	}
	return values
}

func (a *attribute) readQuantization(in *stream) {
	switch a.coding {
	case storedNormals:
		in.byte()
	case storedQuantized:
		a.origin = make([]float32, a.components)
		for k := range a.origin {
			a.origin[k] = in.float()
		}
		extent, bits := in.float(), in.byte()
		if bits < 1 || bits > 30 {
			in.fail(damaged("an attribute is quantized to %d bits", bits))
		}
		a.step = extent / float32(uint32(1)<<bits-1)
	}
}

// values decodes the attribute, in the order of the stream.
func (a *attribute) values(order *ordering) ([]float32, error) {
	if a.coding == storedNormals || a.dataType > typeUint32 && a.dataType != typeFloat32 {
		return nil, errors.New("it holds normals, or a type that glTF lacks")
	}
	values := make([]float32, a.count*a.components)
	if a.coding == storedPlain {
		width := typeSizes[a.dataType]
		for i := range values {
			values[i] = a.number(littleEndian(a.plain[i*width:][:width]))
		}
		return values, nil
	}
	integers, err := a.prediction.restore(a.corrections, a.components, order)
	for i, n := range integers {
		if a.coding == storedQuantized {
			values[i] = float32(float32(n)*a.step) + a.origin[i%a.components]
		} else {
			values[i] = a.number(uint32(n))
		}
	}
	return values, err
}

// number reads the bits of a component as the attribute's type.
func (a *attribute) number(bits uint32) float32 {
	switch a.dataType {
	case typeInt8:
		return float32(int8(bits))
	case typeInt16:
		return float32(int16(bits))
	case typeInt32:
		return float32(int32(bits))
	case typeFloat32:
		return math.Float32frombits(bits)
	}
	return float32(bits)
}
