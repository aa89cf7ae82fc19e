// Package judge compares the answers of two sides.
package judge

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/bench/internal/ours"
	"github.com/terrane/terrane/bench/internal/scene"
	"github.com/terrane/terrane/geom"
)

// Answers are one side's, after the round that warms it up and after the last. In a solver row, First is from before the
// last round.
type Answers struct{ First, Last []float32 }

// Verdict is how two sides' answers compare.
type Verdict struct {
	// Void says why the row does not count, or is empty.
	Void string `json:"void,omitempty"`
	// Differing of Compared answers were not the same.
	Compared  int `json:"compared"`
	Differing int `json:"differing"`
	// Hits is how many of our queries hit.
	Hits int `json:"hits,omitempty"`
	// Lengths is our paths' over theirs, and Headway our walkers' over theirs.
	Lengths float64 `json:"lengths,omitempty"`
	Headway float64 `json:"headway,omitempty"`
	// OurQuality and TheirQuality are given for the solver rows.
	OurQuality   *Quality `json:"oursQuality,omitempty"`
	TheirQuality *Quality `json:"theirsQuality,omitempty"`
	// Worse is true if our quality is.
	Worse bool `json:"worse,omitempty"`
}

// Func compares our answers with a peer's, of which there are as many.
type Func func(s *scene.Scene, our, their Answers) (Verdict, error)

const (
	// slack is how far apart two surfaces may be, in metres. Jolt keeps heights in 8 bits of the range of a few
	// quads, and rounds the corners of boxes and hulls.
	slack = 0.03
	// aligned is the cosine of 18°.
	aligned = 0.95
	// grazing is the share of queries that may differ by more, by passing within the slack of a surface on one
	// side and touching it on the other.
	grazing = 0.002
	// stride is how far apart two walkers may be after a second, in metres, and strays the share that may be
	// farther: the two controllers lose different speed on slopes, and round obstacles in their own ways.
	stride, strays = 0.25, 0.03
)

func vec(v []float32) geom.Vec3 { return geom.Vec3f{X: v[0], Y: v[1], Z: v[2]}.Wide() }

func (v Verdict) allowing(share float64) (Verdict, error) {
	if float64(v.Differing) > share*float64(v.Compared) {
		v.Void = fmt.Sprintf("%d of %d answers differ", v.Differing, v.Compared)
	}
	return v, nil
}

// Rays compares hits, distances and normals. Ours must face the ray, and a peer's may face either way.
func Rays(s *scene.Scene, our, their Answers) (Verdict, error) {
	return queries(s, our, their, func(dir, our, their geom.Vec3) bool {
		return our.Dot(dir) <= 1e-6 && math.Abs(our.Dot(their)) > aligned
	})
}

// Probes compares the hits, distances and normals of sweeps or overlaps.
func Probes(s *scene.Scene, our, their Answers) (Verdict, error) {
	return queries(s, our, their, func(_, our, their geom.Vec3) bool { return our.Dot(their) > aligned })
}

// agreement reports whether two normals are the same, for a query in a direction.
type agreement func(dir, our, their geom.Vec3) bool

func queries(s *scene.Scene, our, their Answers, agree agreement) (Verdict, error) {
	v := Verdict{Compared: len(s.Queries)}
	for i, q := range s.Queries {
		a, b := our.Last[i*ours.AnswerSize:], their.Last[i*ours.AnswerSize:]
		v.Hits += int(a[0])
		if !sameAnswer(q, a, b, agree) {
			v.Differing++
		}
	}
	return v.allowing(grazing)
}

func sameAnswer(q scene.Query, a, b []float32, agree agreement) bool {
	if a[0] == 0 {
		a, b = b, a
	}
	if a[0] == 0 {
		return true
	}
	// Distances are compared across the surface, since a glancing hit moves far when the surface moves little.
	across, normal := 1.0, vec(a[2:])
	if q.Length > 0 && a[1] > 0 {
		across = math.Abs(normal.Dot(q.Dir.Wide()))
	}
	if b[0] == 0 {
		return float64(q.Length-a[1])*across <= slack
	}
	// A cast that starts in contact has no one normal.
	sameNormal := a[1] == 0 || b[1] == 0 || agree(q.Dir.Wide(), normal, vec(b[2:]))
	return sameNormal && math.Abs(float64(a[1]-b[1]))*across <= slack
}

// Walkers compares where the walkers are after their first second. Later they part ways, so of the timed rounds it
// compares how far they got on average, within a tenth.
func Walkers(s *scene.Scene, our, their Answers) (Verdict, error) {
	v := Verdict{Compared: len(s.Walkers)}
	var ourWay, theirWay float64
	for i := range s.Walkers {
		ourWay += vec(our.Last[3*i:]).Sub(vec(our.First[3*i:])).Len() / float64(len(s.Walkers))
		theirWay += vec(their.Last[3*i:]).Sub(vec(their.First[3*i:])).Len() / float64(len(s.Walkers))
		if !(vec(our.First[3*i:]).Sub(vec(their.First[3*i:])).Len() <= stride) {
			v.Differing++
		}
	}
	if theirWay > 0 {
		v.Headway = ourWay / theirWay
	}
	if !(math.Abs(ourWay-theirWay) <= 0.1*theirWay) {
		v.Void = fmt.Sprintf("the walkers got %.1f m against %.1f m", ourWay, theirWay)
	}
	return v.allowing(strays)
}
