package judge

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/bench/internal/ours"
	"github.com/terrane/terrane/bench/internal/scene"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
)

const (
	poseSize = 7
	// sunk is how far under the ground a body is lost, and sky a height above every scene, in metres.
	sunk, sky = 0.5, 100
)

// Quality is how well a solver holds its bodies at the end of a scene, in metres.
type Quality struct {
	// Penetration is the mean of each body's deepest overlap, and Deepest the greatest.
	Penetration float64 `json:"penetration"`
	Deepest     float64 `json:"deepest"`
	// Drift is the mean distance that a body moved in the last round. It is 0 in a scene that swings.
	Drift float64 `json:"drift"`
	// Gap is the mean distance between the two ends of a joint, and Widest the greatest.
	Gap    float64 `json:"gap"`
	Widest float64 `json:"widest"`
	// Height is the mean height of the bodies above the ground. Lost is how many are under it or beyond its edge.
	Height float64 `json:"height"`
	Lost   int     `json:"lost"`
}

// Worse reports whether q has more penetration, drift or gap than r, by over a tenth of a millimetre.
func (q *Quality) Worse(r *Quality) bool {
	return q.Penetration > r.Penetration+1e-4 || q.Drift > r.Drift+1e-4 || q.Gap > r.Gap+1e-4
}

// Bodies measures both sides' poses with the same queries. No two solvers put each body of a heap in the same place, so
// their answers are the same if neither has lost a body and the heaps are equally high, within a tenth or the slack.
func Bodies(s *scene.Scene, our, their Answers) (v Verdict, err error) {
	if v.OurQuality, err = measure(s, our); err != nil {
		return v, err
	}
	if v.TheirQuality, err = measure(s, their); err != nil {
		return v, err
	}
	a, b := v.OurQuality, v.TheirQuality
	v.Compared, v.Worse = 1, a.Lost+b.Lost == 0 && a.Worse(b)
	switch {
	case a.Lost+b.Lost > 0:
		v.Differing, v.Void = 1, fmt.Sprintf("%d bodies are lost against %d", a.Lost, b.Lost)
	case !(math.Abs(a.Height-b.Height) <= max(0.1*b.Height, slack)):
		v.Differing, v.Void = 1, fmt.Sprintf("the bodies' mean height is %.2f m against %.2f m", a.Height, b.Height)
	}
	return v, nil
}

type pose struct {
	position geom.Vec3
	rotation geom.Quat
}

func (p pose) apply(local geom.Vec3) geom.Vec3 { return p.position.Add(p.rotation.Rotate(local)) }

func measure(s *scene.Scene, answers Answers) (*Quality, error) {
	w, err := ours.Open(s)
	if err != nil {
		return nil, err
	}
	q, share, poses := new(Quality), 1/float64(len(s.Bodies)), make([]pose, len(s.Bodies))
	for i := range poses {
		p := answers.Last[poseSize*i:]
		at := vec(p)
		poses[i] = pose{at, scene.Quat{X: p[3], Y: p[4], Z: p[5], W: p[6]}.Wide()}
		ground := w.Root.Raycast(geom.V(at.X, sky, at.Z), geom.V(0, -1, 0), 2*sky, collision.Filter{})
		height := at.Y - (sky - ground.Distance)
		if ground.Status != collision.Hit || !(height > -sunk) {
			q.Lost++
		}
		q.Height += share * height
		if !s.Swings {
			q.Drift += share * at.Sub(vec(answers.First[poseSize*i:])).Len()
		}
	}
	if q.Lost > 0 {
		return &Quality{Lost: q.Lost}, nil
	}
	q.measureGaps(s, poses)
	return q, q.measureOverlaps(s, w, poses)
}

func (q *Quality) measureGaps(s *scene.Scene, poses []pose) {
	for _, j := range s.Joints {
		end := func(body int32) geom.Vec3 {
			if body == scene.World {
				return j.Anchor.Wide()
			}
			start := &s.Bodies[body]
			return poses[body].apply(start.Rotation.Wide().Inverse().Rotate(j.Anchor.Wide().Sub(start.Position.Wide())))
		}
		gap := end(j.Child).Sub(end(j.Parent)).Len()
		q.Gap, q.Widest = q.Gap+gap/float64(len(s.Joints)), max(q.Widest, gap)
	}
}

// measureOverlaps adds every part of every body to the world, and then asks what each overlaps.
func (q *Quality) measureOverlaps(s *scene.Scene, w *ours.World, poses []pose) error {
	probes, things := make([][]collision.Probe, len(poses)), make([][]collision.Thing, len(poses))
	for i, p := range poses {
		for _, part := range w.Parts(s.Bodies[i].Shape) {
			probe := collision.Probe{Shape: part.Shape, Position: p.apply(part.Position), Rotation: p.rotation.Mul(part.Rotation)}
			owner, err := w.Root.AddOwner(collision.OwnerDef{Shape: probe.Shape, Position: probe.Position, Rotation: probe.Rotation})
			if err != nil {
				return err
			}
			probes[i], things[i] = append(probes[i], probe), append(things[i], collision.Thing{Kind: collision.Owner, Owner: owner})
		}
	}
	joined := make([][]collision.Thing, len(poses))
	for _, j := range s.Joints {
		if j.Parent != scene.World {
			joined[j.Child] = append(joined[j.Child], things[j.Parent]...)
			joined[j.Parent] = append(joined[j.Parent], things[j.Child]...)
		}
	}
	for i := range poses {
		depth, others := 0.0, collision.Filter{Ignore: append(joined[i], things[i]...)}
		for _, probe := range probes[i] {
			if a := w.Root.Overlap(probe, others); a.Status == collision.Hit {
				depth = max(depth, -a.Distance)
			}
		}
		q.Penetration, q.Deepest = q.Penetration+depth/float64(len(poses)), max(q.Deepest, depth)
	}
	return nil
}
