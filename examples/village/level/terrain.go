package level

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

const quads = 16 // along a landblock, so each is 4 m wide

func (v *Valley) terrain(id landblock.ID) *landblock.Terrain {
	t := &landblock.Terrain{Surface: landblock.Surface{Material: Grass}}
	for row := range quads + 1 {
		for column := range quads + 1 {
			at := grid.Origin(id).AddScaled(geom.V(float64(column), 0, float64(row)), grid.Size/quads)
			t.Heights = append(t.Heights, float32(v.height(at)))
			if row < quads && column < quads {
				t.Quads = append(t.Quads, landblock.Quad{Hole: overStairs(at)})
			}
		}
	}
	return t
}

// height is level in the village. Around that it rises into hills, and at last into cliffs.
func (v *Valley) height(at geom.Vec3) float64 {
	out := at.Len()
	rolling := 1 + 0.45*geom.Sin(at.X/17+1)*geom.Cos(at.Z/21) + 0.12*geom.Sin(at.X/6+at.Z/9)
	height := 11*ease((out-50)/70)*rolling + 15*ease((out-165)/10)*(0.6+rolling/2)
	height -= lakeDepth * ease(1.6*(1-at.Sub(lakeCentre).Len()/lakeRadius))
	if v.patched {
		height += moundHeight * ease(1-at.Sub(Mound).Len()/moundRadius)
	}
	return height
}

// ease goes smoothly from 0 to 1, as t does.
func ease(t float64) float64 {
	t = max(0, min(1, t))
	return t * t * (3 - 2*t)
}
