package replay

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"reflect"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
)

// WriteSnapshot writes a snapshot of a world, whose source the game calls name. Landblocks that the source can give
// again are named, and the rest stored; payloads are left out. Only a [landblock.Hashed] source vouches for giving
// them again. It reads only the snapshot and the source's layout and hash, so it may run on any goroutine.
func WriteSnapshot(out io.Writer, snapshot *terrane.Snapshot, of *terrane.World, name string) error {
	switch {
	case of == nil || out == nil:
		return fmt.Errorf("%w: writing a snapshot needs its world and a writer", collision.ErrArgument)
	case snapshot == nil || reflect.ValueOf(snapshot).Elem().IsZero():
		return fmt.Errorf("%w: the snapshot is empty: fill it with the world's Save first", collision.ErrArgument)
	}
	source := snapshot.Source() // the world may have switched since
	if source == nil {
		source = of.Source()
	}
	lock := lockOf(name, source, of.Grid())
	w, err := newWriter(out, snapshotMagic, lock)
	if err != nil {
		return err
	}
	w.storing = lock.Content == 0
	return w.value(jumpChunk, 0, of.Physics().Table().Tuning(), snapshot)
}

// ReadSnapshot reads a snapshot for a world to restore, and loads its landblocks from the world's source. If the
// snapshot had a rigid-body solver, attach one with the same settings first, and likewise destruction, water and
// the game's own systems.
// Call it where the world may be queried.
func ReadSnapshot(ctx context.Context, in io.Reader, into *terrane.World) (*terrane.Snapshot, error) {
	if into == nil {
		return nil, fmt.Errorf("%w: there is no world to read the snapshot for", collision.ErrArgument)
	}
	f, err := readFile(in, snapshotMagic)
	if err != nil {
		return nil, err
	}
	if err := f.lock.check(into.Source(), into.Grid()); err != nil {
		return nil, err
	}
	d := newDecoder(ctx, f, into.Source())
	d.root, d.world = into.Root(), into.Physics()
	var tuning int
	if err := f.read(&d.codec, &f.chunks[0], &tuning); err != nil {
		return nil, err
	}
	if own := d.world.Table().Tuning(); own != tuning {
		return nil, fmt.Errorf("%w: the snapshot's rigid-body solver had %d sub-steps, and this world's has %d (0 is no solver)", ErrWrongWorld, tuning, own)
	}
	var snapshot *terrane.Snapshot
	if err := f.read(&d.codec, &f.chunks[0], nil, &snapshot); err != nil || snapshot == nil {
		return nil, cmp.Or(err, errNoState)
	}
	return snapshot, nil
}
