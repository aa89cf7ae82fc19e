package level

// The materials. Queries and footing report them, and the renderer picks its colours by them.
const (
	Grass uint16 = iota + 1
	Paving
	Stone
	Brick
	Timber
	Plank
	Plaster
	Ochre
	Tile
	Slate
	Glass
	Leaves
	Needles
	Straw
	Iron
)
