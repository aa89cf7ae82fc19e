package edit

import (
	"cmp"
	"context"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// Revision is the edits of some landblocks as another server has left them in a shared store. Package zones uses it.
type Revision struct {
	blocks []revised
}

type revised struct {
	id    landblock.ID
	edits *landblock.Edits // without visits
	err   error
}

// ReadRevision reads the edits of some landblocks. Any goroutine may call it.
func ReadRevision(ctx context.Context, from store.Reader, grid landblock.Grid, ids []landblock.ID) (r Revision, _ error) {
	if len(ids) == 0 {
		return r, nil
	}
	places := make([]uint64, len(ids))
	for i, id := range ids {
		places[i] = uint64(placeOf(id))
	}
	records, err := from.Find(ctx, editsKind, places...)
	if err != nil {
		return r, err
	}
	for i, id := range ids {
		block := revised{id: id}
		if len(records) > 0 && records[0].ID == places[i] {
			block.edits, block.err = decodeEdits(grid.Space(), records[0].Data)
			records = records[1:]
		}
		r.blocks = append(r.blocks, block)
	}
	return r, nil
}

// Landblocks returns those that were read.
func (r Revision) Landblocks() (ids []landblock.ID) {
	for _, block := range r.blocks {
		ids = append(ids, block.id)
	}
	return ids
}

// Revised returns the set with a revision's landblocks in place of its own, apart from those that failed.
func (s Set) Revised(r Revision) (_ Set, failed []landblock.ID, err error) {
	if next, err := s.with(r.blocks); err == nil {
		return next, nil, nil
	}
	for i, block := range r.blocks {
		if next, why := s.with(r.blocks[i : i+1]); why == nil {
			s = next
		} else {
			failed, err = append(failed, block.id), cmp.Or(err, fmt.Errorf("another server's edits of landblock %v: %w", block.id, why))
		}
	}
	return s, failed, err
}

// with is put for edits that the store no longer has the earlier state of. It goes by the outlines of those.
func (s Set) with(blocks []revised) (Set, error) {
	reached := make([]geom.Box, len(blocks))
	for i, block := range blocks {
		if block.err != nil {
			return Set{}, block.err
		}
		was, now := s.Outline(block.id), block.edits.Outline(s.space)
		if reached[i] = was.Reaching; was.Parts != now.Parts || was.Terrain != now.Terrain {
			s.store(block.id, block.edits.WithVisits(was.Visits))
		}
	}
	for i, block := range blocks {
		s.space.EachVisit(s.space.InID(block.id), reached[i], block.edits.Reaching(), s.visit)
	}
	return s, nil
}
