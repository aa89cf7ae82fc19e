package config_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/config"
	"github.com/terrane/terrane/landblock/demo"
)

func ExampleParse() {
	settings, err := config.Parse(strings.NewReader("version = 1\n[governor]\ntier = 'mobile'\nstep_budget_ms = 5\n"))
	if err != nil {
		log.Fatal(err)
	}
	settings.Physics.Seed = 42 // what a file does not hold is the game's to set
	world, err := terrane.New(demo.New(1), settings)
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	tier := world.Config().Governor.Tier
	fmt.Println(tier.Name, tier.StepBudget)
	// Output: mobile 5ms
}
