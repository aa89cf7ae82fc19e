package wide

import (
	"fmt"
	"testing"
)

// BenchmarkBundle times each kernel on bundles whose contacts have up to so many points.
func BenchmarkBundle(b *testing.B) {
	passes := []struct {
		name string
		run  func(*Bundle, *Step)
	}{
		{"prepare", (*Bundle).Prepare},
		{"warmStart", (*Bundle).WarmStart},
		{"solve", (*Bundle).Solve},
		{"relax", (*Bundle).Relax},
		{"store", func(b *Bundle, _ *Step) { b.Store() }},
	}
	for _, points := range []int{1, 2, MaxPoints} {
		for _, pass := range passes {
			b.Run(fmt.Sprintf("%s/%d", pass.name, points), func(b *testing.B) {
				// Bundles of one colour share no body, so the CPU may start on one before it has finished another.
				var fixtures []*fixture
				for seed := uint64(0); len(fixtures) < 4; seed++ {
					if f := newFixture(seed, points, true); f.bundle.lanes == Lanes && int(f.bundle.points) == points {
						f.bundle.Prepare(&f.step)
						fixtures = append(fixtures, f)
					}
				}
				for i := 0; b.Loop(); i++ {
					f := fixtures[i%4]
					pass.run(&f.bundle, &f.step)
				}
			})
		}
	}
}

// BenchmarkJointBundle times each pass on a full bundle of hinges.
func BenchmarkJointBundle(b *testing.B) {
	f := newJointFixture(jointForms["hinge"], 0)
	for seed := uint64(1); f.bundle.lanes < Lanes; seed++ {
		f = newJointFixture(f.form, seed)
	}
	f.bundle.Read(f.form, f.joints[:])
	f.bundle.Prepare(&f.jointStep)
	for _, pass := range []struct {
		name string
		run  func(*JointBundle, *JointStep)
	}{
		{"prepare", (*JointBundle).Prepare},
		{"warmStart", (*JointBundle).WarmStart},
		{"solve", (*JointBundle).Solve},
		{"relax", (*JointBundle).Relax},
		{"finish", func(b *JointBundle, s *JointStep) { b.Finish(s, &f.joints) }},
	} {
		b.Run(pass.name, func(b *testing.B) {
			for b.Loop() {
				pass.run(&f.bundle, &f.jointStep)
			}
		})
	}
}
