package redact

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoSecretOfAURLIsLeft(t *testing.T) {
	for given, want := range map[string]string{
		"https://me:sesame@host/a@1/w.pack?sig=sesame#sesame": "https://host/a@1/w.pack",
		"https://sesame@host":                       "https://host",
		"http://host/w.pack?sesame":                 "http://host/w.pack",
		"http://me:ses/ame@host/w.pack":             "http://host/w.pack",
		"http://me:ses%zz ame@host/w.pack?k=sesame": "http://host/w.pack",
		"http://me:ses?ame@host/w.pack":             "http://…",
		"htps://host:port/w.pack?a=1&k=sesame":      "htps://host:port/w.pack",
		"a soak of http://host/w.pack?k=sesame":     "a soak of http://host/w.pack",
		"worlds/what?.pack":                         "worlds/what?.pack",
	} {
		assert.Equal(t, want, URL(given))
		assert.Equal(t, "open "+want+": no", Text("open "+given+": no", given))
	}
	const url = "https://me:sesame@host/w.pack?a=b//c&sig=sesame"
	for _, message := range []string{fmt.Sprintf("%q", url), filepath.Clean(url), "Cannot GET /w.pack?sig=sesame", "open me:sesame@host/w.pack: no"} {
		assert.NotContains(t, Text(message), "sesame")
	}
}
