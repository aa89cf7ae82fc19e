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
	links, taken, movable := r.Contacts.Links(), r.taken, r.step.Movable
	for k, at := range contacts {
		if l := &links[at]; l.A == none || slots[l.A] >= movable {
			r.colours.Set(k, 0, taken.Alone(slots[l.B]), int(l.Points)-1)
		} else {
			r.colours.Set(k, 0, taken.Between(slots[l.A], slots[l.B]), int(l.Points)-1)
		}
	}
	r.colours.Sort(contacts, wide.Lanes, true)
}

// contactsOf returns those of a bundle.
func (r *runner) contactsOf(bundle int) []int32 {
	lanes := r.colours.Lanes[bundle]
	return r.colours.Order[lanes.First:lanes.End]
}

// prefetch starts to fetch the contacts of a bundle, if there is one. They lie anywhere.
func (r *runner) prefetch(bundle int) {
	if contacts := r.Contacts.Contacts(); bundle < len(r.bundles) {
		for _, at := range r.contactsOf(bundle) {
			bvh.Prefetch(&contacts[at])
		}
	}
}

func (r *runner) prepareJob(_, first, end int) {
	still, links, contacts, slots, seats := int32(len(r.members)), r.Contacts.Links(), r.Contacts.Contacts(), r.Bodies.Slots, r.seats
	for k := first; k < end; k++ {
		r.prefetch(k + 1)
		bundle := &r.bundles[k]
		bundle.Reset(still)
		for _, at := range r.contactsOf(k) {
			l, c := &links[at], &contacts[at]
			if b := slots[l.B]; l.A == none {
				c.Offset.Set(seats[b].fromGround)
				bundle.Add(&c.Contact, still, b)
			} else {
				a := r.firstSlot(l)
				c.Offset.Set(seats[b].centre.Sub(seats[a].centre))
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
		if r == r.common { // the contacts of a small batch are still in the cache
			r.prefetch(k + 1)
		}
		r.bundles[k].Store()
		if !r.bundles[k].IsElasticPair() {
			continue
		}
		for _, at := range r.contactsOf(k) {
			if r.speedChange(at) > minBounce && r.dynamic(r.Contacts.Link(at).A) {
				*struck = append(*struck, at)
			}
		}
	}
}
