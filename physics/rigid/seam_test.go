package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// sliders rest with their centres 0.5 above a floor.
var sliders = map[string]rigid.BodyDef{
	"box": {Shape: crate}, "ball": {Shape: ball}, "capsule": {Shape: log, Rotation: onSide}, "hull": {Shape: cylinder},
	"cap": {Shape: shape.Cylinder(0.6, 0.5)}, "side": {Shape: shape.Cylinder(0.5, 0.7), Rotation: onSide},
	"compound": {Parts: []physics.Part{{Shape: crate, Position: v(-0.6, 0, 0)}, {Shape: ball, Position: v(0.6, 0, 0.6)}, {Shape: ball, Position: v(0.6, 0, -0.6)}}},
}

// tiles returns boxes of a size that fill x from 180 to 204 and z from 40 to 64, with their tops at height 2.
func tiles(size float64) (boxes []geom.Box) {
	for x := 180.0; x < 204; x += size {
		for z := 40.0; z < 64; z += size {
			boxes = append(boxes, geom.Box{Min: v(x, 1, z), Max: v(x+size, 2, z+size)})
		}
	}
	return boxes
}

// closedMesh keeps all six faces of each box, as a level built from blocks does.
func closedMesh(boxes []geom.Box) *shape.Shape {
	var vertices []geom.Vec3f
	var triangles [][3]uint32
	for _, b := range boxes {
		n := uint32(len(vertices))
		for k := range 8 {
			vertices = append(vertices, b.Min.Add(b.Max.Sub(b.Min).Mul(v(float64(k&1), float64(k>>1&1), float64(k>>2)))).Narrow())
		}
		for _, q := range [][4]uint32{{1, 3, 7, 5}, {2, 6, 7, 3}, {4, 5, 7, 6}, {0, 4, 6, 2}, {0, 1, 5, 4}, {0, 2, 3, 1}} {
			triangles = append(triangles, [3]uint32{n + q[0], n + q[1], n + q[2]}, [3]uint32{n + q[0], n + q[2], n + q[3]})
		}
	}
	return shape.Mesh(vertices, triangles)
}

// putBoxes gives each box to the landblock that its centre is in.
func (s *stage) putBoxes(boxes []geom.Box) {
	var statics [2][]landblock.Static
	for _, b := range boxes {
		i := int(b.Centre().X / side)
		b = b.Shift(v(-side*float64(i), 0, 0))
		statics[i] = append(statics[i], block(b.Min, b.Max))
	}
	s.put(0, 0, level(0), statics[0]...)
	s.put(1, 0, level(0), statics[1]...)
}

// floors are all level at height 2 on both sides of the border at x = 192.
var floors = map[string]func(*stage){
	"terrain":     func(s *stage) { s.put(0, 0, level(2)); s.put(1, 0, level(2)) },
	"boxes":       func(s *stage) { s.putBoxes(tiles(2)) },
	"small boxes": func(s *stage) { s.putBoxes(tiles(0.375)) },
	"closed mesh": func(s *stage) {
		s.put(0, 0, level(0), landblock.Static{Shape: closedMesh(tiles(1.5))})
		s.put(1, 0, level(0))
	},
	"terrain and a flush slab": func(s *stage) {
		s.put(0, 0, level(2), block(v(188, 1, 0), v(191, 2, 100)))
		s.put(1, 0, level(2))
	},
	"terrain and flush caps": func(s *stage) {
		s.put(0, 0, level(2), landblock.Static{Shape: shape.Cylinder(1.5, 1), Position: v(189, 1, 52)}, landblock.Static{Shape: shape.Cylinder(3, 1), Position: v(188, 1, 47)})
		s.put(1, 0, level(2))
	},
	"a kinematic mesh": func(s *stage) {
		s.putBoxes(nil)
		s.kinematic(physics.KinematicDef{Parts: []physics.Part{{Shape: closedMesh(tiles(1.5)), Position: v(-192, 0, -50)}}, Position: v(192, 0, 50)})
	},
	"a kinematic compound": func(s *stage) {
		s.putBoxes(nil)
		var parts []physics.Part
		for _, b := range tiles(3) {
			parts = append(parts, physics.Part{Shape: shape.Box(b.Half()), Position: b.Centre().Sub(v(192, 0, 50))})
		}
		s.kinematic(physics.KinematicDef{Parts: parts, Position: v(192, 0, 50)})
	},
}

var speeds = []float64{1.5, 5, 5, 15, 15, 31, 40, 59}

