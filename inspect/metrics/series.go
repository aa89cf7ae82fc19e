package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/terrane/terrane/physics"
)

// sink takes series.
type sink func(prometheus.Metric)

// family takes the series of one name: a value, and one for each of its labels.
type family func(value float64, labels ...string)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("terrane_"+name, help, labels, nil)
}

func (to sink) family(kind prometheus.ValueType, desc *prometheus.Desc) family {
	return func(value float64, labels ...string) { to(prometheus.MustNewConstMetric(desc, kind, value, labels...)) }
}

func (to sink) gauge(name, help string, labels ...string) family {
	return to.family(prometheus.GaugeValue, describe(name, help, labels...))
}

func (to sink) counter(name, help string, labels ...string) family {
	return to.family(prometheus.CounterValue, describe(name, help, labels...))
}

// each yields every series. They are the same ones whatever the world holds.
func (s *sample) each(to sink) {
	s.Landblocks.each(to)
	s.Backlog.each(to)
	s.Bodies.each(to)
	s.Governor.each(to)
	s.Store.each(to)
	s.Entities.each(to)
	s.Navigation.each(to)
	s.Zone.each(to)
	s.Totals.each(to)
	to.gauge("streaming_budget_seconds", "The time that streaming had in the last frame.")(s.StreamingBudget)
	to(s.streaming.metric(describe("streaming_frame_seconds", "The time that streaming took in a frame.")))
	to(s.frame.metric(describe("frame_seconds", "The time that an Update took, as the game measured it.")))
}

func (l *Landblocks) each(to sink) {
	resident := to.gauge("resident_landblocks", "Landblocks that are resident: whole (near), or the terrain alone (far).", "detail")
	resident(float64(l.Near), "near")
	resident(float64(l.Far), "far")
	to.gauge("wanted_landblocks", "Landblocks that are in a ring, pinned or put.")(float64(l.Wanted))
	to.gauge("loaded_landblocks", "Wanted landblocks that are resident.")(float64(l.Loaded))
	to.gauge("failed_landblocks", "Landblocks whose load failed, and that wait to be tried again.")(float64(l.Failed))
	to.gauge("starved_landblocks", "Landblocks that wait for room under the cap on resident bytes.")(float64(l.Starved))
	to.gauge("resident_bytes", "The memory that resident landblocks hold.")(float64(l.Bytes))
	to.gauge("resident_limit_bytes", "The cap on resident bytes, or 0 if there is none.")(float64(l.MaxBytes))
}

func (b *Backlog) each(to sink) {
	queue := to.gauge("backlog", "Work that waits: loads for the source, and the rest for the frame's budget.", "queue")
	queue(float64(b.NearLoads), "near_loads")
	queue(float64(b.FarLoads), "far_loads")
	queue(float64(b.DeferredCompletions), "completions")
	queue(float64(b.PendingPublications), "publications")
	queue(float64(b.PendingObservers), "observers")
	to.gauge("deferred_bytes", "The size of the finished loads that wait for budget.")(float64(b.DeferredBytes))
	to.gauge("oldest_deferred_seconds", "The longest that a finished load has been waiting for budget.")(b.OldestDeferred)
	to.gauge("held_observers", "Observers whose own landblock is missing.")(float64(b.HeldObservers))
	to.gauge("longest_hold_seconds", "The longest that an observer has been waiting for its own landblock.")(b.LongestHold)
}

func (b *Bodies) each(to sink) {
	bodies := to.gauge("bodies", "Bodies, by kind and state. A parked one waits for content that is not resident.", "kind", "state")
	for kind, states := range map[string]States{"dynamic": b.Dynamic, "kinematic": b.Kinematic, "character": b.Characters} {
		bodies(float64(states.Awake), kind, "awake")
		bodies(float64(states.Asleep), kind, "asleep")
		bodies(float64(states.Parked), kind, "parked")
	}
	to.gauge("bodies_in_water", "Bodies of any kind that touch water.")(float64(b.InWater))
}

func (g *Governor) each(to sink) {
	to.gauge("load_factor", "The governor's load factor: 1 at full health.")(g.LoadFactor)
	to.gauge("physics_stride", "The ticks in one step of a reduced-rate body.")(float64(g.PhysicsStride))
	to.gauge("rule_level", "The number of the governor's rules that are in force.")(float64(g.RuleLevel))
	to.gauge("time_scale", "How fast simulated time runs: 1 unless the governor has slowed it.")(g.TimeScale)
	to.gauge("step_budget_seconds", "The time that a tick may take.")(g.StepBudget)
	to.gauge("integrate_bound", "1 if free bodies have overloaded the step for a minute, and otherwise 0.")(oneIf(g.IntegrateBound))
	used := to.gauge("system_seconds", "The mean time that each system takes of a tick.", "system")
	budget := to.gauge("system_budget_seconds", "The time that each system may take of a tick.", "system")
	bytes := to.gauge("system_bytes", "The memory that each system holds.", "system")
	limit := to.gauge("system_limit_bytes", "The cap on each system's memory, or 0 if there is none.", "system")
	cut := to.gauge("system_cut", "The share of its work that each system leaves out, to keep to its budget.", "system")
	for k, s := range g.Systems.byLine() {
		name := physics.Line(k).String()
		used(s.Time, name)
		budget(s.Budget, name)
		bytes(float64(s.Bytes), name)
		limit(float64(s.MaxBytes), name)
		cut(s.Cut, name)
	}
}

