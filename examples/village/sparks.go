package main

import (
	"math/rand/v2"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

var sparkParts = []part{cube(rgb(255, 170, 40), geom.Vec3{}, geom.V(0.12, 0.12, 0.12))}

// spark is only for show. The world knows nothing of it.
type spark struct {
	at, velocity geom.Vec3
	life         float64
}

func (f *figures) addSparks(blasts []geom.Vec3, seconds float64) {
	for i := range f.sparks {
		s := &f.sparks[i]
		s.at, s.life = s.at.AddScaled(s.velocity, seconds), s.life-seconds
	}
	f.sparks = slices.DeleteFunc(f.sparks, func(s spark) bool { return s.life < 0 })
	for _, at := range blasts {
		for range 60 {
			velocity := geom.V(rand.NormFloat64(), rand.NormFloat64(), rand.NormFloat64()).Scale(4)
			f.sparks = append(f.sparks, spark{at, velocity, 0.15 + 0.3*rand.Float64()})
		}
	}
	for _, s := range f.sparks {
		f.addParts(sparkParts, physics.Pose{Position: s.at, Rotation: geom.RotationVector(s.velocity.Scale(s.life))})
	}
}
