package rigid_test

import (
	"fmt"
	"testing"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/staging"
)

func benchmarkSteps(b *testing.B, settle int, build func(*stage)) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			s := newStage(b, landblock.Grid{}, rigid.Config{Workers: workers})
			build(s)
			s.run(settle)
			b.ReportAllocs()
			for b.Loop() {
				_ = s.Step()
			}
			b.ReportMetric(float64(s.Stats().Contacts), "contacts")
			b.ReportMetric(float64(s.Stats().Collided), "collided")
		})
	}
}

func BenchmarkPyramid(b *testing.B) {
	benchmarkSteps(b, 60, func(s *stage) {
		s.put(0, 0, level(0))
		s.ziggurat(15, 1.05)
	})
}

func BenchmarkPile(b *testing.B) {
	benchmarkSteps(b, 150, func(s *stage) {
		s.put(0, 0, bowl)
		s.heap(5000, 22, v(82, 9, 82), true)
	})
}

// BenchmarkCommitBesideSleepers publishes a change to one static, and takes the step that follows. The static is
// near a few of the sleepers, so the cost should not depend on how many others there are.
func BenchmarkCommitBesideSleepers(b *testing.B) {
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint("sleepers=", count), func(b *testing.B) {
			s := sleepers(b, count)
			var versions [2]*landblock.Record
			for k := range versions {
				post := block(v(10.8, 0, 9.8), v(11.7, 1+float64(k), 10.2))
				versions[k] = s.record(0, 0, landblock.Content{Terrain: terrain(0, 0, level(0)), Statics: []landblock.Static{post}})
			}
			var p staging.Publication
			b.ReportAllocs()
			for k := 0; b.Loop(); k++ {
				_ = p.Admit(s.root, versions[k%2])
				_, _ = p.Finish()
				_ = s.Step()
			}
			b.ReportMetric(float64(s.Stats().Examined), "examined")
		})
	}
}

func BenchmarkStepOfSleepers(b *testing.B) {
	s := sleepers(b, 5000)
	for b.Loop() {
		_ = s.Step()
	}
}

// BenchmarkChains swings 50 chains of 20 links.
func BenchmarkChains(b *testing.B) {
	benchmarkSteps(b, 10, func(s *stage) {
		s.put(0, 0, level(0))
		for chain := range 50 {
			var last physics.Body
			for k := range 20 {
				at := v(50+0.5*float64(k), 30, 20+2*float64(chain))
				link := s.add(rigid.BodyDef{Shape: shape.Box(v(0.2, 0.05, 0.05)), Position: at.Add(v(0.25, 0, 0)), NeverSleep: true})
				s.join(rigid.JointDef{Kind: rigid.Revolute, A: link, B: last, Anchor: at, Axis: v(0, 0, 1)})
				last = link
			}
		}
	})
}

// BenchmarkFlight steps 10,000 bodies that touch nothing.
func BenchmarkFlight(b *testing.B) {
	benchmarkSteps(b, 10, func(s *stage) {
		s.put(0, 0, level(0))
		for k := range 10000 {
			s.add(rigid.BodyDef{Shape: ball, Position: v(5+1.8*float64(k%100), 50, 5+1.8*float64(k/100)), Velocity: v(0, 2+float64(k%7), 0), Weightless: true})
		}
	})
}
