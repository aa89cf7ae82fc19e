import { type BufferGeometry, CylinderGeometry, Group, InstancedMesh, Matrix4, MeshStandardMaterial, OctahedronGeometry, Quaternion, Vector3 } from "three";
import type { Moving } from "../replies";
import type { Bodies } from "./bodies";
import { decode } from "./drawing";

const [mostWheels, mostSpecks] = [4096, 2048];
const alongY = new Vector3(0, 1, 0);

function instances(geometry: BufferGeometry, color: string, most: number): InstancedMesh {
  const mesh = new InstancedMesh(geometry, new MeshStandardMaterial({ color, roughness: 0.55 }), most);
  return Object.assign(mesh, { count: 0, castShadow: true, receiveShadow: true, frustumCulled: false });
}

/** What is seen and does not collide: vehicles' wheels, which are rays, and destruction's specks. */
export class Trimmings {
  readonly group = new Group();
  private readonly wheels = instances(new CylinderGeometry(1, 1, 0.8, 20), "#2b2f36", mostWheels);
  private readonly specks = instances(new OctahedronGeometry(0.6), "#b3a48c", mostSpecks);
  private hubs = new Float32Array();

  constructor(private readonly bodies: Bodies) {
    this.group.add(this.wheels, this.specks);
  }

  see(moving: Moving): void {
    this.group.position.fromArray(moving.lines.origin);
    this.hubs = new Float32Array(decode(moving.wheels)).subarray(0, 8 * mostWheels);
    const [specks, matrix] = [new Float32Array(decode(moving.specks)), new Matrix4()];
    this.specks.count = specks.length / 4;
    for (let i = 0; i < this.specks.count; i++) {
      const [x, y, z, size] = specks.subarray(4 * i);
      this.specks.setMatrixAt(i, matrix.makeScale(size, size, size).setPosition(x, y, z));
    }
    this.specks.instanceMatrix.needsUpdate = true;
  }

  /** Keeps each wheel on its chassis, as that glides. */
  advance(): void {
    const [matrix, hub, scale, axle, turn] = [new Matrix4(), new Vector3(), new Vector3(), new Vector3(), new Quaternion()];
    this.wheels.count = 0;
    for (let at = 0; at < this.hubs.length; at += 8) {
      const chassis = this.bodies.poseOf(this.hubs[at]);
      if (!chassis) continue;
      hub.fromArray(this.hubs, at + 1).applyQuaternion(chassis.rotation).add(chassis.position).sub(this.group.position);
      turn.setFromUnitVectors(alongY, axle.fromArray(this.hubs, at + 4)).premultiply(chassis.rotation);
      this.wheels.setMatrixAt(this.wheels.count++, matrix.compose(hub, turn, scale.setScalar(this.hubs[at + 7])));
    }
    this.wheels.instanceMatrix.needsUpdate = true;
  }
}
