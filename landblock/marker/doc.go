// Package marker is the layer that says where things start: spawn markers and triggers. A marker collides with nothing
// and does nothing by itself. Package entity makes the things that markers stand for.
//
// A bake scene lists markers, glTF nodes become them by their names, and a source gives its own with [LayerIn]. [Of]
// returns those of a landblock that is at near detail. docs/baking.md has the scene's keys.
package marker
