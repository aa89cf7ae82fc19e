package staging

import (
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
)

// Commit makes a sealed publication visible, refloods the owners that it disturbs, and revokes what was staged.
// It does not allocate, since Seal reserved the room, and it runs none of the game's code.
func (p *Publication) Commit() (Result, error) { return CommitGroup(p) }

// CommitGroup commits sealed publications of one root as one, so that an edit across a border shows no crack.
// If any is not sealed, none is committed and all stay as they were.
func CommitGroup(group ...*Publication) (Result, error) {
	if len(group) == 0 {
		return Result{}, nil
	}
	if slices.Contains(group, nil) {
		return Result{}, fmt.Errorf("%w: a publication in the group is nil", collision.ErrArgument)
	}
	root := group[0].root
	for i, p := range group {
		if p.state != Sealed {
			return Result{}, p.wrongState("commit")
		}
		if p.root != root || slices.Contains(group[:i], p) {
			return Result{}, fmt.Errorf("%w: the publication of %v is in the group twice, or belongs to another root", ErrState, p.id)
		}
	}
	if err := root.Guard().Enter(guard.Commit); err != nil {
		return Result{}, err
	}
	defer root.Guard().Leave()
	var total Result
	for _, p := range group {
		p.change.Apply()
		p.end(Committed)
		total.add(&p.result)
	}
	total.Reflooded = root.Owners().Reflood()
	if invariants.On {
		root.Audit()
	}
	return total, nil
}

// Finish seals an open publication, however long that takes, and commits it.
func (p *Publication) Finish() (Result, error) {
	if _, err := p.Seal(math.MaxInt); err != nil {
		return Result{}, err
	}
	return p.Commit()
}

// Publish admits, seals and commits records at once, as one group.
func Publish(root *collision.Root, records ...*landblock.Record) (Result, error) {
	group := make([]*Publication, 0, len(records))
	defer func() {
		for _, p := range group {
			_ = p.Cancel() // it fails only if the root is misused, which is being reported
		}
	}()
	for _, record := range records {
		p := new(Publication)
		if err := p.Admit(root, record); err != nil {
			return Result{}, err
		}
		group = append(group, p)
		if _, err := p.Seal(math.MaxInt); err != nil {
			return Result{}, err
		}
	}
	return CommitGroup(group...)
}
