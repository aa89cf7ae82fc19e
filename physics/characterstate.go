package physics

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/internal/character"
	"github.com/terrane/terrane/shadow"
)

// CharacterState is all that a character's next tick depends on, apart from its definition and the world. It can be copied
// and compared. Send it by MarshalBinary, which gives about 200 bytes, or in JSON.
type CharacterState struct {
	// These are to be read. To move a character, use its own methods.
	Position geom.Vec3 `wire:"Position"`
	Velocity geom.Vec3 `wire:"Velocity"`
	Height   float64   `wire:"Height"`
	Mode     Mode      `wire:"Mode"`
	// Platform is the body that it stands on, holds or has jumped from, or zero. The state is set relative to that body, wherever
	// it is by then. If the receiver knows the body by another handle, it puts that here.
	Platform shadow.Owner `wire:"Platform"`

	flags    uint16 `wire:"flags"`
	strained uint8  `wire:"strained"`
	// These are in the inner axes. onPlatform is the position in the platform's own.
	onPlatform geom.Vec3              `wire:"onPlatform"`
	wish       geom.Vec3              `wire:"wish"`
	jump       float64                `wire:"jump"`
	drift      geom.Vec3              `wire:"drift"`
	rise       float64                `wire:"rise"`
	carried    geom.Vec3              `wire:"carried"`
	runUp      geom.Vec3              `wire:"runUp"`
	walked     geom.Vec3              `wire:"walked"`
	momentum   geom.Vec3              `wire:"momentum"`
	point      geom.Vec3              `wire:"point"`
	normal     geom.Vec3              `wire:"normal"`
	squeezes   [squeezes]geom.Vec3    `wire:"squeezes"`
	squeezers  [squeezes]shadow.Owner `wire:"squeezers"`
}

const squeezes = len(character.Squeezes{})

// flagsOf lists the flags of a state, in the order of their bits. The ground's come first.
func flagsOf(c *character.State, onOwner, onEdge *bool) [13]*bool {
	return [...]*bool{
		onOwner, onEdge, &c.Grounded, &c.Holding, &c.Stalled, &c.Squeezed, &c.Crushed, &c.AtWall, &c.AtCeiling, &c.Swimming,
		&c.Placed, &c.Over, &c.Under,
	}
}

// State returns the character's whole state, as of the last tick and the calls since.
func (c Character) State() (CharacterState, error) {
	t, s, err := c.state()
	if err != nil {
		return CharacterState{}, err
	}
	return t.exportState(s, t.Owners.At(s.Owner).Pos, t.Bodies[s.Owner].Vel, 0), nil
}

// exportState returns the state of a character that was at a place some ticks before the last.
func (w *BodyTable) exportState(c *character.State, feet, velocity geom.Vec3, ago uint64) CharacterState {
	s := CharacterState{
		Position: w.Space.Out(feet), Velocity: w.Space.Out(velocity), Height: c.Height, Mode: c.Mode,
		wish: geom.V(c.Wish.X, c.Lift, c.Wish.Z), jump: c.Jump, drift: c.Drift, rise: c.Rise, walked: c.Walked, momentum: c.Momentum,
		carried: c.Carried, runUp: c.RunUp, strained: c.Strained,
	}
	platform, onOwner, onEdge := w.platformOf(c), false, false
	if c.Grounded || c.Holding {
		s.point, s.normal = c.Ground.Point, c.Ground.Normal
		onOwner, onEdge = c.Ground.Kind == collision.Owner, c.Ground.Slope != c.Ground.Normal
	}
	if platform >= 0 {
		s.Platform, s.onPlatform = w.Owners.Handle(platform), within(w.Owners.Past(platform, ago), feet)
	}
	for k, squeeze := range c.Squeezes {
		if by := squeeze.By.Find(w.Owners); by >= 0 {
			s.squeezers[k], s.squeezes[k] = w.Owners.Handle(by), squeeze.Offset
		}
	}
	for bit, flag := range flagsOf(c, &onOwner, &onEdge) {
		if *flag {
			s.flags |= 1 << bit
		}
	}
	return s
}

