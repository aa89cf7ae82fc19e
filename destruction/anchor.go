package destruction

import (
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"

	"github.com/terrane/terrane/landblock"
)

// grounded reports, for each chunk, whether its section is on firm ground anywhere.
func (j *job) grounded(o *object) []bool {
	grounded := make([]bool, len(o.Model.chunks))
	for _, s := range o.Model.sections {
		if j.firm(o.ID, o.frame.Point(s.bounds.Centre()), o.Rotation, s.bounds.Half()) {
			for _, i := range s.chunks {
				grounded[i] = true
			}
		}
	}
	return grounded
}

// anchor is what the job has found of a fragment and the ground.
type anchor struct {
	holds bool
	// footing is empty until it is needed.
	footing voxel.Range
}

// anchored reports whether a fragment touches something firm.
func (j *job) anchored(f *fragment) bool {
	a, known := j.anchors[*f]
	if c, all := &f.of.Model.chunks[f.chunk], f.bits.Bounds(); !known && j.firmAt(f.of.object, c, all) {
		for r := range f.bits.Boxes {
			if a.holds = r == all || j.firmAt(f.of.object, c, r); a.holds {
				break
			}
		}
	}
	j.anchors[*f] = a
	return a.holds
}

// footing returns the least range of an anchored fragment that has all its voxels which touch something firm.
func (j *job) footing(f *fragment) voxel.Range {
	if r := j.anchors[*f].footing; r.Count() > 0 {
		return r
	}
	r, c := f.bits.Bounds(), &f.of.Model.chunks[f.chunk]
	for k := range 3 {
		bare := func(layer int) bool {
			one := r
			one.Low[k], one.High[k] = layer, layer+1
			return r.High[k]-r.Low[k] > 1 && !j.firmAt(f.of.object, c, one)
		}
		for bare(r.Low[k]) {
			r.Low[k]++
		}
		for bare(r.High[k] - 1) {
			r.High[k]--
		}
	}
	j.anchors[*f] = anchor{true, r}
	return r
}

func (j *job) firmAt(o *object, c *chunk, r voxel.Range) bool {
	box, rotation := c.Local(r), o.Rotation.Unit().Mul(o.Model.def.Parts[c.part].Rotation.Unit())
	return j.firm(o.ID, o.frame.Point(c.Point(box.Centre())), rotation, box.Half())
}

// firm reports whether a box of an object touches something that can neither break nor fall, or is buried in
// the terrain. What is not resident is taken to be firm until it is.
func (j *job) firm(of ID, centre geom.Vec3, rotation geom.Quat, half geom.Vec3) bool {
	probe := collision.Probe{Shape: shape.Box(half.Add(geom.V(voxel.Gap, voxel.Gap, voxel.Gap))), Position: centre, Rotation: rotation}
	filter := collision.Filter{Only: collision.Fixed, Accept: func(t collision.Thing, _ landblock.Surface) bool {
		return !breakable(j.view, t) && !added(j.view, t, rubbleKeys)
	}}
	if status := j.view.OverlapAny(probe, filter).Status; status != collision.Clear {
		if frame := voxel.FrameOf(centre, rotation); status == collision.Unknown {
			j.out.Doubts = withDoubts(j.out.Doubts, doubt{of, frame.Box(probe.Shape.Bounds()).Grow(voxel.Gap)})
		}
		return true
	}
	if ground := j.view.GroundHeight(centre); ground.Status != collision.Hit || ground.Distance > 0 {
		return false
	}
	_, indoors := j.view.CellAt(centre)
	return indoors != collision.Hit
}

// doubt is where an object was taken to rest on what was not resident.
type doubt struct {
	Object ID       `wire:"Object"`
	Box    geom.Box `wire:"Box"`
}

// withDoubts adds some to a list, which has one for each object.
func withDoubts(all []doubt, more ...doubt) []doubt {
	for _, d := range more {
		if i := slices.IndexFunc(all, func(other doubt) bool { return other.Object == d.Object }); i >= 0 {
			all[i].Box = all[i].Box.Union(d.Box)
		} else {
			all = append(all, d)
		}
	}
	return all
}

// resume has support looked at again wherever what was in doubt is now resident.
func (s *System) resume() {
	s.doubts = slices.DeleteFunc(s.doubts, func(d doubt) bool {
		known := s.resident(d.Box) && s.find(d.Object) != nil // after a load, the game may have yet to add it
		if known {
			s.work.Rechecks = append(s.work.Rechecks, d.Box)
		}
		return known
	})
}
