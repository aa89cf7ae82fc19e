package solver

import (
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// prepareContacts makes the bundles of the batch's contacts, and returns how many contacts there are.
func (r *runner) prepareContacts() int {
	r.colour()
	r.bundles, r.elastic = index.Resize(r.bundles, len(r.colours.Lanes)), r.elastic[:0]
	r.pool.Run(r.jobs.prepare, len(r.bundles), 16)
	for k := range r.bundles {
		if r.bundles[k].MayRebound() {
			r.elastic = append(r.elastic, int32(k))
		}
	}
	return len(r.colours.Order)
}

// colour sorts the batch's contacts into bundles. Their classes are their numbers of points.
func (r *runner) colour() {
	contacts, slots := r.batched[r.batch.contacts.First:r.batch.contacts.End], r.Bodies.Slots
	if clear(r.taken[r.batch.members.First:r.batch.members.End]); r == r.common {
		clear(r.taken[r.driven:])
	}
	r.colours.Begin(len(contacts), 1, wide.MaxPoints)
	for k, at := range contacts {
		if l := r.Contacts.Link(at); l.A == none || slots[l.A] >= r.step.Movable {
			r.colours.Set(k, 0, r.taken.Alone(slots[l.B]), int(l.Points)-1)
		} else {
			r.colours.Set(k, 0, r.taken.Between(slots[l.A], slots[l.B]), int(l.Points)-1)
		}
	}
	r.colours.Sort(contacts, wide.Lanes, true)
}

// contactsOf returns those of a bundle, and starts to fetch the next one's, which lie anywhere.
func (r *runner) contactsOf(bundle int) []int32 {
	lanes, order := r.colours.Lanes[bundle], r.colours.Order
	for _, at := range order[lanes.End:min(int(lanes.End)+wide.Lanes, len(order))] {
		bvh.Prefetch(r.Contacts.At(at))
	}
	return order[lanes.First:lanes.End]
}

func (r *runner) prepareJob(_, first, end int) {
	still := int32(len(r.members))
	for k := first; k < end; k++ {
		bundle := &r.bundles[k]
		bundle.Reset(still)
		for _, at := range r.contactsOf(k) {
			l, c := r.Contacts.Link(at), r.Contacts.At(at)
			if b := r.Bodies.Slots[l.B]; l.A == none {
				c.Offset.Set(r.seats[b].fromGround)
				bundle.Add(&c.Contact, still, b)
			} else {
				a := r.firstSlot(l)
				c.Offset.Set(r.seats[b].centre.Sub(r.seats[a].centre))
				bundle.Add(&c.Contact, a, b)
			}
		}
		bundle.Prepare(&r.tuned)
	}
}

// runContacts solves the contacts, a colour at a time.
func (r *runner) runContacts(pass func(*wide.Bundle, *wide.Step)) {
	r.pass = pass
	for _, stage := range r.colours.Stages {
		r.runOn(r.jobs.solve, stage, 16)
	}
}

func (r *runner) solveJob(_, first, end int) {
	bundles := r.bundles[r.span.First:][first:end]
	for k := range bundles {
		r.pass(&bundles[k], &r.tuned)
	}
}

func (r *runner) approachJob(_, first, end int) {
	for _, k := range r.elastic[first:end] {
		r.bundles[k].MeasureApproach(&r.tuned)
	}
}

// storeJob also lists the contacts that may have passed a blow on.
func (r *runner) storeJob(worker, first, end int) {
	struck := &r.struck[r.worker+worker]
	for k := first; k < end; k++ {
		contacts := r.contactsOf(k)
		r.bundles[k].Store()
		if !r.bundles[k].IsElasticPair() {
			continue
		}
		for _, at := range contacts {
			if r.dynamic(r.Contacts.Link(at).A) && r.speedChange(at) > minBounce {
				*struck = append(*struck, at)
			}
		}
	}
}
