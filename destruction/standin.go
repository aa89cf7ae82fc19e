package destruction

import (
	"maps"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/pile"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/water"
)

// A stand-in tries up to standInPlaces, and is tipped up to standInTips times.
const standInPlaces, standInTips = 8, 6

// standIn is a piece whose fall is not simulated. The batch sweeps it to the ground, and it is rubble there from the commit on.
// Only its picture takes time to fall.
type standIn struct {
	// Lump is where it lies, once it has been dropped. From and Velocity are as it was.
	Lump     *lump        `wire:"Lump"`
	From     physics.Pose `wire:"From"`
	Velocity geom.Vec3    `wire:"Velocity"`
	// IsBody is true if it is one until the commit.
	IsBody bool `wire:"IsBody"`
}

// checkStandIns is for those that were read, and finishes their lumps.
func checkStandIns(all []standIn) error {
	for _, each := range all {
		if err := each.Lump.check(); err != nil {
			return err
		}
	}
	return nil
}

func (l *lump) probe(at physics.Pose) collision.Probe {
	return collision.Probe{Shape: l.shape, Position: at.Position, Rotation: at.Rotation}
}

// land makes rubble of some pieces, which are in order from the lowest. One that cannot reach the ground, or would float, is a body after all.
func (j *job) land(pieces []standIn) {
	landing := map[uint64]bool{}
	for _, p := range pieces {
		landing[p.Lump.ID] = true
	}
	j.out.Loose = slices.DeleteFunc(j.out.Loose, func(l loose) bool { return landing[l.Lump.ID] })
	heap := j.ground(landing)
	var landed []*lump
	for _, p := range pieces {
		at, ok := heap.Drop(p.Lump.probe(p.From), standInPlaces, standInTips)
		moved := p.Lump.moved(physics.Pose{Position: at.Position, Rotation: at.Rotation})
		if ok && !j.floats(moved) && j.mayHeap(moved) {
			p.Lump = moved
			landed, j.out.StandIns = append(landed, moved), append(j.out.StandIns, p)
			continue
		}
		if ok {
			j.out.Unheaped, moved = append(j.out.Unheaped, moved.bounds), p.Lump
		}
		if !p.IsBody {
			j.out.Loose = append(j.out.Loose, loose{Lump: moved})
		}
	}
	j.heap(landed)
}

// floats reports whether a lump lies in water that is denser than it is.
func (j *job) floats(l *lump) bool {
	return j.buoyant && water.At(j.view, l.Position).Density > l.Material.Density
}

// ground returns the world as the batch leaves it, without the pieces that are landing. The view has it as it was.
func (j *job) ground(landing map[uint64]bool) *pile.Pile {
	changed, marked := map[landblock.Key]bool{}, map[collision.Thing]bool{}
	heap := pile.New(j.view, collision.Filter{Only: collision.Fixed, Accept: func(t collision.Thing, _ landblock.Surface) bool {
		return t.Kind != collision.Static || !changed[t.Key>>chunkBits] && !marked[t] && !j.unheaped[t.Key]
	}}, func(t collision.Thing) bool { return t.Kind == collision.Static && t.Key>>keyShift == rubbleKeys }, j.system.grid)
	for _, t := range j.opened {
		if !t.changed {
			continue
		}
		changed[chunkKey(t.ID, 0)>>chunkBits] = true
		if j.objects.Get(t.ID) == nil {
			marked[collision.Thing{Kind: collision.Static, Landblock: t.home, Key: landblock.Key(t.ID)}] = true
		}
		for _, static := range j.system.statics(t.object, j.wounds.Get(t.ID)) {
			static.Position = static.Position.Add(j.system.grid.Origin(t.home))
			heap.Add(&static, pile.Fixed)
		}
	}
	add := func(l *lump, at physics.Pose, kind pile.Kind) {
		if !landing[l.ID] {
			heap.Add(&landblock.Static{Shape: l.shape, Position: at.Position, Rotation: at.Rotation}, kind)
		}
	}
	for _, l := range j.settled {
		if !j.unheaped[rubbleKey(l.ID)] {
			add(l, l.Pose, pile.Fixed)
		}
	}
	for _, b := range j.bodies {
		if b.motion.State == physics.Awake {
			add(b.lump, b.motion.Pose, pile.Falling)
		} else {
			add(b.lump, b.motion.Pose, pile.Moving)
		}
	}
	for _, l := range j.out.Loose {
		add(l.Lump, l.Lump.Pose, pile.Falling)
	}
	return heap
}

// flights has the falls of stand-ins, by the hash of the lump where it lies. They are only drawn, and are no part of the state.
type flights map[uint64]flight

type flight struct {
	from     physics.Pose
	velocity geom.Vec3
	start    uint64
}

// flightTicks is how long a flight is kept, which is enough for a fall of 500 m.
const flightTicks = 10 * physics.TickRate

func (f *flights) add(s *standIn, tick uint64) {
	if *f == nil {
		*f = flights{}
	}
	(*f)[s.Lump.hash] = flight{s.From, s.Velocity, tick}
}

func (f *flights) forget(tick uint64) {
	if maps.DeleteFunc(*f, func(_ uint64, each flight) bool { return tick-each.start > flightTicks }); len(*f) == 0 {
		*f = nil
	}
}

// drawnAt returns where rubble is to be drawn: on its way down if it is a stand-in that would still be falling, and else where it lies.
func (s *System) drawnAt(l *lump) physics.Pose {
	f, ok := s.flights[l.hash]
	if !ok {
		return l.Pose
	}
	seconds := float64(float64(s.world.Physics().Tick()-f.start) * physics.TickSeconds)
	speed := max(0, -s.height(f.velocity)) + float64(math.Abs(s.world.Physics().Table().Gravity)*seconds/2)
	fallen, drop := float64(speed*seconds), s.height(f.from.Position)-s.height(l.Position)
	if fallen >= drop {
		return l.Pose
	}
	share := fallen / drop
	return physics.Pose{Position: f.from.Position.AddScaled(l.Position.Sub(f.from.Position), share), Rotation: f.from.Rotation.Nlerp(l.Rotation, share)}
}
