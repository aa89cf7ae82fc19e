package governor_test

import (
	"fmt"
	"log"
	"time"

	"github.com/terrane/terrane/physics/governor"
)

// A game names something of its own that a rule may give up, and asks each tick whether it is on.
func ExampleGovernor_AddCapability() {
	g, err := governor.New(governor.Config{Rules: []governor.Rule{{Name: "no cloth", Off: []string{"cloth"}}}})
	if err != nil {
		log.Fatal(err)
	}
	cloth, err := g.AddCapability("cloth")
	if err != nil {
		log.Fatal(err)
	}

	// A terrane.World calls Observe itself. Here each cost lasts a minute, against a budget of 6 ms.
	for _, cost := range []time.Duration{2 * time.Millisecond, 9 * time.Millisecond, 2 * time.Millisecond} {
		var sample governor.Sample
		sample.Spent[governor.Solving] = cost
		for range 3600 {
			g.Observe(sample)
		}
		fmt.Println(cost, cloth.On())
	}
	// Output:
	// 2ms true
	// 9ms false
	// 2ms true
}
