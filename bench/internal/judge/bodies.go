package judge

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/bench/internal/ours"
	"github.com/terrane/terrane/bench/internal/scene"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
)

const poseSize = 7

// Quality is how well a solver holds its bodies, in metres.
type Quality struct {
	// Penetration is the mean of each body's deepest overlap at the end, and Deepest the greatest.
	Penetration float64 `json:"penetration"`
	Deepest     float64 `json:"deepest"`
	// Drift is the mean distance that a body moved over the timed rounds.
	Drift float64 `json:"drift"`
	// Height is the mean height of the bodies at the end.
	Height float64 `json:"height"`
}

// Worse reports whether q has more penetration or drift than r, by over a tenth of a millimetre.
func (q *Quality) Worse(r *Quality) bool {
	return q.Penetration > r.Penetration+1e-4 || q.Drift > r.Drift+1e-4
}

// Bodies measures both sides' poses with the same overlap queries. No two solvers put each body of a heap in the
// same place, so their answers are the same if the heaps are equally high, within a tenth.
func Bodies(s *scene.Scene, our, their Answers) (v Verdict, err error) {
	if v.OurQuality, err = measure(s, our); err != nil {
		return v, err
	}
	if v.TheirQuality, err = measure(s, their); err != nil {
		return v, err
	}
	v.Compared, v.Worse = 1, v.OurQuality.Worse(v.TheirQuality)
	if a, b := v.OurQuality.Height, v.TheirQuality.Height; !(math.Abs(a-b) <= 0.1*b) {
		v.Differing, v.Void = 1, fmt.Sprintf("the bodies' mean height is %.2f m against %.2f m", a, b)
	}
	return v, nil
}

func measure(s *scene.Scene, poses Answers) (*Quality, error) {
	w, err := ours.Open(s)
	if err != nil {
		return nil, err
	}
	probes, things := make([]collision.Probe, len(s.Bodies)), make([]collision.Thing, len(s.Bodies))
	for i, body := range s.Bodies {
		p := poses.Last[poseSize*i:]
		rotation := geom.Quat{X: float64(p[3]), Y: float64(p[4]), Z: float64(p[5]), W: float64(p[6])}
		probes[i] = collision.Probe{Shape: w.Shapes[body.Shape], Position: vec(p), Rotation: rotation}
		owner, err := w.Root.AddOwner(collision.OwnerDef{Shape: probes[i].Shape, Position: vec(p), Rotation: rotation})
		if err != nil {
			return nil, err
		}
		things[i] = collision.Thing{Kind: collision.Owner, Owner: owner}
	}
	q, share := new(Quality), 1/float64(len(probes))
	for i, probe := range probes {
		if a := w.Root.Overlap(probe, collision.Filter{Ignore: things[i : i+1]}); a.Status == collision.Hit {
			q.Penetration -= share * a.Distance
			q.Deepest = max(q.Deepest, -a.Distance)
		}
		q.Drift += share * probe.Position.Sub(vec(poses.First[poseSize*i:])).Len()
		q.Height += share * probe.Position.Y
	}
	return q, nil
}
