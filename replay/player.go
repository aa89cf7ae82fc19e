package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/water"
)

// ErrUnverifiable is wrapped by the error for playing a recording from another version of the simulation.
var ErrUnverifiable = errors.New("it cannot be verified")

// DivergedError is the error for a tick whose hash is not the one that was recorded.
type DivergedError struct{ Tick uint64 }

func (d DivergedError) Error() string {
	return fmt.Sprintf("the replay differs from the recording at tick %d", d.Tick)
}

// Player runs a recording again, in a world of its own, and checks the hash after each tick.
type Player struct {
	*decoder
	recording *Recording
	// first is the source that the recording starts on, and era that of the player's world.
	first landblock.Source
	era   era
	tick  uint64
	// next is the chunk to play after what is left of log.
	next int
	log  *wire.Reader
}

// Play returns a player at the start of the recording. source must be the one that it was made on, or nil if there
// was none; ctx is for loading from it.
func (r *Recording) Play(ctx context.Context, source landblock.Source) (*Player, error) {
	lock := &r.file.lock
	if !lock.Verifiable() {
		return nil, fmt.Errorf("%w: it was made with version %d of the simulation, and this is version %d", ErrUnverifiable, lock.Simulation, physics.SimulationVersion)
	}
	if err := lock.check(source, lock.Layout.Grid); err != nil {
		return nil, err
	}
	p := &Player{decoder: newDecoder(ctx, r.file, source), recording: r, first: source}
	return p, p.guarded(func() error { return p.jump(0) })
}

// Tick returns the number of ticks that have been played.
func (p *Player) Tick() uint64 { return p.tick }

// Root returns the player's root, to query. Ask again after seeking.
func (p *Player) Root() *collision.Root { return p.root }

// Physics returns the player's simulation, to read. Ask again after seeking.
func (p *Player) Physics() *physics.World { return p.world }

// guarded turns the panic that a forged state could cause into an error. Checksums catch any other damage.
func (p *Player) guarded(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: after tick %d: %v", ErrFormat, p.tick, cause)
		}
	}()
	return do()
}

// Seek goes to just after a tick, forward or back, from the nearest keyframe. The error is a [DivergedError] if a tick on
// the way differs.
func (p *Player) Seek(tick uint64) error {
	if tick > p.recording.Ticks() {
		return fmt.Errorf("%w: the recording has %d ticks, so no tick %d", collision.ErrArgument, p.recording.Ticks(), tick)
	}
	from := 0
	for i, c := range p.chunks {
		if c.kind == keyChunk && c.tick <= tick || c.kind == jumpChunk && c.tick < tick {
			from = i
		}
	}
	return p.guarded(func() (err error) {
		if tick <= p.tick || from >= p.next {
			err = p.jump(from)
		}
		for more := true; err == nil && more && p.tick < tick; {
			more, err = p.advance()
		}
		return err
	})
}

// seekInputs goes to just before a tick, with the changes that precede it made.
func (p *Player) seekInputs(tick uint64) error {
	if err := p.Seek(tick - 1); err != nil {
		return err
	}
	return p.guarded(func() (err error) {
		for more := true; err == nil && more && !p.atTick(); {
			more, err = p.advance()
		}
		return err
	})
}

func (p *Player) atTick() bool {
	if p.log == nil {
		return false
	}
	ahead := *p.log
	name := next[string](&ahead)
	return name == stepEntry
}

// Finish plays all that is left, every tick of it, and returns the last hash. The error is a [DivergedError] if a tick
// differs.
func (p *Player) Finish() (hash uint64, err error) {
	err = p.guarded(func() (err error) {
		for more := true; more && err == nil; {
			more, err = p.advance()
		}
		return err
	})
	if hash = p.hash(); err == nil && p.recording.whole && hash != p.recording.last {
		err = DivergedError{p.tick + 1}
	}
	return hash, err
}

// jump puts the world in the state of a chunk.
func (p *Player) jump(index int) error {
	c := &p.chunks[index]
	var tuning int
	var systems []string
	if err := p.read(&p.codec, c, &tuning, nil, &systems); err != nil {
		return err
	}
	switched, err := p.enterEra(c)
	if err != nil {
		return err
	}
	if p.world == nil || switched || p.world.Table().Tuning() != tuning || !slices.Equal(systems, p.world.Systems(physics.Deterministic)) {
		if err := p.open(tuning, systems); err != nil {
			return err
		}
	}
	var snapshot *physics.Snapshot
	if err := p.read(&p.codec, c, nil, &snapshot); err != nil {
		return err
	}
	p.tick, p.next, p.log = c.tick, index+1, nil
	return p.world.Restore(snapshot)
}

