import { Group, Vector3 } from "three";
import { get, poll, run } from "../api";
import { byId, pointer, show, swatch } from "../dom";
import { type Focus, player } from "../focus";
import type { Answer } from "../replies";
import { attempt, showFailure } from "../status";
import { counted } from "../words";
import { Bodies, type Colouring, colourings, Glide } from "./bodies";
import { Decoded } from "./drawing";
import { addLines, discard, drawnWithin, Landblocks } from "./landblocks";
import { Marks } from "./marks";
import { Stage } from "./stage";
import { Surfaces } from "./surfaces";
import { Tools } from "./tools";
import { Trimmings } from "./trimmings";
import { Walker } from "./walker";
import { Ways } from "./ways";

/** Poses come this often, and what is drawn closes most of its gap to them in glideMs. */
const [posesEveryMs, glideMs] = [33, 45];

const chosen = (layer: string) => document.querySelector<HTMLInputElement>(`#layers [name=${layer}]`)?.checked ?? false;

/** The 3D view. */
export class View {
  private readonly stage: Stage;
  private readonly surfaces: Surfaces;
  private readonly landblocks: Landblocks;
  private readonly walker: Walker;
  private readonly ways: Ways;
  private readonly bodies = new Bodies();
  private readonly trimmings = new Trimmings(this.bodies);
  private readonly marks = new Marks();
  /** Shadows and contacts. */
  private readonly lines = new Group();
  private readonly target = new Glide();
  private drawnAt = 0;

  constructor(private readonly focus: Focus) {
    const canvas = byId("view", HTMLCanvasElement);
    const stage = (this.stage = new Stage(canvas, focus, drawnWithin * focus.grid.size));
    this.ways = new Ways(stage.cut);
    const tools = new Tools(focus, this.marks, this.ways);
    this.surfaces = new Surfaces(focus.grid, stage.cut, stage.lineCut);
    this.landblocks = new Landblocks(this.surfaces, stage.software);
    this.walker = new Walker(focus, stage, (digit) => tools.choose(digit - 1));
    stage.world.add(this.landblocks.group, this.bodies.group, this.trimmings.group, this.marks.group, this.ways.group, this.lines);
    pointer(canvas, (dx, dy) => stage.turn(dx, dy), (x, y) => tools.use(stage.rayThrough(x, y)));
    canvas.onwheel = (e) => {
      e.preventDefault();
      stage.zoom(e.deltaY);
    };
    byId("layers", HTMLElement).onchange = byId("colour-by", HTMLElement).onchange = () => {
      this.choose();
      if (chosen("navigation")) attempt(tools.map());
    };
    this.choose();
  }

  start(): void {
    void poll(posesEveryMs, () => this.refreshMoving(), showFailure);
    void poll(posesEveryMs, () => this.walker.send(), showFailure);
    void poll(posesEveryMs, () => this.bodies.fetchShapes(), showFailure);
    void poll(150, () => this.refreshStatic(), showFailure);
    void poll(400, () => this.ways.refresh(this.focus.pos, chosen("navigation")), showFailure);
    requestAnimationFrame((now) => this.draw(now));
  }

  private choose(): void {
    this.surfaces.choose(chosen);
    this.stage.wireframe = chosen("wire");
    this.bodies.colouring = byId("colour-by", HTMLSelectElement).value as Colouring;
    show(byId("body-legend", HTMLElement), ...Object.entries(colourings[this.bodies.colouring]).map(([name, colour]) => swatch(colour, name)));
  }

  private async refreshMoving(): Promise<void> {
    const layers = ["shadow", "contact"].filter(chosen).map((layer): [string, string] => [layer, ""]);
    const moving = await get("moving", [["pos", this.focus.pos], ["follow", player], ...layers]);
    this.focus.seePlayer(moving.follow);
    this.bodies.see(moving);
    this.trimmings.see(moving);
    discard(this.lines);
    addLines(this.lines, new Decoded(moving.lines), this.surfaces);
    this.lines.position.fromArray(moving.lines.origin);
  }

  private async refreshStatic(): Promise<void> {
    const { grid, pos } = this.focus;
    const [cell] = await Promise.all([run<Answer>({ op: "cell", pos: grid.raised(pos, 0.9) }), this.landblocks.refresh(grid.at(pos))]);
    this.stage.indoors = cell.status === "hit" || chosen("cut");
    const { landblocks, triangles, tooLarge } = this.landblocks.summary;
    const left = tooLarge > 0 ? ` (${tooLarge} too large to draw)` : "";
    byId("drawn", HTMLElement).textContent = `Drawn: the nearest ${counted(landblocks, "landblock")}${left} · ${counted(triangles, "triangle")} · ${counted(this.bodies.count, "owner")}`;
    byId("keys", HTMLElement).textContent = `${this.focus.walking ? "WASD walks · Shift runs · Space jumps" : "WASD, Q and E fly · Shift is faster"} · drag turns · wheel zooms`;
  }

  private draw(now: number): void {
    requestAnimationFrame((next) => this.draw(next));
    const elapsed = now - this.drawnAt;
    const share = 1 - Math.exp(-elapsed / glideMs);
    this.drawnAt = now;
    this.walker.fly(Math.min(0.25, elapsed / 1000));
    this.target.aim(new Vector3(...this.focus.pos));
    this.target.advance(share);
    this.bodies.advance(share);
    this.trimmings.advance();
    this.marks.advance(this.stage.distance);
    this.marks.showPlayer(this.focus.hasPlayer && !this.focus.roaming ? this.target.position : undefined, this.focus.grid);
    this.stage.render(this.target.position);
  }
}
