package nav

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/route"
)

// Status is how a query ended. It prints as "found", "none", "unknown" or "refused".
type Status = route.Status

// The statuses.
const (
	// Refused is for a query with a bad argument. Its answer's Err says which.
	Refused = route.Refused
	Found   = route.Found
	// None is sure: no ground that is absent or unbuilt could change it.
	None = route.None
	// Unknown depends on ground that is absent, or whose tiles have yet to be built or built again.
	Unknown = route.Unknown
)

// Query is scratch space for searching meshes, on one goroutine at a time. The zero value is ready. Use it again, and it stops
// allocating.
//
// A point that is given to a query need only be near the ground: against a wall, half a metre into the floor, or at the agent's eyes.
type Query struct {
	search route.Search
	space  landblock.Space
	// err is why the search in hand was refused.
	err     error
	started bool
}

// Path is the answer of a search. Use one again, and it stops allocating.
type Path struct {
	Status Status
	// Points are on the ground. A character that heads straight for each in turn arrives. The last is the goal, or the nearest
	// place to it that the agent fits in. For an Unknown path they are the best way so far, and there may be none.
	Points []geom.Vec3
	// Crossings lists the stretches that are links.
	Crossings []PathLink
	// Err says why the search was Refused.
	Err error

	stamps []route.Stamp
	// mesh is the hash of the one that was searched.
	mesh uint64
}

// PathLink is a stretch of a path that is a link. Its fields are
//
//	From int      // the index of the point that it starts at; it ends at the next
//	Kind LinkKind
//	Link uint64   // the link's id, or 0 for a drop that was found in the mesh
type PathLink = route.Crossing

// Length returns the metres along the path's points.
func (p *Path) Length() (length float64) {
	for i := 1; i < len(p.Points); i++ {
		length += p.Points[i].Sub(p.Points[i-1]).Len()
	}
	return length
}

// Answer is that of a query for a point.
type Answer struct {
	Status Status
	Point  geom.Vec3
	// Err says why the query was Refused.
	Err error
}

var (
	errNoMesh   = fmt.Errorf("%w: the mesh is that of no map", collision.ErrArgument)
	errPoint    = fmt.Errorf("%w: a point is not finite, or is outside the world", collision.ErrArgument)
	errNoSearch = fmt.Errorf("%w: no search has been started", collision.ErrArgument)
	errRadius   = fmt.Errorf("%w: a radius must be from 0 to %d tiles", collision.ErrArgument, maxRadiusTiles)
)

// maxRadiusTiles bounds the radius of a query around a point.
const maxRadiusTiles = 64

// begin checks a query, and gives up any search in hand.
func (q *Query) begin(mesh Mesh, a, b geom.Vec3, radius float64) (_, _ geom.Vec3, err error) {
	if q.started, q.err = false, errNoMesh; mesh.mesh != nil {
		grid := &mesh.mesh.Agent.Grid
		q.space, q.err = grid.Space, nil
		if a, b = q.space.In(a), q.space.In(b); !q.space.Holds(a) || !q.space.Holds(b) {
			q.err = errPoint
		} else if !(radius >= 0 && radius <= maxRadiusTiles*grid.Side()) {
			q.err = errRadius
		}
	}
	return a, b, q.err
}

// Path finds the cheapest way between two points, or one within a few percent of it.
func (q *Query) Path(mesh Mesh, from, to geom.Vec3, into *Path) Status {
	q.Start(mesh, from, to)
	q.Continue(math.MaxInt, into)
	if into == nil {
		return Refused
	}
	return into.Status
}

// Start begins a search that [Query.Continue] does a slice at a time. Any other call gives it up.
func (q *Query) Start(mesh Mesh, from, to geom.Vec3) {
	if from, to, err := q.begin(mesh, from, to, 0); err == nil {
		q.started = true
		q.search.Start(mesh.mesh, from, to, false)
	}
}

// Continue searches up to some more nodes, each of which takes about 0.2 µs. Once the search has ended, it fills in the path and
// reports true.
func (q *Query) Continue(nodes int, into *Path) (done bool) {
	if into == nil {
		return true
	}
	if q.started {
		if _, done = q.search.Continue(nodes); !done {
			return false
		}
	}
	*into = Path{Points: into.Points[:0], Crossings: into.Crossings[:0], stamps: into.stamps[:0], Err: q.err}
	if q.started {
		into.take(&q.search.Path, q.space, q.search.Mesh().Hash())
	} else if q.err == nil {
		into.Err = errNoSearch
	}
	return true
}

func (p *Path) take(found *route.Path, space landblock.Space, mesh uint64) {
	p.Status, p.mesh = found.Status, mesh
	for _, point := range found.Points {
		p.Points = append(p.Points, space.Out(point))
	}
	p.Crossings, p.stamps = append(p.Crossings, found.Crossings...), append(p.stamps, found.Stamps...)
}

// Reachable says whether there is a path between two points, for less work than finding it. If it is Found, Point is the second.
func (q *Query) Reachable(mesh Mesh, from, to geom.Vec3) Answer {
	start, goal, err := q.begin(mesh, from, to, 0)
	if err != nil {
		return Answer{Err: err}
	}
	q.search.Run(mesh.mesh, start, goal, true)
	return Answer{Status: q.search.Path.Status, Point: to}
}

// Line says whether the agent can walk straight from one point to another. Point is how far it gets.
func (q *Query) Line(mesh Mesh, from, to geom.Vec3) Answer {
	from, to, err := q.begin(mesh, from, to, 0)
	if err != nil {
		return Answer{Err: err}
	}
	q.search.Open(mesh.mesh, from)
	end, status := q.search.Line(from, to)
	return Answer{Status: status, Point: q.space.Out(end)}
}

// Nearest finds the nearest point within a radius at which the agent can stand. If that is Unknown, Point is the nearest of the
// tiles at hand, or else the one that was given.
func (q *Query) Nearest(mesh Mesh, to geom.Vec3, radius float64) Answer {
	at, _, err := q.begin(mesh, to, to, radius)
	if err != nil {
		return Answer{Err: err}
	}
	q.search.Open(mesh.mesh, at)
	nearest, status := q.search.Nearest(at, radius)
	return Answer{Status: status, Point: q.space.Out(nearest)}
}

// Random picks a point within a radius in plan that the agent can get to from another, about evenly by area. The same seed
// and mesh give the same point. It picks among the tiles that are up to date, so it is Unknown only if the start is.
func (q *Query) Random(mesh Mesh, around geom.Vec3, radius float64, seed uint64) Answer {
	around, _, err := q.begin(mesh, around, around, radius)
	if err != nil {
		return Answer{Err: err}
	}
	point, status := q.search.Random(mesh.mesh, around, radius, seed)
	return Answer{Status: status, Point: q.space.Out(point)}
}
