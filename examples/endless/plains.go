package main

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

const (
	quads       = 16 // along a landblock, so a sample every 4 m
	hillHeight  = 6
	rockRadius  = 1.5
	rockTag     = 1
	craterDepth = 5
	craterReach = 12
)

var grid = landblock.Grid{Size: 64, Up: landblock.ZUp}

// plains is the game's own landblock.Source: hills and rocks without end, and the craters that have been dug in them.
// The streamer calls it from several goroutines at once.
type plains struct {
	rock *shape.Shape // built once, and shared by every landblock

	mu      sync.RWMutex
	craters []geom.Vec3
}

func newPlains() *plains { return &plains{rock: shape.Sphere(rockRadius)} }

// Layout gives no Bounds, so the world has no end. A rock on a border reaches over it by its radius.
func (*plains) Layout() landblock.Layout { return landblock.Layout{Grid: grid, Overhang: rockRadius} }

// Manifest is optional. With it, a query that stays above the hills is clear even where nothing is resident.
func (*plains) Manifest(landblock.ID) landblock.Manifest {
	return landblock.Manifest{Low: -hillHeight - craterDepth - rockRadius, High: hillHeight + rockRadius}
}

// Load makes a landblock. Positions in it count from its low corner.
func (p *plains) Load(_ context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	corner, spacing := grid.Origin(id), grid.Size/quads
	content := landblock.Content{Terrain: &landblock.Terrain{}}
	for row := range quads + 1 {
		for column := range quads + 1 {
			height := p.height(corner.AddScaled(geom.V(float64(column), float64(row), 0), spacing))
			content.Terrain.Heights = append(content.Terrain.Heights, float32(height))
		}
	}
	if detail == landblock.Far {
		return content, nil
	}
	chance := rand.New(rand.NewPCG(uint64(id.I), uint64(id.J)))
	for range 4 {
		at := geom.V(float64(chance.IntN(64)), float64(chance.IntN(64)), 0)
		at.Z = p.height(corner.Add(at))
		content.Statics = append(content.Statics, landblock.Static{
			Key: landblock.Key(len(content.Statics) + 1), Shape: p.rock, Position: at, Surface: landblock.Surface{Tag: rockTag},
		})
	}
	return content, nil
}

// height uses geom's sine, and wraps its products, so that a client and a server on different CPUs agree.
func (p *plains) height(at geom.Vec3) float64 {
	var dug float64
	for _, crater := range p.craters {
		share := geom.V(at.X-crater.X, at.Y-crater.Y, 0).LenSq() / (craterReach * craterReach)
		dug = max(dug, 1-share)
	}
	return float64(hillHeight*geom.Sin(at.X/50)*geom.Cos(at.Y/70)) - float64(craterDepth*dug)
}

// dig adds a crater, and returns the landblocks that it changes.
func (p *plains) dig(at geom.Vec3) (changed []landblock.ID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.craters = append(p.craters, at)
	reach := geom.BoxAround(at, geom.V(craterReach, craterReach, 0))
	low, high := grid.At(reach.Min), grid.At(reach.Max)
	for i := low.I; i <= high.I; i++ {
		for j := low.J; j <= high.J; j++ {
			changed = append(changed, landblock.ID{I: i, J: j})
		}
	}
	return changed
}
