package protocol

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/store"
)

// Save replies when the world as it is now is durable in its store.
type Save struct{}

func (Save) run(s *Session) (none, error) {
	err := s.world.Saver().Save().Wait(context.Background())
	if !s.attached {
		s.world.Saver().Update(0) // the reply says what the events would
	}
	return none{}, err
}

func (Save) watch(s *Session) (func() (none, error), error) {
	save := s.world.Saver().Save()
	return func() (none, error) {
		select {
		case <-save.Done():
			return none{}, save.Wait(context.Background())
		default:
			return none{}, ErrLater
		}
	}, nil
}

// objectKind is that of the records of destructibles. Each is its command, as JSON, under the object's id.
const objectKind store.Kind = "terrane.protocol.destructible"

// KeepObjects adds the destructibles that commands had added by the last save in the world's store, and keeps later ones
// there. A store has the damage to objects, and otherwise leaves the objects to the game. [New] calls it.
func (s *Session) KeepObjects() error {
	if s.world.Saver().Store() == nil || s.keepsObjects {
		return nil
	}
	var commands []Destructible
	err := s.world.Saver().View().Scan(context.Background(), objectKind, func(r store.Record) error {
		commands = append(commands, Destructible{})
		return json.Unmarshal(r.Data, &commands[len(commands)-1])
	})
	for i := 0; i < len(commands) && err == nil; i++ {
		_, err = commands[i].run(s)
	}
	if err != nil {
		return fmt.Errorf("the destructibles in the store: %w", err)
	}
	s.keepsObjects = true
	return nil
}

// keepObject notes that a command has added an object, or with nil that it has been removed.
func (s *Session) keepObject(id destruction.ID, c *Destructible) error {
	if !s.keepsObjects {
		return nil
	}
	if c == nil {
		return s.world.Saver().Delete(objectKind, uint64(id))
	}
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return s.world.Saver().Put(store.Record{Kind: objectKind, ID: uint64(id), Home: store.Nowhere, Data: data})
}
