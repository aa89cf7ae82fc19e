package landblock

import (
	"testing"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

// BenchmarkRayOverTerrain times rays of 60 m from head height, within 3° of level, over hills in quads of 3 m.
func BenchmarkRayOverTerrain(b *testing.B) {
	const n, step = 64, 3
	g, r := Heightfield{n: n, step: step, perStep: 1.0 / step, plain: true}, rng.New(1)
	for i := range (n + 1) * (n + 1) {
		g.heights = append(g.heights, float32(3*geom.Sin(float64(i%(n+1))/5)*geom.Sin(float64(i/(n+1))/7)))
	}
	g.index()
	var rays [64]shape.Ray
	for i := range rays {
		x, z := r.Range(61, 131), r.Range(61, 131)
		under, _ := g.Height(x, z)
		dir := r.Direction().Mul(geom.V(1, 0, 1)).Unit().Add(geom.V(0, r.Range(-0.05, 0.05), 0)).Unit()
		rays[i] = shape.Ray{Origin: geom.V(x, under.Distance+1.7, z), Dir: dir, Far: 60}
	}
	var hit TerrainHit
	for i := 0; b.Loop(); i++ {
		g.Raycast(&rays[i%len(rays)], 60, &hit)
	}
}
