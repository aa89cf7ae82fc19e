package soak

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
)

// fallDetector judges whether something has fallen through the world, from where its centre has been. It asks nothing of
// the controller or the solver. Walking off an edge is not falling through.
type fallDetector struct {
	// points starts at the last place that had a floor beneath it.
	points      []geom.Vec3
	overTerrain bool
}

// follow adds the centre's next position, and says how it fell through, if it did. changed is whether there has
// been a commit since the last.
func (t *fallDetector) follow(world *collision.Querier, centre geom.Vec3, changed bool) (fault string) {
	up, fixed := world.Grid().Point(0, 0, 1), collision.Filter{Only: collision.Fixed}
	// Two points say that it is still, however long it is parked.
	if n := len(t.points); n < 2 || t.points[n-1] != centre || t.points[n-2] != centre {
		t.points = append(t.points, centre)
	}
	// A floor that has only now arrived may lie across any step that was taken without one.
	first := max(0, len(t.points)-2)
	if changed {
		first = 0
	}
	for i := first; i+1 < len(t.points); i++ {
		step := t.points[i+1].Sub(t.points[i])
		if step.Dot(up) >= 0 {
			continue
		}
		// A hit at 0 is a solid that was put over it, which is not a fall.
		if crossed := world.Raycast(t.points[i], step, step.Len(), fixed); crossed.Status == collision.Hit && crossed.Distance > 0 {
			return "went down through a surface"
		} else if crossed.Status == collision.Unknown && !changed {
			return "went down into ground that is not loaded"
		}
	}

	floor := world.Raycast(centre, up.Neg(), math.Inf(1), fixed)
	if floor.Status == collision.Hit {
		t.points, t.overTerrain = append(t.points[:0], centre), floor.Thing.Kind == collision.Terrain
		return ""
	}
	wasOverTerrain := t.overTerrain
	t.overTerrain = false
	if ground := world.GroundHeight(centre); wasOverTerrain && floor.Status == collision.Clear && ground.Status == collision.Hit && ground.Distance < 0 {
		return "is under the terrain with nothing beneath it"
	}
	return ""
}
