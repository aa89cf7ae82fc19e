package narrow

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
)

// cullCase is a capsule that moves or is still, and one packet of a placed mesh.
type cullCase struct {
	Cull
	capsule Convex
	dir     geom.Vec3
	packet  *bvh.Packet
	m       geom.Mat3
	pos     geom.Vec3
}

// dealCull makes triangles of the given sorts, stored at some distance from their mesh's origin. It is nil if none has an area.
func dealCull(d *dealer, size, away float64, sorts ...string) *cullCase {
	c := &cullCase{capsule: d.deal([]string{"sphere", "capsule", "capsule", "segment"}[d.Intn(4)]).convex}
	c.capsule.SetCapsule(c.capsule.v[0].Scale(size), c.capsule.v[1].Scale(size), c.capsule.radius*size)
	switch d.Intn(6) {
	case 0, 1:
	case 2:
		c.dir = c.capsule.v[1].Sub(c.capsule.v[0]).AddScaled(d.heading(), math.Pow(10, d.number(-12, -4))).Unit()
	default:
		c.dir = d.heading()
	}
	var vertices []geom.Vec3f
	var triangles [][3]uint32
	middle := d.heading().Scale(away)
	for i := range uint32(1 + d.Intn(bvh.Width)) {
		for _, p := range d.deal(sorts[d.Intn(len(sorts))]).convex.v {
			vertices = append(vertices, p.Add(middle).Narrow())
		}
		triangles = append(triangles, [3]uint32{3 * i, 3*i + 1, 3*i + 2})
	}
	mesh := shape.Mesh(vertices, triangles)
	if len(mesh.Packets()) == 0 {
		return nil
	}
	rot, scale := d.turn.Matrix(), d.vector(0.3, 1.5).Scale(size)
	c.m = geom.Mat3{X: rot.X.Scale(scale.X), Y: rot.Y.Scale(-scale.Y), Z: rot.Z.Scale(scale.Z)}
	c.packet, c.pos = &mesh.Packets()[0], c.dir.Scale(d.number(0, 4)*size).Sub(c.m.Apply(middle))
	c.Aim(&c.capsule, c.dir, mesh, &c.m, c.pos)
	return c
}

// exact returns the travel or the separation that the exact test gives for a lane, or false.
func (c *cullCase) exact(lane int) (float64, bool) {
	var corners [3]geom.Vec3
	for i := range corners {
		corners[i] = c.m.Apply(c.packet.Corner(i, lane)).Add(c.pos)
	}
	var out Contact
	found := c.packet.Used>>lane&1 != 0
	if c.dir == (geom.Vec3{}) {
		found = found && ClosestTriangle(&c.capsule, &corners, 1e17, &out)
	} else {
		found = found && SweepTriangle(&c.capsule, &corners, c.dir, 1e17, &out)
	}
	return out.Distance, found
}

func TestTheCullKeepsEveryTriangleThatIsTouchedAtTheLimit(t *testing.T) {
	touched := 0
	for try := range uint64(tries) {
		d := newDealer(try)
		size, away := math.Pow(1000, float64(d.Intn(5)-2)), math.Pow(100, float64(d.Intn(4)))-1
		c := dealCull(d, size, away, "triangle", "triangle", "sliver", "vast")
		for lane := 0; c != nil && lane < bvh.Width; lane++ {
			if distance, ok := c.exact(lane); ok {
				touched++
				for _, limit := range []float64{distance, distance + size, 1e17} {
					require.True(t, c.Test(c.packet, limit)>>lane&1 != 0 && c.Reaches(lane, distance), "try %d, lane %d", try, lane)
				}
			}
		}
	}
	assert.Greater(t, touched, tries)
}

func TestTheCullDropsNearlyEveryTriangleThatIsNotTouched(t *testing.T) {
	const limit = 1.3
	untouched, kept := 0, 0
	for try := range uint64(tries) {
		c := dealCull(newDealer(try), 1, 0, "triangle")
		for lane := 0; c != nil && lane < bvh.Width; lane++ {
			if distance, ok := c.exact(lane); c.packet.Used>>lane&1 != 0 && (!ok || distance > limit) {
				untouched, kept = untouched+1, kept+int(c.Test(c.packet, limit)>>lane&1)
			}
		}
	}
	assert.Less(t, 50*kept, untouched)
}

func TestTheCullsKernelGivesTheBitsOfItsGoCode(t *testing.T) {
	for try := range uint64(tries) {
		d := newDealer(try)
		if c := dealCull(d, 1, 0, "triangle", "sliver", "vast"); c != nil {
			c.Test(c.packet, d.number(0, 4))
			for lane, got := range c.earliest[:c.lanes] {
				c.boundLane(c.packet, int32(lane))
				require.Equal(t, math.Float32bits(c.earliest[lane]), math.Float32bits(got), "try %d", try)
			}
		}
	}
}

func BenchmarkCull(b *testing.B) {
	var cases []*cullCase
	for try := uint64(0); len(cases) < 8; try++ {
		if c := dealCull(newDealer(try), 1, 0, "triangle"); c != nil && c.packet.Used == 1<<bvh.Width-1 {
			cases = append(cases, c)
		}
	}
	for i := 0; b.Loop(); i++ {
		c := cases[i%len(cases)]
		c.Test(c.packet, 2)
	}
}
