package main

import (
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
)

// demoSeed is the seed of the world named demo.
const demoSeed = 1

// openWorld returns the source that a WORLD argument names, which is nil for empty, and a function to close it.
func (f cacheFlags) openWorld(name string) (landblock.Source, func() error, error) {
	nothing := func() error { return nil }
	switch name {
	case "empty":
		return nil, nothing, nil
	case "demo":
		return demo.New(demoSeed), nothing, nil
	}
	p, err := f.openPack(name)
	if err != nil {
		return nil, nil, err
	}
	return p, p.Close, nil
}
