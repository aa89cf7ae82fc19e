package collision

import (
	"cmp"
	"strings"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// Status is the kind of answer that a query gives.
type Status uint8

// The statuses. The zero value is Unknown, so an answer that was never filled in is not taken for clear.
const (
	// Unknown means that the query reached content that is not resident before it hit anything.
	Unknown Status = iota
	// Clear means that nothing is there.
	Clear
	// Hit means that something is.
	Hit
	// Refused means that the query was not run. The answer's Err says why.
	Refused
)

// String returns "unknown", "clear", "hit" or "refused".
func (s Status) String() string {
	return [...]string{"unknown", "clear", "hit", "refused"}[min(s, Refused)]
}

// Kind is a kind of thing, or a set of them.
type Kind uint8

// The kinds of thing.
const (
	Static   = Kind(scene.StaticKind)
	Building = Kind(scene.BuildingKind)
	// Cell is the walls of an indoor cell.
	Cell    = Kind(scene.CellKind)
	Terrain = Kind(scene.TerrainKind)
	// Owner is a character, a body, or an owner of the game's own.
	Owner = Kind(scene.OwnerKind)
	// Sensor is a body that only senses. Queries pass through it unless they ask for it.
	Sensor = Kind(scene.SensorKind)

	// Fixed is all that landblocks hold.
	Fixed = Static | Building | Cell | Terrain
)

// String returns the kind's name in lower case, such as "terrain". Several are joined by commas.
func (k Kind) String() string {
	var names []string
	for _, kind := range [...]struct {
		Kind
		name string
	}{{Static, "static"}, {Building, "building"}, {Cell, "cell"}, {Terrain, "terrain"}, {Owner, "owner"}, {Sensor, "sensor"}} {
		if k&kind.Kind != 0 {
			names = append(names, kind.name)
		}
	}
	return cmp.Or(strings.Join(names, ","), "none")
}

// Thing names a leaf by its landblock and key, or else an owner. It can be compared with ==.
type Thing struct {
	Kind      Kind
	Landblock landblock.ID
	Key       landblock.Key
	Owner     shadow.Owner
}

// Answer is the result of a query.
type Answer struct {
	Status Status
	// Triangle is the number of the triangle of a mesh or of terrain, or of the part of a body; else -1.
	Triangle int32
	// Distance is how far a ray or a sweep got: to the hit, to where it met the unknown, or to its end. For an
	// overlap or a closest point it is the gap, which is negative by the depth where shapes overlap.
	Distance float64
	// Point is on the thing that was hit, and Normal points from there toward the query.
	Point, Normal geom.Vec3
	Thing         Thing
	landblock.Surface
	// Err is why the query was Refused.
	Err error
}

func refuse(err error) Answer { return Answer{Status: Refused, Err: err} }

func thingOf(s *scene.Scene, t scene.Thing) Thing {
	if t.Kind&scene.FixedKinds == 0 {
		return Thing{Kind: Kind(t.Kind), Owner: s.OwnerOf(t)}
	}
	return Thing{Kind: Kind(t.Kind), Landblock: s.Space.OutID(t.Home), Key: landblock.Key(t.Key)}
}

func (a *Answer) setHit(s *scene.Scene, h *scene.Hit) {
	a.Status, a.Triangle, a.Distance = Hit, h.Triangle, h.Distance
	a.Point, a.Normal = s.Space.Out(h.Point), s.Space.Out(h.Normal)
	a.Thing, a.Surface = thingOf(s, h.Thing), h.Surface
}

// conclude turns a finished search into an answer. reach is the Distance of a clear one.
func (a *Answer) conclude(s *scene.Scene, q *scene.Query, reach float64) {
	switch {
	case a.Err != nil:
		a.Status = Refused
	case q.Found:
		a.setHit(s, &q.Best)
	case q.Unknown != scene.Never:
		a.Status, a.Distance = Unknown, q.Unknown
	default:
		a.Status, a.Distance = Clear, reach
	}
}
