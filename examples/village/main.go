// Village is a small game. Package play has its rules, level its map, and this package its window.
//
//	go run . [-save FILE] [-patched] [-height PIXELS]
package main

import (
	"errors"
	"flag"
	"image"
	"log"

	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/examples/village/play"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/store/boltstore"
)

func main() {
	log.SetFlags(0)
	save := flag.String("save", "village.save", "the save game's `file`, which is made if it is new")
	patched := flag.Bool("patched", false, "play the second version of the map")
	height := flag.Int("height", 720, "the height of the picture, from 400 to 2160 `pixels`")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q: see -help", flag.Arg(0))
	}
	if *height < 400 || *height > 2160 {
		log.Fatal("-height must be from 400 to 2160")
	}
	if err := run(*save, *patched, image.Pt(*height*16/9, *height)); err != nil {
		log.Fatal(err)
	}
}

func run(save string, patched bool, size image.Point) error {
	file, err := boltstore.Open(save)
	if err != nil {
		return err
	}
	defer file.Close()
	valley := level.New(patched)
	game, err := play.Open(valley, file, kit.Config{})
	if err != nil {
		return err
	}
	err = show(game, valley.Coins(), size)
	return errors.Join(err, game.World.Close()) // which saves
}
