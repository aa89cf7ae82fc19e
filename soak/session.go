package soak

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

// The frames of a stop. The observer waits where it arrived, travels, waits for the last edit, and is still.
// Nothing waits for the streamer. The steps are only far enough apart that a slow machine finishes each before the
// next, and so counts the same work as a fast one.
const (
	arrivalFrames, travelFrames, stillFrames = 72, 120, 30
	dwellFrames                              = 240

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
	// due is when the next frame starts.
	due time.Time
}

// tour visits every stop.
func (s *session) tour(ctx context.Context, route []stop, report *Report) error {
	var all publications
	for i, stop := range route {
		v := newVisit(stop, s.config, &all)
		for frame := range dwellFrames {
			if err := s.frame(ctx, v, frame, s.play); err != nil {
				return fmt.Errorf("stop %d (%s), frame %d: %w", i+1, stop.name, frame, err)
			}
		}
		checkpoint := v.checkpoint(s)
		checkpoint.Gates = append(v.streamingGates(&checkpoint), v.costGates(&checkpoint, s.config, report.Checkpoints)...)
		if s.van != nil {
			checkpoint.Gates = append(checkpoint.Gates, s.van.gate(&checkpoint))
		}
		report.add(fmt.Sprintf("stop %d (%s)", i+1, stop.name), &checkpoint)
		report.Checkpoints = append(report.Checkpoints, checkpoint)
		if s.config.Progress != nil {
			s.config.Progress(checkpoint)
		}
	}
	report.Publications, report.installs = all.summary(), all.installs
	return nil
}

// reopen shows that a new world on the same source converges, within the frames of a stop.
func (s *session) reopen(ctx context.Context, at *place, report *Report) error {
	again := *at
	again.expected = around(at.home, s.config.farRadius())
	v := newVisit(stop{"reopened", &again}, s.config, &publications{})
	for frame := 0; frame < dwellFrames && (v.ringFilled == 0 || !s.world.Streamer().Stats().Idle()); frame++ {
		if err := s.frame(ctx, v, frame, s.wait); err != nil {
			return err
		}
	}
	report.Reopened = v.checkpoint(s)
	report.Reopened.Gates = v.streamingGates(&report.Reopened)
	report.add("after reopening", &report.Reopened)
	return nil
}

// frame measures what a game's update thread would do, and then checks the result.
func (s *session) frame(ctx context.Context, v *visit, frame int, act func(*place, int) error) error {
	s.pace()
	if s.config.tamper != nil {
		s.config.tamper(s, frame)
	}
	started := s.config.clock()
	if err := errors.Join(ctx.Err(), act(v.place, frame), s.world.Update(frameTime)); err != nil {
		return err
	}
	cpu := s.config.clock() - started
	if s.config.AfterFrame != nil {
		s.config.AfterFrame(s.world, cpu)
	}
	return v.record(s, frame, cpu)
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
	return s.crowd.steer(frame >= dwellFrames-stillFrames)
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

// editCrate puts a static of the stop's home on the first spot, a little higher each time, and at last lets the
// source have the landblock back.
func (s *session) editCrate(at *place, turn int) error {
	if turn == crateMoves {
		return s.world.Streamer().Reload(at.home)
	}
	position := at.spots[0].feet.AddScaled(s.crowd.up, lift*float64(turn)).Sub(s.world.Grid().Origin(at.home))
	crate := landblock.Static{Key: crateKey, Shape: shape.Box(geom.V(crateHalf, crateHalf, crateHalf)), Position: position}
	_, err := s.world.Streamer().PutStatic(at.home, crate)
	if errors.Is(err, streamer.ErrNotResident) {
		return nil // the streamer is far behind, which is for the gates to say
	}
	return err
}
