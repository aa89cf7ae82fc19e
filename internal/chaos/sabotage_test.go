package chaos

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestEveryJudgeCanFail(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs whole worlds for some seconds")
	}
	var hoard *landblock.Record
	release := make(chan struct{})
	defer close(release)
	at := func(tick int, do func(*run)) func(*run) {
		return func(r *run) {
			if r.done["tick"] == tick {
				do(r)
			}
		}
	}
	idle := func(r *run) { r.play(12) }
	for _, c := range []struct {
		verdict  string
		episode  func(*run)
		sabotage func(*run)
	}{
		{"under the terrain", idle, at(1, func(r *run) {
			ghost := get(r.solver.AddBody(rigid.BodyDef{Shape: r.source.wall, Position: r.grid.Point(9, 9, 5), Velocity: r.grid.Point(0, 0, -200), Mask: 2}))
			r.cast = append(r.cast, member{Body: ghost})
		})},
		{"sinks where no ground has loaded", idle, at(1, func(r *run) {
			lift := get(r.Physics().AddKinematic(physics.KinematicDef{Shape: r.source.wall, Position: r.grid.Point(9e3, 0, 0), Velocity: r.grid.Point(0, 0, -1)}))
			r.cast = append(r.cast, member{Body: lift})
		})},
		{"false clear", idle, at(1, func(r *run) {
			for i := range int32(81) {
				get(r.Streamer().Put(get(landblock.Prepare(r.grid, landblock.ID{I: i%9 - 4, J: i/9 - 4}, landblock.Content{}))))
			}
		})},
		{"a view answers", idle, at(12, func(r *run) {
			r.readers.questions <- question{view: get(r.Root().View())}
		})},
		{"ticks after a rollback", (*run).rollBack, func(r *run) {
			must(r.car.SetVelocity(geom.V(float64(r.done["tick"]), 0, 0), geom.Vec3{}))
		}},
		{"the replay of", func(r *run) { r.record(); idle(r) }, func(r *run) { r.Physics().Table().Gravity += 0.01 }},
		{"leak: nothing is wanted", idle, at(12, func(r *run) {
			get(r.Streamer().Put(get(landblock.Prepare(r.grid, landblock.ID{I: 999}, landblock.Content{}))))
		})},
		{"records outlive", idle, at(12, func(r *run) {
			for record := range r.Root().Records() {
				hoard = record
				r.records.add(record)
			}
		})},
		{"unexpected goroutines", idle, at(1, func(*run) { go func() { <-release }() })},
		{"panic: ", idle, at(1, func(r *run) { r.cast = nil })},
	} {
		s := settingOf(1)
		s.episodes = []func(*run){c.episode, idle}
		_, err := abuse(s, 12, t.TempDir(), c.sabotage)
		assert.ErrorContains(t, err, c.verdict, c.verdict)
	}
	assert.NotNil(t, hoard)
}
