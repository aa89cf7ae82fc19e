package main

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

const (
	botSpeed = 4
	// A bot turns when something is this near ahead, in metres, and otherwise about once in patience ticks.
	lookAhead = 3
	patience  = 300
	thinkers  = 4
)

// bot walks straight until something is in the way.
type bot struct {
	body    physics.Character
	notMe   collision.Filter
	chance  *rand.Rand
	heading geom.Vec3
	walked  float64
	turns   int
}

func newBot(body physics.Character, seed uint64) bot {
	b := bot{body: body, notMe: collision.Filter{Ignore: []collision.Thing{body.Thing()}}, chance: rand.New(rand.NewPCG(seed, 0))}
	b.turn()
	return b
}

// think only reads the world.
func (b *bot) think(world *collision.Querier) {
	motion, _ := b.body.Motion()
	b.walked += math.Hypot(motion.Velocity.X, motion.Velocity.Z) / physics.TickRate
	// Unknown is not Clear: a bot turns from ground that has not loaded as it does from a tree.
	ahead := world.RaycastAny(motion.Position.Add(geom.V(0, 1, 0)), b.heading, lookAhead, b.notMe)
	if ahead.Status != collision.Clear || b.chance.IntN(patience) == 0 {
		b.turn()
		b.turns++
	}
}

func (b *bot) turn() {
	angle := b.chance.Float64() * 2 * math.Pi
	b.heading = geom.V(math.Cos(angle), 0, math.Sin(angle))
}

// steerBots has the bots think on several goroutines, and then moves them on this one. Between two changes any
// number of goroutines may query the world itself, with no lock, and unlike a view it shows them the other bots.
func (z *zone) steerBots() error {
	var thinking sync.WaitGroup
	for t := range thinkers {
		share := z.bots[t*len(z.bots)/thinkers : (t+1)*len(z.bots)/thinkers]
		thinking.Go(func() {
			for i := range share {
				share[i].think(z.world.Querier)
			}
		})
	}
	thinking.Wait()
	for i := range z.bots {
		if err := z.bots[i].body.Move(z.bots[i].heading.Scale(botSpeed)); err != nil {
			return err
		}
	}
	return nil
}

// totals returns how far the bots have walked, and how often they have turned.
func (z *zone) totals() (walked float64, turns int) {
	for i := range z.bots {
		walked, turns = walked+z.bots[i].walked, turns+z.bots[i].turns
	}
	return walked, turns
}
