import { AdditiveBlending, CylinderGeometry, DoubleSide, Group, Mesh, MeshBasicMaterial, RingGeometry, SphereGeometry, Vector3 } from "three";
import type { Vec } from "../replies";

const blastMs = 550;
const alongZ = new Vector3(0, 0, 1);

/** Where the last ray hit, with its normal, and the flash of a blast. */
export class Marks {
  readonly group = new Group();
  private readonly hit = new Group();
  private readonly flash = new Mesh(
    new SphereGeometry(1, 32, 16),
    new MeshBasicMaterial({ color: "#ff9d3c", transparent: true, blending: AdditiveBlending, depthWrite: false }),
  );
  private blast = { at: -Infinity, radius: 0 };

  constructor() {
    const material = new MeshBasicMaterial({ color: "#ffffff", side: DoubleSide });
    this.hit.add(
      new Mesh(new RingGeometry(0.38, 0.5, 32).translate(0, 0, 0.03), material),
      new Mesh(new CylinderGeometry(0.035, 0.035, 1.3).rotateX(Math.PI / 2).translate(0, 0, 0.65), material),
      new Mesh(new CylinderGeometry(0, 0.13, 0.35).rotateX(Math.PI / 2).translate(0, 0, 1.45), material),
    );
    this.hit.visible = false;
    this.group.add(this.hit, this.flash);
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
