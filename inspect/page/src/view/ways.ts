import { CylinderGeometry, DoubleSide, Group, LineBasicMaterial, LineSegments, Mesh, MeshBasicMaterial, type Plane, Vector3 } from "three";
import { get } from "../api";
import type { Vec } from "../replies";
import { Decoded, Kind } from "./drawing";
import { discard } from "./landblocks";

const alongY = new Vector3(0, 1, 0);

/** The navigation mesh about the focus, the walkers' paths, and the path that was last asked for. */
export class Ways {
  readonly group = new Group();
  private readonly mesh = new Group();
  private readonly asked = new Group();
  private readonly ground: MeshBasicMaterial;
  private readonly lines: Map<number, LineBasicMaterial>;
  private readonly rope = new MeshBasicMaterial({ color: "#ffe14a", depthTest: false, transparent: true });

  constructor(cut: Plane) {
    const see = { transparent: true, depthWrite: false, clippingPlanes: [cut] };
    this.ground = new MeshBasicMaterial({ color: "#18d6e0", opacity: 0.35, side: DoubleSide, polygonOffset: true, polygonOffsetFactor: -2, ...see });
    const line = (color: string, opacity: number) => new LineBasicMaterial({ color, opacity, ...see });
    this.lines = new Map([[Kind.navigation, line("#075f7a", 0.5)], [Kind.link, line("#ff3fb4", 1)], [Kind.path, line("#ffe14a", 1)]]);
    this.group.add(this.mesh, this.asked);
  }

  async refresh(pos: Vec, shown: boolean): Promise<void> {
    const drawing = shown ? await get("navigation", [["pos", pos]]) : undefined;
    discard(this.mesh);
    if (!drawing) return;
    const decoded = new Decoded(drawing);
    const ground = decoded.cut("triangles", Kind.navigation);
    if (ground) this.mesh.add(new Mesh(ground, this.ground));
    for (const [kind, material] of this.lines) {
      const lines = decoded.cut("lines", kind);
      if (lines) this.mesh.add(new LineSegments(lines, material));
    }
    this.mesh.position.fromArray(drawing.origin);
  }

  showPath(points: Vec[]): void {
    discard(this.asked);
    points.slice(1).forEach((point, i) => {
      const [from, to] = [new Vector3(...points[i]), new Vector3(...point)];
      const leg = new Mesh(new CylinderGeometry(0.07, 0.07, from.distanceTo(to), 6), this.rope);
      leg.position.lerpVectors(from, to, 0.5);
      leg.quaternion.setFromUnitVectors(alongY, to.sub(from).normalize());
      this.asked.add(leg);
    });
  }
}
