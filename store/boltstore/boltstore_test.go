//go:build !wasm

package boltstore_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/boltstore"
	"github.com/terrane/terrane/store/storetest"
)

func open(t testing.TB, path string) *boltstore.Store {
	s, err := boltstore.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func TestConforms(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (store.Store, func() store.Store) {
		path := filepath.Join(t.TempDir(), "world.store")
		return open(t, path), func() store.Store {
			s := open(t, path)
			require.NoError(t, s.Check(t.Context()))
			return s
		}
	})
}

func TestAFileThatIsOpenIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.store")
	open(t, path)
	_, err := boltstore.Open(path)
	require.ErrorIs(t, err, boltstore.ErrInUse)
	assert.ErrorContains(t, err, path)
}

func TestOtherFilesAreRefusedAndLeftAlone(t *testing.T) {
	dir := t.TempDir()
	withVersion := func(name, bucket string) string {
		db, err := bolt.Open(filepath.Join(dir, name), 0o600, nil)
		require.NoError(t, err)
		defer db.Close()
		require.NoError(t, db.Update(func(tx *bolt.Tx) error {
			b, _ := tx.CreateBucket([]byte(bucket))
			return b.Put([]byte("version"), []byte{boltstore.Version + 1})
		}))
		return db.Path()
	}
	text := filepath.Join(dir, "notes")
	require.NoError(t, os.WriteFile(text, []byte("some notes"), 0o600))
	for path, want := range map[string]error{
		text: boltstore.ErrNotStore, withVersion("other", "mail"): boltstore.ErrNotStore, withVersion("later", "terrane"): store.ErrVersion,
	} {
		before, _ := os.ReadFile(path)
		_, err := boltstore.Open(path)
		require.ErrorIs(t, err, want)
		after, _ := os.ReadFile(path)
		assert.Equal(t, before, after)
	}
}

func filled(t *testing.T) (file []byte, changes []store.Change) {
	path := filepath.Join(t.TempDir(), "world.store")
	s := open(t, path)
	for id := range uint64(300) {
		data := append([]byte("crate"), bytes.Repeat([]byte{byte(id)}, 60)...)
		changes = append(changes, store.Change{Record: store.Record{Kind: "a", ID: id, Home: landblock.ID{I: int32(id % 3)}, Data: data}})
	}
	require.NoError(t, s.Commit(t.Context(), changes))
	require.NoError(t, s.Close())
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	return file, changes
}

func written(t *testing.T, file []byte) string {
	path := filepath.Join(t.TempDir(), "damaged.store")
	require.NoError(t, os.WriteFile(path, file, 0o600))
	return path
}

func TestADamagedRecordFailsOnlyItsOwnLandblock(t *testing.T) {
	file, changes := filled(t)
	file[bytes.Index(file, changes[4].Data)] ^= 1
	s := open(t, written(t, file))
	_, err := s.Load(t.Context(), "a", changes[4].Home)
	require.ErrorIs(t, err, store.ErrDamaged)
	require.ErrorIs(t, s.Check(t.Context()), store.ErrDamaged)
	others, err := s.Load(t.Context(), "a", changes[5].Home)
	require.NoError(t, err)
	assert.Len(t, others, 100)

	saver := store.NewSaver(s)
	before := saver.View()
	require.NoError(t, saver.Put(changes[4].Record))
	require.NoError(t, saver.Save().Wait(t.Context()), "a save may replace it")
	require.NoError(t, s.Check(t.Context()))
	_, err = before.Find(t.Context(), "a", 4)
	require.ErrorIs(t, err, store.ErrDamaged, "and what it was stays unknown")
}

func TestAFileThatIsCutShortOrHasLostAPageIsAnError(t *testing.T) {
	file, changes := filled(t)
	page := os.Getpagesize()
	_, err := boltstore.Open(written(t, file[:3*page]))
	require.ErrorIs(t, err, store.ErrDamaged)

	random := rand.New(rand.NewPCG(1, 1))
	for at := 2 * page; at < bytes.LastIndex(file, []byte("crate"))+4*page && at < len(file); at += page {
		damaged := slices.Clone(file)
		for i := range page {
			damaged[at+i] = byte(random.Uint32())
		}
		s, err := boltstore.Open(written(t, damaged))
		if err != nil {
			require.ErrorIs(t, err, store.ErrDamaged)
			continue
		}
		if got, err := s.Load(t.Context(), "a", changes[0].Home); err == nil {
			assert.Len(t, got, 100, "page %d", at/page)
		} else {
			require.ErrorIs(t, err, store.ErrDamaged)
		}
		require.NoError(t, s.Close())
	}
}
