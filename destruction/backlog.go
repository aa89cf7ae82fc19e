package destruction

import (
	"cmp"
	"errors"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

// What marked statics a landblock has, and what anything in it stands on, is known only while it is resident. So what
// would affect those waits in a backlog, and is worked out when the landblock arrives. Doing any of it twice does no harm.

// maxVoids is how many a landblock lists before it joins them.
const maxVoids = 64

// deferred is what waits for one landblock. Once it is in a backlog it is immutable.
type deferred struct {
	Home   landblock.ID `wire:"Home"`
	Blasts []lateBlast  `wire:"Blasts"`
	// Voids are where support may have gone. So are the source's statics with Keys, and the terrain in each of Sculpted.
	Voids    []geom.Box      `wire:"Voids"`
	Keys     []landblock.Key `wire:"Keys"`
	Sculpted []sculpting     `wire:"Sculpted"`
	// Bed holds rubble that may have been laid on what has gone. It is the zero box if there is none.
	Bed geom.Box `wire:"Bed"`
	// Version is the hash of the content that its rubble and the added objects in Resting were last seen on, or 0.
	// Patched is true once it has arrived with other content.
	Version uint64 `wire:"Version"`
	Resting []ID   `wire:"Resting"`
	Patched bool   `wire:"Patched"`
	// Loose and Strains are the pieces that were moving and the collapses that were under way when another server saved it, or
	// when this one gave it up.
	Loose   []loose  `wire:"Loose"`
	Strains []strain `wire:"Strains"`

	hash uint64 `wire:"-"`
}

// lateBlast is one that has yet to carve a landblock's marked statics, apart from those that have been reset since.
type lateBlast struct {
	Position geom.Vec3 `wire:"Position"`
	Radius   float64   `wire:"Radius"`
	Spared   []ID      `wire:"Spared"`
}

// sculpting is an edit of absent terrain. That was at most Raised over the source's, or if it was Levelled over height 0.
type sculpting struct {
	// Area is local, in the inner axes.
	Area     geom.Box `wire:"Area"`
	Raised   float64  `wire:"Raised"`
	Levelled bool     `wire:"Levelled"`
}

// due reports whether there is anything to work out.
func (d *deferred) due() bool {
	return d != nil && (len(d.Blasts)+len(d.Voids)+len(d.Keys)+len(d.Sculpted)+len(d.Loose)+len(d.Strains) > 0 || d.Patched || d.Bed != geom.Box{})
}

func (d *deferred) mark() uint64 {
	if d == nil {
		return 0
	}
	return d.hash
}

// appended never writes to the list that it is given, which may be shared.
func appended[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(slices.Clip(list), item)
}

func (d *deferred) addBlast(b lateBlast) {
	same := func(other lateBlast) bool {
		return other.Position == b.Position && other.Radius == b.Radius && slices.Equal(other.Spared, b.Spared)
	}
	if !slices.ContainsFunc(d.Blasts, same) {
		d.Blasts = append(slices.Clip(d.Blasts), b)
	}
}

func (d *deferred) addVoid(box geom.Box) {
	if slices.ContainsFunc(d.Voids, func(other geom.Box) bool { return other.Contains(box) }) {
		return
	}
	if last := len(d.Voids) - 1; last+1 >= maxVoids {
		d.Voids, box = d.Voids[:last], box.Union(d.Voids[last])
	}
	d.Voids = appended(d.Voids, box)
}

func (d *deferred) addSculpting(s sculpting) {
	if last := len(d.Sculpted) - 1; last+1 >= maxVoids {
		was := d.Sculpted[last]
		d.Sculpted, s = d.Sculpted[:last], sculpting{s.Area.Union(was.Area), max(s.Raised, was.Raised), s.Levelled || was.Levelled}
	}
	d.Sculpted = appended(d.Sculpted, s)
}

func (d *deferred) addBed(box geom.Box) { d.Bed = box.Union(cmp.Or(d.Bed, box)) }

// add takes in what is due of another.
func (d *deferred) add(more *deferred) {
	for _, b := range more.Blasts {
		d.addBlast(b)
	}
	for _, box := range more.Voids {
		d.addVoid(box)
	}
	for _, s := range more.Sculpted {
		d.addSculpting(s)
	}
	if more.Bed != (geom.Box{}) {
		d.addBed(more.Bed)
	}
	d.Loose, d.Strains = slices.Concat(d.Loose, more.Loose), slices.Concat(d.Strains, more.Strains)
	if d.Keys = union(d.Keys, more.Keys); more.Patched {
		d.Patched, d.Resting = true, union(d.Resting, more.Resting)
	}
}

func union[T ~uint64](a, b []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func hashBox(box geom.Box) uint64 {
	return rng.Hash(hashPose(box.Min, geom.Quat{}), hashPose(box.Max, geom.Quat{}))
}

func hashIDs[T ~uint64](sum uint64, ids []T) uint64 {
	for _, id := range ids {
		sum = rng.Hash(sum, uint64(id))
	}
	return sum
}

func (d *deferred) sum() uint64 {
	bit := func(b bool) uint64 {
		if b {
			return 1
		}
		return 0
	}
	sum := hashIDs(hashIDs(rng.Hash(uint64(placeOf(d.Home)), d.Version, bit(d.Patched), hashBox(d.Bed)), d.Keys), d.Resting)
	for _, b := range d.Blasts {
		sum = hashIDs(rng.Hash(sum, hashPose(b.Position, geom.Quat{X: b.Radius})), b.Spared)
	}
	for _, box := range d.Voids {
		sum = rng.Hash(sum, hashBox(box))
	}
	for _, s := range d.Sculpted {
		sum = rng.Hash(sum, hashBox(s.Area), hashPose(geom.V(s.Raised, 0, 0), geom.Quat{}), bit(s.Levelled))
	}
	for _, each := range d.Loose {
		if l := each.Lump; l != nil { // it may have yet to be checked
			sum = rng.Hash(sum, l.ID, hashPose(l.Position, l.Rotation), hashPose(each.Velocity, geom.Quat{}), hashPose(each.Spin, geom.Quat{}))
		}
	}
	return hashStrains(sum, d.Strains)
}

// backlog is all that waits for landblocks. Like damage, it is copied to be changed.
type backlog struct {
	blocks persist.Map[place, *deferred]
	hash   uint64
}

func backlogOf(all []deferred) (b backlog) {
	for _, d := range all {
		b.set(d)
	}
	return b
}

func (b *backlog) list() (all []deferred) {
	for _, d := range b.blocks.All {
		all = append(all, *d)
	}
	return all
}

// of returns a copy of what waits for a landblock, which may be nothing.
func (b *backlog) of(id landblock.ID) deferred {
	if d := b.blocks.Get(placeOf(id)); d != nil {
		return *d
	}
	return deferred{Home: id}
}

func (b *backlog) set(d deferred) {
	at, now := placeOf(d.Home), &d
	if d.hash = d.sum(); !d.due() && d.Version == 0 {
		now = nil
	}
	b.hash += now.mark() - b.blocks.Get(at).mark()
	b.blocks.Set(at, now)
}

// add takes in what is due of more for a landblock.
func (b *backlog) add(more *deferred) {
	d := b.of(more.Home)
	d.add(more)
	b.set(d)
}

// spare keeps the blasts that wait from an object.
func (b *backlog) spare(id ID) {
	for _, was := range b.blocks.All {
		d := *was
		d.Blasts = slices.Clone(d.Blasts)
		for i := range d.Blasts {
			d.Blasts[i].Spared = appended(d.Blasts[i].Spared, id)
		}
		if len(d.Blasts) > 0 {
			b.set(d)
		}
	}
}

// dropPieces drops those of an object that wait.
func (b *backlog) dropPieces(id ID) {
	for _, was := range b.blocks.All {
		if d := *was; len(d.Loose) > 0 {
			d.Loose = slices.DeleteFunc(slices.Clone(d.Loose), func(l loose) bool { return l.Lump.Object == id })
			b.set(d)
		}
	}
}

func (s *System) resident(box geom.Box) bool {
	return s.search().Known(s.space.InBox(box), collision.Fixed)
}

func (s *System) search() *collision.Searcher { return s.world.Root().Searcher() }

// eachAbsent yields the landblocks that are not resident and may have statics in a box, each with its part of the box.
// It leaves out those that reach in from afar over another that is not resident, which only that one can name.
func (s *System) eachAbsent(box geom.Box, yield func(landblock.ID, geom.Box)) {
	if s.resident(box) {
		return
	}
	search, inner := s.search(), s.space.InBox(box)
	for id := range s.space.Under(inner.Grow(search.Overhang())).All {
		reach := geom.Box{Min: geom.V(0, inner.Min.Y, 0), Max: geom.V(s.space.Size, inner.Max.Y, s.space.Size)}
		part := common(inner, reach.Shift(s.space.Origin(id)).Grow(search.Overhang()))
		if search.Whole(id) {
			s.eachAbsentVisitor(search.Record(id), box, yield)
		} else if !part.Empty() && !search.Known(part, collision.Fixed) {
			yield(s.space.OutID(id), s.space.OutBox(part))
		}
	}
}

func (s *System) eachAbsentVisitor(host *landblock.Record, box geom.Box, yield func(landblock.ID, geom.Box)) {
	for _, v := range host.Visits() {
		if part := common(s.space.InBox(box), v.Bounds.Shift(s.space.Origin(host.Square()))); !part.Empty() && !s.search().Whole(v.Home) {
			yield(s.space.OutID(v.Home), s.space.OutBox(part))
		}
	}
}

func common(a, b geom.Box) geom.Box { return geom.Box{Min: a.Min.Max(b.Min), Max: a.Max.Min(b.Max)} }

// deferVoid has what is not resident in some boxes looked at when it arrives.
func (s *System) deferVoid(boxes ...geom.Box) {
	for _, box := range boxes {
		s.eachAbsent(box.Grow(voxel.Gap), s.addVoid)
	}
}

func (s *System) addVoid(home landblock.ID, box geom.Box) {
	d := s.backlog.of(home)
	d.addVoid(box)
	s.backlog.set(d)
}

// doubtRubble has a later batch thaw the rubble in a box that lies on nothing.
func (s *System) doubtRubble(home landblock.ID, box geom.Box) {
	d := s.backlog.of(home)
	d.addBed(box)
	s.backlog.set(d)
	s.call(home)
}

// reachOf returns a box around all that a blast may carve of marked statics.
func (s *System) reachOf(b lateBlast) geom.Box {
	var radii float64
	for i := range s.config.Materials {
		radii = max(radii, s.config.Materials[i].reach())
	}
	return (&Blast{Position: b.Position, Radius: b.Radius}).bounds(radii)
}

// blastAdder returns a function that has a blast wait for a landblock, unless that is another server's.
func (s *System) blastAdder(b lateBlast) func(landblock.ID, geom.Box) {
	return func(home landblock.ID, _ geom.Box) {
		if d := s.backlog.of(home); s.gate().Check(home) == nil {
			d.addBlast(b)
			s.backlog.set(d)
		}
	}
}

// ready reports whether what waits for a landblock can be worked out now.
func (s *System) ready(id landblock.ID) bool {
	return s.backlog.blocks.Get(placeOf(id)).due() && s.search().Whole(s.space.InID(id)) && s.gate().Check(id) == nil
}

// call has the next batch take up what waits for a landblock, if it can.
func (s *System) call(id landblock.ID) {
	if s.ready(id) && !slices.Contains(s.work.Arrived, id) {
		s.work.Arrived = append(s.work.Arrived, id)
	}
}

// exchangeBacklog is for a batch that is about to begin. It defers what that cannot do, and takes up what it now can.
func (s *System) exchangeBacklog() (err error) {
	for i := range s.work.Overdue { // from a save, or from a batch that failed
		s.backlog.add(&s.work.Overdue[i])
		s.call(s.work.Overdue[i].Home)
	}
	arrived := s.work.Arrived
	s.work.Overdue, s.work.Arrived = nil, nil
	for _, id := range sortedIDs(arrived) {
		if s.ready(id) {
			err = errors.Join(err, s.takeUp(s.backlog.of(id)))
		}
	}
	for _, each := range s.work.Strikes {
		b := lateBlast{Position: each.Position, Radius: each.Radius}
		s.eachAbsent(s.reachOf(b), s.blastAdder(b))
	}
	for _, c := range s.work.Craters {
		s.deferVoid(s.column(c))
	}
	return err
}

// takeUp moves what is due from the backlog to the work, and passes it on to the absent landblocks that the one which has come names.
func (s *System) takeUp(d deferred) error {
	record := s.search().Record(s.space.InID(d.Home))
	s.backlog.set(deferred{Home: d.Home, Version: d.Version})
	s.resumeStrains(d.Strains)
	pieces := d.Loose
	d.Loose, d.Strains = nil, nil
	s.work.Overdue = append(s.work.Overdue, d)
	for _, b := range d.Blasts {
		s.eachAbsentVisitor(record, s.reachOf(b), s.blastAdder(b))
	}
	for _, box := range d.Voids {
		s.eachAbsentVisitor(record, box, s.addVoid)
	}
	for _, each := range d.Sculpted {
		s.eachAbsentVisitor(record, each.before(record).bounds(), s.addVoid)
	}
	for _, key := range d.Keys {
		if box, ok := boundsOf(record.Base(), key); ok {
			s.deferVoid(box)
		}
	}
	return s.spawn(s.unearthed(pieces))
}

// checkDeferred is for one that was read.
func (s *System) checkDeferred(d *deferred) error {
	fine := d.Home.InWorld() && len(d.Voids) <= maxVoids && len(d.Sculpted) <= maxVoids && s.allBounded(slices.Concat([]geom.Box{d.Bed}, d.Voids, boxesOf(d.Strains)))
	for _, b := range d.Blasts {
		fine = fine && s.checkBlast(Blast{Position: b.Position, Radius: b.Radius}) == nil
	}
	for _, each := range d.Sculpted {
		fine = fine && each.Area.Min.Within(2*s.space.Size) && each.Area.Max.Within(2*s.space.Size) && each.Raised >= 0 && each.Raised <= 4*landblock.MaxHeight
	}
	if !fine {
		return badArgument("what waits for landblock %v is out of range", d.Home)
	}
	return checkLoose(d.Loose)
}

// allBounded reports whether boxes that were read are in the world, and no wider than the objects of a landblock may be.
func (s *System) allBounded(boxes []geom.Box) bool {
	return !slices.ContainsFunc(boxes, func(box geom.Box) bool {
		box = s.space.InBox(box)
		return !s.space.Holds(box.Min) || !s.space.Holds(box.Max) || s.space.Under(box).Count() > 4*maxSpan*maxSpan
	})
}
