package main

import (
	"context"
	"strings"

	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/landblock/pack/packhttp"
)

// cacheFlags say where what is read from a pack's URL is kept.
type cacheFlags struct {
	Cache    string `help:"Keep what is read from a pack's URL in this folder, so that it opens and plays with the server gone." placeholder:"DIR"`
	CacheMiB uint32 `name:"cache-mib" help:"The most that the folder keeps. The default is 1024." placeholder:"N"`
}

// openPack opens the pack at a path or an http(s) URL.
func (f cacheFlags) openPack(name string) (*pack.Pack, error) {
	if isURL(name) {
		return packhttp.Open(context.Background(), name, packhttp.Config{Cache: f.Cache, CacheBytes: int64(f.CacheMiB) << 20})
	}
	return pack.Open(name)
}

func isURL(name string) bool {
	scheme, _, ok := strings.Cut(strings.ToLower(name), "://")
	return ok && (scheme == "http" || scheme == "https")
}
