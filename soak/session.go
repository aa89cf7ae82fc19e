package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/edit"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// The frames of a stop. The observer waits where it arrived, travels, waits for the last edit, and is still.
// Nothing waits for the streamer. The steps are only far enough apart that a slow machine finishes each before the
// next, and so counts the same work as a fast one.
const (
	arrivalFrames, travelFrames, closingFrames = 72, 120, 48
	// dwellFrames is the whole of a stop, unless its path is longer than travelFrames. The last stillFrames are still.
	dwellFrames, stillFrames = arrivalFrames + travelFrames + closingFrames, 30

	// Each of replacedCount landblocks is raised in turn, and then each is restored.
	replacedCount, replaceEvery = 4, 12
	// Then a crate is put in a landblock and moved, and the landblock is reloaded.
	crateFrame, crateMoves, crateEvery               = arrivalFrames + (2*replacedCount+1)*replaceEvery, 4, 6
	crateHalf                                        = 0.3
	crateKey                           landblock.Key = 0x736f616b_63726174

	// frameTime is rounded up, so that every frame runs one tick.
	frameTime = time.Second/physics.TickRate + 1
)

// session is one opening of the world.
type session struct {
	config   Config
	source   *editedSource
	world    *terrane.World
	observer *streamer.Observer
	crowd    *crowd
	// van is that of this stop, or nil.
	van *van
	// guide is that of this stop, or nil.
	guide *guide
	// due is when the next frame starts.
	due   time.Time
	watch stopwatch
	// visiting is the number of the stop, or 0 once the world has been reopened.
	visiting int
}

// soak tours the route, and then confirms or clears the failures of timed gates.
func (s *session) soak(ctx context.Context, route []stop, report *Report) error {
	trials, err := s.tour(ctx, route, report)
	if err != nil {
		return err
	}
	if err := s.confirm(ctx, trials, report); err != nil {
		return err
	}
	if s.config.clock != nil {
		return nil // a test's clock cannot time a publication
	}
	flatness, err := flatnessGate(ctx, s.source.inner, route[0].home, s.config.Streaming.Clock)
	if err != nil {
		return fmt.Errorf("%v: flatness: %w", route[0], err)
	}
	report.Checkpoints[0].setGates(flatness)
	return nil
}

// tour visits every stop once.
func (s *session) tour(ctx context.Context, route []stop, report *Report) (trials []*trial, err error) {
	if s.config.Record != nil {
		recorder, failed := replay.Record(s.world, s.config.Record, replay.Config{World: s.config.World})
		if failed != nil {
			return nil, failed
		}
		defer func() { err = errors.Join(err, recorder.Close()) }()
	}
	if s.crowd, err = newCrowd(s.world, s.config.Seed); err != nil {
		return nil, err
	}
	var all publications
	for _, stop := range route {
		v, err := s.visit(ctx, stop, &all)
		if err != nil {
			return nil, err
		}
		t := newTrial(v, s.config)
		checkpoint := v.checkpoint(s)
		arrival, err := s.overtime(ctx, v)
		if err = errors.Join(err, s.dismissGuide()); err != nil {
			return nil, fmt.Errorf("%v, after its checkpoint: %w", stop, err)
		}
		v.finish(s, &checkpoint)
		checkpoint.Gates = slices.Concat(v.streamingGates(&checkpoint, s.config), arrival, v.costGates(&checkpoint, s.config, report.Checkpoints))
		if s.van != nil {
			checkpoint.setGates(s.van.gate(&checkpoint))
		}
		t.judge(&checkpoint)
		trials, report.Checkpoints = append(trials, t), append(report.Checkpoints, checkpoint)
		if s.config.Progress != nil {
			s.config.Progress(checkpoint)
		}
	}
	report.Publications, report.installs = all.summary(), all.installs
	return trials, nil
}

// visit runs the frames of a stop.
func (s *session) visit(ctx context.Context, at stop, all *publications) (*visit, error) {
	v := newVisit(at, s.config, all)
	s.visiting = at.number
	for frame := range at.frames() {
		if err := s.frame(ctx, v, frame, s.play); err != nil {
			return nil, fmt.Errorf("%v, frame %d: %w", at, frame, err)
		}
	}
	return v, nil
}

// reopen shows that a new world on the same source converges, within the frames of a stop.
func (s *session) reopen(ctx context.Context, at *place, report *Report) (err error) {
	if s.crowd, err = newCrowd(s.world, s.config.Seed); err != nil {
		return err
	}
	again := *at
	again.expected, again.endsIn = around(at.home, s.config.farRadius()), at.startsIn
	v := newVisit(stop{name: "reopened", place: &again}, s.config, &publications{})
	for frame := 0; frame < dwellFrames && (v.ringFilled == 0 || !s.world.Streamer().Stats().Idle()); frame++ {
		if err := s.frame(ctx, v, frame, s.wait); err != nil {
			return err
		}
	}
	report.Reopened = v.checkpoint(s)
	v.finish(s, &report.Reopened)
	report.Reopened.Gates = v.streamingGates(&report.Reopened, s.config)
	return nil
}

