import {
  type BufferGeometry, Color, Group, InstancedMesh, LineBasicMaterial, LineSegments, Matrix4, MeshStandardMaterial, Quaternion, Vector3,
} from "three";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import { get } from "../api";
import type { Moving } from "../replies";
import { decode, Decoded, jitter } from "./drawing";

/** Each is in the order of the server's numbers. */
export const colourings = {
  state: { awake: "#ff8a2b", asleep: "#6b9ff0", parked: "#b56bff" },
  relevance: { near: "#ff8a2b", mid: "#f2d94e", far: "#43c6c0", dormant: "#6d7891" },
};
export type Colouring = keyof typeof colourings;

const shades = { state: Object.values(colourings.state).map((c) => new Color(c)), relevance: Object.values(colourings.relevance).map((c) => new Color(c)) };
const [unsimulated, character] = [new Color("#aab4c0"), new Color("#f4f7fb")];
const Kinds = { owner: 0, kinematic: 1, character: 3 };
const batch = 64;
/** A body that moves farther than this between two replies has been teleported. */
const jumpBeyond = 30;

/** A pose that glides to the last one that the server gave. */
export class Glide {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  private readonly goal = { position: new Vector3(Infinity), rotation: new Quaternion() };

  aim(position: Vector3, rotation = this.rotation): void {
    if (!(this.goal.position.distanceTo(position) < jumpBeyond)) {
      this.position.copy(position);
      this.rotation.copy(rotation);
    }
    this.goal.position.copy(position);
    this.goal.rotation.copy(rotation);
  }

  advance(share: number): void {
    this.position.lerp(this.goal.position, share);
    this.rotation.slerp(this.goal.rotation, share);
  }
}

interface Body {
  glide: Glide;
  index: number;
  kind: number;
  state: number;
  relevance: number;
}

/** The bodies that share a shape. A sensor's is only lines. */
interface Flock {
  bodies: Body[];
  /** One of them, to ask the shape of. */
  example: string;
  shape?: { solid?: BufferGeometry; outline?: BufferGeometry };
  mesh?: InstancedMesh;
  outlines: LineSegments[];
}

/** Draws all that moves, as instances of shapes that are each fetched once. */
export class Bodies {
  readonly group = new Group();
  colouring: Colouring = "state";
  private glides = new Map<string, Glide>();
  private readonly byIndex = new Map<number, Glide>();
  private readonly flocks = new Map<string, Flock>();
  private readonly material = new MeshStandardMaterial({ roughness: 0.55 });
  private readonly outline = new LineBasicMaterial({ color: "#7dffd0" });

  get count(): number {
    return this.glides.size;
  }

  poseOf(index: number): Glide | undefined {
    return this.byIndex.get(index);
  }

  see(moving: Moving): void {
    const [owners, poses] = [new Uint32Array(decode(moving.owners)), new Float32Array(decode(moving.poses))];
    const [was, position, rotation] = [this.glides, new Vector3(), new Quaternion()];
    this.glides = new Map();
    this.byIndex.clear();
    this.group.position.fromArray(moving.lines.origin);
    for (const flock of this.flocks.values()) flock.bodies = [];
    for (let at = 0; at < owners.length; at += 7) {
      const [index, generation, kind, state, relevance, low, high] = owners.subarray(at, at + 7);
      const [name, shape] = [`${index}.${generation}`, `${low} ${high}`];
      const glide = was.get(name) ?? new Glide();
      glide.aim(position.fromArray(poses, at).add(this.group.position), rotation.fromArray(poses, at + 3));
      this.glides.set(name, glide);
      this.byIndex.set(index, glide);
      const flock = this.flocks.get(shape) ?? { bodies: [], example: name, outlines: [] };
      flock.example = name;
      flock.bodies.push({ glide, index, kind, state, relevance });
      this.flocks.set(shape, flock);
    }
    for (const [shape, flock] of this.flocks) {
      if (flock.bodies.length > 0) continue;
      this.empty(flock);
      flock.shape?.solid?.dispose();
      flock.shape?.outline?.dispose();
      this.flocks.delete(shape);
    }
  }

  async fetchShapes(): Promise<void> {
    const due = [...this.flocks.values()].filter((flock) => !flock.shape).slice(0, batch);
    if (due.length === 0) return;
    const drawings = await get("shapes", due.map((flock) => ["owner", flock.example]));
    drawings.forEach((drawing, i) => {
      const decoded = new Decoded(drawing);
      const [solid, outline] = [decoded.cut("triangles"), decoded.cut("lines")];
      if (solid || outline) due[i].shape = { solid: solid && toCreasedNormals(solid, 0.5), outline };
    });
  }

  advance(share: number): void {
    const [matrix, offset, one, colour] = [new Matrix4(), new Vector3(), new Vector3(1, 1, 1), new Color()];
    for (const flock of this.flocks.values()) {
      this.fit(flock);
      const { mesh, outlines } = flock;
      flock.bodies.forEach((body, i) => {
        body.glide.advance(share);
        offset.subVectors(body.glide.position, this.group.position);
        mesh?.setMatrixAt(i, matrix.compose(offset, body.glide.rotation, one));
        mesh?.setColorAt(i, colour.copy(this.shadeOf(body)).multiplyScalar(body.kind === Kinds.kinematic ? 0.35 : 1 + 0.22 * jitter(body.index)));
        outlines[i]?.position.copy(offset);
        outlines[i]?.quaternion.copy(body.glide.rotation);
      });
      if (mesh?.instanceColor) mesh.instanceMatrix.needsUpdate = mesh.instanceColor.needsUpdate = true;
    }
  }

  private shadeOf(body: Body): Color {
    if (body.kind === Kinds.owner) return unsimulated;
    // A character is never asleep, and stands out unless there is more to say of it.
    return body.kind === Kinds.character && body[this.colouring] === 0 ? character : shades[this.colouring][body[this.colouring]];
  }

  /** Gives a flock as many instances as it has bodies. */
  private fit(flock: Flock): void {
    const { shape, bodies } = flock;
    if (shape?.solid && (flock.mesh?.instanceMatrix.count ?? 0) < bodies.length) {
      this.empty(flock);
      const mesh = new InstancedMesh(shape.solid, this.material, 2 * bodies.length);
      flock.mesh = Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false, renderOrder: 0.75 });
      this.group.add(mesh);
    }
    if (shape?.outline && flock.outlines.length !== bodies.length) {
      this.empty(flock);
      flock.outlines = bodies.map(() => new LineSegments(shape.outline, this.outline));
      this.group.add(...flock.outlines);
    }
    if (flock.mesh) flock.mesh.count = bodies.length;
  }

  private empty(flock: Flock): void {
    flock.mesh?.removeFromParent().dispose();
    for (const outline of flock.outlines) outline.removeFromParent();
  }
}
