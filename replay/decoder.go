package replay

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// file is a recording or a snapshot in memory, with its lock and assets read and the rest still compressed.
type file struct {
	expander
	format  uint32
	lock    Lock
	chunks  []chunk
	shapes  map[uint64]*shape.Shape
	records map[version]recordAsset
	edits   map[editsName]*editsAsset
	labels  map[shadow.Owner]string
}

func readFile(in io.Reader, magic string) (*file, error) {
	chunks, format, err := readChunks(in, magic)
	if err != nil {
		return nil, err
	}
	if len(chunks) == 0 || chunks[0].kind != lockChunk {
		return nil, errNoState
	}
	f := &file{format: format, shapes: map[uint64]*shape.Shape{}, records: map[version]recordAsset{}, edits: map[editsName]*editsAsset{}, labels: map[shadow.Owner]string{}}
	if f.expander, err = newExpander(); err != nil {
		return nil, err
	}
	var plain wire.Codec
	for i := 0; i < len(chunks) && err == nil; i++ {
		//exhaustive:ignore // all other chunks are read later
		switch c := &chunks[i]; c.kind {
		case lockChunk:
			err = f.read(&plain, c, &f.lock)
		case assetChunk:
			var a assets
			err = f.read(&plain, c, &a)
			f.add(&a)
		default:
			f.chunks = append(f.chunks, *c)
		}
	}
	if err == nil && (len(f.chunks) == 0 || f.chunks[0].kind != jumpChunk) {
		err = errNoState
	}
	return f, err
}

var errNoState = fmt.Errorf("%w: it ends before its first state", ErrFormat)

// read reads the first values of a chunk.
func (f *file) read(with *wire.Codec, c *chunk, into ...any) error {
	plain, err := f.plain(c)
	if err != nil {
		return err
	}
	r := with.Reader(plain)
	for _, pointer := range into {
		r.Read(pointer)
	}
	return readError(r)
}

func readError(r *wire.Reader) error {
	if errors.Is(r.Err(), wire.ErrCorrupt) {
		return fmt.Errorf("%w: %w", ErrFormat, r.Err())
	}
	return r.Err()
}

func (f *file) add(a *assets) {
	for _, s := range a.Shapes {
		f.shapes[s.Hash] = shape.Def{Kind: s.Kind, Radius: s.Radius, Half: s.Half, Vertices: s.Vertices, Triangles: s.Triangles, Materials: s.Materials}.Build()
	}
	for _, r := range a.Records {
		f.records[r.Version] = r
	}
	for i := range a.Edits {
		f.edits[a.Edits[i].Name] = &a.Edits[i]
	}
	for _, l := range a.Labels {
		f.labels[l.Owner] = l.Name
	}
}

// decoder reads a file's values for one world.
type decoder struct {
	*file
	codec  wire.Codec
	ctx    context.Context
	source landblock.Source
	root   *collision.Root
	world  *physics.World
	built  builtEdits
	// commands has one of each that the world knows, by name.
	commands map[string]collision.Command
}

func newDecoder(ctx context.Context, f *file, source landblock.Source) *decoder {
	d := &decoder{file: f, ctx: ctx, source: source}
	standIns(&d.codec, nil, d)
	if f.format == 1 {
		d.readVersion1()
	}
	return d
}

func (d *decoder) shape(hash uint64) (*shape.Shape, error) {
	if hash == 0 {
		return nil, nil
	}
	if s := d.shapes[hash]; s.Err() == nil {
		return s, nil
	}
	return nil, wire.ErrCorrupt
}

func (d *decoder) block(name recordName) (*landblock.Record, error) {
	if name.Detail == landblock.Absent {
		return nil, nil
	}
	if name.Stamp != 0 {
		// Version 1 stored the damage in the landblock as well as in its system. Restoring puts it in again.
		if name.version = d.records[name.version].Base; name.Detail == landblock.Absent {
			return nil, wire.ErrCorrupt
		}
	}
	record, err := d.withBase(name.version)
	if err != nil {
		return nil, err
	}
	overlays := make([]landblock.Overlaid, len(name.Overlays))
	for i, o := range name.Overlays {
		overlays[i].Name = o.Name
		if overlays[i].Edits, err = d.editsOf(editsName{name.ID, o.Hash}, record.Edits(o.Name)); err != nil {
			return nil, err
		}
	}
	if record == record.Base() {
		return record.WithOverlays(overlays).Folded(), nil
	}
	return record.WithOverlays(overlays), nil
}

// withBase returns a record that is some version of a landblock, apart from any edits that it has.
func (d *decoder) withBase(v version) (*landblock.Record, error) {
	if resident := d.root.Record(v.ID); resident != nil && resident.Base().Hash() == v.Hash {
		return resident, nil
	}
	if v.Streamed != landblock.Absent && d.source != nil {
		return d.load(v)
	}
	return d.prepare(v)
}

// load asks the source for a landblock again.
func (d *decoder) load(v version) (*landblock.Record, error) {
	content, err := d.root.Searcher().Fetch(d.ctx, d.source, v.ID, v.Streamed)
	if err != nil {
		return nil, err
	}
	record, err := d.root.Searcher().Prepare(v.ID, content, v.Streamed, landblock.Provenance{Streamed: v.Streamed})
	// How a landblock is hashed belongs to the version of the simulation.
	if err == nil && record.Hash() != v.Hash && d.lock.Verifiable() {
		return nil, d.lock.wrongWorld(fmt.Sprintf("landblock %v is different in this one", v.ID))
	}
	return record, err
}

// prepare builds a landblock whose content is in the file.
func (d *decoder) prepare(v version) (*landblock.Record, error) {
	var content landblock.Content
	r := d.codec.Reader([]byte(d.records[v].Content))
	if r.Read(&content); r.Err() != nil {
		return nil, r.Err()
	}
	return d.root.Searcher().Prepare(v.ID, content, v.Detail, landblock.Provenance{})
}

func (d *decoder) system(stored storedSystem) (physics.SystemState, error) {
	state := physics.SystemState{Name: stored.Name, Hash: stored.Hash}
	err := d.systemState(&state, stored.State)
	return state, err
}

// systemState reads into the type that the world's own system saves.
func (d *decoder) systemState(into *physics.SystemState, encoded string) error {
	if encoded == "" {
		return nil
	}
	attached, err := into.Decode(d.world, func(pointer any) error {
		r := d.codec.Reader([]byte(encoded))
		r.Read(pointer)
		return r.Err()
	})
	if !attached {
		return fmt.Errorf("%w: the snapshot has %s, which is not attached to this world", ErrWrongWorld, into.Name)
	}
	return err
}
