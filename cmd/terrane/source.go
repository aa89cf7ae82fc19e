package main

import (
	"context"
	"strings"

	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/landblock/pack/packhttp"
)

// openPack opens the pack at a path or an http(s) URL.
func openPack(name string) (*pack.Pack, error) {
	if isURL(name) {
		return packhttp.Open(context.Background(), name, packhttp.Config{})
	}
	return pack.Open(name)
}

func isURL(name string) bool {
	scheme, _, ok := strings.Cut(strings.ToLower(name), "://")
	return ok && (scheme == "http" || scheme == "https")
}
