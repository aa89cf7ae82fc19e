package chaos

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

// agent is as tall as any of the cast gets. It is wide, so that tiles are quick to build.
var agent = nav.MapDef{Character: physics.CharacterDef{Radius: 0.9, Height: 2}, Materials: map[uint16]float64{icy.Material: 3}, MaxDrop: 2}

// marks is the links and volumes that the map has. One whose id is 0 is not there.
type marks struct {
	links   [4]nav.Link
	volumes [4]nav.Volume
}

// ground returns the map, whose handle a snapshot in a file does not hold.
func (r *run) ground() nav.Map { return r.ways.Maps()[0] }

// onTerrain puts a point on the terrain, if that is known.
func (r *run) onTerrain(p geom.Vec3) geom.Vec3 {
	return p.Sub(r.grid.Point(0, 0, r.GroundHeight(p).Distance))
}

// send gives a character a goal near at hand or far away, stops it, or takes it across a link.
func (r *run) send() {
	m, d := r.anyone(), &r.dice
	if m.role != walker {
		m = &r.cast[theHero]
	}
	c := physics.Character{Body: m.Body}
	goal := get(c.Position()).Add(r.grid.Point(d.Range(-8, 8), d.Range(-8, 8), 0))
	switch d.Intn(8) {
	case 0:
		must(r.ways.Stop(c))
		return
	case 1:
		must(r.ways.Resume(c))
		return
	case 2:
		goal = r.destination()
	}
	must(r.ground().Send(c, nav.Goal{Position: r.onTerrain(goal), Speed: d.Range(1, 12), Radius: d.Range(0.1, 2)}))
}

// link puts, moves or removes one.
func (r *run) link() {
	d := &r.dice
	k, from := d.Intn(len(r.links)), r.onTerrain(r.nearby(4))
	if r.links[k] = (nav.Link{}); d.Intn(4) == 0 {
		must(r.ground().RemoveLink(uint64(k + 1)))
		return
	}
	r.links[k] = nav.Link{
		ID: uint64(k + 1), From: from, To: r.onTerrain(from.Add(r.grid.Point(d.Range(-8, 8), d.Range(-8, 8), 0))),
		Kind: [...]nav.LinkKind{nav.Custom, nav.Climb, nav.Jump, nav.Drop}[d.Intn(4)], Cost: d.Range(0.05, 1), OneWay: d.Intn(2) == 0,
	}
	must(r.ground().PutLink(r.links[k]))
}

// fence puts, moves, switches or removes a volume.
func (r *run) fence() {
	d := &r.dice
	k := d.Intn(len(r.volumes))
	v := &r.volumes[k]
	if d.Intn(4) == 0 {
		*v = nav.Volume{}
		must(r.ground().RemoveVolume(uint64(k + 1)))
		return
	}
	if v.ID == 0 || d.Intn(2) == 0 {
		*v = nav.Volume{ID: uint64(k + 1), Position: r.onTerrain(r.nearby(8)), Half: geom.V(d.Range(0, 4), d.Range(0, 4), d.Range(0, 4)), Rotation: d.Rotation()}
	}
	v.Cost = [...]float64{nav.Forbidden, 1, 10}[d.Intn(3)]
	must(r.ground().PutVolume(*v))
}

// judgeWalkers fails on a walker that is not of the cast, or whose path is not in the world.
func (r *run) judgeWalkers() {
	for _, e := range r.ways.AppendEvents(nil) {
		r.done["walker "+e.Kind.String()]++
	}
	for c := range r.ways.Walkers {
		progress := r.ways.Progress(c, nil)
		r.done["walker "+progress.Activity.String()]++
		if !slices.ContainsFunc(r.cast, func(m member) bool { return m.Body == c.Body }) {
			failf("navigation: owner %d has a goal, and was given none", c.Owner().Index)
		}
		for _, p := range progress.Ahead {
			if height := r.height(p); !p.Finite() || height < floor || height > ceiling {
				failf("navigation: the path of character %d goes through %v", c.Owner().Index, p)
			}
		}
	}
}

// judgeMesh compares the map, which has followed all that has happened, with one that is built afresh.
func (r *run) judgeMesh() {
	r.note("map afresh")
	fresh := get(r.ways.AddMap(agent))
	for k := range r.links {
		if r.links[k].ID != 0 {
			must(fresh.PutLink(r.links[k]))
		}
		if r.volumes[k].ID != 0 {
			must(fresh.PutVolume(r.volumes[k]))
		}
	}
	must(r.ways.Settle(context.Background()))
	got, want := r.ground().Mesh(), fresh.Mesh()
	must(fresh.Remove())
	r.done["tile compared"] += r.ways.Stats().Tiles
	if got.Hash() != want.Hash() {
		// The first edit of a landblock's terrain puts all of it on a finer grid, with the same surface. Tiles that the edit did
		// not touch are rightly kept, and differ from fresh ones by rounding.
		r.note("mesh differs in its bits")
		if a, b := outline(got), outline(want); !slices.EqualFunc(a, b, alike) {
			failf("navigation: the mesh, of %d points, is not the one of %d that is built afresh", len(a), len(b))
		}
	}
	var query nav.Query
	var paths [2]nav.Path
	for _, m := range r.cast {
		from := r.onTerrain(get(m.Position()))
		to := r.onTerrain(from.Add(r.grid.Point(r.fate.Range(-30, 30), r.fate.Range(-30, 30), 0)))
		if query.Path(got, from, to, &paths[0]) != query.Path(want, from, to, &paths[1]) || !slices.EqualFunc(paths[0].Points, paths[1].Points, alike) {
			failf("navigation: the path from %v to %v is %v, and on a fresh mesh %v", from, to, paths[0].Points, paths[1].Points)
		}
		r.done["path "+paths[0].Status.String()]++
	}
}

func alike(a, b geom.Vec3) bool { return a.Sub(b).Len() < 1e-3 }

// outline lists the corners and the cost of each piece of a mesh, and the ends and the cost of each link.
func outline(mesh nav.Mesh) (points []geom.Vec3) {
	everywhere := geom.Box{}.Grow(extent)
	mesh.EachQuad(everywhere, func(q nav.Quad) { points = append(append(points, q.Corners[:]...), geom.V(q.Cost, 0, 0)) })
	mesh.EachLink(everywhere, func(l nav.Link) { points = append(points, l.From, l.To, geom.V(l.Cost, 0, 0)) })
	return points
}

func TestTheJudgesOfNavigationCanFail(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs whole worlds for some seconds")
	}
	for verdict, spoil := range map[string]func(*run){
		"built afresh": func(r *run) {
			get(r.Streamer().PutStatic(landblock.ID{}, landblock.Static{Shape: r.source.wall, Position: r.onTerrain(r.grid.Point(16, 9, 0))}))
			r.Root().TakeChanges()
			r.judgeMesh()
		},
		"was given none": func(r *run) {
			must(r.ground().Send(get(r.AddCharacter(physics.CharacterDef{})), nav.Goal{}))
			r.judgeWalkers()
		},
	} {
		s := settingOf(1)
		s.episodes = []func(*run){func(r *run) {
			r.streamUntil("the start", func() bool { return r.Streamer().Stats().Idle() })
			r.judgeMesh()
			r.note("sound so far")
			spoil(r)
		}}
		done, err := abuse(s, 1, t.TempDir(), nil)
		assert.ErrorContains(t, err, verdict)
		assert.Positive(t, done["sound so far"])
	}
}
