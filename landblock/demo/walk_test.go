package demo

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

// cast returns how far a ray gets through one landblock, up to limit.
func cast(b *landblock.Record, from, dir geom.Vec3, limit float64) float64 {
	ray := shape.Ray{Origin: from, Dir: dir, Far: limit}
	var ground landblock.TerrainHit
	if b.Heightfield().Raycast(&ray, limit, &ground) {
		limit = ground.Distance
	}
	var walk bvh.Walk
	walk.Aim(from, dir, geom.Vec3{}, limit)
	for i := walk.Next(b.Tree()); i >= 0; i = walk.Next(b.Tree()) {
		var hit shape.RayHit
		var p landblock.Part
		b.ReadStored(i, &p)
		if f := p.Frame(); p.Shape.Raycast(&f, &ray, limit, &hit) {
			limit = hit.Distance
		}
	}
	return limit
}

// stroll takes feet over the ground to a place, in steps of at most 0.4 m, with room for a body 1.8 m by 0.8 m.
func stroll(t *testing.T, b *landblock.Record, feet, to geom.Vec3) geom.Vec3 {
	const stride, step = 0.25, 0.4
	lift := geom.V(0, 1, 0)
	for {
		way := to.Sub(feet).Mul(geom.V(1, 0, 1))
		length := min(stride, way.Len())
		if length < 1e-6 {
			return feet
		}
		way = way.Unit()
		for _, side := range []float64{-0.4, 0.4} {
			if cast(b, feet.AddScaled(lift, 1.2).AddScaled(way.Cross(lift), side), way, length) < length {
				t.Fatalf("blocked at %v in %v", feet, b.Square())
			}
		}
		feet = feet.AddScaled(way, length).AddScaled(lift, step)
		drop := cast(b, feet, lift.Neg(), 2*step)
		if drop == 0 || drop == 2*step || cast(b, feet, lift, 1.8) < 1.8 {
			t.Fatalf("no footing or no headroom at %v in %v", feet, b.Square())
		}
		feet.Y -= drop
	}
}

func sill(p landblock.Doorway) geom.Vec3 {
	return geom.V(p.Bounds.Centre().X, p.Bounds.Min.Y, p.Bounds.Centre().Z)
}

func TestEveryDoorCanBeWalkedThroughAndOnlyDoorsLetRaysOut(t *testing.T) {
	fixture.SkipUnderRace(t)
	w, chance := New(6), rng.New(6)
	for _, id := range []landblock.ID{w.Landmarks()[0], w.regions[0].dungeon.home, w.regions[500].dungeon.home, w.regions[900].dungeon.home} {
		b, exits := prepare(t, w, id), 0
		for i := range b.Rooms() {
			cell := &b.Rooms()[i]
			middle := cell.Volume.Pos.Wide()
			for _, p := range cell.Portals {
				stroll(t, b, sill(p), middle)
				if p.To == landblock.Outdoors {
					outside := stroll(t, b, middle, sill(p).Add(sill(p).Sub(middle).Unit()))
					require.Equal(t, -1, b.RoomAt(outside))
					require.InDelta(t, w.plateau(id), outside.Y, 1e-4)
					exits++
				}
			}
			for range 20 {
				eye, dir := cell.Volume.Bounds().Centre(), chance.Direction()
				end := eye.AddScaled(dir, cast(b, eye, dir, 12)-1e-3)
				if b.RoomAt(end) < 0 {
					require.Less(t, cell.Depth, 16.0, "a ray left through a wall at %v in %v", end, id)
				}
			}
		}
		require.Positive(t, exits)
	}
}

func TestBridgesRiseFromTheGroundAndCanBeCrossed(t *testing.T) {
	w := New(7)
	for i := range 6 {
		bridge := &w.regions[100*i].bridge
		b, local := prepare(t, w, bridge.home), origin(bridge.home).Neg()
		ends := [2]geom.Vec3{bridge.point(0, float64(bridge.ground[0])), bridge.point(bridgeQuads, float64(bridge.ground[bridgeQuads]))}
		for _, end := range ends {
			id := landblock.Grid{}.At(end)
			p := end.Sub(origin(id))
			require.NotEqual(t, bridge.home, id)
			require.InDelta(t, end.Y, heightAt(load(w, id, landblock.Far).Terrain, p.X, p.Z), 1e-9)
		}
		require.InDelta(t, ends[1].Y, stroll(t, b, ends[0].Add(local), ends[1].Add(local)).Y, 1e-3)
	}
}
