package rigid_test

import (
	"fmt"
	"testing"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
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
		s.ziggurat(15)
	})
}

func BenchmarkPile(b *testing.B) {
	benchmarkSteps(b, 150, func(s *stage) {
		s.put(0, 0, bowl)
		s.heap(5000, 22, v(82, 9, 82), true)
	})
}
