package zones_test

import (
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"log"
	"os"
	"testing"
	"time"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/pgstore"
	"github.com/terrane/terrane/zones"
)

// The test binary is also the server of the test that kills servers. It reads its orders from stdin, and ends with that.

type orders struct {
	URL            string
	Zone, Entities int
	Term           time.Duration
}

// report is what a server has to say after a tick, or after it has lost its lease.
type report struct {
	// Began is before the tick and its check of the lease, and Ended after it.
	Began, Ended  time.Time
	Arrived, Left []entity.ID
	Held          int
	Fenced        bool
	// Acknowledged is what a save has made durable.
	Acknowledged changes
}

// changes is a new count in the data of some entities, and some statics that were put.
type changes struct {
	Made    time.Time
	Counts  map[entity.ID]uint64
	Statics []geom.Vec3
}

func TestMain(m *testing.M) {
	if os.Getenv("TERRANE_ZONE_SERVER") == "" {
		m.Run()
		return
	}
	var o orders
	if err := gob.NewDecoder(os.Stdin).Decode(&o); err != nil {
		log.Fatal(err)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	for out := gob.NewEncoder(os.Stdout); ; time.Sleep(100 * time.Millisecond) {
		g, err := join(o.URL, o.Zone, herd(o.Entities), pgstore.Config{Term: o.Term}, zones.DefaultInterval)
		if err != nil {
			continue // the database is down
		}
		if err := (&herder{game: g}).run(out); !errors.Is(err, store.ErrFenced) {
			log.Fatal(err)
		}
		if err := out.Encode(report{Fenced: true}); err != nil {
			log.Fatal(err)
		}
		_ = g.close() // its last save has failed
	}
}

// herder is the game: it turns entities back at the ends of the world, and makes changes whenever the last are durable.
type herder struct {
	*game
	ticks   int
	unsaved changes
	save    *store.Save
}

func (h *herder) run(out *gob.Encoder) error {
	for range time.Tick(time.Second / physics.TickRate) {
		r := report{Began: time.Now()}
		if err := h.Step(); err != nil {
			return err
		}
		if h.Stats().Paused {
			continue
		}
		if err := h.play(&r); err != nil {
			return err
		}
		for _, e := range h.entities.AppendEvents(nil) {
			if e.Kind == entity.Arrived {
				r.Arrived = append(r.Arrived, e.ID)
			} else if e.Kind != entity.Failed {
				r.Left = append(r.Left, e.ID)
			} else if errors.Is(e.Err, store.ErrDamaged) {
				return e.Err
			}
		}
		r.Ended, r.Held = time.Now(), h.Stats().Held
		if err := out.Encode(r); err != nil {
			return err
		}
	}
	return nil
}

func (h *herder) play(r *report) (err error) {
	if h.ticks++; h.ticks%10 != 0 {
		return nil
	}
	for e := range h.entities.Live() {
		if x, v := e.Position.X, e.Velocity; x < 16 && v.X < 0 || x > zoneCount*zoneSide-16 && v.X > 0 {
			err = errors.Join(err, e.Bodies[0].SetVelocity(v.Neg(), geom.Vec3{}))
		}
	}
	if h.save != nil {
		select {
		case <-h.save.Done():
			if h.save.Wait(context.Background()) == nil {
				r.Acknowledged = h.unsaved
			}
			h.save = nil
		default:
		}
	} else if time.Since(h.unsaved.Made) > time.Second/2 {
		err = errors.Join(err, h.change())
	}
	return err
}

func (h *herder) change() (err error) {
	h.unsaved = changes{Made: time.Now(), Counts: map[entity.ID]uint64{}}
	for e := range h.entities.Live() {
		h.unsaved.Counts[e.ID] = binary.LittleEndian.Uint64(e.Data) + 1
		err = errors.Join(err, h.entities.SetData(e.ID, binary.LittleEndian.AppendUint64(nil, h.unsaved.Counts[e.ID])))
	}
	for i := range zoneCount * 2 {
		at := geom.V(float64(i*zoneSide/2+16), 1, 1+float64(time.Now().UnixMicro()%60_000)/1000)
		if _, refused := h.put(landblock.Static{Shape: ball, Position: at}); refused == nil {
			h.unsaved.Statics = append(h.unsaved.Statics, at)
		}
	}
	h.save = h.world.Saver().Save()
	return err
}
