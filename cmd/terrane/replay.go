package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/soak"
)

type replayCmd struct {
	File    string   `arg:"" help:"A recording."`
	Against string   `help:"Find the first tick at which this other recording differs, and what does." placeholder:"OTHER" xor:"task"`
	Seek    *uint64  `help:"Go to just after this tick from the nearest keyframe, and stop." placeholder:"TICK" xor:"task"`
	World   string   `help:"The world to play on, if it is no longer where the recording says." placeholder:"WORLD"`
	Next    []string `help:"A pack that the world switched to. Give one for each switch, in order." placeholder:"WORLD" sep:"none"`

	cacheFlags `embed:""`
}

type replayReport struct {
	Ticks      uint64             `json:"ticks"`
	Hash       string             `json:"hash"`
	DivergedAt *uint64            `json:"divergedAt"`
	Difference *replay.Difference `json:"difference,omitempty"`
	Verified   bool               `json:"verified"`
	CutShort   bool               `json:"cutShort"`
}

// soakOf comes before the name of the world in a recording of a soak.
const soakOf = "a soak of "

// recordedName returns how a recording should name a world, so that it is found from any folder.
func recordedName(world string) string {
	if world == "demo" || world == "empty" || strings.Contains(world, "://") {
		return world
	}
	absolute, err := filepath.Abs(world)
	if err != nil {
		return world
	}
	return absolute
}

func (c *replayCmd) Run(s *streams) error {
	recording, err := openRecording(c.File, s)
	if err != nil {
		return err
	}
	report := replayReport{Ticks: recording.Ticks(), Hash: fmt.Sprintf("%016x", recording.Hash()), CutShort: !recording.Whole()}
	err = c.play(c.File, recording, s, func(player *replay.Player) error { return c.verify(player, &report, s) })
	var diverged replay.DivergedError
	switch {
	case errors.Is(err, replay.ErrUnverifiable) && c.Against == "" && c.Seek == nil:
		fmt.Fprintln(s.err, "terrane: warning:", err)
		err = nil
	case errors.As(err, &diverged):
		report.DivergedAt = &diverged.Tick
	case report.Difference != nil:
		report.DivergedAt, err = &report.Difference.Tick, fmt.Errorf("%s differs from %s at %v", c.File, c.Against, report.Difference)
	case err != nil:
		return err
	}
	return errors.Join(json.NewEncoder(s.out).Encode(report), err)
}

func (c *replayCmd) verify(player *replay.Player, report *replayReport, s *streams) (err error) {
	var hash uint64
	if c.Seek == nil {
		hash, err = player.Finish()
	} else if err = player.Seek(*c.Seek); err == nil {
		report.Ticks = *c.Seek
		hash, err = player.Physics().Hash()
	}
	if report.Hash, report.Verified = fmt.Sprintf("%016x", hash), err == nil; err != nil || c.Against == "" {
		return err
	}
	other, err := openRecording(c.Against, s)
	if err != nil {
		return err
	}
	return c.play(c.Against, other, s, func(second *replay.Player) (err error) {
		report.Difference, err = replay.Compare(player, second)
		return err
	})
}

func openRecording(path string, s *streams) (*replay.Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	recording, err := replay.ReadRecording(bufio.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !recording.Whole() {
		fmt.Fprintf(s.err, "terrane: warning: %s was cut short after tick %d\n", path, recording.Ticks())
	}
	return recording, nil
}

// play opens a recording's world, and does something with a player on it.
func (c *replayCmd) play(path string, recording *replay.Recording, s *streams, do func(*replay.Player) error) error {
	lock := recording.Lock()
	recorded, soaked := strings.CutPrefix(lock.World, soakOf)
	name := cmp.Or(c.World, recorded)
	if !lock.Verifiable() || !lock.Sourced && c.World == "" {
		name = "empty"
	}
	source, closeSource, err := c.openWorld(name)
	if err != nil {
		return fmt.Errorf("%s was made on %q; say where that is with --world: %w", path, lock.World, err)
	}
	if soaked && source != nil {
		source = soak.ReplaySource(source)
	}
	for _, name := range c.Next {
		next, closeNext, err := c.openWorld(name)
		if err != nil {
			return errors.Join(err, closeSource())
		}
		defer closeNext() //nolint:errcheck // it was only read
		recording.Next = append(recording.Next, next)
	}
	player, err := recording.Play(s.ctx, source)
	if err == nil {
		err = do(player)
	}
	if err = errors.Join(err, closeSource()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
