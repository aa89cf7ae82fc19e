// Package snippet declares what the manual's fragments of Go take for granted. A fragment may use any public
// package of the module, and any that this file imports, without saying so.
package snippet

import (
	"context"
	"embed"
	"errors"
	"image/color"
	"log"
	"math"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/inspect/debugdraw"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

// These keep tools from removing the imports that only fragments use.
var _, _, _, _, _, _ = errors.Is, log.Print, math.Abs, http.Get, os.Open, testing.Short

// What an earlier fragment made.
var (
	ctx    context.Context
	err    error
	source landblock.Source
	world  *terrane.World
	game   *kit.World
	e      kit.Event
	solver *rigid.Solver
	player physics.Character
	wheels []rigid.Wheel
	g      debugdraw.Geometry

	observer *streamer.Observer
	truth    physics.CharacterState
	input    physics.CharacterInput
	inputs   []physics.CharacterInput

	crate, leaf, wheel, cart, carriage, ball physics.Body
)

// The game's own.
var (
	spawn, at, eye, aim, wish, hinge, hub, camera, line geom.Vec3

	elapsed        time.Duration
	region         geom.Box
	registry       *prometheus.Registry
	score          int
	mouth          *shape.Shape
	stick          float64
	latencyInTicks uint16
	embedded       embed.FS

	frames chan struct {
		Elapsed        time.Duration
		Wish, Eye, Aim geom.Vec3
	}
	server    interface{ SetRate(hertz float64) }
	animation interface{ UseRagdolls(bool) }
	corrected []struct{}
	apply     func(struct{})
	colours   map[debugdraw.Kind]color.RGBA
	draw      func([]geom.Vec3f, [][3]uint32, color.RGBA)
	plan      func(*collision.Querier)
	send      func(physics.Body, physics.Pose)
)
