package chaos

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/water"
)

// seaLevel floods the hollows between the hills.
const seaLevel = -1

// ponds gives a third of the landblocks two volumes, which overlap each other and overhang the borders.
func (c *country) ponds(id landblock.ID) []landblock.DataLayer {
	r := rng.New(uint64(id.I), uint64(id.J), 3)
	if r.Intn(3) > 0 {
		return nil
	}
	return get(water.Layer(
		water.Volume{Bounds: geom.Box{Min: c.grid.Point(-2, -2, -9), Max: c.grid.Point(side+2, r.Range(9, side+2), r.Range(1, 6))}},
		water.Volume{Bounds: geom.Box{Min: c.grid.Point(4, 4, -9), Max: c.grid.Point(20, side, r.Range(1, 6))}, Current: c.grid.Point(2, 1, 0), Outdoors: true},
	))
}

// flood fills, drains or reverts a box near someone.
func (r *run) flood() {
	d := &r.dice
	box := geom.BoxAround(r.nearby(5), r.grid.Point(d.Range(1, 25), d.Range(1, 25), d.Range(0.1, 6)))
	must(r.Edit(func(b *edit.Batch) {
		switch d.Intn(4) {
		case 0:
			water.Drain(b, box)
		case 1:
			water.Revert(b, box)
		default:
			water.Fill(b, water.Volume{Bounds: box, Density: d.Range(500, 2000), Current: d.Direction().Scale(float64(d.Intn(2) * 3)), Outdoors: d.Intn(2) == 0})
		}
	}))
}

// allWater lists the sea and every resident volume, so that the later counts.
func (r *run) allWater() []water.Volume {
	all := []water.Volume{{Bounds: geom.Box{Min: r.grid.Point(-1e9, -1e9, -1e9), Max: r.grid.Point(1e9, 1e9, seaLevel)}, Density: 1000, Outdoors: true}}
	records := slices.SortedFunc(r.Root().Records(), func(a, b *landblock.Record) int {
		if a.Square().Less(b.Square()) {
			return -1
		}
		return 1
	})
	var edits []water.Volume
	for _, record := range records {
		own := water.Volumes(record.Base())
		all, edits = append(all, own...), append(edits, water.Volumes(record)[len(own):]...)
	}
	return append(all, edits...)
}

// densityAt is that of the last volume that holds a point, or 0.
func densityAt(all []water.Volume, p geom.Vec3, indoors bool) float64 {
	for _, v := range slices.Backward(all) {
		if v.Bounds.Contains(geom.Box{Min: p, Max: p}) && (!v.Outdoors || !indoors) {
			return v.Density
		}
	}
	return 0
}

func (r *run) indoors(bounds geom.Box) bool {
	a, b, _ := r.grid.Split(bounds.Centre())
	cell, _ := r.CellAt(bounds.Centre())
	ground := r.GroundHeight(r.grid.Point(a, b, r.height(bounds.Max)))
	return cell.Indoor() || ground.Status == collision.Hit && ground.Distance < 0
}

// wetness returns which of the cast are in water.
func (r *run) wetness() (wet []bool) {
	for _, m := range r.cast {
		wet = append(wet, get(m.InWater()))
	}
	return wet
}

// judgeWater takes the wetness from before the tick.
func (r *run) judgeWater(wet []bool) {
	all := r.allWater()
	for i, m := range r.cast[:min(len(wet), len(r.cast))] {
		for _, e := range r.Events() {
			if e.Body == m.Body && (e.Kind == physics.WaterEntered || e.Kind == physics.WaterLeft) {
				if r.done[e.Kind.String()]++; wet[i] == (e.Kind == physics.WaterEntered) {
					failf("water: %s %d has %v twice", m.role, m.Owner().Index, e.Kind)
				}
				wet[i] = !wet[i]
			}
		}
		if wet[i] != get(m.InWater()) {
			failf("water: %s %d has changed with no event", m.role, m.Owner().Index)
		}
		at := get(m.Motion()).Position.Add(r.fate.Direction())
		want := densityAt(all, at, r.indoors(geom.Box{Min: at, Max: at}))
		if got := water.At(r.Querier, at); got.Status != collision.Unknown && got.Density != want {
			failf("water: the query at %v gives %+v, where the density is %g", at, got, want)
		}
		if m.role == loose && r.fate.Intn(8) == 0 {
			r.judgeFloat(m.Body, all)
		}
	}
}

