package bake

import (
	"errors"
	"fmt"
)

// Gather returns the scene for some inputs: meshes and height maps, or else one TOML scene file.
//
// With a scene file, what r.Height gives takes the place of what the file says of its terrain. r.Mesh.Scale
// multiplies the size of every mesh, and the rest of r.Mesh is the default for instances that do not say.
func Gather(inputs []string, r Reading) (*Scene, error) {
	if err := r.err(); err != nil {
		return nil, err
	}
	s, err := gather(inputs, r)
	if err != nil {
		return nil, err
	}
	if s.Terrain == nil && r.Height != (HeightReading{}) {
		s.notes = append(s.notes, "there is no height map, so the options for one have no effect")
	}
	if len(s.Instances) == 0 && r.Mesh != (MeshReading{}) {
		s.notes = append(s.notes, "there is no mesh, so the options for meshes, such as --scale, have no effect")
	}
	return s, nil
}

func gather(inputs []string, r Reading) (*Scene, error) {
	if len(inputs) == 0 {
		return nil, usage(errors.New("there is no input"))
	}
	s := new(Scene)
	for _, path := range inputs {
		switch KindOf(path) {
		case KindMesh:
			s.Instances = append(s.Instances, Instance{File: path, Reading: r.Mesh, line: fromInput})
		case KindTerrain:
			if s.Terrain == nil {
				s.Terrain = &Terrain{File: path, HeightReading: r.Height, line: fromInput}
			} else {
				s.Terrain.Files = append(s.Terrain.Files, path)
			}
		case KindScene:
			if len(inputs) > 1 {
				return nil, usage(fmt.Errorf("the scene %s must be the only input: list the other files in it", path))
			}
			return readScene(path, r)
		case KindUnknown:
			return nil, unknownKind(path)
		}
	}
	return s, nil
}
