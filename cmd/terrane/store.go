package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/pgstore"
)

// storeFlags are those of a command that runs a world.
type storeFlags struct {
	Store      string `help:"Keep edits, damage and kept things in this store: a file, which is made if it is new, or a postgres:// URL." placeholder:"FILE|URL"`
	Name       string `help:"The world's name in the store (the pack's). One that was saved under another is refused." placeholder:"NAME"`
	AdoptStore bool   `help:"Open a store that is refused as another world's, and make it this world's when it is saved."`
}

// open returns nil if there is no store, and a function to close it.
func (f *storeFlags) open(ctx context.Context, inputs ...string) (store.Store, func() error, error) {
	if f.Store == "" {
		return nil, func() error { return nil }, nil
	}
	if err := checkOutput("--store", f.Store, inputs...); err != nil {
		return nil, nil, err
	}
	saves, err := openStore(ctx, f.Store, false)
	if err != nil {
		return nil, nil, err
	}
	return saves, saves.Close, nil
}

func isStore(name string) bool { return pgstore.IsURL(name) || isStoreFile(name) }

// openStore opens the store that an argument names. Unless it is only to be read, it is made if it is new.
func openStore(ctx context.Context, name string, readOnly bool) (store.Store, error) {
	switch {
	case pgstore.IsURL(name) && readOnly:
		return pgstore.Inspect(ctx, name)
	case pgstore.IsURL(name):
		return pgstore.Open(ctx, name)
	case strings.Contains(name, "://") || strings.Contains(name, "password="):
		// The name is not repeated, since it may hold a password.
		return nil, usageError{errors.New("a store is the path of a file, or a URL that starts with postgres://")}
	}
	return openStoreFile(name, readOnly)
}

// secretURL matches a database's URL that may have a password, even once it has been cleaned as a path.
var secretURL = regexp.MustCompile(`(?i)postgres\w*:[/\\]\S*(@|password=)\S*`)

// hidePasswords is for a message that may repeat an argument, as when a URL is given where a file should be.
func hidePasswords(message string, args []string) string {
	const hidden = "postgres://…"
	for _, arg := range args {
		if url := strings.TrimPrefix(arg, "--store="); pgstore.IsURL(url) && strings.Contains(url, "@") { // it may hold spaces
			message = strings.ReplaceAll(message, url, hidden)
		}
	}
	return secretURL.ReplaceAllString(message, hidden)
}

type kindFact struct {
	Records int `json:"records"`
	Bytes   int `json:"bytes"`
}

// storeFacts reads every record.
func storeFacts(ctx context.Context, name string) (_ []fact, err error) {
	saves, err := openStore(ctx, name, true)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, saves.Close()) }()
	if file, ok := saves.(interface{ Check(context.Context) error }); ok {
		if err := file.Check(ctx); err != nil {
			return nil, err
		}
	}
	world, err := terrane.ReadIdentity(ctx, saves)
	if err != nil {
		return nil, err
	}
	var pack *string
	if world != nil && world.Fingerprint != nil {
		pack, world.Fingerprint = &world.Fingerprint.File, nil // its data means nothing to a reader
	}
	var all kindFact
	kinds, homes := map[store.Kind]kindFact{}, map[landblock.ID]bool{}
	err = saves.Scan(ctx, "", func(r store.Record) error {
		kinds[r.Kind] = kindFact{kinds[r.Kind].Records + 1, kinds[r.Kind].Bytes + len(r.Data)}
		all, homes[r.Home] = kindFact{all.Records + 1, all.Bytes + len(r.Data)}, true
		return entity.CheckRecord(r)
	})
	delete(homes, store.Nowhere)
	return []fact{
		{"kind", "store"}, {"version", terrane.StoreVersion}, {"world", world}, {"pack", pack}, {"landblocks", len(homes)},
		{"records", all.Records}, {"bytes", all.Bytes}, {"kinds", kinds},
	}, err
}

type copyCmd struct {
	From    string `arg:"" help:"A store's path or postgres:// URL."`
	To      string `arg:"" help:"Another, which is made if it is new."`
	Replace bool   `help:"Delete what the second store holds. Without this it must be empty."`
}

var errNotEmpty = errors.New("the store to copy to holds a world already: name another, or give --replace")

func (c *copyCmd) Run(s *streams) (err error) {
	if err := checkOutput("the copy", c.To, c.From); err != nil {
		return err
	}
	from, err := openStore(s.ctx, c.From, true)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	to, err := openStore(s.ctx, c.To, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, to.Close()) }()
	if !c.Replace {
		if err := to.Scan(s.ctx, "", func(store.Record) error { return errNotEmpty }); err != nil {
			return err
		}
	}
	records, err := store.Copy(s.ctx, to, from)
	if err == nil {
		_, err = fmt.Fprintln(s.out, "copied", records, "records")
	}
	return err
}