// judgeFloat samples what a body displaces. One that is well in the water must know it, and one that sleeps with nothing near
// it must displace its own weight.
func (r *run) judgeFloat(b physics.Body, all []water.Volume) {
	now, owner := get(b.Motion()), r.Root().Owners().At(int32(b.Owner().Index))
	space := r.grid.Space()
	bounds := space.OutBox(owner.Bounds)
	if _, aboard := r.solver.Ride(b); aboard || now.State == physics.Parked || !r.Ready(bounds.Grow(1)) || r.solver.Stats().Frozen > 0 {
		return
	}
	all = slices.DeleteFunc(slices.Clone(all), func(v water.Volume) bool { return !v.Bounds.Overlaps(bounds) })
	const points = 1000
	axes, indoors, size := owner.Rot.Matrix(), r.indoors(bounds), owner.Bounds.Max.Sub(owner.Bounds.Min)
	frame, form := owner.Pieces[0].Placed(&axes, owner.Pos), owner.Pieces[0].Shape
	inside, wet, density := 0.0, 0.0, 0.0
	for i := range points {
		along := func(step float64) float64 { _, part := math.Modf(0.5 + step*float64(i)); return part }
		if p := owner.Bounds.Min.Add(size.Mul(geom.V(along(0.8191725), along(0.6710436), along(0.5497005)))); form.Contains(frame.Local(p)) {
			here := densityAt(all, space.Out(p), indoors)
			inside, wet, density = inside+1, wet+min(here, 1), density+here
		}
	}
	if wet > inside/2 && !get(b.InWater()) {
		failf("water: body %d is in water and has had no event: %+v", b.Owner().Index, now)
	}
	near := r.OverlapAll(collision.Probe{Shape: shape.Box(bounds.Grow(0.2).Half()), Position: bounds.Centre()}, collision.Filter{}, make([]collision.Answer, 2))
	if now.State == physics.Asleep && len(near.Hits) == 1 {
		r.done["asleep afloat"]++
		if own := get(r.solver.Mass(b)).Mass / form.MassProperties().Mass; math.Abs(density/inside-own) > 40 {
			failf("water: body %d of %.0f kg/m³ sleeps on nothing, where it displaces %.0f: %+v", b.Owner().Index, own, density/inside, now)
		}
	}
}

func TestTheJudgesOfWaterCanFail(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs whole worlds for some seconds")
	}
	// launch floats a raft in a pool high over the car, until it sleeps.
	launch := func(r *run) physics.Body {
		r.streamUntil("the start", func() bool { return r.Streamer().Stats().Idle() })
		pool := geom.BoxAround(r.grid.Point(16, 16, 40), geom.V(5, 5, 5))
		must(r.Edit(func(b *edit.Batch) { water.Fill(b, water.Volume{Bounds: pool}) }))
		body := get(r.solver.AddBody(rigid.BodyDef{Shape: r.source.rocks[0], Position: r.grid.Point(16, 16, 45), Density: 500}))
		r.cast = append(r.cast, member{Body: body, role: loose})
		r.streamUntil("a raft's sleep", func() bool { return r.done["asleep afloat"] > 0 })
		return body
	}
	// Each spoils the water and is judged at once, before a tick can put things right.
	for verdict, spoil := range map[string]func(*run, physics.Body){
		"sleeps on nothing": func(r *run, _ physics.Body) { must(r.Edit(func(b *edit.Batch) { b.Load(edit.Set{}) })) },
		"has had no event": func(r *run, raft physics.Body) {
			must(raft.SetPose(physics.Pose{Position: r.grid.Point(16, 16, 40)}))
			r.Physics().Table().Bodies[raft.Owner().Index].Wet = false
		},
		"has changed with no event": func(r *run, _ physics.Body) { r.judgeWater(make([]bool, len(r.cast))) },
	} {
		s := settingOf(1)
		s.episodes = []func(*run){func(r *run) {
			raft := launch(r)
			spoil(r, raft)
			r.judgeFloat(raft, r.allWater())
		}}
		_, err := abuse(s, 1, t.TempDir(), nil)
		assert.ErrorContains(t, err, verdict)
	}
}
