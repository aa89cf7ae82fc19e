package edit

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"
	"weak"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// page stands for a landblock's edits that are in a store. They stay in memory only while something else holds them, as a
// resident record does.
type page struct {
	// outline is the data of the outline's record, and is empty if the landblock has only visits.
	outline string
	visits  []landblock.Visit
	hash    uint64

	mutex sync.Mutex
	edits weak.Pointer[landblock.Edits]
}

func newPage(outline string, visits []landblock.Visit) *page {
	p := &page{outline: outline, visits: visits}
	o, _ := p.decode()
	p.hash = o.Hash()
	return p
}

// An outline's record is a byte of the flags below, the two hashes, those of the three boxes and of the pair Sunk and Raised
// that the flags name, and the hash of each shape. All are little-endian, in eight bytes. It is sealed by [store.Seal].
const (
	hasBounds = 1 << iota
	hasReaching
	hasLayers
	hasRises
	levelled
	fills
	// lost is never stored. It marks the outline that stands for a damaged one.
	lost
)

func outlineBoxes(o *landblock.Outline) [3]*geom.Box {
	return [...]*geom.Box{&o.Bounds, &o.Reaching, &o.LayerBounds}
}

func encodeOutline(space landblock.Space, edits *landblock.Edits) string {
	o := edits.Outline(space)
	if o.Parts|o.Terrain == 0 {
		return ""
	}
	out := write(write([]byte{0}, o.Parts), o.Terrain)
	for i, box := range outlineBoxes(&o) {
		if !box.Empty() {
			out = write(out, box)
			out[0] |= hasBounds << i
		}
	}
	if o.Sunk != 0 || o.Raised != 0 {
		out = write(write(out, o.Sunk), o.Raised)
		out[0] |= hasRises
	}
	if o.Levelled {
		out[0] |= levelled
	}
	if o.Fills {
		out[0] |= fills
	}
	var shapes []uint64
	edits.EachShapeSince(nil, func(_, now *shape.Shape) {
		if now != nil {
			shapes = append(shapes, now.Hash())
		}
	})
	slices.Sort(shapes)
	return string(write(out, slices.Compact(shapes)))
}

// lostOutline says that anything may be anywhere in a landblock.
func lostOutline(space landblock.Space) string {
	column := geom.Box{Min: geom.V(0, -landblock.MaxHeight, 0), Max: geom.V(space.Size, landblock.MaxHeight, space.Size)}
	out := write([]byte{lost | hasBounds | hasLayers | fills}, [2]uint64{1, 1})
	return string(write(out, [2]geom.Box{column, column}))
}

// words reads numbers of eight bytes, and zeros once there are none.
type words string

func (w *words) next() uint64 {
	var first [8]byte
	*w = (*w)[copy(first[:], *w):]
	return binary.LittleEndian.Uint64(first[:])
}

func (w *words) float() float64 { return math.Float64frombits(w.next()) }
func (w *words) vec() geom.Vec3 { return geom.V(w.float(), w.float(), w.float()) }

// decode returns the outline, and the hashes of the shapes.
func (p *page) decode() (o landblock.Outline, shapes words) {
	var flags byte
	if p.outline != "" {
		flags, shapes = p.outline[0], words(p.outline[1:])
	}
	o.Parts, o.Terrain = shapes.next(), shapes.next()
	for i, box := range outlineBoxes(&o) {
		if *box = geom.EmptyBox(); flags&(hasBounds<<i) != 0 {
			box.Min, box.Max = shapes.vec(), shapes.vec()
		}
	}
	if flags&hasRises != 0 {
		o.Sunk, o.Raised = shapes.float(), shapes.float()
	}
	o.Levelled, o.Fills, o.Visits = flags&levelled != 0, flags&fills != 0, p.visits
	return o, shapes
}

func (p *page) hasShape(hash uint64) bool {
	for _, shapes := p.decode(); shapes != ""; {
		if shapes.next() == hash {
			return true
		}
	}
	return false
}

// keep returns the edits that are in memory. If there are none, those that it is given become them.
func (p *page) keep(edits *landblock.Edits) *landblock.Edits {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if kept := p.edits.Value(); kept != nil || edits == nil {
		return kept
	}
	p.edits = weak.Make(edits)
	return edits
}

// A record of edits is its version in one byte, a list of shapes, and one landblock, as format.go describes those.
func encodeEdits(space landblock.Space, id landblock.ID, edits *landblock.Edits) []byte {
	changes := []change{{id, edits.Since(space, nil)}}
	return writeChange(writeShapes([]byte{formatVersion}, shapesOf(changes)), &changes[0], formatVersion)
}

func (p *page) read(ctx context.Context, from store.Reader, space landblock.Space, at place) (*landblock.Edits, error) {
	if edits := p.keep(nil); edits != nil {
		return edits, nil
	}
	return store.Read(ctx, p, func(ctx context.Context) (*landblock.Edits, error) { return p.readRecord(ctx, from, space, at) })
}

func (p *page) readRecord(ctx context.Context, from store.Reader, space landblock.Space, at place) (*landblock.Edits, error) {
	var edits *landblock.Edits
	if p.outline != "" {
		if p.outline[0]&lost != 0 {
			return nil, fmt.Errorf("%w: their outline cannot be read", store.ErrDamaged)
		}
		records, err := from.Find(ctx, editsKind, uint64(at))
		if err != nil {
			return nil, err
		}
		if len(records) == 0 {
			return nil, fmt.Errorf("%w: their record is missing", store.ErrDamaged)
		}
		if edits, err = decodeEdits(space, records[0].Data); err != nil {
			return nil, err
		}
	}
	if edits = edits.WithVisits(p.visits); edits.Hash() != p.hash {
		return nil, fmt.Errorf("%w: they do not have the hash that their outline names", store.ErrDamaged)
	}
	return p.keep(edits), nil
}

func decodeEdits(space landblock.Space, data []byte) (edits *landblock.Edits, _ error) {
	in := &reader{Reader: bytes.NewReader(data)}
	if version := read[byte](in); version > formatVersion {
		return nil, fmt.Errorf("%w: they are version %d, and this terrane reads up to version %d", store.ErrVersion, version, formatVersion)
	}
	shapes := readShapes(in)
	c := readChange(in, func(hash uint64) *shape.Shape { return shapes[hash] })
	if readLayers(in, &c.Delta); in.err == nil {
		edits, in.err = edits.Apply(space, &c.Delta)
	}
	if in.err != nil {
		return nil, fmt.Errorf("%w: %w", store.ErrDamaged, in.err)
	}
	return edits, nil
}
