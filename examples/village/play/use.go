package play

// reach is how near the player must be to use a thing, in metres.
const reach = 3

// Prompt says what the Use key would do now, or is empty.
func (g *Game) Prompt() string {
	prompt, _ := g.usable()
	return prompt
}

func (g *Game) use() error {
	if _, do := g.usable(); do != nil {
		return do()
	}
	return nil
}

func (g *Game) usable() (prompt string, do func() error) {
	if g.Boat != nil {
		return "stop rowing", func() error { g.Boat = nil; return nil }
	}
	if t := g.underfoot(); t.is("boat") {
		return "row", func() error { g.Boat = t; return nil }
	}
	for _, t := range g.Things {
		switch offset := t.Body.At().Sub(g.Player.At()); {
		case t.is("door") && offset.Len() < reach:
			return "swing the door", func() error { return g.swing(t) }
		case t.is("dummy") && offset.Len() < reach && !t.On:
			return "shove the straw man", func() error { return g.shove(t) }
		case t.is("lift") && flat(offset).Len() < reach: // from any floor
			return "work the lift", func() error { return g.sendLift(t, !t.On) }
		}
	}
	return "", nil
}
