package collision

import (
	"cmp"
	"strings"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// Kind is a kind of thing, or a set of them.
type Kind uint8

// The kinds of thing. The first three are in the order of landblock.Role.
const (
	Static Kind = 1 << iota
	Building
	// Cell is the walls of an indoor cell.
	Cell
	Terrain
	// Owner is a character, a body, or an owner of the game's own.
	Owner = Kind(shadow.Solid)
	// Sensor is a body that only senses. Queries pass through it unless they ask for it.
	Sensor = Kind(shadow.Sensor)

	// Parts is what a landblock holds only at near detail, and Fixed all that it holds.
	Parts = Static | Building | Cell
	Fixed = Parts | Terrain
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

// Ref is how a search names what it touched: a leaf, or an owner by its index in Key. It is half the size of a
// [Thing], and in the inner axes.
type Ref struct {
	Key  uint64           `wire:"Key"`
	Home landblock.Square `wire:"Home"`
	Kind Kind             `wire:"Kind"`
}

func partRef(b *landblock.Record, p *landblock.Part) Ref {
	return Ref{uint64(p.Key), b.Square(), Static << p.Role}
}

func terrainRef(b *landblock.Record) Ref {
	return Ref{uint64(landblock.TerrainKey), b.Square(), Terrain}
}

// pastOwnerRef names an owner that may since have been removed, so it carries its generation in Home.
func pastOwnerRef(index int32, o *shadow.Placement) Ref {
	return Ref{Key: uint64(index), Home: landblock.Square{X: int32(o.Generation)}, Kind: Kind(o.Kind)}
}

func ownerRef(index int32, o *shadow.Placement) Ref {
	return Ref{Key: uint64(index), Kind: Kind(o.Kind)}
}

// Compare orders things. It breaks ties, so that no answer depends on the order in which landblocks arrived.
func (a Ref) Compare(b Ref) int {
	if a.Kind&Fixed == 0 { // an owner has no home, and may carry its generation there
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Key, b.Key))
	}
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Home.Z, b.Home.Z), cmp.Compare(a.Home.X, b.Home.X), cmp.Compare(a.Key, b.Key))
}

// Thing returns the game's name for what a search touched. For an owner, call it while the owner is still there.
func (s *Searcher) Thing(r Ref) Thing {
	switch {
	case r.Kind&Fixed != 0:
		return Thing{Kind: r.Kind, Landblock: s.space.OutID(r.Home), Key: landblock.Key(r.Key)}
	case r.Home.X != 0:
		return Thing{Kind: r.Kind, Owner: shadow.Owner{Index: uint32(r.Key), Generation: uint32(r.Home.X)}}
	}
	return Thing{Kind: r.Kind, Owner: s.owners.Handle(int32(r.Key))}
}
