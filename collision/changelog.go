package collision

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Changed is something that a commit did, in the inner axes.
type Changed struct {
	// Bounds holds content that has changed, or has become known or unknown. If it is empty, then Landblock has come to
	// have Detail, and the bounds of that follow.
	Bounds    geom.Box
	Landblock landblock.Square
	Detail    landblock.Detail
}

// changeLog is idle until a system asks for it.
type changeLog struct {
	on   bool
	list []Changed
	// promised is the room that open changes have reserved.
	promised int
}

// TakeChanges returns, in order, what commits have done since it was last called or a snapshot was restored. It is for the one
// system that keeps something derived from the static world, and the first call starts the log. The next commit reuses the slice.
func (r *Root) TakeChanges() []Changed {
	taken := r.changes.list
	r.changes.on, r.changes.list = true, taken[:0]
	return taken
}

func (l *changeLog) note(box geom.Box) {
	if l.on && !box.Empty() {
		l.list = append(l.list, Changed{Bounds: box})
	}
}

// reserveLog makes room for each box that disturbOwners may look in.
func (c *Change) reserveLog() {
	const wholeLandblock = 4 // its detail, its column, and the bounds of two records
	log, s := &c.root.changes, &c.root.search
	c.logged = wholeLandblock + len(c.Ground) + len(c.Edited) + len(s.editBounds(c.home.ID, new([1]landblock.Visit)).Parts) + c.home.Watchers.Count()
	for _, b := range [...]*landblock.Record{c.Old, c.New} {
		if b != nil {
			c.logged += len(b.DataLayers()) + len(b.Visits())
		}
	}
	log.promised += c.logged
	log.list = slices.Grow(log.list, log.promised)
}
