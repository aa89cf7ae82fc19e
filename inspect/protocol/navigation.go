package protocol

import (
	"context"
	"errors"

	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

// Navigation maps what is resident at near detail for a kind of agent, from now on. Its keys have a character's defaults. In a
// headless world it takes the place of the kind before.
type Navigation struct {
	Radius   *float64 `json:"radius"`
	Height   *float64 `json:"height"`
	StepUp   *float64 `json:"stepUp"`
	MaxSlope *float64 `json:"maxSlope"`
	// MaxDrop lets paths step off ledges up to that high.
	MaxDrop float64 `json:"maxDrop"`
}

var errNoNavigation = errors.New(`the world has no navigation mesh: send "navigation" first`)

func (c Navigation) run(s *Session) (none, error) {
	system := nav.Of(s.world)
	if system == nil {
		return none{}, errors.New("the game has not attached navigation")
	}
	def, err := Character{Radius: c.Radius, Height: c.Height, StepUp: c.StepUp, MaxSlope: c.MaxSlope}.def()
	if err != nil {
		return none{}, err
	}
	earlier := system.Maps()
	if _, err = system.AddMap(nav.MapDef{Character: def, MaxDrop: c.MaxDrop}); err == nil && !s.attached && len(earlier) > 0 {
		err = earlier[0].Remove()
	}
	return none{}, err
}

// navigation returns the map that was added last.
func (s *Session) navigation() (nav.Map, error) {
	if system := nav.Of(s.world); system != nil {
		if maps := system.Maps(); len(maps) > 0 {
			return maps[len(maps)-1], nil
		}
	}
	return nav.Map{}, errNoNavigation
}

func (s *Session) settleNavigation() error { return nav.Of(s.world).Settle(context.Background()) }

// navigationStats returns those of a world with no maps, if it has no navigation attached.
func (s *Session) navigationStats() nav.Stats {
	if system := nav.Of(s.world); system != nil {
		return system.Stats()
	}
	return nav.Stats{}
}

// Path looks for a way to walk between two points that are near the ground. Its reply is a [Route].
type Path struct {
	From Vec `json:"from" need:""`
	To   Vec `json:"to"   need:""`
}

// Route is a path. Its Status is "found", "none" or "unknown", and an unknown one may have the best way so far.
type Route struct {
	Status string `json:"status"`
	Points []Vec  `json:"points,omitempty"`
	// Links has the index of each point from which the way is a link or a drop, and is not walked.
	Links []int `json:"links,omitempty"`
}

func (c Path) run(s *Session) (Route, error) {
	m, err := s.navigation()
	if err != nil {
		return Route{}, err
	}
	var path nav.Path
	reply := Route{Status: new(nav.Query).Path(m.Mesh(), c.From.get(), c.To.get(), &path).String()}
	for _, p := range path.Points {
		reply.Points = append(reply.Points, vecOf(p))
	}
	for _, crossing := range path.Crossings {
		reply.Links = append(reply.Links, crossing.From)
	}
	return reply, path.Err
}

// Send gives a character a goal, which it walks to. With no Pos it takes the goal away.
type Send struct {
	ID     string  `json:"id" need:""`
	Pos    *Vec    `json:"pos"`
	Speed  float64 `json:"speed"`
	Radius float64 `json:"radius"`
}

func (c Send) run(s *Session) (none, error) {
	character, err := s.names.character(c.ID)
	if err != nil {
		return none{}, err
	}
	m, err := s.navigation()
	switch {
	case err != nil:
		return none{}, err
	case c.Pos == nil:
		return none{}, nav.Of(s.world).Stop(character)
	}
	return none{}, m.Send(character, nav.Goal{Position: c.Pos.get(), Speed: c.Speed, Radius: c.Radius})
}

// activityOf returns what a character that has a goal is doing, and nothing for any other.
func (s *Session) activityOf(character physics.Character) string {
	if system := nav.Of(s.world); system != nil {
		if activity := system.Progress(character, nil).Activity; activity != nav.Idle {
			return activity.String()
		}
	}
	return ""
}
