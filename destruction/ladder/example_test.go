package ladder_test

import (
	"context"
	"fmt"
	"log"

	"github.com/terrane/terrane/destruction/ladder"
)

func Example() {
	// A real rung leaves Ticks out, and reads StepMs, FrameMs and Held.
	rung, err := ladder.Measure(context.Background(), ladder.Config{
		Buildings: 1, Ticks: 45, Whole: true, Savings: ladder.Savings{Detail: true, Cap: true, Vaporise: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("over half came down:", rung.LeastDown > 0.5)
	// Output: over half came down: true
}
