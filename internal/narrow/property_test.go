package narrow

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"github.com/terrane/terrane/geom"
)

var rounds = flag.Int("rounds", 100, "random cases for each pair of sorts of shape")

const accuracy = 1e-6

func forEachPair(t *testing.T, check func(d *dealer, a, b model) error) {
	for i, first := range sorts {
		for j, second := range sorts {
			failures := 0
			for round := range *rounds {
				d := newDealer(uint64(i), uint64(j), uint64(round))
				a, b := d.deal(first), d.deal(second)
				if round%8 == 7 {
					far := geom.V(48000, 64, -31000)
					a, b = a.moved(far), b.moved(far)
				}
				if err := check(d, a, b); err != nil {
					if failures++; failures <= 2 {
						t.Errorf("%s and %s, round %d: %v\na: %v\nb: %v", first, second, round, err, a, b)
					}
				}
			}
		}
	}
}

// checkWitness holds a contact to its promises: the normal parts the shapes by separation, between points of both.
func checkWitness(a, b *model, c Contact, separation float64) error {
	onA, onB := c.Point.AddScaled(c.Normal, separation), c.Point
	pointA, pointB := capsuleModel(onA, onA, 0), capsuleModel(onB, onB, 0)
	switch s := separationAlong(a, b, c.Normal); {
	case !(math.Abs(c.Normal.Len()-1) < 1e-12):
		return fmt.Errorf("the normal of %v is not unit", c)
	case !(math.Abs(s-separation) < 10*accuracy):
		return fmt.Errorf("normal: %v parts them by %g, not %g", c, s, separation)
	case bruteSeparation(&pointB, b) > accuracy || separationAlong(&pointB, b, c.Normal) < -10*accuracy:
		return fmt.Errorf("witness: %v is %g off b", c, bruteSeparation(&pointB, b))
	case bruteSeparation(&pointA, a) > accuracy || separationAlong(a, &pointA, c.Normal) < -10*accuracy:
		return fmt.Errorf("witness: %v is %g off a", c, bruteSeparation(&pointA, a))
	}
	return nil
}

func TestClosestAgreesWithBruteForce(t *testing.T) {
	forEachPair(t, func(d *dealer, a, b model) error {
		var c Contact
		if !Closest(&a.convex, &b.convex, math.Inf(1), &c) {
			return fmt.Errorf("no answer")
		}
		if want := bruteSeparation(&a, &b); c.Distance < want-accuracy || c.Distance > want+accuracy && a.ellipsoid == nil && b.ellipsoid == nil {
			return fmt.Errorf("separation: %g off: got %v, want %g", c.Distance-want, c, want)
		}
		for _, within := range []float64{0, c.Distance - accuracy, c.Distance + accuracy, d.Range(-1, 1)} {
			var got, want Contact
			if c.Distance <= within {
				want = c
			}
			if Closest(&a.convex, &b.convex, within, &got) != (c.Distance <= within) || got != want {
				return fmt.Errorf("within %g: got %v, want %v", within, got, want)
			}
		}
		return checkWitness(&a, &b, c, c.Distance)
	})
}

func TestSweepAgreesWithBruteForce(t *testing.T) {
	forEachPair(t, func(d *dealer, a, b model) error {
		dir, limit := d.heading(), d.number(0, 8)
		a = a.moved(dir.Scale(-d.number(-0.5, 5)))
		var c, start Contact
		if !Sweep(&a.convex, &b.convex, dir, limit, &c) {
			if c != (Contact{}) {
				return fmt.Errorf("a miss wrote %v", c)
			}
			return checkMiss(a, b, dir, limit)
		}
		if c.Distance == 0 {
			Closest(&a.convex, &b.convex, accuracy, &start)
			if start.Normal.Sub(c.Normal).Len() > 1e-3 && math.Abs(separationAlong(&a, &b, c.Normal)-start.Distance) > accuracy || start.Normal == (geom.Vec3{}) {
				return fmt.Errorf("start: got %v, want %v", c, start)
			}
			return nil
		}
		// They touch across a plane that a was not behind before, so this is the first touch.
		if c.Distance < 0 || c.Distance > limit || c.Normal.Dot(dir) > 1e-4 {
			return fmt.Errorf("range: %v along %v within %g", c, dir, limit)
		}
		a = a.moved(dir.Scale(c.Distance))
		return checkWitness(&a, &b, c, 0)
	})
}

// checkMiss asks for the separation between b and all that a sweeps through.
func checkMiss(a, b model, dir geom.Vec3, limit float64) error {
	a.points = append(a.moved(dir.Scale(limit)).points, a.points...)
	separation := bruteSeparation(&a, &b)
	if a.ellipsoid != nil || b.ellipsoid != nil {
		// Brute force may fall short here. Closest, which the other test checks, finds the least separation on the way.
		at := func(t float64) float64 {
			var c Contact
			moved := a.convex
			moved.Translate(dir.Scale(t))
			Closest(&moved, &b.convex, 1e3, &c)
			return c.Distance
		}
		for low, high := 0.0, limit; separation < -accuracy && high-low > 1e-4; {
			left, right := low+(high-low)/3, high-(high-low)/3
			if at(left) < at(right) {
				high = right
			} else {
				low = left
			}
			if high-low <= 1e-4 {
				separation = at(low)
			}
		}
	}
	if separation < -accuracy {
		return fmt.Errorf("missed, %g deep, along %v within %g", -separation, dir, limit)
	}
	return nil
}
