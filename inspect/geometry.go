package inspect

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"net/http"
	"slices"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/inspect/debugdraw"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/landblock"
)

const (
	maxBatch = 64
	// A reply stops after the landblock that takes it past batchTriangles. Nothing over maxTriangles is drawn at once.
	batchTriangles, maxTriangles = 100_000, 2_000_000
	// roundTriangles is the most that a round shape is drawn with.
	roundTriangles = 256
	// groundKinds is what far detail has.
	groundKinds = debugdraw.Terrain | debugdraw.Water
)

// drawing is a debugdraw.Geometry for the page. Its arrays are little-endian, and base64 in JSON.
type drawing struct {
	Origin protocol.Vec `json:"origin"`
	// Vertices is 32-bit floats. The rest are 32-bit integers.
	Vertices  []byte `json:"vertices"`
	Triangles []byte `json:"triangles"`
	Lines     []byte `json:"lines"`
	// Items has, for each: the number of its kind's bit, its material, 1 if it is a static mesh, and the ends of its
	// vertices, triangles and lines.
	Items []byte `json:"items"`
}

func appendWords(to []byte, words ...uint32) []byte {
	for _, word := range words {
		to = binary.LittleEndian.AppendUint32(to, word)
	}
	return to
}

func appendFloats(to []byte, values ...float32) []byte {
	for _, value := range values {
		to = appendWords(to, math.Float32bits(value))
	}
	return to
}

// drawingOf takes the record that g was drawn from, or nil.
func drawingOf(g *debugdraw.Geometry, record *landblock.Record) drawing {
	d := drawing{vecOf(g.Origin), make([]byte, 0, 12*len(g.Vertices)), make([]byte, 0, 12*len(g.Triangles)), []byte{}, []byte{}}
	for _, v := range g.Vertices {
		d.Vertices = appendFloats(d.Vertices, v.X, v.Y, v.Z)
	}
	for _, t := range g.Triangles {
		d.Triangles = appendWords(d.Triangles, t[:]...)
	}
	for _, l := range g.Lines {
		d.Lines = appendWords(d.Lines, l[:]...)
	}
	for _, item := range g.Items {
		var mesh uint32
		if item.Kind == debugdraw.Static {
			if static, ok := record.Static(item.Key); ok && static.Shape.Kind() == shape.KindMesh {
				mesh = 1
			}
		}
		d.Items = appendWords(d.Items, uint32(bits.TrailingZeros32(uint32(item.Kind))), uint32(item.Material), mesh,
			uint32(item.Vertices.End), uint32(item.Triangles.End), uint32(item.Lines.End))
	}
	return d
}

// records returns the landblocks' records, with nil for any that is absent, and takes the drawing lock. Records
// never change, so they are drawn off the frame. Unless it fails, the caller must call done.
func (in *Inspector) records(ctx context.Context, ids []landblock.ID) (records []*landblock.Record, layout landblock.Layout, done func(), err error) {
	records = make([]*landblock.Record, len(ids))
	err = in.queue.ask(ctx, func(s *protocol.Session) error {
		for i, id := range ids {
			records[i] = s.World().Record(id)
		}
		layout = landblock.Layout{Grid: s.World().Grid(), Sea: s.World().Searcher().Sea()}
		return nil
	})
	if err != nil {
		return nil, layout, nil, err
	}
	select {
	case in.drawing <- struct{}{}:
		return records, layout, func() { <-in.drawing }, nil
	case <-ctx.Done():
		return nil, layout, nil, ctx.Err()
	}
}

// trianglesIn returns an upper bound on the triangles that a record is drawn with.
func trianglesIn(record *landblock.Record, kinds debugdraw.Kind) int {
	b := record
	if b == nil {
		return 0
	}
	count := 2 * b.Heightfield().Side() * b.Heightfield().Side()
	if kinds == groundKinds {
		return count
	}
	for p := range b.Parts {
		solid := p.Shape
		if _, triangles := solid.Triangles(); len(triangles) > 0 || solid.Kind() == shape.KindBox {
			count += max(12, len(triangles))
		} else {
			count += roundTriangles
		}
	}
	return count
}

type landblockDrawing struct {
	At   protocol.Address `json:"at"`
	Hash hex              `json:"hash"`
	// TooLarge is true if it was not drawn.
	TooLarge bool `json:"tooLarge"`
	drawing
}

// geometry draws the first few of the landblocks that are asked for, and leaves out any that is absent.
func (in *Inspector) geometry(r *http.Request) ([]landblockDrawing, error) {
	query, kinds := r.URL.Query(), debugdraw.All
	if len(query["at"]) > maxBatch {
		return nil, fmt.Errorf("ask for at most %d landblocks", maxBatch)
	}
	if query.Has("terrainOnly") {
		kinds = groundKinds
	}
	ids, errs := make([]landblock.ID, len(query["at"])), make([]error, len(query["at"]))
	for i, at := range query["at"] {
		ids[i], errs[i] = parseID(at)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	records, layout, done, err := in.records(r.Context(), ids)
	if err != nil {
		return nil, err
	}
	defer done()
	var g debugdraw.Geometry
	reply, triangles := []landblockDrawing{}, 0
	for _, record := range records {
		if record == nil || triangles > batchTriangles {
			continue
		}
		g.Reset(layout.Grid.Origin(record.ID()))
		tooLarge := trianglesIn(record, kinds) > maxTriangles
		if !tooLarge {
			g.AddRecord(record, kinds)
			g.AddSea(record, layout.Sea)
		}
		reply = append(reply, landblockDrawing{addressOf(record.ID()), hex(record.Hash()), tooLarge, drawingOf(&g, record)})
		triangles += len(g.Triangles)
	}
	return reply, nil
}

// export writes what some resident landblocks hold as an OBJ file.
func (in *Inspector) export(w http.ResponseWriter, r *http.Request) error {
	ids, err := window(r, 0, 4)
	if err != nil {
		return err
	}
	g, err := in.drawWhole(r.Context(), ids)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "model/obj")
	w.Header().Set("Content-Disposition", `attachment; filename="region.obj"`)
	return g.WriteOBJ(w)
}

func (in *Inspector) drawWhole(ctx context.Context, ids []landblock.ID) (*debugdraw.Geometry, error) {
	records, layout, done, err := in.records(ctx, ids)
	if err != nil {
		return nil, err
	}
	defer done()
	if !slices.ContainsFunc(records, func(record *landblock.Record) bool { return record != nil }) {
		return nil, refusal(http.StatusNotFound, "no landblock of the region is resident")
	}
	g := &debugdraw.Geometry{Origin: layout.Grid.Origin(ids[len(ids)/2])}
	for _, record := range records {
		if len(g.Triangles)+trianglesIn(record, debugdraw.Solid) > maxTriangles {
			return nil, fmt.Errorf("the region has over %d triangles", maxTriangles)
		}
		g.AddRecord(record, debugdraw.Solid)
	}
	return g, nil
}
