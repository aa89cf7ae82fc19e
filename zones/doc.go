// Package zones runs one of many servers that share a world through a [store.Shared], such as pgstore's or a [Memory].
//
// A server holds the landblocks that it has near and that no other holds. Their entities are live there alone, and only
// it may edit or damage them. It saves a few times a second, and each save hands over the entities that have crossed
// into another's land. The others see its edits and damage, and take its land over if it dies. [Server.Change] edits
// land on both sides of a border.
//
// The game still owns its network and its players. docs/scaling.md is the manual.
package zones
