package sandbox

import (
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/nav"
)

const (
	villagerCount = 5
	// Villagers stroll between points on a ring of this radius, which is outside the toys.
	strollRadius = 10
)

// villagers walk to and fro about a yard, on a map of its landblock.
type villagers struct {
	yard
	trips int
}

func addVillagers(session *protocol.Session, centre geom.Vec3) (*villagers, error) {
	v := &villagers{yard: yard{session: session, grid: session.World().Grid(), centre: centre}}
	_, err := nav.Of(session.World()).AddMap(nav.MapDef{Within: []geom.Box{{Min: centre, Max: centre}}})
	for k := range villagerCount {
		v.do(protocol.Character{ID: villagerID(k), Pos: v.nextStop()})
	}
	return v, errors.Join(err, v.err)
}

func villagerID(k int) string { return fmt.Sprint("villager-", k+1) }

func (v *villagers) nextStop() protocol.Vec {
	const goldenAngle = 2.4
	v.trips++
	sin, cos := math.Sincos(goldenAngle * float64(v.trips))
	return v.at(strollRadius*cos, strollRadius*sin, 0)
}

// stroll gives a new goal to each who has arrived or cannot. A command may have removed any of them, or the map.
func (v *villagers) stroll() {
	for k := range villagerCount {
		if motion, err := protocol.Call(v.session, protocol.Get{ID: villagerID(k)}); err == nil && (motion.Activity == "" || motion.Activity == nav.Stranded.String()) {
			_, _ = protocol.Call(v.session, protocol.Send{ID: villagerID(k), Pos: new(v.nextStop()), Speed: 1.5, Radius: 1})
		}
	}
}
