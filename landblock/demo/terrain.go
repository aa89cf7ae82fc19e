package demo

import (
	"math"

	"github.com/terrane/terrane/landblock"
)

const (
	quads   = 8
	samples = quads + 1
	quad    = size / quads
	// bump is the most that a sample departs from the smooth surface between its landblock's corners.
	bump = 1.5
)

func lerp(a, b, t float64) float64 { return a + float64((b-a)*t) }

func ease(t float64) float64 { return float64(t * t * (3 - float64(2*t))) }

// corner returns the height of a landblock's low corner: hills four landblocks wide, and knolls on them. It is
// a multiple of 1/64, so that interpolating toward it is exact and both sides of a border agree.
func (w *Source) corner(i, j int32) float64 {
	x, z, u, v := i>>2, j>>2, ease(float64(float64(i&3)/4)), ease(float64(float64(j&3)/4))
	hills := lerp(
		lerp(w.noise(streamHills, x, z), w.noise(streamHills, x+1, z), u),
		lerp(w.noise(streamHills, x, z+1), w.noise(streamHills, x+1, z+1), u), v)
	return float64(math.Floor(64*(8+float64(40*hills)+float64(20*w.noise(streamKnolls, i, j)))) / 64)
}

func (w *Source) corners(id landblock.ID) [4]float64 {
	return [4]float64{w.corner(id.I, id.J), w.corner(id.I+1, id.J), w.corner(id.I, id.J+1), w.corner(id.I+1, id.J+1)}
}

// sample returns the natural height at a column and row of a landblock with the given corners.
func (w *Source) sample(id landblock.ID, c *[4]float64, col, row int) float32 {
	u, v := ease(float64(float64(col)/quads)), ease(float64(float64(row)/quads))
	rough := float64(2*w.noise(streamBumps, id.I*quads+int32(col), id.J*quads+int32(row))) - 1
	return float32(lerp(lerp(c[0], c[1], u), lerp(c[2], c[3], u), v) + float64(bump*rough))
}

func (w *Source) terrain(id landblock.ID) *landblock.Terrain {
	c, heights := w.corners(id), make([]float32, samples*samples)
	for row := range samples {
		for col := range samples {
			heights[row*samples+col] = w.sample(id, &c, col, row)
		}
	}
	return &landblock.Terrain{Heights: heights, Surface: landblock.Surface{Material: Grass}}
}

// plateau returns the height at which a town or a dungeon's gate stands.
func (w *Source) plateau(id landblock.ID) float64 {
	c := w.corners(id)
	return math.Round((c[0] + c[1] + c[2] + c[3]) / 4)
}

// flatten levels all but the border, which the neighbours share.
func flatten(t *landblock.Terrain, height float64) {
	for row := 1; row < quads; row++ {
		for col := 1; col < quads; col++ {
			t.Heights[row*samples+col] = float32(height)
		}
	}
}

// heightAt returns the height of the terrain at a local position.
func heightAt(t *landblock.Terrain, x, z float64) float64 {
	col, row := min(quads-1, int(x/quad)), min(quads-1, int(z/quad))
	u, v := float64(x/quad)-float64(col), float64(z/quad)-float64(row)
	h := t.Heights[row*samples+col:]
	h00, h10, h01, h11 := float64(h[0]), float64(h[1]), float64(h[samples]), float64(h[samples+1])
	if u >= v {
		return h00 + float64(u*(h10-h00)) + float64(v*(h11-h10))
	}
	return h00 + float64(u*(h11-h01)) + float64(v*(h01-h00))
}
