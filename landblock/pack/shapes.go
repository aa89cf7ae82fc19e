package pack

import (
	"context"
	"runtime"
	"sync"
	"weak"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/keylock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// maxRun is the most bytes of neighbouring shapes that are read at once.
const maxRun = 4 << 20

// shapeCache holds weak pointers: it finds the shapes that are still in use, and keeps none alive.
type shapeCache struct {
	locks keylock.Locks[packfile.Ref]
	mu    sync.Mutex
	live  map[packfile.Ref]weak.Pointer[shape.Shape]
}

// load returns the shapes of refs, which are in the order of the file. Missing ones that adjoin take one read.
func (c *shapeCache) load(ctx context.Context, f *file, refs []packfile.Ref) (map[packfile.Ref]*shape.Shape, error) {
	shapes := make(map[packfile.Ref]*shape.Shape, len(refs))
	var missing []packfile.Ref
	for _, ref := range refs {
		if err := ref.Within(f.header.Size); err != nil {
			return nil, err
		}
		if shapes[ref] = c.find(ref); shapes[ref] == nil {
			missing = append(missing, ref)
		}
	}
	for len(missing) > 0 {
		n := 1
		for n < len(missing) && missing[n].Offset == missing[n-1].End() && missing[n].End()-missing[0].Offset <= maxRun {
			n++
		}
		if err := c.loadRun(ctx, f, missing[:n], shapes); err != nil {
			return nil, err
		}
		missing = missing[n:]
	}
	return shapes, nil
}

// loadRun locks shapes in the order of the file, as every goroutine does, so there can be no deadlock.
func (c *shapeCache) loadRun(ctx context.Context, f *file, refs []packfile.Ref, shapes map[packfile.Ref]*shape.Shape) error {
	var missing []packfile.Ref
	for _, ref := range refs {
		if err := c.locks.Lock(ctx, ref); err != nil {
			return err
		}
		defer c.locks.Unlock(ref)
		if shapes[ref] = c.find(ref); shapes[ref] == nil {
			missing = append(missing, ref)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	r, err := f.read(ctx, missing[0], missing[len(missing)-1])
	if err != nil {
		return err
	}
	for _, ref := range missing {
		data, err := f.expand(r, ref)
		if err != nil {
			data, err = f.fetch(ctx, ref) // the fault may have been in the reading
		}
		if err != nil {
			return err
		}
		if shapes[ref], err = packfile.DecodeShape(data); err != nil {
			return err
		}
		c.keep(ref, shapes[ref])
	}
	return nil
}

func (c *shapeCache) find(ref packfile.Ref) *shape.Shape {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.live[ref].Value()
}

func (c *shapeCache) keep(ref packfile.Ref, s *shape.Shape) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.live == nil {
		c.live = map[packfile.Ref]weak.Pointer[shape.Shape]{}
	}
	c.live[ref] = weak.Make(s)
	runtime.AddCleanup(s, c.drop, ref)
}

// drop forgets a shape that was freed, unless it has been loaded again since.
func (c *shapeCache) drop(ref packfile.Ref) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.live[ref].Value() == nil {
		delete(c.live, ref)
	}
}
