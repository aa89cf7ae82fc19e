package ours

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

type walkers struct {
	*World
	characters []physics.Character
	rounds     uint32
}

// Walkers steps the scene's walkers, as default characters.
func Walkers(w *World, _ int) (Side, error) {
	side := &walkers{World: w}
	for _, wish := range w.scene.Walkers {
		c, err := w.Physics.AddCharacter(physics.CharacterDef{Position: wish.From.Wide()})
		if err != nil {
			return nil, err
		}
		side.characters = append(side.characters, c)
	}
	return side, side.steer()
}

// steer gives each walker its heading for the next round.
func (w *walkers) steer() error {
	for i, wish := range w.scene.Walkers {
		heading := wish.Dir.Wide()
		if w.rounds&w.scene.Zigzag != 0 {
			heading = geom.V(-heading.Z, 0, heading.X)
		}
		if err := w.characters[i].Move(heading.Scale(float64(wish.Length))); err != nil {
			return err
		}
	}
	return nil
}

func (w *walkers) Round() (float64, error) {
	tick, err := w.run(w.scene.Ticks)
	if w.rounds++; err == nil && w.scene.Zigzag != 0 {
		err = w.steer()
	}
	return tick / float64(len(w.characters)), err
}

// Answers returns the walkers' feet.
func (w *walkers) Answers() (out []float32, err error) {
	for _, c := range w.characters {
		m, err := c.Motion()
		if err != nil {
			return nil, err
		}
		p := m.Position.Narrow()
		out = append(out, p.X, p.Y, p.Z)
	}
	return out, nil
}
