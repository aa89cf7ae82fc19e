package ours

import (
	"cmp"
	"context"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

type edits struct {
	streaming
	streamer *streamer.Streamer
	built    []landblock.Key
}

// Edits removes the statics that it last added to a lone landblock, and adds others, one commit for each.
func Edits(w *World, _ int) (_ Side, err error) {
	e, record := &edits{streaming: streaming{w}}, w.Root.Record(w.id(0))
	if w.Root, err = collision.NewRoot(w.layout, nil); err != nil {
		return nil, err
	}
	if e.streamer, err = streamer.New(w.Root, nil, streamer.Config{}); err == nil {
		_, err = e.streamer.Put(record)
	}
	return e, err
}

// Round does not time the fold that follows each batch, since a worker does that.
func (e *edits) Round() (float64, error) {
	var total time.Duration
	calls, id, statics := 0, e.id(0), e.contents[0].Statics
	for batch := range e.scene.Batches {
		var err error
		start := time.Now()
		for _, key := range e.built {
			err = cmp.Or(err, e.streamer.RemoveStatic(id, key))
		}
		calls, e.built = calls+len(e.built)+int(e.scene.Batch), e.built[:0]
		for k := range int(e.scene.Batch) {
			static := statics[k]
			static.Key, static.Position = landblock.Key(len(statics)+1+k), static.Position.Add(geom.V(0, float64(3+batch), 0))
			key, failed := e.streamer.PutStatic(id, static)
			e.built, err = append(e.built, key), cmp.Or(err, failed)
		}
		total += time.Since(start)
		if err = cmp.Or(err, e.streamer.Settle(context.Background())); err != nil {
			return 0, err
		}
	}
	return float64(total) / float64(calls), nil
}

func (e *edits) Close() error { return e.streamer.Close() }