func (s *Store) each(to sink) {
	to.gauge("unsaved_records", "Records that have been put or deleted since the last save began.")(float64(s.Unsaved))
	to.gauge("save_writing_seconds", "How long the save that is being written has taken, or 0.")(s.Writing)
	to.gauge("store_failing", "1 if the last save failed, and otherwise 0.")(oneIf(s.Failing))
}

func (e *Entities) each(to sink) {
	to.gauge("live_entities", "Entities that are in the simulation.")(float64(e.Live))
	waiting := to.gauge("entity_landblocks", "Near landblocks whose entities have not all arrived, by why.", "state")
	waiting(float64(e.Arriving), "arriving")
	waiting(float64(e.Unreadable), "unreadable")
}

func (n *Navigation) each(to sink) {
	to.gauge("navigation_tiles", "The tiles that navigation meshes have.")(float64(n.Tiles))
	to.gauge("pending_navigation_tiles", "Tiles that wait to be built, or to be built again.")(float64(n.Pending))
	to.gauge("navigation_bytes", "The memory that navigation meshes hold.")(float64(n.Bytes))
	walkers := to.gauge("walkers", "Characters that have a goal, by how they are getting on.", "state")
	walkers(float64(n.Walking), "walking")
	walkers(float64(n.Waiting), "waiting")
	walkers(float64(n.Stuck), "stuck")
}

func (z *Zone) each(to sink) {
	land := to.gauge("zone_landblocks", "Landblocks that this server holds, and the other ones that it has near.", "state")
	land(float64(z.Held), "held")
	land(float64(z.Foreign), "foreign")
	to.gauge("zone_locked_landblocks", "Landblocks that this server holds, and that another is changing.")(float64(z.Locked))
	to.gauge("zone_waiting_changes", "Changes that wait for their land.")(float64(z.Waiting))
	to.gauge("zone_paused", "1 while the server's lease has lapsed, and otherwise 0.")(oneIf(z.Paused))
}

func (t *Totals) each(to sink) {
	to.counter("frames_total", "Frames that were observed.")(float64(t.Frames))
	to.counter("streaming_overruns_total", "Frames in which streaming went over its budget.")(float64(t.Overruns))
	to.counter("source_errors_total", "Loads that failed, panicked, timed out or gave bad content.")(float64(t.SourceErrors))
	to.counter("source_switches_total", "Switches to another version of the source.")(float64(t.Switches))
	to.counter("commits_total", "Landblocks that were installed, replaced or retired.")(float64(t.Commits))
	to.counter("leaves_sealed_total", "Leaves that publications visited.")(float64(t.SealedLeaves))
	to.counter("leaves_applied_total", "Leaves that commits installed or removed.")(float64(t.AppliedLeaves))
	to.counter("refloods_total", "Owners that commits disturbed.")(float64(t.Refloods))
	to.counter("ticks_total", "Ticks that were run, including any that a rollback undid.")(float64(t.Ticks))
	to.counter("dropped_ticks_total", "Ticks that were dropped rather than caught up on.")(float64(t.DroppedTicks))

	saves := to.counter("saves_total", "Saves that have ended, by result.", "result")
	saves(float64(t.Saves), "saved")
	saves(float64(t.FailedSaves), "failed")
	to.counter("slow_saves_total", "Saves that took over two seconds.")(float64(t.SlowSaves))
	to.counter("saved_bytes_total", "The data that saves have made durable.")(float64(t.SavedBytes))

	moves := to.counter("entity_moves_total", "Entities that arrived from the store or a marker, and that left for the store.", "way")
	moves(float64(t.EntitiesArrived), "arrived")
	moves(float64(t.EntitiesLeft), "left")
	to.counter("entity_failures_total", "Landblocks and records that could not be read, and markers that could not be spawned.")(float64(t.EntityFailures))

	to.counter("published_navigation_tiles_total", "Tiles that were given to a navigation mesh, new or in place of another.")(float64(t.PublishedTiles))
	to.counter("path_searches_total", "Searches for walkers' paths that have ended.")(float64(t.PathSearches))
	to.counter("path_nodes_total", "The nodes that those searches took.")(float64(t.SearchedNodes))

	to.counter("zone_rounds_total", "Exchanges with the shared store that have ended.")(float64(t.Rounds))
	to.counter("zone_failed_rounds_total", "Exchanges with the shared store that failed.")(float64(t.FailedRounds))
	land := to.counter("zone_handovers_total", "Landblocks that this server gained and released.", "way")
	land(float64(t.LandGained), "gained")
	land(float64(t.LandReleased), "released")
	to.counter("zone_revisions_total", "The times that another server's changes to a landblock were taken up.")(float64(t.Revisions))

	stage := to.counter("streaming_seconds_total", "The update thread's time in streaming, by stage.", "stage")
	stage(t.Stages.Plan, "plan")
	stage(t.Stages.Admit, "admit")
	stage(t.Stages.Seal, "seal")
	stage(t.Stages.Commit, "commit")
	phase := to.counter("step_seconds_total", "The time in ticks, by phase.", "phase")
	phase(t.Phases.Integrate, "integrate")
	phase(t.Phases.Collide, "collide")
	phase(t.Phases.Solve, "solve")
	phase(t.Phases.Characters, "characters")
	phase(t.Phases.Other, "other")
}

// oneIf is the value of a gauge that says whether something holds.
func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
