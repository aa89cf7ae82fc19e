// Package entity keeps bodies, characters, vehicles and jointed groups that belong to the land.
//
// An entity is live while it stands in a near ring. Anywhere else it is a record in the world's store, or in memory if the world
// has none, and it comes back as it left: with its pose, velocity, sleep and joints, and the game's own bytes. Its [ID] never
// changes, but its handles do, so a game follows it by [System.AppendEvents] or [System.Find].
//
// Entities that touch or are joined form a group, which comes and goes as one. [System.Keep] makes an entity of what the game has
// added, and [Config.Spawn] of a landblock's markers. docs/entities.md is the manual.
package entity
