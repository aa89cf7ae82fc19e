package protocol

// chapter is some ops that have one table in docs/protocol.md.
type chapter struct {
	title string
	ops   []handler
}

// chapters is the one list of ops. Requests are read by it, and [Help] and the manual's tables are made from it.
func chapters() []chapter {
	return []chapter{
		{"Streaming", []handler{
			changes("observer", Observer{}, "Adds or moves an observer, around which the world loads. It keeps its rings unless `near` or `far` is given"),
			changes("pin", Pin{}, "Keeps the landblocks under a box resident"),
			changes("remove", Remove{}, "Removes whatever has the id"),
			reads("settle", Settle{}, "Streams, without physics, until nothing is pending and entities have come and gone").as("frames"),
			reads("step", Step{}, "Runs ticks, each one frame of streaming and 1/60 s of physics. For each id in `trace` it gives `get` after each tick"),
			reads("stats", Stats{}, "Gives the counters. `loadedLandblocks` counts those that are both wanted and resident"),
		}},
		{"Looking and setting", []handler{
			reads("help", Help{}, "Describes every op, or the one in `of`. A line may also be just `help` or `help ray`"),
			reads("entities", Entities{}, "Lists what has an id. `limit` is 100 by default, and at most 1,000"),
			reads("budgets", Budgets{}, "Gives each budget as `used` and `limit`. `systems` is the budget table"),
			reads("settings", Settings{}, "Gives every setting"),
			changes("configure", Configure{}, "Changes the settings that are given, and gives them all"),
		}},
		{"Publishing", []handler{
			changes("put", Put{}, "Replaces a whole landblock at once"),
			changes("retire", Retire{}, "Unloads a landblock at once"),
			changes("admit", Admit{}, "Stages a publication: content, or `retire: true`"),
			changes("seal", Seal{}, "Does some units of a staged publication's work, or all"),
			changes("commit", Commit{}, "Commits sealed publications as one. `group` lists their landblocks"),
			changes("cancel", Cancel{}, "Drops a staged publication"),
		}},
		{"Editing", []handler{
			changes("static", EditStatic{}, "Edits one static, resident or not. `put` is a static, and `remove` a key"),
			changes("sculpt", Sculpt{}, "Edits the terrain in `pos radius` or in `min max`, by one of `raise`, `flatten` and `hole` (true cuts, false fills)"),
			changes("flood", Flood{}, "Fills a box with water, or drains it with `dry`, or with `revert` makes it as the source has it"),
			changes("revert", Revert{}, "Forgets the edits of one landblock, or with `all` of the world"),
			reads("edits", Edits{}, "Gives the file of all edits in base64, or the delta `since` an earlier one").as("data"),
			changes("loadEdits", LoadEdits{}, "Takes a file in place of all edits, or applies a delta"),
		}},
		{"Queries", []handler{
			reads("ray", Ray{}, "Casts a ray for `max` metres"),
			reads("sweep", Sweep{}, "Casts a shape for `max` metres"),
			reads("overlap", Overlap{}, "Counts what a shape touches, and gives the deepest. It is unknown if any part reaches absent content"),
			reads("closest", Closest{}, "Finds what is nearest to a point or a shape, within `max` metres"),
			reads("ground", Ground{}, "Finds the terrain under or over a point. `distance` is the height above it"),
			reads("cell", CellAt{}, "Finds the cell that holds a point. Its status is `hit` indoors"),
			reads("water", WaterAt{}, "Finds the water at a point. Its status is `hit` in water"),
			reads("shadows", Shadows{}, "Lists the cells that a body touches").as("cells"),
		}},
		{"Characters and bodies", []handler{
			changes("character", Character{}, "Adds a character, with its feet at `pos`"),
			changes("move", Move{}, "Sets the velocity that a character wishes, which is held. So is `mode`: `on foot`, `climbing` or `flying`"),
			changes("height", Height{}, "Crouches a character, or stands it up if it fits").as("fits"),
			changes("body", Body{}, "Adds a body, whose `kind` is `dynamic` or `kinematic`. `mass` and the keys after it are for a dynamic one"),
			changes("joint", Joint{}, "Joins two bodies, or one to the world. Only a rope's bodies collide by default"),
			changes("impulse", Impulse{}, "Strikes a dynamic body, at its centre or `at` a point"),
			changes("vehicle", Vehicle{}, "Adds the default road car, facing +z. `pos` is its centre, which rests 0.65 m up"),
			changes("drive", Drive{}, "Sets all of a vehicle's controls, which are held. Throttle and steer are from -1 to 1, and the brakes from 0. Steer +1 turns toward +x"),
			changes("set", Set{}, "Moves a body or a character, or changes its velocity or group"),
			changes("ignore", Ignore{}, "Lets two bodies pass through each other, until `ignored` is false"),
			reads("get", Get{}, "Gives the motion of a body or a character. `state` is `awake`, `asleep`, `parked` or `stored`"),
		}},
		{"Destruction", []handler{
			changes("destructible", Destructible{}, "Adds something that can break: one of `box`, `shape`, `parts` and `office: true`, the ladder's. `material` is a name"),
			changes("blast", Blast{}, "Sets off a blast, which breaks destructibles and throws bodies. `speed` is 5 m/s by default").as("pieces"),
			changes("crater", Crater{}, "Lowers the terrain. A negative depth raises it").as("pieces"),
			reads("volumes", Volumes{}, "Says what has become of a destructible's matter, in m³"),
			reads("damage", Damage{}, "Gives the overlay's file in base64, or the delta `since` an earlier one").as("data"),
			changes("loadDamage", LoadDamage{}, "Takes an overlay in place of all damage, or applies a delta"),
			changes("repair", Repair{}, "Makes one destructible whole. With no id it undoes all damage and craters"),
		}},
		{"Navigation", []handler{
			changes("navigation", Navigation{}, "Maps the near landblocks for an agent, with a character's defaults. `maxDrop` is the highest ledge that a path may step off"),
			reads("path", Path{}, "Finds a way between two points near the ground: `found`, `none`, or `unknown` with the best way so far"),
			changes("send", Send{}, "Has a character walk to `pos`, by default at 3 m/s and to within 0.1 m. With no `pos` it stops"),
		}},
		{"The governor", []handler{
			changes("load", Load{}, "Pins the load factor, above 0 and at most 1. `null` frees it"),
			changes("wind", Wind{}, "Sets the wind, which carries bodies that have a `dragArea`"),
			reads("relevance", Relevance{}, "Says whether a body is `near`, `mid`, `far` or `dormant`").as("relevance"),
		}},
		{"Rollback and saving", []handler{
			reads("hash", Hash{}, "Gives the hash of all simulation state, in hex").as("hash"),
			changes("snapshot", Snapshot{}, "Keeps the world as it is, under a name"),
			changes("restore", Restore{}, "Brings back a snapshot's landblocks, observers, bodies and ids"),
			changes("save", Save{}, "Replies once the world is durable in its store"),
		}},
	}
}

var handlers = func() map[string]handler {
	all := map[string]handler{}
	for _, c := range chapters() {
		for _, h := range c.ops {
			all[h.op] = h
		}
	}
	return all
}()
