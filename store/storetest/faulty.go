package storetest

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// Faulty is a store whose Load and Find can be made to hang or fail, to test a game with. Any goroutine may use it.
type Faulty struct {
	store.Store
	// Found counts the records that those have returned.
	Found atomic.Int64

	mutex  sync.Mutex
	resume chan struct{}
	err    error
}

// Hang makes reads wait until Resume, or until their contexts end.
func (f *Faulty) Hang() { f.set(make(chan struct{}), nil) }

// Fail makes reads give an error until Resume.
func (f *Faulty) Fail(err error) { f.set(nil, err) }

// Resume undoes Hang and Fail.
func (f *Faulty) Resume() { f.set(nil, nil) }

func (f *Faulty) set(resume chan struct{}, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.resume != nil {
		close(f.resume)
	}
	f.resume, f.err = resume, err
}

func (f *Faulty) read(ctx context.Context, from func() ([]store.Record, error)) ([]store.Record, error) {
	f.mutex.Lock()
	resume, err := f.resume, f.err
	f.mutex.Unlock()
	if err != nil {
		return nil, err
	}
	if resume != nil {
		select {
		case <-resume:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	records, err := from()
	f.Found.Add(int64(len(records)))
	return records, err
}

// Load implements [store.Reader].
func (f *Faulty) Load(ctx context.Context, kind store.Kind, home landblock.ID) ([]store.Record, error) {
	return f.read(ctx, func() ([]store.Record, error) { return f.Store.Load(ctx, kind, home) })
}

// Find implements [store.Reader].
func (f *Faulty) Find(ctx context.Context, kind store.Kind, ids ...uint64) ([]store.Record, error) {
	return f.read(ctx, func() ([]store.Record, error) { return f.Store.Find(ctx, kind, ids...) })
}
