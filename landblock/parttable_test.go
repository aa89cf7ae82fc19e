package landblock

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

func TestPackedPartsComeBackTheSame(t *testing.T) {
	shapes := make([]*shape.Shape, 400)
	for i := range shapes {
		shapes[i] = shape.Sphere(1)
	}
	var k partPacker
	for seed := range uint64(200) {
		// The parts of a table differ in a random number of the low bits of each field.
		r := rng.New(seed)
		field := func(bits int) func() uint64 {
			common, mask := r.Uint64(), uint64(1)<<min(r.Intn(bits+8), bits)-1
			return func() uint64 { return common ^ r.Uint64()&mask }
		}
		float := func(next func() uint64) float32 { return math.Float32frombits(uint32(next()) &^ (1 << 30)) }
		key, tag, layers, friction, material, role, x, y, z := field(64), field(64), field(32), field(32), field(16), field(2), field(32), field(32), field(32)
		if seed%2 == 0 {
			y, z = x, x
		}
		parts := make([]Part, 1+r.Intn(len(shapes)))
		for i := range parts {
			parts[i] = Part{
				Shape: shapes[r.Intn(len(shapes))], Key: Key(key()), Tag: tag(),
				Pose: shape.Pose{
					Pos: r.Direction().Narrow(), Rot: [4]float32{float(x), float(y), float(z), float(tag)},
					Scale: geom.Vec3f{X: float(x), Y: float(y), Z: float(z)}, ZUp: seed%3 == 0,
				},
				Layers: Layers(layers()), Friction: float(friction), Material: uint16(material()), Role: Role(role() % 3),
			}
		}
		table := k.pack(parts, nil)
		for i := range parts {
			var p Part
			table.read(i, &p)
			require.True(t, p == parts[i], "seed %d: %v is not %v", seed, p, parts[i])
		}
	}
}

func TestAStaticPaysOnlyForWhatDiffers(t *testing.T) {
	r, c := rng.New(1), Content{}
	for i := range 1000 {
		c.Statics = append(c.Statics, Static{
			Key: Key(1<<40 + i), Shape: stock[i%len(stock)], Position: r.Direction().Scale(90), Rotation: r.Rotation(), Surface: Surface{Tag: 1 << 60, Friction: 0.3},
		})
	}
	assert.EqualValues(t, poseBytes+2+1+2, mustPrepare(t, Grid{}, c).parts.stride, "the key, the shape and the place")
}
