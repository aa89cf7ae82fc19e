//go:build !race

package calibrate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/inspect/calibrate"
	"github.com/terrane/terrane/physics/governor"
)

func ExampleMeasure() {
	result, err := calibrate.Measure(context.Background(), calibrate.Config{})
	if err != nil {
		log.Fatal(err)
	}
	world, err := terrane.New(nil, terrane.Config{Governor: governor.Config{Tier: result.Tier}})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	tier := world.Governor().Config().Tier
	fmt.Println(tier.Name, tier.StepBudget, tier.Debris == tier.Awake/2)
	// Output: calibrated 6ms true
}
