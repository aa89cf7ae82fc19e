package replay

import (
	"io"

	"github.com/terrane/terrane/edit"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

// Shapes, landblocks and their edits are written by their hashes. The first time that one is used, an asset chunk that
// holds it comes before.

type assets struct {
	Shapes  []shapeAsset  `wire:"Shapes"`
	Records []recordAsset `wire:"Records"`
	Edits   []editsAsset  `wire:"Edits"`
	Labels  []label       `wire:"Labels"`
}

type shapeAsset struct {
	Hash      uint64       `wire:"Hash"`
	Kind      shape.Kind   `wire:"Kind"`
	Radius    float64      `wire:"Radius"`
	Half      geom.Vec3    `wire:"Half"`
	Vertices  []geom.Vec3f `wire:"Vertices"`
	Triangles [][3]uint32  `wire:"Triangles"`
	Materials string       `wire:"Materials"`
}

// version names one version of a landblock, without its edits. The zero value is none.
type version struct {
	ID   landblock.ID `wire:"ID"`
	Hash uint64       `wire:"Hash"`
	// Detail is what it has, and Streamed what to ask the source for, or Absent if it is an asset.
	Detail   landblock.Detail `wire:"Detail"`
	Streamed landblock.Detail `wire:"Streamed"`
	// Stamp is 0, but for a landblock with damage in a version 1 file.
	Stamp uint64 `wire:"Stamp"`
}

type recordAsset struct {
	Version version `wire:"Version"`
	// Content is a landblock.Content, which is read only when it is needed.
	Content string `wire:"Content"`
	// Base is what one with a Stamp was before its damage.
	Base version `wire:"Base"`
}

// recordName names a landblock with its edits.
type recordName struct {
	version  `wire:"inline"`
	Overlays []overlayName `wire:"Overlays"`
}

type overlayName struct {
	Name string `wire:"Name"`
	Hash uint64 `wire:"Hash"`
}

type label struct {
	Owner shadow.Owner `wire:"Owner"`
	Name  string       `wire:"Name"`
}

// used is what some encoded bytes refer to.
type used struct {
	shapes []*shape.Shape
	blocks []*landblock.Record
	labels []label
}

// encoder encodes values, and notes what they refer to.
type encoder struct {
	wire.Codec
	used used
	// storing makes it store even the landblocks that came from the source.
	storing bool
}

func newEncoder() *encoder {
	e := new(encoder)
	standIns(&e.Codec, e, nil)
	return e
}

func (e *encoder) shape(s *shape.Shape) uint64 {
	if s == nil {
		return 0
	}
	e.used.shapes = append(e.used.shapes, s)
	return s.Hash()
}

func (e *encoder) block(b *landblock.Record) recordName {
	if b == nil {
		return recordName{}
	}
	name := recordName{version: e.version(b.Base())}
	for _, o := range b.Overlays() {
		name.Overlays = append(name.Overlays, overlayName{o.Name, o.Edits.Hash()})
	}
	if name.Streamed == landblock.Absent || name.Overlays != nil {
		e.used.blocks = append(e.used.blocks, b)
	}
	return name
}

func (e *encoder) version(base *landblock.Record) version {
	v := version{ID: base.ID(), Hash: base.Hash(), Detail: base.Detail()}
	if !e.storing {
		v.Streamed = base.Provenance().Streamed
	}
	return v
}

// storedSystem is a physics.SystemState. State is read only once the name has said what type it has.
type storedSystem struct {
	Name  string `wire:"Name"`
	Hash  uint64 `wire:"Hash"`
	State string `wire:"State"`
}

func (e *encoder) system(s physics.SystemState) storedSystem {
	stored := storedSystem{Name: s.Name, Hash: s.Hash}
	if state := s.Encode(); state != nil {
		stored.State = string(e.Append(nil, state))
	}
	return stored
}

func (e *encoder) take() used {
	taken := e.used
	e.used = used{}
	return taken
}

// standIns sets up a codec for an encoder or for a decoder; the other is nil.
func standIns(c *wire.Codec, e *encoder, d *decoder) {
	wire.StandIn(c, e.shape, d.shape)
	wire.StandIn(c, e.block, d.block)
	wire.StandIn(c, e.system, d.system)
	wire.StandIn(c, func(s edit.Set) string { return string(s.Since(edit.Set{})) }, func(file string) (s edit.Set, err error) {
		err = s.UnmarshalBinary([]byte(file))
		return s, err
	})
	// A handle points to what it belongs to, of which a run has one of each.
	only(c, func() *collision.Root { return d.root })
	only(c, func() *physics.World { return d.world })
	only(c, func() *rigid.Solver { return rigid.Of(d.world) })
}

func only[T any](c *wire.Codec, get func() *T) {
	wire.StandIn(c, func(p *T) bool { return p != nil }, func(set bool) (*T, error) {
		if !set {
			return nil, nil
		}
		return get(), nil
	})
}

// writer writes chunks, each after the assets that it needs.
type writer struct {
	*chunkWriter
	*encoder
	shapes  map[uint64]bool
	records map[version]bool
	edits   editsWriter
}

func newWriter(out io.Writer, magic string, lock Lock) (*writer, error) {
	chunks, err := newChunkWriter(out, magic)
	if err != nil {
		return nil, err
	}
	w := &writer{chunks, newEncoder(), map[uint64]bool{}, map[version]bool{}, newEditsWriter()}
	return w, w.value(lockChunk, 0, lock)
}

// value writes a chunk of values.
func (w *writer) value(kind chunkKind, tick uint64, values ...any) error {
	var plain []byte
	for _, value := range values {
		plain = w.Append(plain, value)
	}
	return w.encoded(kind, tick, plain, w.take())
}

func (w *writer) encoded(kind chunkKind, tick uint64, plain []byte, refers used) error {
	fresh := assets{Labels: refers.labels}
	for _, b := range refers.blocks {
		if v := w.version(b.Base()); v.Streamed == landblock.Absent && !w.records[v] {
			w.records[v], fresh.Records = true, append(fresh.Records, recordAsset{Version: v, Content: string(w.Append(nil, b.Base().Content()))})
		}
		fresh.Edits = w.edits.appendFresh(fresh.Edits, b, &w.Codec)
	}
	if kind != logChunk {
		w.edits.keepOnly(refers.blocks)
	}
	for _, s := range append(refers.shapes, w.take().shapes...) {
		if !w.shapes[s.Hash()] {
			d := s.Def()
			asset := shapeAsset{s.Hash(), d.Kind, d.Radius, d.Half, d.Vertices, d.Triangles, d.Materials}
			w.shapes[s.Hash()], fresh.Shapes = true, append(fresh.Shapes, asset)
		}
	}
	if len(fresh.Shapes)+len(fresh.Records)+len(fresh.Edits)+len(fresh.Labels) > 0 {
		if err := w.write(assetChunk, tick, w.Append(nil, fresh)); err != nil {
			return err
		}
	}
	if err := w.Err(); err != nil {
		return err
	}
	return w.write(kind, tick, plain)
}
