package streamer

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/interest"
)

type villages struct{}

func (villages) Layout() landblock.Layout { return landblock.Layout{} }

func (villages) Load(context.Context, landblock.ID, landblock.Detail) (landblock.Content, error) {
	return fixture.Hamlet(4), nil
}

func TestARestoreKeepsNoEntryForAHungLoadThatHasReturned(t *testing.T) {
	s := fixture.Must(New(fixture.Must(collision.NewRoot(landblock.Layout{}, nil)), villages{}, Config{Synchronous: true}))
	defer s.Close()
	e := s.entry(landblock.Square{X: 99})
	e.hung++
	var saved Snapshot
	require.NoError(t, s.Save(&saved))
	e.hung--
	s.review(e)
	require.NoError(t, s.Restore(&saved, func() error { return nil }))
	assert.Empty(t, s.entries)
}

func TestEachInvariantCanBreak(t *testing.T) {
	if !invariants.On {
		t.Skip("it needs -tags invariants")
	}
	for want, spoil := range map[string]func(*Streamer, *entry){
		"resident bytes":            func(s *Streamer, _ *entry) { s.memory.Bytes++ },
		"the users of shapes":       func(s *Streamer, e *entry) { s.memory.Users[e.resident.shapes[0]]++ },
		"the streamer's counts":     func(s *Streamer, _ *entry) { s.stats.Loaded-- },
		"deferred bytes":            func(s *Streamer, _ *entry) { s.stats.DeferredBytes++ },
		"a landblock's claims":      func(_ *Streamer, e *entry) { e.Claims[interest.KeepFar]++ },
		"with no entry":             func(s *Streamer, _ *entry) { delete(s.entries, landblock.Square{X: 3}) },
		"not the record that the r": func(s *Streamer, e *entry) { e.resident = s.entries[landblock.Square{X: 1}].resident },
		"nothing will load it":      func(_ *Streamer, e *entry) { e.stale = true },
		"kept for no reason":        func(s *Streamer, _ *entry) { s.entry(landblock.Square{X: 99}) },
	} {
		s := fixture.Must(New(fixture.Must(collision.NewRoot(landblock.Layout{}, nil)), villages{}, Config{Synchronous: true}))
		fixture.Must(s.AddObserver(ObserverDef{Near: 1, Far: 1}))
		require.NoError(t, s.Settle(t.Context()))
		spoil(s, s.entries[landblock.Square{}])
		func() {
			defer func() { assert.Contains(t, fmt.Sprint(recover()), want) }()
			_ = s.Update()
		}()
	}
}
