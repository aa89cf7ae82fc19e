package ours

import "github.com/terrane/terrane/physics"

type walkers struct {
	*World
	characters []physics.Character
}

// Walkers steps the scene's walkers, as default characters.
func Walkers(w *World, _ int) (Side, error) {
	side := &walkers{World: w}
	for _, wish := range w.scene.Walkers {
		c, err := w.Physics.AddCharacter(physics.CharacterDef{Position: wish.From.Wide()})
		if err != nil {
			return nil, err
		}
		if err := c.Move(wish.Dir.Wide().Scale(float64(wish.Length))); err != nil {
			return nil, err
		}
		side.characters = append(side.characters, c)
	}
	return side, nil
}

func (w *walkers) Round() (float64, error) {
	tick, err := w.run(w.scene.Ticks)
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
