package physics

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/internal/rng"
)

// Random is the random numbers of one system, which follow from the world's seed and the system's name. Drawing
// from one system never shifts another's. It is a math/rand/v2 Source, for the goroutine that may change the world.
type Random struct {
	world  *World `wire:"world"`
	system string `wire:"system"`
	class  Class  `wire:"class"`
}

// Random returns a system's stream. Every call with one name and class gives the same stream.
func (w *World) Random(system string, class Class) Random {
	return Random{w, system, min(class, Cosmetic)}
}

// Uint64 draws a number.
func (r Random) Uint64() uint64 {
	if j := r.world.root.Journal(); j != nil && r.class != Cosmetic {
		j.Applied(draw{r})
	}
	list, key := &r.world.streams, xxh3.HashString(r.system)
	if r.class == Cosmetic {
		list = &r.world.cosmeticStreams
	}
	i := slices.IndexFunc(*list, func(s stream) bool { return s.name == key && s.class == r.class })
	if i < 0 {
		i, *list = len(*list), append(*list, stream{name: key, class: r.class})
	}
	s := &(*list)[i]
	s.drawn++
	return rng.Hash(r.world.table.Seed, key, uint64(r.class), s.drawn)
}

// draw is a command only to a replay. A draw itself cannot fail, so it takes no guard.
type draw struct {
	random Random `wire:"random"`
}

func (draw) Name() string { return "physics.Random.Uint64" }

func (c draw) Run() error {
	c.random.Uint64()
	return nil
}

// Range draws a number from low up to high, the same on every CPU.
func (r Random) Range(low, high float64) float64 {
	return low + float64((high-low)*float64(float64(r.Uint64()>>11)*0x1p-53))
}

// stream is one system's random numbers. Each follows from the seed, the name and how many came before it.
type stream struct {
	name  uint64 `wire:"Name"`
	class Class  `wire:"Class"`
	drawn uint64 `wire:"Drawn"`
}

// streamsHash covers the deterministic streams.
func (w *World) streamsHash() (sum uint64) {
	for _, s := range w.streams {
		if s.class == Deterministic {
			sum += rng.Hash(w.table.Seed, s.name, s.drawn)
		}
	}
	return sum
}
