package shadow

import (
	"math/bits"

	"github.com/terrane/terrane/landblock"
)

// Flood returns an owner's last flood, in the game's axes. Its cells are appended to buffer[:0].
func (t *Owners) Flood(index int32, buffer []Cell) Flood {
	s := &t.shadows[index]
	f := Flood{Centre: t.space.Out(s.centre), Bounds: t.space.OutBox(s.box), Cells: buffer[:0]}
	for _, cell := range s.indoor {
		f.Cells = append(f.Cells, Cell{Landblock: t.space.OutID(cell.home), Key: cell.key})
	}
	for _, l := range s.links {
		for cells := l.outdoor; cells != 0; cells &= cells - 1 {
			bit := uint(bits.TrailingZeros64(cells))
			f.Cells = append(f.Cells, OutdoorCell(t.space, l.column.ID, bit%landblock.CellsPerSide, bit/landblock.CellsPerSide))
		}
	}
	return f
}

// Indoors reports whether any of an owner's shadows is an indoor cell.
func (t *Owners) Indoors(index int32) bool { return len(t.shadows[index].indoor) > 0 }

// Outdoors reports whether an owner's flood reached the outdoors. That is so even where no landblock is resident.
func (t *Owners) Outdoors(index int32) bool { return t.shadows[index].outside }

// EachRoom yields an owner's indoor shadows, each as its record and its index there. The first is where the flood began.
func (t *Owners) EachRoom(index int32, yield func(home *landblock.Record, room int)) {
	for _, cell := range t.shadows[index].indoor {
		home := t.table.Get(cell.home).Record
		yield(home, home.FindRoom(cell.key))
	}
}

// Building names a building by its landblock and its key. The zero value is none.
type Building struct {
	Landblock landblock.ID
	Key       landblock.Key
}

// Place is where an owner is: the cell that holds its middle, and the building that this is in, if any.
type Place struct {
	Cell     Cell
	Building Building
}

// Place returns where an owner is, among its shadows. One that is between two rooms is in the first that it touches.
func (t *Owners) Place(index int32) Place {
	var home *landblock.Record
	var room int
	var held bool
	centre := t.placements[index].Bounds.Centre()
	t.EachRoom(index, func(b *landblock.Record, i int) {
		holds := b.Rooms()[i].Holds(centre.Sub(t.space.Origin(b.Square())))
		if holds && (!held || b.Square().Less(home.Square()) || b == home && i < room) || home == nil {
			home, room, held = b, i, holds
		}
	})
	if home == nil || !held && t.Outdoors(index) {
		id := t.space.At(centre)
		local := centre.Sub(t.space.Origin(id))
		return Place{Cell: OutdoorCell(t.space, id, t.space.Cell(local.X), t.space.Cell(local.Z))}
	}
	r := &home.Rooms()[room]
	place := Place{Cell: Cell{Landblock: home.ID(), Key: r.Volume.Key}}
	if r.Building != 0 {
		place.Building = Building{home.ID(), r.Building}
	}
	return place
}
