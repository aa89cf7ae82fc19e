//go:build !wasm

package boltstore

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"

	bolt "go.etcd.io/bbolt"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

func (s *Store) view(ctx context.Context, read func(*bolt.Tx) error) error {
	return s.guarded(ctx, func() error { return s.db.View(read) })
}

// Load implements [store.Reader].
func (s *Store) Load(ctx context.Context, kind store.Kind, home landblock.ID) (found []store.Record, err error) {
	err = s.view(ctx, func(tx *bolt.Tx) error {
		homes, records := bucket(tx, homesBucket, kind), bucket(tx, recordsBucket, kind)
		if homes == nil && records == nil {
			return nil
		}
		if homes == nil || records == nil {
			return errIndex(kind)
		}
		prefix, cursor := appendHome(nil, home), homes.Cursor()
		for key, _ := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, _ = cursor.Next() {
			r, err := decode(kind, key[homeSize:], records.Get(key[homeSize:]))
			if err != nil {
				return err
			}
			if found = append(found, r); r.Home != home {
				return errIndex(kind)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

func errIndex(kind store.Kind) error {
	return fmt.Errorf("%w: the index of the %s records does not match them", store.ErrDamaged, kind)
}

// Find implements [store.Reader].
func (s *Store) Find(ctx context.Context, kind store.Kind, ids ...uint64) (found []store.Record, err error) {
	err = s.view(ctx, func(tx *bolt.Tx) error {
		records := bucket(tx, recordsBucket, kind)
		for i := 0; i < len(ids) && records != nil; i++ {
			key := idKey(ids[i])
			if value := records.Get(key); value != nil {
				r, err := decode(kind, key, value)
				if err != nil {
					return err
				}
				found = append(found, r)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

// each calls a function with every key and value of a kind, or with "" of all.
func each(ctx context.Context, tx *bolt.Tx, kind store.Kind, do func(kind store.Kind, key, value []byte) error) error {
	all := tx.Bucket(recordsBucket)
	if all == nil {
		return nil
	}
	return all.ForEachBucket(func(name []byte) error {
		this := store.Kind(name)
		if kind != "" && this != kind {
			return nil
		}
		return all.Bucket(name).ForEach(func(key, value []byte) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return do(this, key, value)
		})
	})
}

// Scan implements [store.Reader].
func (s *Store) Scan(ctx context.Context, kind store.Kind, yield func(store.Record) error) error {
	return s.view(ctx, func(tx *bolt.Tx) error {
		var damaged []store.Record
		err := each(ctx, tx, kind, func(kind store.Kind, key, value []byte) error {
			r, err := decode(kind, key, value)
			if err == nil {
				return yield(r)
			}
			if len(key) != idSize {
				return err
			}
			damaged = append(damaged, store.Record{Kind: kind, ID: binary.BigEndian.Uint64(key)})
			return nil
		})
		if err == nil && len(damaged) > 0 {
			return &store.DamagedError{Records: damaged}
		}
		return err
	})
}

// Check reads the whole file, and says what is wrong with its checksums or its index, if anything is.
func (s *Store) Check(ctx context.Context) error {
	return s.view(ctx, func(tx *bolt.Tx) error {
		counts := map[store.Kind]int{}
		err := each(ctx, tx, "", func(kind store.Kind, key, value []byte) error {
			if _, err := decode(kind, key, value); err != nil {
				return err
			}
			counts[kind]++
			want := homeKey(key, value)
			if got, _ := bucket(tx, homesBucket, kind).Cursor().Seek(want); !bytes.Equal(got, want) {
				return errIndex(kind)
			}
			return nil
		})
		homes := tx.Bucket(homesBucket)
		if err != nil || homes == nil {
			return err
		}
		return homes.ForEachBucket(func(name []byte) error {
			if kind := store.Kind(name); homes.Bucket(name).Stats().KeyN != counts[kind] {
				return errIndex(kind)
			}
			return nil
		})
	})
}
