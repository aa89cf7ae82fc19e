package terrane

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fingerprint"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// ErrOtherWorld is wrapped by the error for opening a world on the store of another.
var ErrOtherWorld = errors.New("the store is another world's")

// StoreVersion is that of the records which this release saves, in any kind of store.
const StoreVersion = 1

const identityKind store.Kind = landKinds + "world"

// Identity says which world a store is of.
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
	// Fingerprint is that of the pack at the last save. It is nil for any other source.
	Fingerprint *landblock.Fingerprint `json:"fingerprint,omitempty"`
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
	if id.Fingerprint != nil {
		name += " in " + id.Fingerprint.File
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
	if pack, ok := source.(landblock.Fingerprinted); ok {
		id.Fingerprint = new(pack.Fingerprint())
	}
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

// check refuses another world's store. If adopt is set, it refuses only one whose records would be in the wrong places.
func (id Identity) check(ctx context.Context, records store.Reader, adopt bool) error {
	saved, err := ReadIdentity(ctx, records)
	if saved == nil {
		return err
	}
	remedy := "bake it with the same landblock size and up axis"
	if saved.LandblockSize == id.LandblockSize && saved.ZUp == id.ZUp {
		if adopt || id.follows(saved) {
			return nil
		}
		remedy = "open it once with --adopt-store or Config.AdoptStore, and save"
	}
	return fmt.Errorf("%w: it was saved by %v, and this is %v; if they are the same world, %s", ErrOtherWorld, saved, id, remedy)
}

// follows reports whether a world is a version of one that was saved on the same grid.
func (id Identity) follows(saved *Identity) bool {
	was, now := saved.Fingerprint, id.Fingerprint
	switch a, b := id.Span, saved.Span; {
	case a != nil && b != nil && (a[0] > b[2] || b[0] > a[2] || a[1] > b[3] || b[1] > a[3]):
		return false
	case saved.Name != "" || was == nil && now == nil:
		return saved.Name == id.Name
	}
	// A pack may be given a name in any patch.
	return was != nil && now != nil && fingerprint.Alike(string(was.Data), string(now.Data))
}

func (id Identity) change() store.Change {
	data, _ := json.Marshal(id) // its numbers are finite
	return store.Change{Record: store.Record{Kind: identityKind, Home: store.Nowhere, Data: data}}
}
