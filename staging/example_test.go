package staging_test

import (
	"fmt"
	"log"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// Replace a landblock of a hundred posts with one in which a single post has moved. The commit applies only that.
func ExamplePublication() {
	root, err := collision.NewRoot(landblock.Layout{}, nil)
	if err != nil {
		log.Fatal(err)
	}
	var content landblock.Content
	post := shape.Capsule(0.1, 1)
	for i := range 100 {
		content.Statics = append(content.Statics, landblock.Static{Shape: post, Position: geom.V(float64(10+i), 1, 10)})
	}

	var p staging.Publication
	for range 2 {
		record, err := landblock.Prepare(root.Grid(), landblock.ID{}, content) // on any goroutine
		if err == nil {
			err = p.Admit(root, record)
		}
		for sealed := false; err == nil && !sealed; {
			sealed, err = p.Seal(32) // a game would do this once a frame
		}
		if err != nil {
			log.Fatal(err)
		}
		result, err := p.Commit()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Installed, "installed,", result.Removed, "removed,", result.Unchanged, "unchanged")
		content.Statics[0].Position.Z++
	}
	// Output:
	// 100 installed, 0 removed, 0 unchanged
	// 1 installed, 1 removed, 99 unchanged
}
