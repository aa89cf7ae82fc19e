package gltf

import (
	"fmt"
	"regexp"
	"slices"
)

var implemented = []string{
	"KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_meshopt_compression",
	"KHR_draco_mesh_compression", "OMI_physics_shape", "OMI_physics_body",
	"KHR_physics_rigid_bodies", "KHR_implicit_shapes", "KHR_collision_shapes",
}

// harmless matches the extensions that change how a scene looks, sounds or behaves, but not its geometry at rest.
var harmless = regexp.MustCompile(`(?i)^[a-z0-9]+_(.*_)?(` +
	`materials?|textures?|lights?|lightmap|images?|techniques?|shaders?|blend|environment|sky|outline|` +
	`audio|animation|interactivity|xmp|metadata|features|visibility|selectability|hoverability|` +
	`lod|single_root|physics_joint|physics_gravity|vehicle|seat|spawn_point)(_|$)`)

// otherColliders are ways to author colliders that are not read.
var otherColliders = []string{"OMI_collider", "KHR_rigid_bodies", "MSFT_rigid_bodies", "MSFT_collision_primitives", "MSFT_physics"}

func (r *reader) checkExtensions() error {
	for _, name := range r.doc.ExtensionsRequired {
		switch {
		case slices.Contains(otherColliders, name) && !r.opts.AllMeshes:
			return fmt.Errorf("the file requires %s, whose colliders are not read: "+
				"export with KHR_physics_rigid_bodies or OMI_physics_body, or give --all-meshes to take the drawn meshes", name)
		case !slices.Contains(implemented, name) && !slices.Contains(otherColliders, name) && !harmless.MatchString(name):
			return fmt.Errorf("the file requires the extension %.60q, which may change its geometry and is not supported: export without it", name)
		}
	}
	for _, name := range otherColliders {
		if slices.Contains(r.doc.ExtensionsUsed, name) && !r.opts.AllMeshes {
			r.note("colliders given by " + name + " are not read")
			break
		}
	}
	return nil
}
