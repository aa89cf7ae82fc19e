//go:build !wasm

package boltstore

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	bolt "go.etcd.io/bbolt"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// The file is a bbolt database with three buckets. Numbers are big-endian, so that keys sort by them. A home is I and
// then J, in four bytes each.
//
//	terrane  "version": one byte
//	records  a bucket for each kind, of  id: CRC-32C of the id and the rest, home, data
//	homes    a bucket for each kind, of  home, id: nothing
var (
	metaBucket, versionKey     = []byte("terrane"), []byte("version")
	recordsBucket, homesBucket = []byte("records"), []byte("homes")
)

const idSize, sumSize, homeSize = 8, 4, 8

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func createBuckets(tx *bolt.Tx) error {
	for _, name := range [][]byte{metaBucket, recordsBucket, homesBucket} {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	return tx.Bucket(metaBucket).Put(versionKey, []byte{Version})
}

// bucket returns a kind's, or nil.
func bucket(tx *bolt.Tx, parent []byte, kind store.Kind) *bolt.Bucket {
	if b := tx.Bucket(parent); b != nil {
		return b.Bucket([]byte(kind))
	}
	return nil
}

func idKey(id uint64) []byte { return binary.BigEndian.AppendUint64(nil, id) }

func appendHome(to []byte, home landblock.ID) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(to, uint32(home.I)), uint32(home.J))
}

// homeKey returns the key among the homes of a record with a key and a value.
func homeKey(key, value []byte) []byte {
	return append(append(make([]byte, 0, homeSize+idSize), value[sumSize:sumSize+homeSize]...), key...)
}

func sum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value[sumSize:])
}

func encode(key []byte, r *store.Record) []byte {
	value := append(appendHome(make([]byte, sumSize, sumSize+homeSize+len(r.Data)), r.Home), r.Data...)
	binary.BigEndian.PutUint32(value, sum(key, value))
	return value
}

func decode(kind store.Kind, key, value []byte) (store.Record, error) {
	if len(key) != idSize || len(value) < sumSize+homeSize || binary.BigEndian.Uint32(value) != sum(key, value) {
		return store.Record{}, fmt.Errorf("%w: the %s record %.8x does not match its checksum", store.ErrDamaged, kind, key)
	}
	home := landblock.ID{I: int32(binary.BigEndian.Uint32(value[sumSize:])), J: int32(binary.BigEndian.Uint32(value[sumSize+4:]))}
	return store.Record{Kind: kind, ID: binary.BigEndian.Uint64(key), Home: home, Data: bytes.Clone(value[sumSize+homeSize:])}, nil
}
