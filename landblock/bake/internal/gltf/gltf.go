// Package gltf reads the collision geometry of a glTF 2.0 or GLB file.
//
// It reads the default scene at rest, and only the buffer views that its geometry needs.
package gltf

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// Options say what to take from a file. Messages call them by their flags: --all-meshes and --allow-outside.
type Options struct {
	// AllMeshes takes every drawn mesh and ignores authored colliders and triggers, and what names say of collision.
	AllMeshes bool
	// AllowOutside lets buffers lie outside the file's own folder tree.
	AllowOutside bool
	// IsMarker, if set, claims nodes by name. They become Model.Markers instead of colliding.
	IsMarker func(name string) bool
	// IsMarkerTree is IsMarker for nodes whose children do not collide either.
	IsMarkerTree func(name string) bool
	// SolidNames, if set, is given the markers. It returns a test for the names of meshes that collide even in a file with
	// authored colliders.
	SolidNames func(markers []model.Marker) func(name string) bool
}

// Read reads the .gltf or .glb file at path. Every error names the file.
func Read(path string, opts Options) (*model.Model, error) {
	file, size, err := openRegular(anywhere{}, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, err := decode(io.NewSectionReader(file, 0, size), filepath.Dir(path), opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// reader builds one model.
type reader struct {
	doc       *document
	opts      Options
	data      *storage
	out       model.Model
	meshNames []meshName
	meshCache
	skeleton skeleton
}

func decode(file *io.SectionReader, folder string, opts Options) (*model.Model, error) {
	text, bin, err := unpack(file)
	if err != nil {
		return nil, err
	}
	doc, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	r := reader{doc: doc, opts: opts, meshNames: readMeshNames(doc), meshCache: newMeshCache(), skeleton: newSkeleton()}
	r.data = newStorage(doc, bin, folder, opts.AllowOutside, file.Size())
	if err := r.checkExtensions(); err != nil {
		return nil, err
	}
	scene, err := r.walkScene()
	if err != nil {
		return nil, err
	}
	if err := r.addMarkers(scene); err != nil {
		return nil, err
	}
	if err := r.place(r.chooseColliders(scene)); err != nil {
		return nil, err
	}
	// A copy, so that the model does not keep the document and its buffers alive.
	out := r.out
	return &out, nil
}

// note tells the user something, once.
func (r *reader) note(text string) {
	if !slices.Contains(r.out.Notes, text) {
		r.out.Notes = append(r.out.Notes, text)
	}
}

// tree is where files are opened: an os.Root, or anywhere.
type tree interface {
	Stat(name string) (os.FileInfo, error)
	Open(name string) (*os.File, error)
}

type anywhere struct{}

func (anywhere) Stat(name string) (os.FileInfo, error) { return os.Stat(name) }
func (anywhere) Open(name string) (*os.File, error)    { return os.Open(name) }

var errNotRegular = errors.New("not a regular file")

// openRegular looks before it opens, because opening a pipe waits for ever.
func openRegular(in tree, name string) (*os.File, int64, error) {
	info, err := in.Stat(name)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, &os.PathError{Op: "open", Path: name, Err: errNotRegular}
	}
	file, err := in.Open(name)
	return file, info.Size(), err
}
