package main

import (
	"fmt"

	"github.com/terrane/terrane/store"
)

func isStoreFile(string) bool { return false }

func openStoreFile(path string, _ bool) (store.Store, error) {
	return nil, fmt.Errorf("%s: a store in a file needs to map it into memory, which wasm cannot", path)
}