func TestNoSeamKicksASlidingBody(t *testing.T) {
	t.Parallel()
	fixture.SkipUnderRace(t)
	for floor, build := range floors {
		s := empty(t)
		build(s)
		r := rng.New(3)
		for _, name := range []string{"box", "ball", "capsule", "hull", "compound", "cap", "side"} {
			for try, speed := range speeds {
				def := sliders[name]
				def.Position, def.Surface = v(186+r.Range(-1, 1), 2.5, 52+r.Range(-1, 1)), slick
				heading := geom.AxisAngle(v(0, 1, 0), r.Range(-0.6, 0.6)).Rotate(v(speed, 0, 0))
				if try%2 == 0 {
					def.Rotation = geom.AxisAngle(v(0, 1, 0), r.Range(-3, 3)).Mul(def.Rotation.Unit())
				} else if try == 1 {
					def.Position.Z, heading = 52, v(speed, 0, 0) // right along a seam
				}
				body := s.add(def)
				s.run(10)
				s.throw(body, heading)
				s.run(int(600/speed), func() {
					m := s.get(body)
					if m.Velocity.Sub(heading).Len() > 0.02 || math.Abs(m.Position.Y-2.5) > 0.003 {
						require.Failf(t, "kicked", "the %s on %s, thrown at %v: %+v", name, floor, heading, m)
					}
				})
				require.NoError(t, body.Remove())
			}
		}
	}
}

func TestNoSeamOfAWallSnagsABodyThatLeansOnIt(t *testing.T) {
	var wall []geom.Box
	for x := 180.0; x < 204; x++ {
		wall = append(wall, geom.Box{Min: v(x, 0, 50), Max: v(x+1, 0.6, 51)}, geom.Box{Min: v(x+0.5, 0.6, 50), Max: v(x+1.5, 3, 51)})
	}
	for _, mesh := range []bool{false, true} {
		s := empty(t)
		if s.putBoxes(wall); mesh {
			s.putBoxes(nil)
			s.put(0, 0, level(0), landblock.Static{Shape: closedMesh(wall)})
		}
		for _, form := range []*shape.Shape{crate, ball} {
			for _, speed := range []float64{2, 12} {
				body := s.add(rigid.BodyDef{Shape: form, Position: v(185.2, 0.5, 49.5), Velocity: v(speed, 0, 0), Mass: 1, Surface: slick})
				s.run(int(600/speed), func() {
					require.NoError(t, s.AddForce(body, v(0, 0, 8)))
					s.near(v(speed, 0, 0), s.get(body).Velocity, 0.02, mesh, form.Kind())
				})
				require.NoError(t, body.Remove())
			}
		}
	}
}

func TestRealEdgesStillStopABody(t *testing.T) {
	wedge := shape.Hull([]geom.Vec3f{{X: 1, Z: -0.5}, {X: 1, Z: 0.5}, {X: -1, Z: -0.5}, {X: -1, Z: 0.5}, {X: -1, Y: 0.3, Z: -0.5}, {X: -1, Y: 0.3, Z: 0.5}})
	for _, height := range []float64{0.03, 3} {
		kerb := geom.Box{Min: v(54, 0, 40), Max: v(56, height, 60)}
		for _, static := range []landblock.Static{block(kerb.Min, kerb.Max), {Shape: closedMesh([]geom.Box{kerb})}} {
			s := flat(t, static)
			box := s.add(rigid.BodyDef{Shape: shape.Box(v(1, 0.1, 0.5)), Position: v(52, 0.1, 45), Velocity: v(1, 0, 0), Surface: slick})
			thin := s.add(rigid.BodyDef{Shape: wedge, Position: v(52, 0, 55), Velocity: v(1, 0, 0), Surface: slick})
			s.run(120)
			assert.InDelta(t, 53, s.get(box).Position.X, 0.02, "a box at a step of %g m", height)
			assert.InDelta(t, 53, s.get(thin).Position.X, 0.02, "a wedge at a step of %g m", height)
		}
	}
}

func TestSlopesTurnABodyWithoutSwallowingOrFlingingIt(t *testing.T) {
	for _, slope := range []float64{0.003, 0.05, 0.4} {
		ground := func(x, _ float64) float64 { return slope * math.Abs(x-50) }
		s := empty(t)
		s.put(0, 0, ground)
		for name, def := range sliders {
			def.Position, def.Velocity, def.Surface = v(50, 0.52+slope, 50), v(8, 0, 1), slick
			body := s.add(def)
			_, _, kinetic := s.momenta(body)
			matter, err := s.Mass(body)
			require.NoError(t, err)
			s.run(240, func() {
				at := s.get(body).Position
				_, _, now := s.momenta(body)
				what := fmt.Sprint(name, " on a slope of ", slope)
				require.Greater(t, at.Y-ground(at.X, at.Z), 0.47, what)
				require.Less(t, now+matter.Mass*g*(at.Y-def.Position.Y), 1.02*kinetic, what)
			})
			require.NoError(t, body.Remove())
		}
	}
}

func TestACornerDroppedOnASeamDoesNotFallThrough(t *testing.T) {
	onCorner := geom.AxisAngle(v(1, 0, -1), -math.Acos(1/math.Sqrt(3)))
	for floor, build := range floors {
		s := empty(t)
		build(s)
		for _, speed := range []float64{0, 8, 60} {
			body := s.add(rigid.BodyDef{Shape: crate, Position: v(192, 3.5, 52), Rotation: onCorner, Velocity: v(0, -speed, 0)})
			s.run(60, func() { require.Greater(t, s.get(body).Position.Y, 2.45, "%s at %g m/s", floor, speed) })
			require.NoError(t, body.Remove())
		}
	}
}
