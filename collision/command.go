package collision

import "github.com/terrane/terrane/internal/guard"

// Command is one change to a world, as a value: a struct of its arguments. Every call that changes a simulation is a
// command that goes through [Apply], so that it is guarded, recorded and replayed in one way.
//
// A recording stores the struct's fields. Each has its stored name in a tag, as in wire:"velocity", or wire:"-" to
// leave it out. An exported field of an exported type may go by its own name.
type Command interface {
	// Name is what recordings know the command by, so it never changes.
	Name() string
	// Run makes the change. If it fails, it has changed nothing.
	Run() error
}

// Apply runs one of this module's commands within the root's guard, and records it if it succeeds. A command that is
// passed by value costs no allocation. A game's own commands go through physics.World.Apply.
func Apply[C Command](r *Root, command C) error {
	if err := r.guard.Enter(guard.Change); err != nil {
		return err
	}
	defer r.guard.Leave()
	if err := command.Run(); err != nil {
		return err
	}
	if j := r.Journal(); j != nil {
		j.Applied(command)
	}
	return nil
}

// Commands returns one of each command that changes a root, for a player to fill in from a recording.
func Commands() []Command {
	return []Command{&addOwner{}, moveOwner{}, removeOwner{}, setEditBounds{}}
}
