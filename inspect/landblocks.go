package inspect

import (
	"cmp"
	"net/http"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

const maxMapRadius, maxLeaves, maxOwners = 48, 2000, 200

var (
	progressNames = [...]string{
		streamer.Queued: "wanted", streamer.Preparing: "preparing", streamer.Deferred: "sealing", streamer.Publishing: "sealing",
		streamer.Retrying: "failed", streamer.Starved: "starved",
	}
	detailNames = [...]string{landblock.Absent: "absent", landblock.Far: "far", landblock.Near: "near"}
	roleNames   = [...]string{landblock.StaticRole: "static", landblock.BuildingRole: "building", landblock.WallsRole: "cell"}
)

// stateOf takes the landblock's record, or nil.
func stateOf(s *streamer.Status, record *landblock.Record) string {
	switch {
	case s.Progress != streamer.Settled:
		return progressNames[s.Progress]
	case s.Resident < s.Wanted && s.Resident == landblock.Absent:
		return "wanted"
	case record != nil && record.Leaves() == 0:
		return "empty"
	}
	return detailNames[s.Resident]
}

// tile is one landblock of the map.
type tile struct {
	At    protocol.Address `json:"at"`
	State string           `json:"state"`
	// Kept is true if it is resident and no longer wanted.
	Kept   bool `json:"kept,omitempty"`
	Leaves int  `json:"leaves,omitempty"`
	Hash   hex  `json:"hash,omitempty"`
}

// landblockMap lists the landblocks in a window that are not absent.
func (in *Inspector) landblockMap(r *http.Request) ([]tile, error) {
	ids, err := window(r, 16, maxMapRadius)
	if err != nil {
		return nil, err
	}
	tiles := make([]tile, 0, len(ids))
	err = in.queue.ask(r.Context(), func(s *protocol.Session) error {
		for _, id := range ids {
			if status, ok := s.World().Streamer().Status(id); ok && status.Wanted+status.Resident != landblock.Absent {
				record := s.World().Record(id)
				t := tile{At: addressOf(id), State: stateOf(&status, record), Kept: status.Wanted == landblock.Absent}
				if record != nil {
					t.Leaves, t.Hash = record.Leaves(), hex(record.Hash())
				}
				tiles = append(tiles, t)
			}
		}
		return nil
	})
	return tiles, err
}

// loadStatus is how a landblock's load is going.
type loadStatus struct {
	At        protocol.Address `json:"at"`
	State     string           `json:"state"`
	Wanted    string           `json:"wanted"`
	Resident  string           `json:"resident"`
	Put       bool             `json:"put"`
	Pending   bool             `json:"pending"`
	WaitedMs  float64          `json:"waitedMs"`
	RetryInMs float64          `json:"retryInMs"`
	Failures  int              `json:"failures"`
	Error     string           `json:"error,omitempty"`
	Last      *commit          `json:"last,omitempty"`
}

type commit struct {
	protocol.Delta
	FramesAgo  uint64  `json:"framesAgo"`
	LoadingMs  float64 `json:"loadingMs"`
	DeferredMs float64 `json:"deferredMs"`
	FrameMs    float64 `json:"frameMs"`
}

func loadStatusOf(world *terrane.World, id landblock.ID) loadStatus {
	s, _ := world.Streamer().Status(id)
	reply := loadStatus{
		At: addressOf(id), State: stateOf(&s, world.Record(id)), Wanted: detailNames[s.Wanted], Resident: detailNames[s.Resident], Put: s.Put,
		Pending: s.Progress != streamer.Settled, WaitedMs: milliseconds(s.Waited), RetryInMs: milliseconds(s.RetryIn), Failures: s.Failures,
	}
	if s.Err != nil {
		reply.Error = s.Err.Error()
	}
	if w, now := s.Last.Work, world.Streamer().Stats().Frames; s.Resident != landblock.Absent {
		reply.Last = &commit{
			protocol.Delta{Installed: w.Installed, Removed: w.Removed, Unchanged: w.Unchanged, Reflooded: w.Reflooded, Visited: w.Visited},
			now - min(now, s.Last.Frame), milliseconds(s.Last.Loading), milliseconds(s.Last.Deferred), milliseconds(s.Last.Time),
		}
	}
	return reply
}

type landblockReply struct {
	loadStatus
	Hash hex `json:"hash"`
	// Bytes is the landblock's own. Its shapes, which others may share, have ShapeBytes, and it places Triangles of theirs.
	Bytes      int `json:"bytes"`
	ShapeBytes int `json:"shapeBytes"`
	Triangles  int `json:"triangles"`
	// Ledger is the first of Leaves, and Owners of OwnerCount.
	Leaves     int      `json:"leaves"`
	Ledger     []leaf   `json:"ledger"`
	OwnerCount int      `json:"ownerCount"`
	Owners     []string `json:"owners"`
}

type leaf struct {
	Key  landblock.Key `json:"key,string"`
	Kind string        `json:"kind"`
	Hash hex           `json:"hash"`
}

func (in *Inspector) landblock(r *http.Request) (landblockReply, error) {
	reply := landblockReply{Ledger: []leaf{}, Owners: []string{}}
	id, err := parseID(r.URL.Query().Get("at"))
	if err != nil {
		return reply, err
	}
	var record *landblock.Record
	err = in.queue.ask(r.Context(), func(s *protocol.Session) error {
		reply.loadStatus, record = loadStatusOf(s.World(), id), s.World().Record(id)
		table := s.World().Physics().Table()
		low, side := table.Space.In(s.World().Grid().Origin(id)), table.Space.Size*(1-1e-9)
		table.Owners.Each(geom.Box{Min: low.Add(geom.V(0, -1e9, 0)), Max: low.Add(geom.V(side, 1e9, side))}, func(i int32) {
			if reply.OwnerCount++; len(reply.Owners) < maxOwners {
				reply.Owners = append(reply.Owners, s.OwnerID(table.Owners.Handle(i)))
			}
		})
		return nil
	})
	if record != nil {
		reply.Hash, reply.Bytes, reply.Leaves, reply.Ledger = hex(record.Hash()), record.Bytes(), record.Leaves(), ledgerOf(record)
		for _, s := range record.Shapes() {
			reply.ShapeBytes += s.Bytes()
		}
		for p := range record.Parts {
			_, triangles := p.Shape.Triangles()
			reply.Triangles += len(triangles)
		}
	}
	return reply, err
}

func ledgerOf(record *landblock.Record) []leaf {
	kinds := map[landblock.Key]string{landblock.TerrainKey: "terrain"}
	for p := range record.Parts {
		kinds[p.Key] = roleNames[p.Role]
	}
	for i := range record.Rooms() {
		kinds[record.Rooms()[i].Volume.Key] = "cell"
	}
	ledger := []leaf{}
	for _, l := range record.Ledger()[:min(record.Leaves(), maxLeaves)] {
		ledger = append(ledger, leaf{l.Key, cmp.Or(kinds[l.Key], "layer"), hex(l.Hash)})
	}
	return ledger
}
