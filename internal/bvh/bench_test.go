package bvh

import (
	"testing"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// benchLines walks along lines that start anywhere in the room.
func benchLines(b *testing.B, r *rng.Rand, walk func(origin, dir geom.Vec3)) {
	var lines [64][2]geom.Vec3
	for i := range lines {
		lines[i] = [2]geom.Vec3{r.In(room), r.Direction()}
	}
	for i := 0; b.Loop(); i++ {
		walk(lines[i%len(lines)][0], lines[i%len(lines)][1])
	}
}

func BenchmarkRayInBoxes(b *testing.B) {
	r := rng.New(1)
	boxes := make([]geom.Box, 2000)
	for i := range boxes {
		boxes[i] = geom.BoxAround(r.In(room), r.Direction().Abs().Scale(2))
	}
	tree := Build(boxes)
	var w Walk
	benchLines(b, &r, func(origin, dir geom.Vec3) {
		for w.Aim(origin, dir, geom.Vec3{}, 100); w.Next(tree) >= 0; {
		}
	})
}

func BenchmarkRayInMesh(b *testing.B) {
	r := rng.New(1)
	nodes, packets := BuildMesh(soup(&r, 500))
	var found Crossings
	benchLines(b, &r, func(origin, dir geom.Vec3) { found.Find(nodes, packets, origin, dir, 0, 100) })
}

func BenchmarkSweepInMesh(b *testing.B) {
	r := rng.New(1)
	nodes, packets := BuildMesh(soup(&r, 500))
	var w Walk
	benchLines(b, &r, func(origin, dir geom.Vec3) {
		for w.Aim(origin, dir, geom.V(0.4, 0.9, 0.4), 2); !w.Ended(); {
			w.NextTouched(nodes, packets)
		}
	})
}
