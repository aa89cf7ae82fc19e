package sandbox

import (
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/landblock"
)

// yard lays things out about a point. Its coordinates are along I, along J, and up.
type yard struct {
	session *protocol.Session
	grid    landblock.Grid
	centre  geom.Vec3
	made    int
	err     error
}

// addToys builds the tower and the pool only in a new world, since a store keeps them. In a saved one it leaves out a toy whose id is taken.
func addToys(session *protocol.Session, centre geom.Vec3, newWorld bool) error {
	y := yard{session: session, grid: session.World().Grid(), centre: centre}
	if newWorld {
		y.tower(3, -5)
		y.pool(-1.5, 3.4)
	}
	y.pyramid(-5, -1.5)
	y.roundabout(5.5, 2)
	y.dominoes(7)
	y.do(protocol.Vehicle{ID: "car", Pos: y.at(-1.2, -5.5, 0.65)})
	y.do(protocol.Drive{ID: "car", Handbrake: 1})
	if !newWorld {
		return nil
	}
	return y.err
}

func (y *yard) do(command protocol.Command[struct{}]) {
	_, err := protocol.Call(y.session, command)
	y.err = errors.Join(y.err, err)
}

func vec(v geom.Vec3) protocol.Vec { return protocol.Vec{v.X, v.Y, v.Z} }

func (y *yard) way(a, b, height float64) *protocol.Vec { return new(vec(y.grid.Point(a, b, height))) }

func (y *yard) at(a, b, height float64) protocol.Vec {
	return vec(y.centre.Add(y.grid.Point(a, b, height)))
}

func (y *yard) add(name string, body protocol.Body) {
	y.made++
	body.ID = fmt.Sprint(name, "-", y.made)
	y.do(body)
}

func (y *yard) pyramid(a, b float64) {
	const rows, half, pitch = 5, 0.4, 0.84
	for level := range rows {
		side := rows - level
		for k := range side * side {
			from := float64(side-1) / 2
			pos := y.at(a+pitch*(float64(k%side)-from), b+pitch*(float64(k/side)-from), half*float64(2*level+1))
			y.add("crate", protocol.Body{Shape: protocol.Shape{Box: y.way(half, half, half)}, Pos: pos, Mass: new(12.0)})
		}
	}
}

// tower is concrete floors on four columns, with parapets. The columns are brick, so that one blast can fell it.
func (y *yard) tower(a, b float64) {
	const storeys, storey, half, column, slab = 4, 2.5, 1.5, 0.25, 0.125
	var parts []protocol.SolidPart
	part := func(material string, size, at *protocol.Vec) {
		parts = append(parts, protocol.SolidPart{Box: size, Material: material, Pos: *at})
	}
	for level := range storeys {
		floor := storey * float64(level)
		part("concrete", y.way(half+column, half+column, slab), y.way(0, 0, floor+storey-slab))
		for _, side := range []float64{half - column, column - half} {
			part("brick", y.way(column, column, storey/2-slab), y.way(side, side, floor+storey/2-slab))
			part("brick", y.way(column, column, storey/2-slab), y.way(side, -side, floor+storey/2-slab))
			part("brick", y.way(half-2*column, slab, 0.375), y.way(0, side, floor+storey+0.375))
			part("brick", y.way(slab, half-2*column, 0.375), y.way(side, 0, floor+storey+0.375))
		}
	}
	y.do(protocol.Destructible{ID: "tower", Parts: parts, Pos: y.at(a, b, 0)})
}

// pool is four walls full of water, in which some crates float. The crates are entities.
func (y *yard) pool(a, b float64) {
	const half, wall, depth = 1.4, 0.1, 0.7
	at := y.grid.At(y.centre)
	for _, side := range [...][2]float64{{half, 0}, {-half, 0}, {0, half}, {0, -half}} {
		size := y.way(wall+math.Abs(side[1]), wall+math.Abs(side[0]), depth/2+0.05)
		_, err := protocol.Call(y.session, protocol.EditStatic{
			At: protocol.Address{at.I, at.J}, Put: &protocol.Static{Shape: protocol.Shape{Box: size}, Pos: y.at(a+side[0], b+side[1], depth/2+0.05)},
		})
		y.err = errors.Join(y.err, err)
	}
	y.do(protocol.Flood{Water: protocol.Water{Box: *y.way(half, half, depth/2), Pos: y.at(a, b, depth/2)}})
	for k := range 3 {
		y.do(protocol.Body{
			ID: fmt.Sprint("raft-", k+1), Shape: protocol.Shape{Box: y.way(0.25, 0.25, 0.12)}, Pos: y.at(a+0.7*float64(k-1), b+0.4*float64(k%2), depth), Density: new(500.0), Keep: true,
		})
	}
}

// roundabout turns for ever, so that what is on it stays awake.
func (y *yard) roundabout(a, b float64) {
	const sides, radius, height = 16, 2.2, 0.25
	var disc []protocol.Vec
	for k := range 2 * sides {
		sin, cos := math.Sincos(2 * math.Pi * float64(k/2) / sides)
		disc = append(disc, *y.way(radius*cos, radius*sin, height*float64(k%2)))
	}
	y.add("roundabout", protocol.Body{Kind: "kinematic", Shape: protocol.Shape{Hull: disc}, Pos: y.at(a, b, 0.05), Spin: y.way(0, 0, 0.7)})
	for k := range 10 {
		sin, cos := math.Sincos(2 * math.Pi * float64(k%5) / 5)
		pos := y.at(a+1.3*cos, b+1.3*sin, 0.05+height+0.3+0.6*float64(k/5))
		y.add("crate", protocol.Body{Shape: protocol.Shape{Box: y.way(0.3, 0.3, 0.3)}, Pos: pos, Mass: new(6.0)})
	}
}

// dominoes stand in an arc, for the player to walk into.
func (y *yard) dominoes(radius float64) {
	for k := range 16 {
		angle := 1.1 + 0.115*float64(k)
		sin, cos := math.Sincos(angle)
		// Turning from I toward J is about their cross product, which is up in one grid and down in the other.
		q := geom.AxisAngle(y.grid.Point(1, 0, 0).Cross(y.grid.Point(0, 1, 0)), angle)
		y.add("domino", protocol.Body{
			Shape: protocol.Shape{Box: y.way(0.4, 0.09, 0.8)}, Pos: y.at(radius*cos, radius*sin, 0.8), Rot: &protocol.Quat{q.X, q.Y, q.Z, q.W},
			Mass: new(8.0),
		})
	}
}
