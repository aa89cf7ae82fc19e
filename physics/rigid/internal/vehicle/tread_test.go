package vehicle

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/rng"
)

func TestAWheelComesToRestWhereLoweringItInFineStepsWould(t *testing.T) {
	r, bumps, faces := rng.New(1), 0, 0
	for round := range 400 {
		axes := geom.AxisAngle(r.Direction(), r.Range(0, 0.3)).Matrix()
		p := probe{cylinder: shape.Cylinder(1, 1), placed: placed{up: axes.Y, axle: axes.X, radius: 0.4, halfWidth: r.Range(0.02, 0.2), rise: 0.36, drop: 0.3}}
		for range 1 + r.Intn(5) {
			var c [3]vec
			for k, size := 0, r.Range(0.2, 3); k < 3; k++ {
				c[k] = geom.V(r.Range(-size, size), r.Range(-0.55, -0.4), r.Range(-size, size))
			}
			p.Triangles = append(p.Triangles, collision.Triangle{Corners: c})
		}
		if r.Intn(3) == 0 {
			frame := shape.Frame{Rot: r.Rotation().Matrix(), Scale: geom.V(1, 1, 1), Pos: geom.V(r.Range(-0.2, 0.2), -0.6, r.Range(-0.3, 0.3))}
			p.Shapes = append(p.Shapes, collision.PlacedShape{Shape: shape.Box(geom.V(0.1, 0.1, 0.2)), Frame: frame})
		}
		p.tall = make([]bool, p.count())

		var wheel, ground narrow.Convex
		var nearest narrow.Contact
		lift := p.rise
		for nearest.Distance = 1; lift > -p.drop && nearest.Distance > 1e-6; lift -= nearest.Distance {
			p.loadWheel(&wheel, p.up.Scale(lift))
			nearest.Distance = 1
			for source := range p.count() {
				p.load(&ground, source)
				narrow.Closest(&wheel, &ground, nearest.Distance, &nearest)
			}
		}
		switch got := p.lower(vec{}); {
		case lift <= -p.drop:
			require.Negative(t, got.source, "round %d", round)
		case nearest.Normal.Dot(p.up) > 2*minRise:
			// The edge of the tread gives.
			require.LessOrEqual(t, got.lift, lift+1e-4, "round %d", round)
			require.GreaterOrEqual(t, got.lift, lift-1e-4-min(math.Abs(got.normal.Dot(p.axle)), 0.2)*p.halfWidth/got.normal.Dot(p.up), "round %d", round)
			if got.bump {
				bumps++
			} else {
				faces++
			}
		}
	}
	assert.Greater(t, min(bumps, faces), 40)
}
