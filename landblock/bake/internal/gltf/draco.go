package gltf

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/terrane/terrane/landblock/bake/internal/draco"
)

// dracoPrimitive is KHR_draco_mesh_compression. Its attributes are ids in the Draco data.
type dracoPrimitive struct {
	BufferView integer
	Attributes attributes
}

// needsDraco reports whether a primitive is compressed with Draco, and has no uncompressed copy.
func (r *reader) needsDraco(p *primitive) bool {
	return p.Extensions.Draco != nil && (r.doc.lacksData(p.position()) || r.doc.lacksData(p.Indices))
}

// lacksData reports whether an accessor is named, and has no buffer view.
func (d *document) lacksData(index *integer) bool {
	if index == nil {
		return false
	}
	acc, err := lookup(d.Accessors, *index, "accessor")
	return err != nil || acc.BufferView == nil
}

// decodeDraco returns a primitive's indices, and sets the array of each field that the Draco data holds.
func (s *storage) decodeDraco(p *primitive, fields []field, arrays []*array) (*array, error) {
	packed := p.Extensions.Draco
	_, counted := s.views[packed.BufferView]
	data, _, err := s.view(packed.BufferView)
	if err != nil {
		return nil, err
	}
	if !counted {
		s.dracoBytes += int64(len(data))
	}
	var ids []uint32
	var held []int
	for i, f := range fields {
		if id, given := packed.Attributes[f.name]; given {
			ids, held = append(ids, uint32(id)), append(held, i)
		}
	}
	if _, given := packed.Attributes["POSITION"]; !given && s.doc.lacksData(p.position()) {
		return nil, errors.New("its attributes lack POSITION")
	}
	// Many primitives may name the same data.
	if err := s.reserve(int64(len(data))); err != nil {
		return nil, err
	}
	m, err := draco.Decode(data, ids, s.reserve)
	if err != nil {
		return nil, err
	}
	for k, i := range held {
		f, decoded := fields[i], m.Attributes[k]
		acc, err := s.accessor(p.Attributes[f.name], f.kind)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		if integer(decoded.Components) != componentCount[f.kind] {
			return nil, fmt.Errorf("%s has %d components, and is not %s", f.name, decoded.Components, f.kind)
		}
		arrays[i] = &array{data: wordBytes(decoded.Values), count: m.Points, stride: 4 * decoded.Components, componentType: typeFloat32, one: acc.one()}
	}
	return &array{data: wordBytes(m.Indices), count: len(m.Indices), stride: 4, componentType: typeUint32}, nil
}

func wordBytes[T float32 | uint32](words []T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, words) // It fails only for types of no fixed size.
	return data
}
