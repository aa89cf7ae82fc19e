// Endless streams a world with no end from the game's own source, with Z up and landblocks of 64 m, and edits it
// in two ways: a wall that is put straight into the world, and a crater that the source remembers.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/terrane/terrane/edit"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

type game struct {
	out    io.Writer
	plains *plains
	world  *terrane.World
	player physics.Character
}

func run(ctx context.Context, out io.Writer) (err error) {
	g := game{out: out, plains: newPlains()}
	if g.world, err = terrane.New(g.plains, terrane.Config{}); err != nil {
		return err
	}
	defer g.world.Close()
	if g.player, err = g.world.AddCharacter(physics.CharacterDef{Position: geom.V(50, 0, -20)}); err != nil {
		return err
	}
	if _, err = g.world.AddObserver(streamer.ObserverDef{Follow: g.player, Near: 2, Far: 4}); err != nil {
		return err
	}
	if err = g.play(ctx, "spawned", geom.Vec3{}); err != nil {
		return err
	}
	for _, chapter := range []func(context.Context) error{g.buildWall, g.digCrater, g.travel} {
		if err = chapter(ctx); err != nil {
			return err
		}
	}
	return nil
}

// buildWall edits the world itself. That takes effect at once, and lasts however often the landblock is unloaded.
func (g *game) buildWall(ctx context.Context) error {
	east := geom.V(5, 0, 0)
	var wall edit.Ref
	err := g.world.Edit(func(b *edit.Batch) {
		wall = b.Put(landblock.Static{Shape: shape.Box(geom.V(0.5, 8, 4)), Position: g.feet().Add(east)})
	})
	if err != nil {
		return err
	}
	if err = g.play(ctx, "walked into a wall", east); err != nil {
		return err
	}
	if err = g.world.Edit(func(b *edit.Batch) { b.Remove(wall) }); err != nil {
		return err
	}
	return g.play(ctx, "walked on without it", east)
}

// digCrater edits the source and has the streamer ask again, as a game does whose source is its own database.
func (g *game) digCrater(ctx context.Context) error {
	for _, id := range g.plains.dig(g.feet()) {
		if err := g.world.Streamer().Reload(id); err != nil {
			return err
		}
	}
	return g.play(ctx, "fell into a crater", geom.Vec3{})
}

// travel goes 10,000 km away, asks about home from there, and comes back.
func (g *game) travel(ctx context.Context) error {
	home := g.feet()
	if err := g.teleport(ctx, "went far away", geom.V(1e7, 0, -20)); err != nil {
		return err
	}
	sky := geom.V(home.X, home.Y, 100)
	fmt.Fprintf(g.out, "from there the ground at home is %v, and the sky over it is %v\n",
		g.world.Raycast(sky, geom.V(0, 0, -1), 200, collision.Filter{}).Status,
		g.world.Raycast(sky, geom.V(1, 0, 0), 200, collision.Filter{}).Status)
	return g.teleport(ctx, "came back to the crater", home)
}

func (g *game) teleport(ctx context.Context, what string, to geom.Vec3) error {
	if err := g.player.SetPose(physics.Pose{Position: to}); err != nil {
		return err
	}
	return g.play(ctx, what, geom.Vec3{})
}

// play waits for streaming, walks for two seconds of the game's time, and says where that ended. A real game would
// not wait: the player is parked for as long as its ground is missing.
func (g *game) play(ctx context.Context, what string, wish geom.Vec3) error {
	if err := errors.Join(g.world.Settle(ctx), g.player.Move(wish)); err != nil {
		return err
	}
	for range 2 * physics.TickRate {
		if err := g.world.Step(); err != nil {
			return err
		}
	}
	fmt.Fprintf(g.out, "%s: at %.1f in %v\n", what, g.feet(), grid.At(g.feet()))
	return nil
}

func (g *game) feet() geom.Vec3 {
	feet := g.player.At()
	return feet
}
