package terrane

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// ErrOtherWorld is wrapped by the error for opening a world on the store of another.
var ErrOtherWorld = errors.New("the store is another world's")

// StoreVersion is that of the records which this release saves, in any kind of store.
const StoreVersion = 1

const identityKind store.Kind = landKinds + "world"

// Identity says which world a store is of. It is what a patch leaves alone.
type Identity struct {
	// Version is that of the store's records.
	Version int `json:"version"`
	// Name is Config.Name, or else that of a source which has one.
	Name          string  `json:"name"`
	LandblockSize float64 `json:"landblockSize"`
	ZUp           bool    `json:"zUp"`
	// Span is the least I and J and then the greatest, of the source's landblocks at the last save. It is nil if they
	// have no end.
	Span *[4]int32 `json:"span"`
}

// String names the world, for a message.
func (id Identity) String() string {
	name, up := "a world with no name", "y"
	if id.Name != "" {
		name = fmt.Sprintf("%q", id.Name)
	}
	if id.ZUp {
		up = "z"
	}
	text := fmt.Sprintf("%s (landblocks of %g m, %s up", name, id.LandblockSize, up)
	if s := id.Span; s != nil {
		text += fmt.Sprintf(", from [%d,%d] to [%d,%d]", s[0], s[1], s[2], s[3])
	}
	return text + ")"
}

func identify(source landblock.Source, layout landblock.Layout, name string) Identity {
	if named, ok := source.(landblock.Named); ok && name == "" {
		name = named.Name()
	}
	id := Identity{Version: StoreVersion, Name: name, LandblockSize: layout.Grid.Side(), ZUp: layout.Grid.Up == landblock.ZUp}
	if layout.Bounds != (geom.Box{}) {
		low, high := layout.Grid.At(layout.Bounds.Min), layout.Grid.At(layout.Bounds.Max)
		id.Span = &[4]int32{low.I, low.J, high.I, high.J}
	}
	return id
}

// ReadIdentity returns that of a store's world, or nil if no world has saved in it.
func ReadIdentity(ctx context.Context, records store.Reader) (id *Identity, _ error) {
	found, err := records.Find(ctx, identityKind, 0)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	if err := json.Unmarshal(found[0].Data, &id); err != nil || id == nil {
		return nil, fmt.Errorf("%w: the record that names its world cannot be read", store.ErrDamaged)
	}
	if id.Version != StoreVersion {
		return nil, fmt.Errorf("%w: the store's records are version %d, and this terrane reads version %d", store.ErrVersion, id.Version, StoreVersion)
	}
	return id, nil
}

// check refuses a store whose world has another name or grid, or none of the same ground.
func (id Identity) check(ctx context.Context, records store.Reader) error {
	saved, err := ReadIdentity(ctx, records)
	if saved == nil {
		return err
	}
	a, b := id.Span, saved.Span
	apart := a != nil && b != nil && (a[0] > b[2] || b[0] > a[2] || a[1] > b[3] || b[1] > a[3])
	if saved.Name != id.Name || saved.LandblockSize != id.LandblockSize || saved.ZUp != id.ZUp || apart {
		return fmt.Errorf("%w: it was saved by %v, and this is %v", ErrOtherWorld, saved, id)
	}
	return nil
}

func (id Identity) change() store.Change {
	data, _ := json.Marshal(id) // its numbers are finite
	return store.Change{Record: store.Record{Kind: identityKind, Home: store.Nowhere, Data: data}}
}
