package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// Most triangles whose planes a body comes near lie off to one side of it, and so do most sides of the rest. This file rules
// those out. A fence is a plane that holds the body's whole path, and the margin, behind it.

const (
	// maxFences is how many are used. A float64 must be able to hold a bit for each.
	maxFences = 48
	// fencesInRun is how many the kernel takes at once, and fenceLanes how many triangles.
	fencesInRun, fenceLanes = 8, 4
)

// fences are those of the body in hand.
type fences struct {
	runs  [maxFences / fencesInRun]fenceRun
	count uint
}

type fenceRun struct{ planes [fencesInRun]shape.Plane }

func (f *fences) at(i uint) *shape.Plane { return &f.runs[i/fencesInRun].planes[i%fencesInRun] }

// fenceBundle is some triangles that are being tested against the fences.
type fenceBundle struct {
	corners [fenceLanes]*[3]geom.Vec3
	// outside has, for each corner, a whole number with a bit for each fence that it is outside.
	outside [3][fenceLanes]float64
	// planes is how many of the run are in use.
	lanes, planes int32
}

//wide:kernel test
func (b *fenceBundle) testLane(run *fenceRun, l int32) {
	corners, outside := b.corners[l], [3]float64{b.outside[0][l], b.outside[1][l], b.outside[2][l]}
	for i := range run.planes[:b.planes] {
		for k := range corners {
			var one float64
			if run.planes[i].Normal.Dot(corners[k]) > run.planes[i].Offset {
				one = 1
			}
			outside[k] += outside[k] + one
		}
	}
	b.outside[0][l], b.outside[1][l], b.outside[2][l] = outside[0], outside[1], outside[2]
}

// setFences moves the planes of the body's faces out.
func (f *Finder) setFences(body *Collider, travel geom.Vec3) {
	body.unfold()
	if f.fences.count = 0; body.isCylinder() {
		f.fenceSide(body, travel)
	}
	n, planes := f.fences.count, body.planes
	for i := 0; i < len(planes) && n < maxFences; i, n = i+1, n+1 {
		fence, p := f.fences.at(n), &planes[i]
		fence.Normal, fence.Offset = p.Normal, p.Offset+f.margin-negativePart(-p.Normal.Dot(travel))
	}
	f.fences.count = n
}

// addFencedFacets lists the near triangles that are not wholly outside one fence.
func (f *Finder) addFencedFacets(body *Collider, travel geom.Vec3) {
	f.setFences(body, travel)
	for near := f.near; len(near) > 0; {
		b := fenceBundle{lanes: int32(min(len(near), fenceLanes))}
		for l := range b.lanes {
			b.corners[l] = &f.Features[near[l].feature].convex.v
		}
		for first := uint(0); first < f.fences.count; first += fencesInRun {
			b.planes = int32(min(f.fences.count-first, fencesInRun))
			b.test(&f.fences.runs[first/fencesInRun])
		}
		for l := range b.lanes {
			swap := bit(f.Features[near[l].feature].mirrored)
			p, q, r := int64(b.outside[0][l]), int64(b.outside[1+swap][l]), int64(b.outside[2-swap][l])
			if p&q&r == 0 {
				s := &f.addFacet(near[l], travel).sides
				s[0].fenced, s[1].fenced, s[2].fenced = p&q != 0, q&r != 0, r&p != 0
				s[0].cornerFenced, s[1].cornerFenced, s[2].cornerFenced = p != 0, q != 0, r != 0
			}
		}
		near = near[b.lanes:]
	}
}

// addCapsuleFacets is addFencedFacets for a sphere or a capsule, which has no faces. Where its core is lowest over a triangle,
// it reaches only so far along the plane. A side is fenced if the core stays farther from it than that, inside or out.
func (f *Finder) addCapsuleFacets(body *Collider, travel geom.Vec3) {
	end, radius := body.convex.v[0], body.convex.radius
	run, reach := body.convex.v[1].Sub(end), radius+f.margin
	for _, near := range f.near {
		t := f.addFacet(near, travel)
		height := -negativePart(-near.separation - radius - negativePart(t.normal.Dot(travel)))
		room, beyond := math.Sqrt(-negativePart(float64(height*height)-float64(reach*reach))), 0
		for k := range t.sides {
			// The core's distance beyond the side is within spread of middle.
			s := &t.sides[k]
			along := s.out.Dot(run)
			middle, spread := s.outside(end)+float64((along+s.drift)/2), float64((math.Abs(along)+math.Abs(s.drift))/2)+room
			s.fenced = middle < -spread
			beyond |= bit(middle > spread)
		}
		f.facets = f.facets[:len(f.facets)-beyond]
	}
}
