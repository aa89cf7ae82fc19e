package fingerprint

import "math"

// Alike reports whether a world may be taken for a later version of an earlier one. It errs toward no, since a store
// that is refused loses nothing.
func Alike(earlier, later string) bool {
	if earlier == later {
		return true
	}
	was, now := decode(earlier), decode(later)
	if !was.sampled || !now.sampled {
		return was.bounds == now.bounds
	}
	ground := compareGround(was.ground, now.ground)
	switch {
	case ground == sameRelief, was.things.keptIn(now.things) > 0.5, was.triangles.keptIn(now.triangles) > 0.5:
		return true
	case ground == otherRelief, was.area != now.area:
		return false
	}
	// Any two plains are alike, and any two worlds may have an id 1. So it takes both.
	return was.ids.keptIn(now.ids) >= 0.5 || len(was.things) == 0 || len(now.things) == 0
}

// keptIn estimates the share of one world's items that another has. A full sample says nothing of hashes past its last.
func (s sample) keptIn(other sample) float64 {
	kept, asked := 0, 0
	for _, it := range s {
		at, found := other.find(it.Hash)
		if found {
			kept++
		}
		if at < sampleSize {
			asked++
		}
	}
	return float64(kept) / float64(max(asked, 1))
}

// verdict is what two terrains say of their worlds.
type verdict int

const (
	// noRelief is for two that are level, or for none.
	noRelief verdict = iota
	sameRelief
	otherRelief
)

const (
	// tolerance is how far two heights may differ and be the same, in metres.
	tolerance = 0.01
	// leastShared is the fewest points that two terrains can be compared at.
	leastShared = 4
	// Heights that have all changed have the same relief if leastCorrelated of them correlate as well as leastCorrelation.
	// Any two round islands may come to 0.9.
	leastCorrelated, leastCorrelation = 16, 0.98
)

// compareGround leaves out the commonest height of the earlier terrain, since a plain or a level sea bed is in many worlds.
func compareGround(earlier, later sample) verdict {
	var was, now, rises []float64
	for _, it := range earlier {
		if at, found := later.find(it.Hash); found {
			a, b := float64(it.Height), float64(later[at].Height)
			was, now, rises = append(was, a), append(now, b), append(rises, b-a)
		}
	}
	switch {
	case len(earlier)+len(later) == 0:
		return noRelief
	case len(was) < leastShared:
		return otherRelief
	}
	level, _ := commonest(was)
	rise, risen := commonest(rises)
	var reliefWas, reliefNow []float64
	kept := 0
	for i := range was {
		if !same(was[i], level) {
			reliefWas, reliefNow = append(reliefWas, was[i]), append(reliefNow, now[i])
			if same(rises[i], rise) && risen > 1 {
				kept++
			}
		}
	}
	switch n := len(reliefWas); {
	case n == 0 && 4*risen >= 3*len(was): // a plain may gain some hills
		return noRelief
	case 2*kept > n, n >= leastCorrelated && correlation(reliefWas, reliefNow) >= leastCorrelation:
		return sameRelief
	}
	return otherRelief
}

func same(a, b float64) bool { return math.Abs(a-b) <= tolerance }

// commonest returns the value that the most others are the same as, and how many are.
func commonest(values []float64) (value float64, most int) {
	for _, candidate := range values {
		count := 0
		for _, other := range values {
			if same(candidate, other) {
				count++
			}
		}
		if count > most {
			value, most = candidate, count
		}
	}
	return value, most
}

// correlation is Pearson's. It is NaN if either list is constant.
func correlation(a, b []float64) float64 {
	var meanA, meanB, aa, bb, ab float64
	for i := range a {
		meanA, meanB = meanA+a[i]/float64(len(a)), meanB+b[i]/float64(len(a))
	}
	for i := range a {
		x, y := a[i]-meanA, b[i]-meanB
		aa, bb, ab = aa+float64(x*x), bb+float64(y*y), ab+float64(x*y)
	}
	return ab / math.Sqrt(aa*bb)
}
