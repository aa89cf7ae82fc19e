package soak_test

import (
	"context"
	"fmt"
	"log"

	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/soak"
)

// Soak a source, and keep the report. It runs in real time, for under a minute.
func ExampleRun() {
	report, err := soak.Run(context.Background(), demo.New(1), soak.Config{
		Progress: func(stop soak.Checkpoint) { fmt.Println(stop.Name, stop.LoadedLandblocks) },
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := report.Save("soak-report"); err != nil {
		log.Fatal(err)
	}
	if !report.Passed {
		log.Fatal(report)
	}
}
