package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/debugdraw"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"

	"github.com/terrane/terrane/shadow"
)

const (
	// The nearest maxPoses owners within posesWithin landblocks are drawn.
	maxPoses, posesWithin = 4096, 5
	// Shadows and contacts are drawn within linesWithin metres, or less if over maxLined owners are that near.
	maxLined, linesWithin = 128, 40
)

// pose is what the frame copies of one owner.
type pose struct {
	owner     shadow.Owner
	pieces    []shadow.Piece // which never change
	offset    geom.Vec3
	rotation  geom.Quat
	kind      physics.BodyKind
	state     physics.State
	relevance physics.Relevance
}

type movingReply struct {
	Tick uint64 `json:"tick"`
	// Follow is the position of the id that was asked for, if there is such a body.
	Follow *protocol.Vec `json:"follow,omitempty"`
	// Owners has 32-bit integers for each: its index, generation, kind, state and relevance, and a hash of its shape in
	// two. Poses has 32-bit floats: its position from the origin of Lines, and its rotation.
	Owners []byte  `json:"owners"`
	Poses  []byte  `json:"poses"`
	Lines  drawing `json:"lines"`
	Wheels []byte  `json:"wheels"`
	Specks []byte  `json:"specks"`
}

// moving gives the poses of the owners about pos, and those of their shadows and contacts that are asked for.
func (in *Inspector) moving(r *http.Request) (reply movingReply, err error) {
	query := r.URL.Query()
	centre, err := parsePosition(r)
	if err != nil {
		return reply, err
	}
	var kinds debugdraw.Kind
	for _, kind := range []debugdraw.Kind{debugdraw.Shadow, debugdraw.Contact} {
		if query.Has(kind.String()) {
			kinds |= kind
		}
	}
	poses, lines := make([]pose, 0, 256), debugdraw.Geometry{Origin: centre}
	err = in.queue.ask(r.Context(), func(s *protocol.Session) error {
		w := s.World().Physics().Table()
		if !w.Space.Holds(w.Space.In(centre)) {
			return errors.New("pos is outside the world")
		}
		if motion, err := protocol.Call(s, protocol.Get{ID: query.Get("follow")}); err == nil {
			reply.Follow = &motion.Pos
		}
		reply.Tick, poses = w.Tick, appendPoses(poses, w, centre, reachFor(w, centre, posesWithin*w.Space.Size, maxPoses))
		reply.Wheels, reply.Specks = appendWheels([]byte{}, w, poses), appendSpecks([]byte{}, s.World(), centre)
		if reach := reachFor(w, centre, min(linesWithin, posesWithin*w.Space.Size), maxLined); kinds != 0 && reach > 0 {
			return lines.AddMoving(s.World(), geom.Box{Min: centre, Max: centre}.Grow(reach), kinds)
		}
		return nil
	})
	reply.Owners, reply.Poses, reply.Lines = []byte{}, []byte{}, drawingOf(&lines, nil)
	slices.SortFunc(poses, func(a, b pose) int { return cmp.Compare(a.owner.Index, b.owner.Index) })
	for _, p := range poses {
		form, at, q := hashOf(p.pieces), p.offset.Narrow(), p.rotation
		reply.Owners = appendWords(reply.Owners, p.owner.Index, p.owner.Generation, uint32(p.kind), uint32(p.state), uint32(p.relevance), uint32(form), uint32(form>>32))
		reply.Poses = appendFloats(reply.Poses, at.X, at.Y, at.Z, float32(q.X), float32(q.Y), float32(q.Z), float32(q.W))
	}
	return reply, err
}

// reachFor halves a distance until no more than most owners are within it of a point. It returns 0 if that fails.
func reachFor(s *physics.BodyTable, centre geom.Vec3, reach float64, most int) float64 {
	if s.Owners.Count() <= most {
		return reach
	}
	// rings counts the owners by how often the reach can be halved and still have them.
	var rings [12]int
	point := s.Space.In(centre)
	s.Owners.Each(geom.Box{Min: point, Max: point}.Grow(reach), func(i int32) {
		b := s.Owners.At(i).Bounds
		gap := b.Min.Sub(point).Max(point.Sub(b.Max))
		_, halvings := math.Frexp(reach / max(gap.X, gap.Y, gap.Z, 1e-9))
		rings[max(0, min(halvings-1, len(rings)-1))]++
	})
	within, found := 0, 0.0
	for halvings, count := range slices.Backward(rings[:]) {
		if within += count; within <= most {
			found = math.Ldexp(reach, -halvings)
		}
	}
	return found
}

func appendPoses(to []pose, w *physics.BodyTable, centre geom.Vec3, reach float64) []pose {
	space := w.Space
	point := space.In(centre)
	w.Owners.Each(geom.Box{Min: point, Max: point}.Grow(reach), func(i int32) {
		if o := w.Owners.At(i); len(to) < maxPoses {
			p := pose{owner: w.Owners.Handle(i), pieces: o.Pieces, offset: space.Out(o.Pos.Sub(point)), rotation: space.OutQuat(o.Rot), kind: w.Kind(i)}
			if p.kind != physics.NoBody {
				p.state, p.relevance = w.Bodies[i].State, w.Bodies[i].Relevance
			}
			to = append(to, p)
		}
	})
	return to
}

// hashOf is the same for owners that look the same, so that the page draws them as instances of one shape.
func hashOf(pieces []shadow.Piece) (hash uint64) {
	for i := range pieces {
		f := &pieces[i].Frame
		hash = rng.Hash(hash, pieces[i].Shape.Hash())
		for _, v := range [...]geom.Vec3{f.Pos, f.Point(geom.V(1, 0, 0)), f.Point(geom.V(0, 1, 0)), f.Point(geom.V(0, 0, 1))} {
			hash = rng.Hash(hash, math.Float64bits(v.X), math.Float64bits(v.Y), math.Float64bits(v.Z))
		}
	}
	return hash
}

// shapes draws the owners that are asked for as index.generation, each in its own axes. One that has gone is empty.
func (in *Inspector) shapes(r *http.Request) ([]drawing, error) {
	asked := r.URL.Query()["owner"]
	if len(asked) > maxBatch {
		return nil, fmt.Errorf("ask for at most %d owners", maxBatch)
	}
	owners, drawn := make([]shadow.Owner, len(asked)), make([]debugdraw.Geometry, len(asked))
	for i, text := range asked {
		if _, err := fmt.Sscanf(text, "%d.%d", &owners[i].Index, &owners[i].Generation); err != nil {
			return nil, fmt.Errorf("owner must be an index and a generation such as 7.1, not %.40q", text)
		}
	}
	err := in.queue.ask(r.Context(), func(s *protocol.Session) error {
		for i, owner := range owners {
			_ = drawn[i].AddShape(s.World(), owner)
		}
		return nil
	})
	reply := make([]drawing, len(drawn))
	for i := range drawn {
		reply[i] = drawingOf(&drawn[i], nil)
	}
	return reply, err
}
