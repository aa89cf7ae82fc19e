package bake

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/place"
)

// validate finds what is wrong with a scene before any file is read.
func (s *Scene) validate() error {
	if err := cmp.Or(s.Grid.Err(), usage(checkName(s.Name))); err != nil {
		return err
	}
	if t := s.Terrain; t != nil {
		if err := cmp.Or(t.checkFiles(), t.err(), checkPose(t.Position, geom.Quat{}), checkSurface(t.Surface)); err != nil {
			return s.locate("terrain", 0, t.line, err)
		}
	}
	names := map[string]bool{}
	for i := range s.Instances {
		if err := s.checkInstance(&s.Instances[i], names); err != nil {
			return s.locate("instance", i, s.Instances[i].line, err)
		}
	}
	for i := range s.Holes {
		if err := s.checkHole(&s.Holes[i]); err != nil {
			return s.locate("hole", i, s.Holes[i].line, err)
		}
	}
	for i := range s.Cells {
		if err := checkCell(&s.Cells[i]); err != nil {
			return s.locate("cell", i, s.Cells[i].line, err)
		}
	}
	for i := range s.Portals {
		if err := checkPortal(&s.Portals[i]); err != nil {
			return s.locate("portal", i, s.Portals[i].line, err)
		}
	}
	for i := range s.Markers {
		if m := &s.Markers[i]; s.checkMarker(m) != nil {
			return s.locate(m.table(), i, m.line, s.checkMarker(m))
		}
	}
	_, err := s.palette()
	return cmp.Or(err, s.checkWater())
}

var errNoGround = errors.New("it is on the ground, but the scene has no terrain")

func (s *Scene) checkInstance(in *Instance, names map[string]bool) error {
	size := in.Scale.Abs()
	switch {
	case in.OnGround && s.Terrain == nil:
		return errNoGround
	case in.Scale != geom.Vec3{} && !(size.Within(1e9) && min(size.X, size.Y, size.Z) > 0):
		return fmt.Errorf("its scale %v must be a number other than 0 along each axis, up to 1e9", asList(in.Scale))
	case strings.Contains(in.Name, "/"):
		return fmt.Errorf("its name %q must not hold a /", in.Name)
	case names[in.Name]:
		return fmt.Errorf("another instance is named %q", in.Name)
	case in.Name != "":
		names[in.Name] = true
	}
	return cmp.Or(in.checkSource(), in.checkRole(), checkID(in.ID), in.Destructible.err(), in.Reading.err(), checkPose(in.Position, in.Rotation), checkSurface(in.Surface))
}

func (s *Scene) checkHole(h *Hole) error {
	switch {
	case s.Terrain == nil:
		return errors.New("the scene has no terrain to cut")
	case !geom.V(h.Min[0], h.Min[1], h.Radius).Within(place.MaxExtent) || !geom.V(h.Max[0], h.Max[1], 0).Within(place.MaxExtent):
		return fmt.Errorf("its numbers must be within %g", place.MaxExtent)
	case h.Radius < 0 || h.Min[0] > h.Max[0] || h.Min[1] > h.Max[1] || h.Radius == 0 && (h.Min[0] == h.Max[0] || h.Min[1] == h.Max[1]):
		return errors.New("it needs a radius above 0, or a max beyond its min along both axes")
	}
	return nil
}

func checkCell(c *Cell) error {
	switch boxed := c.Box != (geom.Vec3{}); {
	case c.Name == "" || strings.EqualFold(c.Name, Outside) || strings.Contains(c.Name, "/"):
		return fmt.Errorf("it needs a name, other than %q and with no /", Outside)
	case boxed == (len(c.Hull) > 0):
		return errors.New("it needs either a box or a hull")
	case boxed && !(min(c.Box.X, c.Box.Y, c.Box.Z) > 0 && c.Box.Within(place.MaxExtent)):
		return fmt.Errorf("the half sizes of its box, %v, must be above 0", asList(c.Box))
	case c.Key == landblock.TerrainKey:
		return errors.New("its key is that of the terrain")
	}
	for i, point := range c.Hull {
		if !point.Within(place.MaxExtent) {
			return fmt.Errorf("point %d of its hull is %v", i+1, asList(point))
		}
	}
	return cmp.Or(checkPose(c.Position, c.Rotation), checkSurface(c.Surface))
}

func checkPortal(p *Portal) error {
	if !(min(p.Box.X, p.Box.Y, p.Box.Z) >= 0 && p.Box.Within(place.MaxExtent)) || p.Box == (geom.Vec3{}) {
		return fmt.Errorf("it needs a box, whose half sizes are 0 or more and not all 0, not %v", asList(p.Box))
	}
	return checkPose(p.Position, p.Rotation)
}

func checkFile(file string) error {
	if file == "" {
		return errors.New("it needs a file")
	}
	return nil
}

func checkPose(position geom.Vec3, rotation geom.Quat) error {
	if !position.Within(place.MaxExtent) {
		return fmt.Errorf("its position %v is not within %g m of the origin", asList(position), place.MaxExtent)
	}
	if !rotation.Finite() {
		return fmt.Errorf("its rotation is %v", rotation)
	}
	return nil
}

func checkSurface(s landblock.Surface) error {
	if s.Friction != landblock.None && !(s.Friction >= 0 && s.Friction <= 1e6) {
		return fmt.Errorf("its friction must be from 0 to 1e6, not %g", s.Friction)
	}
	return nil
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// asList makes a vector print as a list, which is how a scene file has it.
func asList(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
