package terrane

import (
	"context"
	"fmt"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
)

// Saver returns the world's way to its store. With no store, it keeps records in memory.
func (w *World) Saver() *store.Saver { return w.saver }

// storedRecords is a view in a file.
type storedRecords struct {
	Records []store.Record `wire:"Records"`
	// Failure is why they could not all be read.
	Failure string `wire:"Failure"`
}

// snapshotRecords makes the saver's records part of the world's snapshots.
func (w *World) snapshotRecords() error {
	return physics.AddSystem(w.physics, physics.SystemDef[store.View]{
		Name: "terrane.store", Class: physics.Authoritative,
		Save:   func(into *store.View) { *into = w.saver.View() },
		Load:   func(from *store.View) { w.saver.Restore(*from) },
		Encode: encodeRecords, Decode: decodeRecords,
	})
}

func encodeRecords(v *store.View) any {
	var all storedRecords
	err := v.Scan(context.Background(), "", func(r store.Record) error {
		all.Records = append(all.Records, r)
		return nil
	})
	if err != nil {
		return storedRecords{Failure: err.Error()}
	}
	if len(all.Records) == 0 {
		return nil
	}
	return all
}

func decodeRecords(read func(into any) error) (*store.View, error) {
	var all storedRecords
	if err := read(&all); err != nil {
		return nil, err
	}
	if all.Failure != "" {
		return nil, fmt.Errorf("%w: the snapshot lacks its records: %s", store.ErrDamaged, all.Failure)
	}
	for _, r := range all.Records {
		if err := r.Err(); err != nil {
			return nil, err
		}
	}
	return new(store.ViewOf(all.Records)), nil
}
