package physics

import (
	"fmt"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
)

// Apply runs one of a system's Commands. It is how a game changes a deterministic system between ticks: a recording
// stores the command, and not the calls that it makes, and a replay runs it again.
func (w *World) Apply(command collision.Command) error {
	if command == nil {
		return fmt.Errorf("%w: the command is nil", collision.ErrArgument)
	}
	if err := w.root.Guard().Check(guard.Change); err != nil {
		return err
	}
	s := w.systemOf(command.Name())
	switch {
	case s == nil:
		return fmt.Errorf("%w: no system lists a command named %q", collision.ErrArgument, command.Name())
	case s.class != Deterministic:
		return command.Run() // what it does is recorded
	}
	err := w.root.Unrecorded(command.Run)
	if j := w.root.Journal(); j != nil && err == nil {
		j.Applied(command)
	}
	return err
}

func (w *World) systemOf(command string) *system {
	for _, s := range w.systems {
		if slices.ContainsFunc(s.commands, func(c collision.Command) bool { return c.Name() == command }) {
			return s
		}
	}
	return nil
}

// Commands returns one of each command of the world, its root and its systems, for a player to fill in from a
// recording.
func (w *World) Commands() []collision.Command {
	all := append(collision.Commands(),
		&addKinematic{}, setPose{}, setVelocity{}, removeBody{}, setGroup{}, setIgnored{}, &addCharacter{}, move{}, jump{}, setHeight{},
		setMode{}, setState{},
		setSavings{}, setObservers{}, draw{}, setSystemHash{})
	for _, s := range w.systems {
		all = append(all, s.commands...)
	}
	return all
}
