// Package render draws triangles in 3D, with Y up. It knows nothing of a world.
//
// Ebitengine has no depth buffer, so the CPU finds each pixel's nearest surface, for the eye and for the sun. One
// shader then adds light, shadows, texture, haze and the sky.
package render

import (
	_ "embed" // for the shader
	"math"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/terrane/terrane/geom"
)

const (
	// Shadows are cast within a square of sunPixels, at sunScale of them a metre, and within sunReach metres of it.
	sunPixels = 1024
	sunScale  = 14
	sunReach  = 200
	// texturePeriod is the distance at which the ground's texture repeats, in metres.
	texturePeriod = 1024
)

//go:embed light.kage
var lightSource []byte

// Renderer draws pictures of one size.
type Renderer struct {
	eye, sun                  lens
	surfaces, depths, shadows *ebiten.Image
	light                     *ebiten.Shader
	horizon                   float64
	began                     time.Time
}

// New returns a renderer in whose haze everything has vanished at the distance horizon.
func New(width, height int, horizon float64) (*Renderer, error) {
	light, err := ebiten.NewShader(lightSource)
	size := 4 * width * height
	return &Renderer{
		eye:      lens{canvas: canvas{width, height, make([]byte, size), make([]byte, size)}, perspective: true, scale: 0.85 * float64(height)},
		sun:      lens{canvas: canvas{sunPixels, sunPixels, make([]byte, 4*sunPixels*sunPixels), nil}, scale: sunScale},
		surfaces: ebiten.NewImage(width, height), depths: ebiten.NewImage(width, height), shadows: ebiten.NewImage(sunPixels, sunPixels),
		light: light, horizon: horizon, began: time.Now(),
	}, err
}

// Draw fills the screen with what is seen from an eye that looks along a unit vector.
func (r *Renderer) Draw(screen *ebiten.Image, eye, forward geom.Vec3, meshes []*Mesh) {
	r.eye.aim(eye, forward)
	r.aimSun(eye.AddScaled(forward, 0.35*sunPixels/sunScale))
	var drawing sync.WaitGroup
	for _, l := range []*lens{&r.eye, &r.sun} {
		drawing.Go(func() {
			for _, m := range meshes {
				l.draw(m)
			}
		})
	}
	drawing.Wait()
	r.surfaces.WritePixels(r.eye.surfaces)
	r.depths.WritePixels(r.eye.depths)
	r.shadows.WritePixels(r.sun.depths)

	w, h := float32(r.eye.width), float32(r.eye.height)
	corners := []ebiten.Vertex{{}, {DstX: w, SrcX: w}, {DstY: h, SrcY: h}, {DstX: w, DstY: h, SrcX: w, SrcY: h}}
	screen.DrawTrianglesShader(corners, []uint16{0, 1, 2, 1, 2, 3}, r.light, &ebiten.DrawTrianglesShaderOptions{
		Blend:  ebiten.BlendCopy,
		Images: [4]*ebiten.Image{r.surfaces, r.depths, r.shadows},
		Uniforms: map[string]any{
			"Axes": flatten(r.eye.axes.X, r.eye.axes.Y, r.eye.axes.Z), "Scale": r.eye.scale, "Near": near, "Time": time.Since(r.began).Seconds(), "Horizon": r.horizon,
			"Eye":     flatten(geom.V(math.Mod(eye.X, texturePeriod), 0, math.Mod(eye.Z, texturePeriod))),
			"SunAxes": flatten(r.sun.axes.X, r.sun.axes.Y, r.sun.axes.Z), "SunScale": r.sun.scale, "SunReach": float64(sunReach),
			"SunToEye": flatten(eye.Sub(r.sun.eye)),
		},
	})
}

// aimSun moves the sun's lens by whole pixels, so that the edges of shadows do not crawl.
func (r *Renderer) aimSun(at geom.Vec3) {
	r.sun.aim(at, sun.Neg())
	v := r.sun.axes.ApplyTransposed(at).Scale(sunScale)
	r.sun.eye = r.sun.axes.Apply(geom.V(math.Round(v.X), math.Round(v.Y), v.Z).Scale(1.0 / sunScale))
}

func flatten(vectors ...geom.Vec3) (flat []float32) {
	for _, v := range vectors {
		flat = append(flat, float32(v.X), float32(v.Y), float32(v.Z))
	}
	return flat
}
