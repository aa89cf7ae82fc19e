import {
  BackSide, Color, DirectionalLight, Fog, Group, HemisphereLight, MathUtils, Mesh, PerspectiveCamera, Plane, Scene,
  ShaderMaterial, SphereGeometry, Vector3, WebGLRenderer,
} from "three";
import type { Focus } from "../focus";
import type { Vec } from "../replies";

const towardSun = new Vector3(-0.5, 0.52, 0.7).normalize();
const outdoors = { horizon: new Color("#dde8ec"), zenith: new Color("#5aa2e6") };
const underground = new Color("#0c1118");
/** The scene's origin is moved to the focus when that is this far from it, to keep single precision exact enough. */
const rebaseBeyond = 400;
const uncut = 1e6;

/** With no GPU, the view is drawn coarsely and rests between pictures, or it would starve the game and the page. */
function drawsInSoftware(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  const name = String(info && gl?.getParameter(info.UNMASKED_RENDERER_WEBGL));
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software/i.test(name);
}

function makeSky(horizon: Color, zenith: Color): Mesh {
  const sky = new Mesh(
    new SphereGeometry(1, 24, 12),
    new ShaderMaterial({
      side: BackSide,
      depthWrite: false,
      uniforms: { horizon: { value: horizon }, zenith: { value: zenith } },
      vertexShader: `varying vec3 ray;
        void main() { ray = position; gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww; }`,
      fragmentShader: `uniform vec3 horizon, zenith; varying vec3 ray;
        void main() {
          gl_FragColor = vec4(mix(horizon, zenith, 1.0 - exp(-7.0 * max(0.0, normalize(ray).y))), 1.0);
          #include <colorspace_fragment>
        }`,
    }),
  );
  sky.frustumCulled = false;
  sky.renderOrder = 1;
  return sky;
}

/** The renderer, the light, and a camera that orbits the focus. The scene has Y up, whatever the world has. */
export class Stage {
  /** Its children are placed in the world's own coordinates. */
  readonly world = new Group();
  readonly camera = new PerspectiveCamera(48);
  /** Takes off what is above the focus, while that is indoors. */
  readonly cut = new Plane(new Vector3(0, -1, 0), uncut);
  /** The same for lines, high enough to leave the whole outline of a room. */
  readonly lineCut = this.cut.clone();
  indoors = false;
  /** Lines alone need a dark sky to be seen against. */
  wireframe = false;
  pitch = 0.24;
  distance = 27;

  private readonly renderer: WebGLRenderer;
  readonly software = drawsInSoftware();
  private restsUntil = 0;
  private readonly scene = new Scene();
  private readonly sun = new DirectionalLight("#ffeccf", 2.3);
  private readonly fog = new Fog(outdoors.horizon);
  private readonly zenith = outdoors.zenith.clone();

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly focus: Focus,
    /** How far the ground is drawn, in metres. */
    private readonly reach: number,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: !this.software });
    this.renderer.shadowMap.enabled = this.renderer.localClippingEnabled = this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(this.software ? 1024 : 2048);
    this.sun.shadow.radius = 2;
    this.world.rotation.x = focus.grid.zUp ? -Math.PI / 2 : 0;
    this.scene.fog = this.fog;
    this.scene.add(this.world, this.sun, this.sun.target, new HemisphereLight("#c4dcff", "#cdbfa6", 1.55), makeSky(this.fog.color, this.zenith));
    const fit = () => {
      this.renderer.setDrawingBufferSize(canvas.clientWidth, canvas.clientHeight, this.software ? 0.7 : Math.min(2, devicePixelRatio));
      this.camera.aspect = canvas.clientWidth / Math.max(1, canvas.clientHeight);
    };
    fit();
    new ResizeObserver(fit).observe(canvas);
  }

  get yaw(): number {
    return -this.focus.heading;
  }

  turn(dx: number, dy: number): void {
    this.focus.heading += dx / 220;
    this.pitch = MathUtils.clamp(this.pitch + dy / 220, 0.03, 1.55);
  }

  zoom(by: number): void {
    this.distance = MathUtils.clamp(this.distance * Math.exp(by / 700), 2, Math.max(60, this.reach / 2));
  }

  /** Turns a direction of the scene into one of the world. */
  directionOf(inScene: Vector3): Vec {
    return inScene.clone().applyQuaternion(this.world.quaternion.clone().invert()).toArray();
  }

  /** Returns the ray through a pixel, in the world, from where it is first seen. */
  rayThrough(x: number, y: number): { from: Vec; dir: Vec } {
    const from = this.camera.position.clone();
    const dir = new Vector3((2 * x) / this.canvas.clientWidth - 1, 1 - (2 * y) / this.canvas.clientHeight, 0.5).unproject(this.camera).sub(from).normalize();
    if (from.y > this.cut.constant && dir.y < 0) from.addScaledVector(dir, (this.cut.constant - from.y) / dir.y);
    return { from: this.world.worldToLocal(from).toArray(), dir: this.directionOf(dir) };
  }

  render(focus: Vector3): void {
    const started = performance.now();
    if (started < this.restsUntil) return;
    const feet = focus.clone().applyQuaternion(this.world.quaternion);
    if (feet.clone().add(this.world.position).length() > rebaseBeyond) this.world.position.copy(feet).negate();
    feet.add(this.world.position);
    this.cut.constant = this.indoors ? feet.y + 2.1 : uncut;
    this.lineCut.constant = this.cut.constant + 1.7;
    this.aim(feet.clone().setY(feet.y + 1.4));
    this.light(feet);
    this.renderer.render(this.scene, this.camera);
    if (!this.software) return;
    const gl = this.renderer.getContext();
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)); // waits for the picture
    this.restsUntil = performance.now() + Math.min(1000, 2 * (performance.now() - started));
  }

  private aim(target: Vector3): void {
    const { camera, distance } = this;
    camera.position.setFromSphericalCoords(distance, Math.PI / 2 - Math.max(this.pitch, this.indoors ? 0.75 : 0), this.yaw).add(target);
    camera.lookAt(target);
    [camera.near, camera.far] = [distance / 30, distance + this.reach];
    camera.updateProjectionMatrix();
    [this.fog.near, this.fog.far] = [distance, this.indoors ? distance + 120 : distance / 2 + this.reach * 0.8];
    const dark = this.indoors || this.wireframe;
    this.fog.color.copy(dark ? underground : outdoors.horizon);
    this.zenith.copy(dark ? underground : outdoors.zenith);
  }

  /** Fits the sun's shadow to what is near, and moves it by whole texels so that edges do not crawl. */
  private light(feet: Vector3): void {
    const { shadow, position, target } = this.sun;
    const half = 2 ** Math.ceil(Math.log2(MathUtils.clamp(this.distance * 2.3, 32, 512)));
    const texel = (2 * half) / shadow.mapSize.x;
    const ahead = new Vector3(-Math.sin(this.yaw), 0, -Math.cos(this.yaw)).multiplyScalar(half * 0.55 * Math.cos(this.pitch));
    const turn = shadow.camera.quaternion;
    target.position.copy(feet).add(ahead).applyQuaternion(turn.clone().invert()).divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(turn);
    position.copy(target.position).addScaledVector(towardSun, 2 * half);
    Object.assign(shadow.camera, { left: -half, right: half, top: half, bottom: -half, near: 0, far: 4 * half });
    shadow.camera.updateProjectionMatrix();
    shadow.bias = (-4 * texel) / (4 * half);
  }
}