func (w *BodyTable) platformOf(c *character.State) int32 {
	if c.Grounded || c.Holding {
		return c.Ground.Owner(w.Owners)
	}
	return c.Ride.Find(w.Owners)
}

// within returns a point in an owner's own axes.
func within(o *shadow.Placement, p geom.Vec3) geom.Vec3 { return o.Rot.Inverse().Rotate(p.Sub(o.Pos)) }

// importState returns what a state makes of a character some ticks before the last, and where its feet then are. It changes
// nothing.
func (w *BodyTable) importState(now *character.State, s *CharacterState, ago uint64) (c character.State, feet geom.Vec3, err error) {
	c = character.State{
		Params: now.Params, Owner: now.Owner, Parked: now.Parked, Buried: now.Buried, Recheck: true,
		Mode: s.Mode, Jump: s.jump, Drift: s.drift, Rise: s.rise, Walked: s.walked, Momentum: s.momentum, Depth: now.Depth,
		Carried: s.carried, RunUp: s.runUp, Strained: s.strained,
	}
	c.SetWish(s.wish)
	c.Height, feet = s.Height, w.Space.In(s.Position)
	var onOwner, onEdge bool
	for bit, flag := range flagsOf(&c, &onOwner, &onEdge) {
		*flag = s.flags>>bit&1 != 0
	}
	if err := s.check(&c); err != nil {
		return c, feet, err
	}
	if c.Ground = (character.Ground{Point: s.point, Normal: s.normal, Slope: s.normal}); onEdge {
		c.Ground.Slope = geom.V(0, 1, 0)
	}
	if platform := int32(s.Platform.Index); w.Owners.Find(s.Platform) != nil && platform != c.Owner && w.Owners.Past(platform, ago).Kind == shadow.Solid {
		if o := w.Owners.Past(platform, ago); within(o, feet) != s.onPlatform {
			moved := o.Pos.Add(o.Rot.Rotate(s.onPlatform))
			feet, c.Ground.Point = moved, c.Ground.Point.Add(moved.Sub(feet))
		}
		if onOwner {
			c.Ground.Ref, c.Ground.Generation = collision.Ref{Kind: collision.Owner, Key: uint64(platform)}, s.Platform.Generation
		}
		if w.Kind(platform) == KinematicBody || platform == w.Carrier(c.Owner) {
			c.Ride = character.LinkTo(w.Owners, platform)
		}
	} else if onOwner {
		c.Grounded, c.Holding, c.Placed = false, false, true
	}
	for k, by := range s.squeezers {
		if w.Owners.Find(by) != nil {
			c.Squeezes.Add(character.Squeeze{By: character.LinkTo(w.Owners, int32(by.Index)), Offset: s.squeezes[k]})
		}
	}
	if !w.Owners.Holds(c.Bounds(feet)) {
		return c, feet, errPose
	}
	return c, feet, nil
}

var errState = fmt.Errorf("%w: the character's state is not one that State gave", collision.ErrArgument)

// check refuses a state, such as one from the network, that no character can have had.
func (s *CharacterState) check(c *character.State) error {
	const fastest, farthest = 8 * MaxCharacterSpeed, 100
	for _, n := range s.numbers() {
		if math.IsNaN(*n) || math.IsInf(*n, 0) {
			return errState
		}
	}
	for _, v := range [...]geom.Vec3{s.Velocity, s.drift, s.carried, s.runUp, s.walked, s.momentum, {X: s.jump, Y: s.rise}} {
		if !v.Within(fastest) {
			return errState
		}
	}
	if s.Mode > Flying || s.jump < 0 || !s.wish.Within(MaxCharacterSpeed) || slices.ContainsFunc(s.squeezes[:], func(v geom.Vec3) bool { return !v.Within(farthest) }) ||
		(c.Grounded || c.Holding) && (s.normal.Y < 0.01 || math.Abs(s.normal.Len()-1) > 1e-3) {
		return errState
	}
	return checkParams(&c.Params)
}

