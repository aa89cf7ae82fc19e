package destruction

import (
	"errors"
	"maps"
	"slices"

	"github.com/terrane/terrane/destruction/internal/crater"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// job works out one batch. It reads a frozen view and its own copy of the scenery, so it may run on any goroutine.
type job struct {
	system *System
	view   *collision.Querier
	scenery
	work work
	gate streamer.Gate
	outlook
	// buoyant is true if bodies float in the world's water.
	buoyant bool
	// settled is the pieces that are to freeze, and bodies the others. unheaped has the rubble that the job has taken away.
	settled  []*lump
	bodies   []moving
	unheaped map[landblock.Key]bool

	// nearby has the objects of each landblock that has been looked in, and targets those that have been opened.
	nearby  map[landblock.ID][]*candidate
	targets map[ID]*target
	opened  []*target
	// emptied is where something has gone that rubble may have lain on.
	emptied []geom.Box
	weighing
	out result
}

// target is an object as the job changes it.
type target struct {
	*object
	left []voxel.Bits
	// changed is true if it has lost voxels, and shaken if its support must be worked out.
	changed, shaken bool
	// carved is true if a blast has taken some, and urgent if its loads should be worked out in this batch.
	carved, urgent bool
	// grounded is nil until it is needed.
	grounded []bool
	// foreign is true if it is another server's. It holds others up, and does not change.
	foreign bool
	// first is the number of its first chunk in its structure, once grouped is true.
	first   int32
	grouped bool
	falling []fragment
}

func (j *job) run() *result {
	j.nearby, j.targets = map[landblock.ID][]*candidate{}, map[ID]*target{}
	j.emptied = slices.Clone(j.work.Unheaped)
	j.freeze()
	j.dig()
	for i := range j.work.Strikes {
		j.carve(&j.work.Strikes[i])
	}
	for _, box := range j.work.Rechecks {
		j.emptied = append(j.emptied, box)
		for _, t := range j.within(box.Grow(voxel.Gap)) {
			t.shaken, t.urgent = true, true
		}
	}
	j.catchUp()
	j.collapse()
	j.disturbRubble()
	j.shatter()
	for _, t := range j.opened {
		if t.changed {
			j.scar(t)
		}
	}
	j.keepCap()
	j.noteRubble()
	if j.out.failed != nil {
		return &result{failed: j.out.failed}
	}
	j.prepare()
	// The copy lets go of the job, with its view.
	out := j.out
	out.next, out.Strikes, out.Strains = j.damage, j.work.Strikes, j.strains
	return &out
}

// read reports whether some damage has been read. What is damaged is passed over, and after any other error the batch fails.
func (j *job) read(err error) bool {
	if errors.Is(err, store.ErrDamaged) || errors.Is(err, ErrVersion) {
		j.out.lost = err
	} else if err != nil {
		j.out.failed = err
	}
	return err == nil
}

// opens reports whether a landblock's site can be changed.
func (j *job) opens(id landblock.ID) bool { return j.read(j.openSite(j.system.open, placeOf(id))) }

func (j *job) dig() {
	dug := map[landblock.ID][]crater.Crater{}
	for _, c := range j.work.Craters {
		column := j.system.column(c)
		for id := range under(j.system.grid, column) {
			dug[id] = append(dug[id], c)
			if record := j.view.Record(id); record != nil && c.Depth > 0 {
				j.out.Removed = groundOf(record, wholeArea(j.system.space)).appendUnder(j.out.Removed, column)
			}
		}
		j.out.Rechecks = append(j.out.Rechecks, column)
	}
	for _, id := range slices.SortedFunc(maps.Keys(dug), compareIDs) {
		if !j.opens(id) {
			continue
		}
		was := j.site(placeOf(id))
		j.setSite(placeOf(id), was.rubble, slices.Concat(was.craters, dug[id]))
		j.out.Changed = append(j.out.Changed, id)
	}
}

// weakestReach is how far a blast clears the weakest material that there can be, in radii.
const weakestReach = 4.7

func (j *job) carve(b *strike) { j.carveOf(j.within(b.bounds(weakestReach)), b) }

func (j *job) carveOf(targets []*target, b *strike) {
	for _, t := range targets {
		if t.foreign {
			continue
		}
		m, centre := t.Model, t.frame.Local(b.Position)
		near := geom.Box{Min: centre, Max: centre}.Grow(float64(b.Radius * m.reach))
		var cleared float64
		var kind Debris
		for s := range m.sections {
			if !m.sections[s].bounds.Overlaps(near) {
				continue
			}
			for _, i := range m.sections[s].chunks {
				if c := &m.chunks[i]; c.bounds.Overlaps(near) && !t.left[i].Empty() {
					if lost := t.left[i].And(c.Ball(centre, float64(b.Radius*c.reach))); !lost.Empty() {
						cleared, kind = cleared+j.take(t, i, &lost), m.def.Parts[c.part].Material.Debris
					}
				}
			}
		}
		if cleared > 0 {
			t.carved, t.shaken, t.urgent = true, true, t.urgent || !b.Secondary
			j.vaporise(t.ID, burst{b.Position, cleared, kind})
		}
	}
}

// take removes some of a chunk's voxels, and returns their volume.
func (j *job) take(t *target, i int32, lost *voxel.Bits) float64 {
	c := &t.Model.chunks[i]
	t.left[i], t.changed = t.left[i].Without(*lost), true
	j.emptied = append(j.emptied, t.frame.Box(c.Bounds(lost)))
	return volumeOf(&c.Chunk, lost)
}

func (j *job) vaporise(of ID, b burst) {
	if n := len(j.out.Dust); n > 0 && j.out.Dust[n-1].Object == of {
		j.out.Dust[n-1].Volume += b.volume
	} else {
		j.out.Dust = append(j.out.Dust, dust{of, b.volume})
	}
	if len(j.out.bursts) < j.system.config.Specks {
		j.out.bursts = append(j.out.bursts, b)
	}
}

// scar enters what a target has lost in the damage.
func (j *job) scar(t *target) {
	var scars []scar
	for i, left := range t.left {
		if left != t.Model.chunks[i].Whole {
			scars = append(scars, scar{int32(i), left})
		}
	}
	j.setWound(t.ID, t.Model.layout, scars)
	j.out.Harmed = append(j.out.Harmed, t.bounds)
	j.out.Changed, j.out.scarred = append(j.out.Changed, t.home), append(j.out.scarred, t.object)
}

// prepare meshes what has changed, and builds the records that the commit will need if streaming has not moved on.
func (j *job) prepare() {
	j.out.Changed = j.system.spread(&j.scenery, j.out.Changed)
	overlays := j.system.world.Streamer().Overlays().With(systemName, overlay{j.system, &j.scenery})
	for _, id := range j.out.Changed {
		if resident := j.view.Record(id); resident != nil {
			if record, err := overlays.Compose(j.system.open, resident); err == nil {
				j.out.prepared = append(j.out.prepared, record)
			}
		}
	}
}
