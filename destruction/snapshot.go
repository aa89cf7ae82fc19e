package destruction

import (
	"cmp"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
)

// snapshot is a system in a snapshot.
type snapshot struct {
	scenery *scenery
	saved   saved
	state
}

func (w *work) copy(from *work) {
	*w = work{
		w.Strikes[:0], w.Craters[:0], w.Rechecks[:0], w.Unheaped[:0], w.Shaken[:0], w.Arrived[:0], w.Overdue[:0], w.Outdated[:0],
		w.Removed[:0], w.Strains[:0],
	}
	w.add(from)
}

func (to *state) copy(from *state) {
	to.work.copy(&from.work)
	to.held.copy(&from.held)
	to.backlog, to.agreed = from.backlog, from.agreed
	to.doubts = append(to.doubts[:0], from.doubts...)
	to.pieces, to.batch, to.paidUntil = append(to.pieces[:0], from.pieces...), from.batch, from.paidUntil
}

func (s *System) save(into *snapshot) {
	into.scenery, into.saved = s.shown.Load(), s.saved
	into.copy(&s.state)
}

func (s *System) load(from *snapshot) {
	s.copy(&from.state)
	s.saved = from.saved
	s.outlooks.undone, s.outlooks.latest = max(s.outlooks.undone, s.outlooks.latest), s.world.Physics().Tick()
	next := from.scenery
	if next == nil {
		next = new(scenery)
	}
	s.shown.Store(next)
	if restored, _ := s.world.Streamer().Overlays().Get(systemName).(overlay); restored != (overlay{s, next}) {
		s.world.Streamer().RestoreOverlay(systemName, overlay{s, next})
	}
}

// stored is a snapshot in a file.
type stored struct {
	Models    []ModelDef     `wire:"Models"`
	Objects   []storedObject `wire:"Objects"`
	Damage    *delta         `wire:"Damage"`
	Pieces    []piece        `wire:"Pieces"`
	Work      work           `wire:"Work"`
	Doubts    []doubt        `wire:"Doubts"`
	Held      work           `wire:"Held"`
	Backlog   []deferred     `wire:"Backlog"`
	PaidUntil uint64         `wire:"PaidUntil"`
	// Result is that of the batch, if there is one, and Given its work. Next takes Damage to what the batch leaves.
	Due    uint64  `wire:"Due"`
	Result *result `wire:"Result"`
	Next   *delta  `wire:"Next"`
	Given  work    `wire:"Given"`
}

type storedObject struct {
	ID       ID                `wire:"ID"`
	Model    uint32            `wire:"Model"`
	Position geom.Vec3         `wire:"Position"`
	Rotation geom.Quat         `wire:"Rotation"`
	Surface  landblock.Surface `wire:"Surface"`
}

func (m *snapshot) empty() bool {
	return m.scenery.objects.Len()+m.scenery.dust.Len()+len(m.pieces)+len(m.doubts) == 0 && m.scenery.hash|m.paidUntil|m.backlog.hash == 0 && m.batch == nil && m.work.empty() && m.held.empty()
}

// encode waits for the batch.
func (m *snapshot) encode() any {
	if m.empty() {
		return nil
	}
	all, err := between(damage{}, m.scenery.damage)
	if err != nil {
		return stored{} // which decode refuses
	}
	s := stored{Damage: all, Pieces: m.pieces, Work: m.work, Doubts: m.doubts, Held: m.held, Backlog: m.backlog.list(), PaidUntil: m.paidUntil}
	numbers := map[*Model]uint32{}
	for _, o := range m.scenery.objects.All {
		if _, ok := numbers[o.Model]; !ok {
			numbers[o.Model], s.Models = uint32(len(s.Models)), append(s.Models, o.Model.def)
		}
		s.Objects = append(s.Objects, storedObject{o.ID, numbers[o.Model], o.Position, o.Rotation, o.Surface})
	}
	switch {
	case m.batch == nil:
	case m.batch.result().failed != nil:
		s.Work = m.batch.work.followedBy(&m.work)
	default:
		s.Due, s.Given, s.Result = m.batch.due, m.batch.work, m.batch.result()
		s.Next, _ = between(m.scenery.damage, s.Result.next) // without it, decode refuses the rest
	}
	return s
}

func (s *System) decode(read func(into any) error) (*snapshot, error) {
	var from stored
	if err := read(&from); err != nil || from.Damage == nil || (from.Result == nil) != (from.Next == nil) {
		return nil, cmp.Or(err, wire.ErrCorrupt)
	}
	m := &snapshot{scenery: new(scenery), state: state{pieces: from.Pieces, work: from.Work, doubts: from.Doubts, held: from.Held, paidUntil: from.PaidUntil}}
	m.backlog, m.agreed = backlogOf(from.Backlog), &m.scenery.damage
	if err := s.rebuild(&from, m); err != nil {
		return nil, fmt.Errorf("its destruction: %w", err)
	}
	return m, nil
}

func (s *System) rebuild(from *stored, m *snapshot) (err error) {
	models := make([]*Model, len(from.Models))
	for i, def := range from.Models {
		if models[i], err = NewModel(def); err != nil {
			return err
		}
	}
	for _, o := range from.Objects {
		if uint64(o.Model) >= uint64(len(models)) {
			return wire.ErrCorrupt
		}
		if _, err := s.place(m.scenery, Object{o.ID, models[o.Model], o.Position, o.Rotation, o.Surface}); err != nil {
			return err
		}
	}
	for _, p := range from.Pieces {
		if err := p.Lump.check(); err != nil {
			return err
		}
	}
	for i := range from.Backlog {
		if err := checkLoose(from.Backlog[i].Loose); err != nil {
			return err
		}
	}
	if err = from.Damage.check(); err == nil {
		err = from.Damage.applyTo(&m.scenery.damage)
	}
	var sites []landblock.ID
	for at := range m.scenery.sites.All {
		sites = append(sites, at.id())
	}
	for at := range m.scenery.homes.All {
		sites = append(sites, at.id())
	}
	s.spread(m.scenery, sites)
	if r := from.Result; r != nil && err == nil {
		r.next, m.batch = m.scenery.damage, &batch{due: from.Due, work: from.Given, result: func() *result { return r }}
		if err = cmp.Or(from.Next.check(), checkLoose(r.Loose), checkStandIns(r.StandIns)); err == nil {
			err = from.Next.applyTo(&r.next)
		}
	}
	return err
}