// SetState makes the character go on exactly as the one that gave the state, if both were defined alike and meet the same
// things. It passes through nothing on its way there, and so enters no sensor between.
func (c Character) SetState(state CharacterState) error { return apply(c.Body, setState{c, state}) }

type setState struct {
	character Character      `wire:"character"`
	state     CharacterState `wire:"state"`
}

func (setState) Name() string { return "physics.Character.SetState" }

func (c setState) Run() error {
	t, now, err := c.character.changing()
	if err != nil {
		return err
	}
	next, feet, err := t.importState(now, &c.state, 0)
	if err == nil && next.Height != now.Height {
		err = t.resize(now, next.Height)
	}
	if err != nil {
		return err
	}
	i, b := now.Owner, &t.Bodies[now.Owner]
	t.Teleport(i, feet, t.Owners.At(i).Rot, next.Bounds(feet))
	if *now = next; now.Grounded || now.Holding {
		t.controlNow(now).NameGround(now, feet)
	}
	// It is drawn as if it had come here in the last tick.
	b.Vel = t.Space.In(c.state.Velocity)
	b.PrevPos, b.Moved = feet.AddScaled(b.Vel, -TickSeconds), t.Tick
	return nil
}

// numbers lists the numbers of a state, in the order in which they are sent.
func (s *CharacterState) numbers() (all [45]*float64) {
	all[0], all[1], all[2] = &s.Height, &s.jump, &s.rise
	for k, v := range [...]*geom.Vec3{
		&s.Position, &s.Velocity, &s.onPlatform, &s.wish, &s.drift, &s.walked, &s.momentum, &s.point, &s.normal,
		&s.carried, &s.runUp, &s.squeezes[0], &s.squeezes[1], &s.squeezes[2],
	} {
		all[3*k+3], all[3*k+4], all[3*k+5] = &v.X, &v.Y, &v.Z
	}
	return all
}

// stateHeader is the start of a state's bytes. Each number that has a bit in Present follows it, and the others are zero.
type stateHeader struct {
	Version   uint8
	Mode      Mode
	Flags     uint16
	Strained  uint8
	Present   uint64
	Platform  shadow.Owner
	Squeezers [squeezes]shadow.Owner
}

const stateVersion = 1

// MarshalBinary returns the state as bytes.
func (s CharacterState) MarshalBinary() ([]byte, error) {
	header, present := stateHeader{stateVersion, s.Mode, s.flags, s.strained, 0, s.Platform, s.squeezers}, []float64{}
	for bit, n := range s.numbers() {
		if math.Float64bits(*n) != 0 {
			header.Present, present = header.Present|1<<bit, append(present, *n)
		}
	}
	data, err := binary.Append(nil, binary.LittleEndian, header)
	if err != nil {
		return nil, err
	}
	return binary.Append(data, binary.LittleEndian, present)
}

// UnmarshalBinary undoes MarshalBinary.
func (s *CharacterState) UnmarshalBinary(data []byte) error {
	var header stateHeader
	size, err := binary.Decode(data, binary.LittleEndian, &header)
	if err != nil || header.Version != stateVersion || header.Present>>len(s.numbers()) != 0 || len(data) != size+8*bits.OnesCount64(header.Present) {
		return fmt.Errorf("%w: the %d bytes are not a character's state of version %d", collision.ErrArgument, len(data), stateVersion)
	}
	*s = CharacterState{Mode: header.Mode, flags: header.Flags, strained: header.Strained, Platform: header.Platform, squeezers: header.Squeezers}
	for bit, n := range s.numbers() {
		if header.Present>>bit&1 != 0 {
			*n, size = math.Float64frombits(binary.LittleEndian.Uint64(data[size:])), size+8
		}
	}
	return nil
}

// MarshalText returns the state's bytes in base 64, so that JSON carries it whole.
func (s CharacterState) MarshalText() ([]byte, error) {
	data, err := s.MarshalBinary()
	return base64.StdEncoding.AppendEncode(nil, data), err
}

// UnmarshalText undoes MarshalText.
func (s *CharacterState) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("%w: the text is not a character's state: %w", collision.ErrArgument, err)
	}
	return s.UnmarshalBinary(data)
}