// enterEra takes the source that a state is on, and reports whether that is another.
func (p *Player) enterEra(c *chunk) (bool, error) {
	plain, err := p.plain(c)
	if err != nil {
		return false, err
	}
	r, now, source := p.codec.Reader(plain), era{Lock: p.lock}, p.first
	for range 3 {
		r.Read(nil) // the tuning, the snapshot and the systems
	}
	if r.More() {
		now = next[era](r)
	}
	if err := readError(r); err != nil {
		return false, err
	}
	if now.Switches > uint64(len(p.recording.Next)) {
		return false, fmt.Errorf("%w: by tick %d the world had made switch %d, to a source with the hash %016x, and %d next sources were given",
			ErrWrongWorld, c.tick, now.Switches, now.Lock.Content, len(p.recording.Next))
	} else if now.Switches > 0 {
		source, now.Lock.World = p.recording.Next[now.Switches-1], fmt.Sprintf("the source of switch %d", now.Switches)
		if err := now.Lock.check(source, now.Lock.Layout.Grid); err != nil {
			return false, err
		}
	}
	switched := now.Switches != p.era.Switches
	p.source, p.era = source, now
	return switched, nil
}

// open makes a new world, with the given deterministic systems in order.
func (p *Player) open(subSteps int, systems []string) (err error) {
	manifests, _ := p.source.(landblock.Manifests)
	if p.root, err = collision.NewRoot(p.era.Lock.Layout, manifests); err != nil {
		return err
	}
	if p.world, err = physics.New(p.root, physics.Config{}); err != nil {
		return err
	}
	p.commands = nil
	for _, name := range systems {
		if name == rigid.SystemName {
			err = rigid.AttachCommand{World: p.world, Models: p.recording.Models, SubSteps: subSteps}.Run()
		} else {
			err = p.addSystem(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Player) addSystem(name string) error {
	add := p.recording.Systems[name]
	if add == nil && name == water.SystemName {
		add = water.Attach
	}
	if add == nil {
		return fmt.Errorf("%w: it needs the game's system %q, which Recording.Systems does not have", ErrUnverifiable, name)
	}
	return add(p.world)
}

// advance plays one entry of the log, or starts on a chunk. It reports false at the end.
func (p *Player) advance() (bool, error) {
	if p.log != nil && p.log.More() {
		return true, p.entry(next[string](p.log))
	}
	if p.next == len(p.chunks) {
		return false, nil
	}
	c := &p.chunks[p.next]
	if c.kind == jumpChunk {
		return true, p.jump(p.next)
	}
	if p.next++; c.kind != logChunk {
		return true, p.ctx.Err()
	}
	plain, err := p.plain(c)
	p.log = p.codec.Reader(plain)
	p.log.Read(nil) // the hashes
	return true, errors.Join(err, readError(p.log), p.ctx.Err())
}

func (p *Player) entry(name string) (err error) {
	switch name {
	case tickEntry:
		return p.endTick()
	case stepEntry:
		return p.world.Step()
	case commitEntry:
		err = p.commit(next[landblock.ID](p.log), next[*landblock.Record](p.log))
	case systemEntry:
		err = p.addSystem(next[string](p.log))
	default:
		err = p.command(name)
	}
	if err = cmp.Or(readError(p.log), err); err != nil {
		return fmt.Errorf("after tick %d: %w", p.tick, err)
	}
	return nil
}

func next[T any](r *wire.Reader) (value T) {
	r.Read(&value)
	return value
}

// command fills in a copy of the world's own command of that name, and runs it. Handles come out the same each time, so
// later commands find them.
func (p *Player) command(name string) error {
	if p.commands[name] == nil { // it may belong to a system that is new
		p.commands = map[string]collision.Command{}
		for _, c := range append(p.world.Commands(), rigid.AttachCommand{World: p.world, Models: p.recording.Models}) {
			p.commands[c.Name()] = c
		}
	}
	if p.commands[name] == nil {
		return fmt.Errorf("%w: it calls %q, which this program does not know", ErrFormat, name)
	}
	blank := reflect.Indirect(reflect.ValueOf(p.commands[name]))
	filled := reflect.New(blank.Type())
	filled.Elem().Set(blank)
	p.log.Read(filled.Interface())
	if err := readError(p.log); err != nil {
		return err
	}
	return filled.Interface().(collision.Command).Run()
}

// hash returns that of the player's world, which nothing else is changing.
func (p *Player) hash() uint64 {
	hash, _ := p.world.Hash()
	return hash
}

func (p *Player) endTick() error {
	p.tick++
	if p.hash() != p.recording.hashes[p.tick-1] {
		return DivergedError{p.tick}
	}
	return nil
}

func (p *Player) commit(id landblock.ID, b *landblock.Record) (err error) {
	if p.log.Err() != nil {
		return nil //nolint:nilerr // entry reports it, as damage to the file
	}
	var publication staging.Publication
	if b == nil {
		err = publication.Retire(p.root, id)
	} else {
		err = publication.Admit(p.root, b)
	}
	if err == nil {
		_, err = publication.Finish()
	}
	return err
}
