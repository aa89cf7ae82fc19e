package narrow

import (
	"github.com/terrane/terrane/geom"
)

const (
	// arrival is the separation at which a body that is being advanced along its path has arrived.
	arrival = 0.004
	// maxAdvances bounds the steps toward one feature. Each is safe, so running out only stops the body early.
	maxAdvances = 6
	// maxBumps bounds the extra manifolds that hold the bumps of a merged one.
	maxBumps = 3
)

// Feature is a shape that the body may touch.
type Feature struct {
	Collider
	// Group is shared by features whose manifolds may be merged.
	Group uint64
	// Source is the caller's own number for the feature.
	Source int
	// Open says that nothing can bury the feature's face, as for terrain. That saves looking.
	Open bool
}

// Finder holds the features around one body, and scratch. It belongs to one goroutine.
type Finder struct {
	// Features are in the caller's order, on which the results depend.
	Features  []Feature
	Manifolds []Manifold

	moved          Collider
	margin         float64
	points         []ManifoldPoint
	outline, spare []geom.Vec3
	edgesA, edgesB []placedEdge
	ranked         []rankedFace
	sure, doubtful []int
	covers         []int
	bumps          []Manifold
	// hulls is two that are being climbed, and relative is the rotation of the second in the axes of the first.
	hulls    hullPair
	relative geom.Mat3

	// triangles counts those among the features. facets are the ones that the body may touch, and remote lists those whose planes it does not come near.
	triangles     int
	facets        []facet
	near          []nearTriangle
	remote        []int
	unjoined, fan []sideRef
	second        []secondContact
	fences        fences
	// heights has the separation of each of the body's vertices from the facet in hand, and low lists those that come near it.
	heights  []float64
	low      []uint16
	lowEdges [][2]uint16
}

// Reset forgets the features.
func (f *Finder) Reset() { f.Features = f.Features[:0] }

// Add returns a new feature, for the caller to place.
func (f *Finder) Add(group uint64, source int) *Feature {
	added := extend(&f.Features)
	added.Group, added.Source, added.Open = group, source, false
	return added
}

// AddTriangle adds a triangle, unless it has no area.
func (f *Finder) AddTriangle(group uint64, source int, open bool, corners *[3]geom.Vec3) {
	added := f.Add(group, source)
	if added.Open = open; !added.setTriangle(corners) {
		f.Features = f.Features[:len(f.Features)-1]
	}
}

// Find sets Manifolds to where the body, about to move by travel, is or will come within margin of the features. Their
// points and separations are those of the body where it is now. It returns a lower bound on the distance to every
// feature.
func (f *Finder) Find(body *Collider, travel geom.Vec3, margin float64) (clear float64) {
	f.Manifolds, f.margin = f.Manifolds[:0], margin
	reach := margin + travel.Len()
	if clear = f.listFacets(body, travel); len(f.facets) > 0 {
		if body.isElliptic() || !f.findOnSheets(body, travel, reach) {
			f.Manifolds = f.Manifolds[:0]
			for i := range f.facets {
				f.facets[i].general = true
			}
		}
		clear = lesser(clear, f.leastSeparation())
		for i := range f.facets {
			if t := &f.facets[i]; t.general {
				before := len(f.Manifolds)
				clear = lesser(clear, f.findOn(t.feature, body, travel, reach))
				t.touched = t.touched || len(f.Manifolds) > before
			}
		}
		f.addSecondContacts(body)
	}
	for i := 0; i < len(f.Features) && f.triangles < len(f.Features); i++ {
		if f.Features[i].convex.kind != triangle {
			clear = lesser(clear, f.findOn(i, body, travel, reach))
		}
	}
	if len(f.Manifolds) > 1 {
		f.merge(travel)
	}
	f.steadyCylinders(body)
	return clear
}

// findOn is the general path, for any two shapes. It adds the manifold of one feature, if it has one, and returns a lower
// bound on the distance to it.
func (f *Finder) findOn(i int, body *Collider, travel geom.Vec3, reach float64) (clear float64) {
	var x axis
	feature, placed := &f.Features[i], body
	// The first axes that a climb tries most often hold the two apart all along the path.
	if mayClimb(&feature.Collider, body) && f.axisByClimbing(&feature.Collider, body, f.margin, &x) &&
		x.separation+negativePart(x.normal.Dot(travel)) > f.margin {
		return x.separation
	}
	if x.source != witnesses { // no climb has gone all the way
		f.findAxis(&feature.Collider, body, reach, &x)
	}
	if clear = x.separation; clear > reach {
		return clear
	}
	done, near := x.approach(travel, f.margin, func(shift geom.Vec3) {
		placed = &f.moved
		placed.setShifted(body, shift)
		f.findAxis(&feature.Collider, placed, reach, &x)
	})
	if !near {
		return clear
	}
	normal, shift := f.findPoints(&feature.Collider, placed, &x, reach), travel.Scale(done)
	if len(f.points) > 0 && len(f.Features) > 1 && f.hidden(i, placed, &x, normal) {
		// The contact is with a seam. It is kept only if the body is sinking into the edge, no neighbour stands
		// squarely in the way, and no open face can take its place.
		sinking := len(f.covers) == 0 && x.separation < -seamWidth && done == 0
		if normal, shift = f.useOpenFace(i, body, placed, shift, travel, normal, x.separation, reach); len(f.points) == 0 && sinking {
			normal = f.findPoints(&feature.Collider, body, &x, reach)
		}
	}
	if len(f.points) > 0 {
		f.addManifold(i, body, normal, shift)
	}
	return clear
}

