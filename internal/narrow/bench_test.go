package narrow

import (
	"testing"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

// benchPairs gives shapes a few metres apart at most, as a broad phase leaves them, and reports the share that hit.
func benchPairs(b *testing.B, query func(a, b *Convex, dir geom.Vec3, out *Contact) bool) {
	rock := roundHull(24)
	for _, first := range []string{"sphere", "capsule", "box"} {
		for _, second := range []string{"triangle", "vast", "capsule", "box", "hull"} {
			d := &dealer{Rand: rng.New(1), turn: geom.Identity()}
			var cases [1024]struct {
				a, b Convex
				dir  geom.Vec3
			}
			for i := range cases {
				c, p := &cases[i], d.point()
				c.a, c.b, c.dir = d.deal(first).convex, d.deal(second).convex, d.Direction()
				if first == "capsule" {
					c.a.SetCapsule(p, p.Add(up), 0.4)
				}
				switch second {
				case "hull":
					c.b = placedModel(rock, p, d.Rotation(), one).convex
				case "box":
					c.b = d.placed(shape.Box(one)).convex
				}
				c.a.Translate(c.dir.Scale(-1.5))
			}
			b.Run(first+"-"+second, func(b *testing.B) {
				var out Contact
				hits := 0
				for i := 0; b.Loop(); i++ {
					if c := &cases[i%len(cases)]; query(&c.a, &c.b, c.dir, &out) {
						hits++
					}
				}
				b.ReportMetric(float64(hits)/float64(b.N), "hits/op")
			})
		}
	}
}

func BenchmarkClosest(b *testing.B) {
	benchPairs(b, func(a, b *Convex, _ geom.Vec3, out *Contact) bool { return Closest(a, b, 0.1, out) })
}

func BenchmarkSweep(b *testing.B) {
	benchPairs(b, func(a, b *Convex, dir geom.Vec3, out *Contact) bool { return Sweep(a, b, dir, 2, out) })
}

// BenchmarkBoxes times four pairs of boxes that touch.
func BenchmarkBoxes(b *testing.B) {
	r := rng.New(1)
	var f Finder
	var p Pair
	var tests []Boxes
	for len(tests) < 16 {
		if dealPair(&r, &p, -0.01); p.A.Kind() == shape.KindBox && p.B.Kind() == shape.KindBox {
			tests = append(tests, Boxes{Rot: p.Rot, HalfA: p.A.Half(), HalfB: p.B.Half(), Pos: p.Pos, Margin: 0.02})
		}
	}
	for i := 0; b.Loop(); i += 4 {
		f.FindBoxes(tests[i%len(tests):][:4])
	}
}
