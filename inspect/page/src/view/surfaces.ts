import { Color, DoubleSide, LineBasicMaterial, MeshLambertMaterial, type Plane } from "three";
import type { Grid } from "../grid";
import { type Item, jitter, Kind } from "./drawing";

/** By material number: a colour for convex shapes, and one for triangle meshes. */
const palette = [
  ["#b9b4a8", "#c9c2b2"],
  ["#7fa85a", "#7fa85a"],
  ["#9aa0a6", "#b3aea4"],
  ["#b08a60", "#3f8459"],
  ["#c98f6b", "#d6a888"],
  ["#6f95b5", "#8fb0c9"],
  ["#b083a8", "#c5a0be"],
  ["#c2b15c", "#d1c47f"],
].map((pair) => pair.map((colour) => new Color(colour)));
const grass = "#74a362";
const plaster = new Color("#f4ead8");
const indoor = new Color("#d8c3a0");

export function paint(item: Item): Color {
  const base = item.kind === Kind.building ? plaster : item.kind === Kind.walls ? indoor : palette[item.material % palette.length][Number(item.mesh)];
  return base.clone().offsetHSL(0.01 * jitter(item.index), 0, 0).multiplyScalar(1 + 0.16 * jitter(item.index + 7919));
}

const glsl = (colour: string) => `vec3(${new Color(colour).toArray().map((n) => n.toFixed(4))})`;

/**
 * Makes a flat-shaded material. tint is GLSL that may change diffuseColor by upness, from -1 to 1, and by local.
 * As a wireframe it is neither tinted nor lit, since a line has no normal.
 */
function surface(cut: Plane, vertexColors: boolean, tint: string): MeshLambertMaterial {
  const material = new MeshLambertMaterial({ vertexColors, flatShading: true, side: DoubleSide, clippingPlanes: [cut], clipShadows: true });
  if (!vertexColors) material.color.set(grass);
  material.customProgramCacheKey = () => (material.wireframe ? "" : tint);
  material.onBeforeCompile = (shader) => {
    if (material.wireframe) {
      shader.fragmentShader = shader.fragmentShader.replace("#include <opaque_fragment>", "outgoingLight = 0.6 * diffuseColor.rgb;\n$&");
      return;
    }
    shader.vertexShader = `varying vec3 local;\n${shader.vertexShader.replace("#include <begin_vertex>", "$&\nlocal = position;")}`;
    shader.fragmentShader = `varying vec3 local;
      float ruled(vec2 p, float every, float pixels) {
        vec2 apart = fwidth(p), gap = abs(fract(p / every - 0.5) - 0.5) * every / apart;
        vec2 line = (1.0 - min(gap / pixels, 1.0)) * (1.0 - smoothstep(0.02, 0.2, apart / every));
        return max(line.x, line.y);
      }
      ${shader.fragmentShader.replace("#include <normal_fragment_maps>", `$&\nfloat upness = dot(normal, viewMatrix[1].xyz);\n${tint}`)}`;
  };
  return material;
}

/** The materials of what landblocks hold. Terrain is ruled in outdoor cells, and more strongly at borders. */
export class Surfaces {
  readonly solids: Map<number, MeshLambertMaterial>;
  readonly water: MeshLambertMaterial;
  readonly lines: Map<number, LineBasicMaterial>;

  constructor(grid: Grid, cut: Plane, lineCut: Plane) {
    const [flat, height] = grid.zUp ? ["local.xy", "local.z"] : ["local.xz", "local.y"];
    const terrain = `
      vec3 land = mix(${glsl(grass)}, ${glsl("#a9bb78")}, 0.5 + 0.5 * sin(${height} / 9.0));
      land = mix(land, ${glsl("#9a9078")}, 1.0 - smoothstep(0.72, 0.97, abs(upness)));
      land *= 1.0 - 0.07 * ruled(${flat}, ${(grid.size / 96).toFixed(6)}, 1.0) - 0.2 * ruled(${flat}, ${(grid.size / 8).toFixed(6)}, 1.2);
      diffuseColor.rgb = mix(land, vec3(0.9, 1.0, 0.9), 0.4 * ruled(${flat}, ${grid.size.toFixed(6)}, 1.5));`;
    this.solids = new Map([
      [Kind.terrain, surface(cut, false, terrain)],
      [Kind.static, surface(cut, true, "")],
      [Kind.building, surface(cut, true, `diffuseColor.rgb *= mix(vec3(1.0), ${glsl("#d9785c")}, step(0.35, upness));`)],
      [Kind.walls, surface(cut, true, "diffuseColor.rgb *= 1.0 - 0.45 * step(0.35, upness);")],
    ]);
    this.water = new MeshLambertMaterial({ color: "#2f7fd0", opacity: 0.55, transparent: true, depthWrite: false, flatShading: true, side: DoubleSide, clippingPlanes: [cut] });
    const line = (color: string, opacity: number) => new LineBasicMaterial({ color, opacity, transparent: true, clippingPlanes: [lineCut] });
    this.lines = new Map([
      [Kind.cell, line("#19c8ff", 0.8)],
      [Kind.portal, line("#ff3fb4", 0.95)],
      [Kind.shadow, line("#fff06a", 0.8)],
      [Kind.contact, line("#ffffff", 1)],
    ]);
  }

  choose(chosen: (layer: string) => boolean): void {
    for (const material of this.solids.values()) Object.assign(material, { wireframe: chosen("wire"), needsUpdate: true });
    this.water.visible = chosen("water");
    for (const name of ["cell", "portal", "shadow", "contact"] as const) {
      // A contact is between two things, so it would never be seen otherwise.
      this.lines.get(Kind[name])?.setValues({ visible: chosen(name), depthTest: !chosen("through") && name !== "contact" });
    }
  }
}
