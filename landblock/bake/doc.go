// Package bake turns meshes, height maps and scenes into a pack, which package pack streams.
//
// [Gather] makes a [Scene] of input files, as the terrane command does. A program may also fill one in itself.
// [Scene.Bake] writes it:
//
//	scene, err := bake.Gather([]string{"island.hgt", "village.glb"}, bake.Reading{})
//	report, err := scene.Bake(ctx, "island.pack", bake.Config{})
//
// [FromSource] writes a pack of any landblock.Source in the same way.
//
// The same scene and files give the same bytes, on any CPU and with any number of workers. Show the report's
// notes to the user: they say what was assumed where a file cannot tell.
//
// Messages call options by the command's flags, such as --spacing for [HeightReading.Spacing].
package bake
