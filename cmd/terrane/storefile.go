//go:build !wasm

package main

import (
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/boltstore"
)

func isStoreFile(path string) bool { return boltstore.Is(path) }

func openStoreFile(path string, readOnly bool) (store.Store, error) {
	if readOnly {
		return boltstore.OpenReadOnly(path)
	}
	return boltstore.Open(path)
}
