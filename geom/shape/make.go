package shape

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
)

// MaxSize is the greatest size or coordinate that a shape may have.
const MaxSize = 1e7

var errMissing = fmt.Errorf("%w: none was given", ErrInvalid)

func isSize(x float64) bool { return x > 0 && x <= MaxSize }

func firstBad(points []geom.Vec3f) int {
	return slices.IndexFunc(points, func(p geom.Vec3f) bool { return !p.Wide().Within(MaxSize) })
}

func invalid(kind Kind, format string, args ...any) *Shape {
	return &Shape{kind: kind, err: new(fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...)))}
}

func finish(s Shape) *Shape {
	s.hash = hash(&s)
	return &s
}

func hash(d *Shape) uint64 {
	var small [48]byte
	le, bytes := binary.LittleEndian, append(small[:0], byte(d.kind))
	for _, x := range [...]float64{d.radius, d.half.X, d.half.Y, d.half.Z} {
		bytes = le.AppendUint64(bytes, math.Float64bits(x+0))
	}
	bytes = le.AppendUint32(bytes, uint32(len(d.vertices)))
	bytes = slices.Grow(bytes, 12*(len(d.vertices)+len(d.triangles)))
	for _, v := range d.vertices {
		bytes = le.AppendUint32(le.AppendUint32(le.AppendUint32(bytes, math.Float32bits(v.X)), math.Float32bits(v.Y)), math.Float32bits(v.Z))
	}
	if d.kind == KindMesh {
		for _, t := range d.triangles {
			bytes = le.AppendUint32(le.AppendUint32(le.AppendUint32(bytes, t[0]), t[1]), t[2])
		}
	}
	return xxh3.Hash(bytes)
}