// frame is one frame of a visit: it is measured, and then its result is checked.
func (s *session) frame(ctx context.Context, v *visit, frame int, act func(*place, int) error) error {
	if s.config.tamper != nil {
		s.config.tamper(s, frame)
	}
	took, err := s.update(ctx, func() error { return act(v.place, frame) })
	if err != nil {
		return err
	}
	return v.record(s, frame, took)
}

// update waits for the next frame, and measures what a game's update thread would do in it.
func (s *session) update(ctx context.Context, act func() error) (took lap, _ error) {
	s.pace()
	s.watch.start()
	if err := cmp.Or(ctx.Err(), act()); err != nil {
		return took, err
	}
	var game time.Duration
	if s.config.EachFrame != nil {
		before := s.watch.cpu()
		if err := s.config.EachFrame(s.world); err != nil {
			return took, fmt.Errorf("EachFrame: %w", err)
		}
		game = s.watch.cpu() - before
	}
	if err := s.world.Update(frameTime); err != nil {
		return took, err
	}
	took = s.watch.stop()
	took.game = game
	if s.config.AfterFrame != nil {
		s.config.AfterFrame(s.world, took.cpu)
	}
	return took, nil
}

// pace waits for the next frame. After a late one it does not hurry, so the workers lose no time by it.
func (s *session) pace() {
	if s.config.unpaced {
		return
	}
	if now := time.Now(); now.After(s.due) {
		s.due = now
	}
	time.Sleep(time.Until(s.due))
	s.due = s.due.Add(frameTime)
}

// wait teleports to a place in frame 0, and stays there.
func (s *session) wait(at *place, frame int) error {
	if frame == 0 {
		s.van = nil
		if err := errors.Join(s.moveObserver(at.arrival), s.crowd.arrive(at.spots[1:])); err != nil {
			return err
		}
	}
	return s.crowd.steer(frame >= at.frames()-stillFrames)
}

// play is one frame of a stop.
func (s *session) play(at *place, frame int) error {
	err := s.wait(at, frame)
	if frame == arrivalFrames/2 {
		err = errors.Join(err, s.crowd.removePrevious())
	}
	if at.lane != nil {
		err = errors.Join(err, s.drive(at, frame))
	} else if step := frame - arrivalFrames; step >= 0 && step < len(at.path) {
		err = errors.Join(err, s.moveObserver(at.path[step]))
	}
	err = errors.Join(err, s.walk(frame))
	if turn, ok := nth(frame-arrivalFrames-replaceEvery/2, replaceEvery, 2*replacedCount); ok && turn%replacedCount < len(at.replaced) {
		id := at.replaced[turn%replacedCount]
		s.source.toggle(id)
		err = errors.Join(err, s.world.Streamer().Reload(id))
	}
	if turn, ok := nth(frame-crateFrame, crateEvery, crateMoves+1); ok {
		err = errors.Join(err, s.editCrate(at, turn))
	}
	return err
}

// nth says which of count things, one in every so many frames from frame 0, falls in a frame.
func nth(frame, every, count int) (int, bool) {
	return frame / every, frame >= 0 && frame%every == 0 && frame/every < count
}

func (s *session) moveObserver(to geom.Vec3) (err error) {
	if s.observer != nil {
		return s.observer.MoveTo(to)
	}
	s.observer, err = s.world.AddObserver(streamer.ObserverDef{Position: to, Near: s.config.Near, Far: s.config.Far})
	return err
}

// editCrate puts a static of the stop's home on the first spot, a little higher each time, and at last takes it
// away and reloads the landblock.
func (s *session) editCrate(at *place, turn int) error {
	if turn == crateMoves {
		return errors.Join(s.world.Edit(func(b *edit.Batch) { b.Restore(edit.Ref{Landblock: at.home, Key: crateKey}) }), s.world.Streamer().Reload(at.home))
	}
	position := at.spots[0].feet.AddScaled(s.crowd.up, lift*float64(turn)).Sub(s.world.Grid().Origin(at.home))
	crate := landblock.Static{Key: crateKey, Shape: shape.Box(geom.V(crateHalf, crateHalf, crateHalf)), Position: position}
	_, err := s.world.Streamer().PutStatic(at.home, crate)
	return err
}
