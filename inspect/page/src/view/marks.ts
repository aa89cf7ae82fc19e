import {
  AdditiveBlending, CapsuleGeometry, CylinderGeometry, DoubleSide, GreaterDepth, Group, Mesh, MeshBasicMaterial, RingGeometry, SphereGeometry, Vector3,
} from "three";
import type { Grid } from "../grid";
import type { Vec } from "../replies";

const blastMs = 550;
const alongZ = new Vector3(0, 0, 1);

/** Where the last ray hit, with its normal, the flash of a blast, an arrow over the player, and the player where a wall hides it. */
export class Marks {
  readonly group = new Group();
  private readonly hit = new Group();
  private readonly flash = new Mesh(
    new SphereGeometry(1, 32, 16),
    new MeshBasicMaterial({ color: "#ff9d3c", transparent: true, blending: AdditiveBlending, depthWrite: false }),
  );
  /** It is drawn after the landblocks and before the bodies, wherever the landblocks are in front. */
  private readonly silhouette = new Mesh(
    new CapsuleGeometry(0.36, 1).translate(0, 0.92, 0),
    new MeshBasicMaterial({ color: "#ff4fd8", depthFunc: GreaterDepth, depthWrite: false, fog: false }),
  );
  /** Tells the player from other characters. */
  private readonly arrow = new Mesh(new CylinderGeometry(0.3, 0, 0.5).translate(0, 2.3, 0), new MeshBasicMaterial({ color: "#ffe14f", fog: false }));
  private blast = { at: -Infinity, radius: 0 };

  constructor() {
    const material = new MeshBasicMaterial({ color: "#ffffff", side: DoubleSide });
    this.hit.add(
      new Mesh(new RingGeometry(0.38, 0.5, 32).translate(0, 0, 0.03), material),
      new Mesh(new CylinderGeometry(0.035, 0.035, 1.3).rotateX(Math.PI / 2).translate(0, 0, 0.65), material),
      new Mesh(new CylinderGeometry(0, 0.13, 0.35).rotateX(Math.PI / 2).translate(0, 0, 1.45), material),
    );
    this.hit.visible = false;
    this.silhouette.renderOrder = 0.5;
    this.silhouette.add(this.arrow);
    this.group.add(this.hit, this.flash, this.silhouette);
  }

  showPlayer(feet: Vector3 | undefined, grid: Grid): void {
    this.silhouette.visible = feet !== undefined;
    if (feet) this.silhouette.position.copy(feet);
    this.silhouette.rotation.x = grid.zUp ? Math.PI / 2 : 0;
  }

  showHit(point?: Vec, normal?: Vec): void {
    this.hit.visible = point !== undefined;
    if (!point || !normal) return;
    this.hit.position.fromArray(point);
    this.hit.quaternion.setFromUnitVectors(alongZ, new Vector3(...normal));
  }

  showBlast(point: Vec, radius: number): void {
    this.flash.position.fromArray(point);
    this.blast = { at: performance.now(), radius };
  }

  /** distance is the camera's from the focus, by which the mark of a hit keeps its size. */
  advance(distance: number): void {
    const age = Math.min(1, (performance.now() - this.blast.at) / blastMs);
    this.flash.visible = age < 1;
    this.flash.scale.setScalar(this.blast.radius * (0.3 + 1.2 * Math.sqrt(age)));
    this.flash.material.opacity = (1 - age) ** 2;
    this.hit.scale.setScalar(Math.max(0.4, distance / 25));
  }
}
