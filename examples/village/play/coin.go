package play

import (
	"errors"
	"strconv"
)

// pickUp removes a coin for good. The count changes in the same frame, so no save has both the coin and the credit.
func (g *Game) pickUp(coin *Thing) error {
	g.Coins++
	g.forget(coin.ID)
	return errors.Join(g.World.Entities.Remove(coin.ID), g.World.Entities.SetData(playerID, []byte(strconv.Itoa(g.Coins))))
}
