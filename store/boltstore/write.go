//go:build !wasm

package boltstore

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/terrane/terrane/store"
)

// Commit implements [store.Store].
func (s *Store) Commit(ctx context.Context, changes []store.Change) error {
	last := map[store.Kind]map[uint64]*store.Change{}
	for i := range changes {
		c := &changes[i]
		if err := c.Err(); err != nil {
			return err
		}
		if last[c.Kind] == nil {
			last[c.Kind] = map[uint64]*store.Change{}
		}
		last[c.Kind][c.ID] = c
	}
	return s.guarded(ctx, func() error {
		return s.db.Update(func(tx *bolt.Tx) error {
			for _, kind := range slices.Sorted(maps.Keys(last)) {
				if err := write(tx, kind, last[kind]); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// write makes the changes of one kind. It puts keys in order, since bbolt splits no page until the commit, and a large
// one would otherwise cost the square of its size.
func write(tx *bolt.Tx, kind store.Kind, changes map[uint64]*store.Change) error {
	records, err1 := tx.Bucket(recordsBucket).CreateBucketIfNotExists([]byte(kind))
	homes, err2 := tx.Bucket(homesBucket).CreateBucketIfNotExists([]byte(kind))
	err := errors.Join(err1, err2)
	var arrived [][]byte
	ids := slices.Sorted(maps.Keys(changes))
	for i := 0; i < len(ids) && err == nil; i++ {
		c, key := changes[ids[i]], idKey(ids[i])
		var was, now []byte
		if old := records.Get(key); len(old) >= sumSize+homeSize {
			was = homeKey(key, old)
		}
		if c.Delete {
			err = records.Delete(key)
		} else {
			value := encode(key, &c.Record)
			now, err = homeKey(key, value), records.Put(key, value)
		}
		if bytes.Equal(was, now) {
			continue
		}
		if now != nil {
			arrived = append(arrived, now)
		}
		if was != nil && err == nil {
			err = homes.Delete(was)
		}
	}
	slices.SortFunc(arrived, bytes.Compare)
	for i := 0; i < len(arrived) && err == nil; i++ {
		err = homes.Put(arrived[i], nil)
	}
	return err
}