// approach takes a body along its travel to where its contact should be made, and returns the share of travel done. It
// reports whether the body comes within a margin at all. find sets x again, with the body shifted.
func (x *axis) approach(travel geom.Vec3, margin float64, find func(shift geom.Vec3)) (done float64, near bool) {
	done = x.advance(travel, arrival, find)
	left := x.separation + negativePart(x.normal.Dot(travel)*(1-done))
	if left > margin || x.separation <= margin || left <= 0 {
		return done, left <= margin
	}
	// The body comes near only at the end of its travel. The contact is made there, because the neighbours that show whether
	// an edge is a seam were gathered only close to the body's path.
	find(travel)
	return 1, x.separation <= margin && x.normal.Dot(travel) <= 0
}

// advance is conservative advancement: while travel would take the body across the plane of x, it moves the body up to
// that plane and finds the axis again, until the separation is about target. It returns the share of travel done. A contact
// taken at the start of a long path would stop a body that only passes close by.
func (x *axis) advance(travel geom.Vec3, target float64, find func(shift geom.Vec3)) (done float64) {
	for range maxAdvances {
		closing := -x.normal.Dot(travel)
		if x.separation <= 1.5*target || closing*(1-done) <= x.separation-target {
			break
		}
		done += (x.separation - target) / closing
		find(travel.Scale(done))
	}
	return done
}

// newManifold adds a manifold with no points.
func (f *Finder) newManifold(feature int, body *Collider, normal geom.Vec3) *Manifold {
	p := extend(&f.Manifolds)
	p.Count, p.Normal, p.Feature, p.RadiusA, p.RadiusB = 0, normal, feature, f.Features[feature].convex.radius, body.convex.radius
	return p
}

// addManifold makes a manifold of f.points, which were found with the body moved by shift.
func (f *Finder) addManifold(feature int, body *Collider, normal, shift geom.Vec3) {
	f.newManifold(feature, body, normal).fill(f.points, shift)
}

// fill gives a manifold the best of some points, which were found with the body moved by shift.
func (p *Manifold) fill(points []ManifoldPoint, shift geom.Vec3) {
	p.reduce(points)
	p.unshift(shift)
}

// unshift takes the points back from where the body had moved by shift, and finds their places on the feature.
func (p *Manifold) unshift(shift geom.Vec3) {
	normal, radii, rise := p.Normal, p.RadiusA+p.RadiusB, p.Normal.Dot(shift)
	for i := range p.Points[:p.Count] {
		q := &p.Points[i]
		q.OnFeature, q.OnBody, q.Separation = q.OnBody.AddScaled(normal, -q.Separation-radii), q.OnBody.Sub(shift), q.Separation-rise
	}
}

// Within reports whether a feature may be within a distance of the body.
func (f *Finder) Within(feature int, body *Collider, distance float64) bool {
	var x axis
	c := &f.Features[feature].Collider
	c.turnToward(body.centre)
	f.findAxis(c, body, distance, &x)
	return x.separation <= distance
}

// Cast returns the share of travel that the body can go before it comes within about target of a feature, and the
// normal there. It is 1 if nothing is in the way. A feature that the body starts inside does not count.
func (f *Finder) Cast(body *Collider, travel geom.Vec3, target float64) (share float64, normal geom.Vec3) {
	share = 1
	reach := travel.Len() + target
	for i := range f.Features {
		var x axis
		feature := &f.Features[i].Collider
		feature.turnToward(body.centre)
		if f.findAxis(feature, body, reach, &x); x.separation > reach || x.separation < 0 {
			continue
		}
		done := x.advance(travel, target, func(shift geom.Vec3) {
			f.moved.setShifted(body, shift)
			f.findAxis(feature, &f.moved, reach, &x)
		})
		if closing := float64(-x.normal.Dot(travel) * (1 - done)); done < share && closing > max(x.separation-target, 1e-9) {
			share, normal = done, x.normal
		}
	}
	return share, normal
}
