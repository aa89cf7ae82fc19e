package gltf

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
)

// Component types.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

const maxStride = 256

var (
	componentOne = map[integer]float64{
		typeInt8: math.MaxInt8, typeUint8: math.MaxUint8, typeInt16: math.MaxInt16, typeUint16: math.MaxUint16, typeUint32: math.MaxUint32,
	}
	componentBytes = map[integer]integer{typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeUint32: 4, typeFloat32: 4}
	componentCount = map[string]integer{"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

// array is an accessor whose bounds have been checked.
type array struct {
	data          []byte
	count, stride int
	componentType integer
	// one is what stands for 1 in a normalized accessor, and 0 in any other.
	one float64
}

func (a *array) holdsIndices() bool {
	return a.componentType == typeUint8 || a.componentType == typeUint16 || a.componentType == typeUint32
}

func (a *array) index(i int) uint32 {
	element := a.data[i*a.stride:]
	switch a.componentType {
	case typeUint8:
		return uint32(element[0])
	case typeUint16:
		return uint32(binary.LittleEndian.Uint16(element))
	}
	return binary.LittleEndian.Uint32(element)
}

// component returns component k of element i.
func (a *array) component(i, k int) float64 {
	element := a.data[i*a.stride:]
	var value float64
	switch a.componentType {
	case typeFloat32:
		value = float64(math.Float32frombits(binary.LittleEndian.Uint32(element[4*k:])))
	case typeInt8:
		value = float64(int8(element[k]))
	case typeUint8:
		value = float64(element[k])
	case typeInt16:
		value = float64(int16(binary.LittleEndian.Uint16(element[2*k:])))
	case typeUint16:
		value = float64(binary.LittleEndian.Uint16(element[2*k:]))
	default:
		value = float64(binary.LittleEndian.Uint32(element[4*k:]))
	}
	if a.one != 0 {
		return max(value/a.one, -1)
	}
	return value
}

func (a *array) vec3(i int) geom.Vec3 {
	return geom.V(a.component(i, 0), a.component(i, 1), a.component(i, 2))
}

func (acc *accessor) one() float64 {
	if !acc.Normalized {
		return 0
	}
	return componentOne[acc.ComponentType]
}

// accessor finds an accessor, which must be of the given type.
func (s *storage) accessor(index integer, want string) (*accessor, error) {
	acc, err := lookup(s.doc.Accessors, index, "accessor")
	if err == nil && acc.Type != want {
		return nil, fmt.Errorf("accessor %d is %.20q, not %s", index, acc.Type, want)
	}
	return acc, err
}

// array reads an accessor, which must be of the given type.
func (s *storage) array(index integer, want string) (*array, error) {
	acc, err := s.accessor(index, want)
	if err != nil {
		return nil, err
	}
	if s.arrays[index] == nil {
		if s.arrays[index], err = s.resolve(acc); err != nil {
			return nil, fmt.Errorf("accessor %d: %w", index, err)
		}
	}
	return s.arrays[index], nil
}

func (s *storage) resolve(acc *accessor) (*array, error) {
	size := componentBytes[acc.ComponentType] * componentCount[acc.Type]
	if size == 0 {
		return nil, fmt.Errorf("componentType %d is not one of glTF's", acc.ComponentType)
	}
	if acc.Count < 0 || acc.Count > maxArrayBytes/size {
		return nil, fmt.Errorf("a count of %d is negative, or over the limit of %d bytes for one array", acc.Count, maxArrayBytes)
	}
	a := &array{count: int(acc.Count)}
	if acc.BufferView != nil {
		var err error
		if a, err = s.slice(*acc.BufferView, acc.ByteOffset, acc.Count, size); err != nil {
			return nil, err
		}
	}
	a.componentType, a.one = acc.ComponentType, acc.one()
	if acc.BufferView != nil && acc.Sparse == nil {
		return a, nil
	}

	// With no view the base is zeros; with one, it is copied, since others may share it.
	if err := s.reserveArray(acc.Count * size); err != nil {
		return nil, err
	}
	dense := make([]byte, acc.Count*size)
	if a.data != nil {
		for i := range a.count {
			copy(dense[i*int(size):], a.data[i*a.stride:][:size])
		}
	}
	a.data, a.stride = dense, int(size)
	if acc.Sparse != nil {
		if err := s.substitute(a, acc.Sparse); err != nil {
			return nil, fmt.Errorf("sparse: %w", err)
		}
	}
	return a, nil
}

// slice returns count elements of size bytes from a buffer view.
func (s *storage) slice(view, offset, count, size integer) (*array, error) {
	data, stride, err := s.view(view)
	if err != nil {
		return nil, err
	}
	if stride == 0 {
		stride = size
	}
	if stride < size || stride > maxStride {
		return nil, fmt.Errorf("buffer view %d has a byteStride of %d, outside %d to %d", view, stride, size, maxStride)
	}
	if offset < 0 || offset > integer(len(data)) || count > 0 && offset+(count-1)*stride+size > integer(len(data)) {
		return nil, fmt.Errorf("%d elements at offset %d overrun buffer view %d, which has %d bytes", count, offset, view, len(data))
	}
	return &array{data: data[offset:], count: int(count), stride: int(stride)}, nil
}

func (s *storage) substitute(a *array, sp *sparse) error {
	if sp.Count < 0 || sp.Count > integer(a.count) {
		return fmt.Errorf("a count of %d is outside the accessor's %d", sp.Count, a.count)
	}
	indices, err := s.slice(sp.Indices.BufferView, sp.Indices.ByteOffset, sp.Count, componentBytes[sp.Indices.ComponentType])
	if err != nil {
		return err
	}
	if indices.componentType = sp.Indices.ComponentType; !indices.holdsIndices() {
		return fmt.Errorf("indices of componentType %d are not unsigned integers", indices.componentType)
	}
	values, err := s.slice(sp.Values.BufferView, sp.Values.ByteOffset, sp.Count, integer(a.stride))
	if err != nil {
		return err
	}
	for i := range indices.count {
		target := indices.index(i)
		if int64(target) >= int64(a.count) {
			return fmt.Errorf("index %d is past the accessor's %d elements", target, a.count)
		}
		copy(a.data[int(target)*a.stride:], values.data[i*values.stride:][:a.stride])
	}
	return nil
}
