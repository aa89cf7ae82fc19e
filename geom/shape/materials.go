package shape

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"
)

// MaxFriction is the greatest coefficient of friction.
const MaxFriction = 1e6

// Friction is the coefficient of friction of one material, from 0, which is none, to [MaxFriction].
type Friction struct {
	Material    uint16
	Coefficient float32
}

// SortFrictions checks a list of frictions, and returns a copy in the order of their materials.
func SortFrictions(frictions []Friction) ([]Friction, error) {
	sorted := slices.SortedFunc(slices.Values(frictions), func(a, b Friction) int { return cmp.Compare(a.Material, b.Material) })
	for i, f := range sorted {
		if !(f.Coefficient >= 0 && f.Coefficient <= MaxFriction) {
			return nil, fmt.Errorf("the friction of material %d must be from 0 to %g, not %g", f.Material, MaxFriction, f.Coefficient)
		}
		if i > 0 && f.Material == sorted[i-1].Material {
			return nil, fmt.Errorf("material %d has two frictions", f.Material)
		}
		sorted[i].Coefficient += 0 // not -0
	}
	return sorted, nil
}

// FrictionOf returns the coefficient that a sorted list gives a material, or else otherwise.
func FrictionOf(sorted []Friction, material uint16, otherwise float32) float32 {
	for len(sorted) > 0 {
		switch middle := len(sorted) / 2; {
		case sorted[middle].Material < material:
			sorted = sorted[middle+1:]
		case sorted[middle].Material > material:
			sorted = sorted[:middle]
		default:
			return sorted[middle].Coefficient
		}
	}
	return otherwise
}

// materials is what the triangles of a mesh are made of.
type materials struct {
	ofTriangle []uint16
	frictions  []Friction
}

// WithMaterials returns a mesh like s that has a material for each triangle. Hits and footing report it in place of
// the material of the static or the body, unless it is 0. A material that is among the frictions has that friction, and
// any other has the static's or the body's. It copies its arguments, and shares the rest with s.
func (s *Shape) WithMaterials(ofTriangle []uint16, frictions ...Friction) *Shape {
	if s.Err() != nil {
		return s
	}
	sorted, err := SortFrictions(frictions)
	switch {
	case s.kind != KindMesh:
		return invalid(s.kind, "only a mesh has a material for each triangle")
	case s.solid:
		return invalid(KindMesh, "a solid mesh cannot have materials")
	case len(ofTriangle) != len(s.triangles):
		return invalid(KindMesh, "%d triangles need as many materials, not %d", len(s.triangles), len(ofTriangle))
	case err != nil:
		return invalid(KindMesh, "%v", err)
	}
	with := *s
	with.materials = nil
	with.hash = hash(&with)
	if packed := PackMaterials(ofTriangle, sorted); packed != "" {
		with.materials, with.hash = &materials{slices.Clone(ofTriangle), sorted}, xxh3.HashStringSeed(packed, with.hash)
	}
	return &with
}

// HasMaterials reports whether s is a mesh with materials of its own.
func (s *Shape) HasMaterials() bool { return s.materials != nil }

// Material returns the material and the friction of one triangle, given those of the static or the body that s is the
// shape of. s must have materials.
func (s *Shape) Material(triangle int32, material uint16, friction float32) (uint16, float32) {
	material = cmp.Or(s.materials.ofTriangle[triangle], material)
	return material, FrictionOf(s.materials.frictions, material, friction)
}

// Materials returns what [Shape.WithMaterials] was given, with the frictions sorted, or nils. The slices belong to s
// and must not be changed.
func (s *Shape) Materials() (ofTriangle []uint16, frictions []Friction) {
	if s.materials == nil {
		return nil, nil
	}
	return s.materials.ofTriangle, s.materials.frictions
}

// PackMaterials returns materials as [Def] has them: a count of frictions, each as a material and the four bytes of its
// coefficient, and then runs of triangles, each as a length and a material. Whole numbers are varints. It is empty if
// every material is 0 and there are no frictions.
func PackMaterials(ofTriangle []uint16, frictions []Friction) string {
	if len(frictions) == 0 && !slices.ContainsFunc(ofTriangle, func(m uint16) bool { return m != 0 }) {
		return ""
	}
	out := binary.AppendUvarint(nil, uint64(len(frictions)))
	for _, f := range frictions {
		out = binary.LittleEndian.AppendUint32(binary.AppendUvarint(out, uint64(f.Material)), math.Float32bits(f.Coefficient))
	}
	for rest := ofTriangle; len(rest) > 0; {
		run := 1
		for run < len(rest) && rest[run] == rest[0] {
			run++
		}
		out, rest = binary.AppendUvarint(binary.AppendUvarint(out, uint64(run)), uint64(rest[0])), rest[run:]
	}
	return string(out)
}

var errPacked = errors.New("the materials of a mesh are damaged")

// unpackMaterials undoes PackMaterials, for a mesh of some triangles.
func unpackMaterials(packed []byte, triangles int) (m materials, err error) {
	upTo := func(limit int) int {
		x, n := binary.Uvarint(packed)
		if n <= 0 || x > uint64(limit) {
			packed, err = nil, errPacked
			return 0
		}
		packed = packed[n:]
		return int(x)
	}
	for range upTo(math.MaxUint16 + 1) {
		material := uint16(upTo(math.MaxUint16))
		if len(packed) < 4 {
			return m, errPacked
		}
		m.frictions, packed = append(m.frictions, Friction{material, math.Float32frombits(binary.LittleEndian.Uint32(packed))}), packed[4:]
	}
	for m.ofTriangle = make([]uint16, 0, triangles); len(packed) > 0; {
		run, material := upTo(triangles-len(m.ofTriangle)), uint16(upTo(math.MaxUint16))
		for range run {
			m.ofTriangle = append(m.ofTriangle, material)
		}
	}
	return m, err
}

// withPacked is WithMaterials for what PackMaterials returned.
func (s *Shape) withPacked(packed string) *Shape {
	if packed == "" || s.Err() != nil {
		return s
	}
	if packed == packedSolid {
		return s.Solid()
	}
	m, err := unpackMaterials([]byte(packed), len(s.triangles))
	if err != nil {
		return invalid(KindMesh, "%v", err)
	}
	return s.WithMaterials(m.ofTriangle, m.frictions...)
}
