package shape_test

import (
	"math"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/geom/shape"
)

func fan(triangles int) *shape.Shape {
	list := make([][3]uint32, triangles)
	for i := range list {
		list[i] = [3]uint32{0, 1, 2}
	}
	return shape.Mesh(corners(), list)
}

func TestMaterialsAreKeptByADefAndTheHash(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		material := rapid.SampledFrom([]uint16{0, 0, 1, 2, 300, math.MaxUint16})
		given := rapid.SliceOfN(material, 1, 20).Draw(t, "materials")
		table := rapid.MapOf(material, rapid.Float32Range(0, 2)).Draw(t, "frictions")
		var frictions []shape.Friction
		for m, coefficient := range table {
			frictions = append(frictions, shape.Friction{Material: m, Coefficient: coefficient})
		}
		plain := fan(len(given))
		painted := plain.WithMaterials(given, frictions...)
		rebuilt := painted.Def().Build()
		require.NoError(t, rebuilt.Err())
		require.Equal(t, painted.Hash(), rebuilt.Hash())
		require.Equal(t, !painted.HasMaterials(), painted.Hash() == plain.Hash())
		require.Equal(t, plain.Hash(), painted.WithMaterials(make([]uint16, len(given))).Hash())
		for i := 0; i < len(given) && rebuilt.HasMaterials(); i++ {
			want := given[i]
			if want == 0 {
				want = 2
			}
			wantFriction, listed := table[want]
			if !listed {
				wantFriction = 7
			}
			got, friction := rebuilt.Material(int32(i), 2, 7)
			require.Equal(t, want, got)
			require.InDelta(t, wantFriction, friction, 0)
		}
	})
}

func TestBadMaterialsAreRefused(t *testing.T) {
	packed := func(materials string) *shape.Shape {
		d := fan(2).Def()
		d.Materials = materials
		return d.Build()
	}
	for want, s := range map[string]*shape.Shape{
		"only a mesh":              shape.Sphere(1).WithMaterials(nil),
		"need as many materials":   fan(2).WithMaterials([]uint16{1}),
		"material 1 must be from":  fan(1).WithMaterials([]uint16{1}, shape.Friction{Material: 1, Coefficient: float32(math.NaN())}),
		"material 1 has two":       fan(1).WithMaterials([]uint16{1}, shape.Friction{Material: 1}, shape.Friction{Material: 1}),
		"none was given":           (*shape.Shape)(nil).WithMaterials(nil),
		"a mesh are damaged":       packed("\x00\x03\x01"),
		"of a mesh are damaged":    packed("\x01\x01\x00"),
		"as many materials, not 1": packed("\x00\x01\x01"),
	} {
		require.ErrorIs(t, s.Err(), shape.ErrInvalid, want)
		assert.ErrorContains(t, s.Err(), want)
	}
}

func TestOnlyAMeshWithMaterialsPaysForThem(t *testing.T) {
	assert.LessOrEqual(t, int(unsafe.Sizeof(shape.Shape{})), 240, "the allocator's next size is 256")
	plain, materials := fan(1000), make([]uint16, 1000)
	assert.Equal(t, plain.Bytes(), plain.WithMaterials(materials).Bytes())
	materials[7] = 1
	assert.InDelta(t, plain.Bytes()+2000, plain.WithMaterials(materials).Bytes(), 64)
}
