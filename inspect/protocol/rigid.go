package protocol

import (
	"errors"

	"github.com/terrane/terrane/physics"
)

// rigidState is the session's rigid-body solver.
type rigidState struct{}

func (s *Session) openRigid() error { return nil }

func (s *Session) closeRigid() error { return nil }

// dynamicKeys are the keys of body that only a dynamic one uses.
type dynamicKeys struct{}

func (s *Session) addDynamic(*physics.KinematicDef, *dynamicKeys) (physics.Body, error) {
	return physics.Body{}, errors.New(`only "kind":"kinematic" is available`)
}
