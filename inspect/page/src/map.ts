import { get } from "./api";
import { begin, byId, el, explained, pointer, show, swatch } from "./dom";
import type { Focus } from "./focus";
import type { Address, Observer, State, Tile } from "./replies";
import { address, count, stateColours, stateMeanings } from "./words";

const leastRadius = 4;
const mostRadius = 47;
const glowMs = 700;
const arrows: Record<string, Address | undefined> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The landblocks by state, seen from above, with the observers and their rings. */
export class LandblockMap {
  observers: Observer[] = [];
  private chosen: Address | undefined;
  private readonly canvas = byId("map", HTMLCanvasElement);
  private readonly recentre = byId("recentre", HTMLButtonElement);
  private tiles = new Map<string, Tile & { since: number }>();
  /** Half the shorter side, in landblocks. */
  private radius = 14;
  /** The centre in landblocks, once it has been dragged from the focus. */
  private panned: Address | undefined;

  constructor(
    private readonly focus: Focus,
    private readonly picked: () => void,
  ) {
    pointer(this.canvas, (dx, dy) => this.pan(dx, dy), (x, y) => this.pick(this.under(x, y)));
    this.canvas.onwheel = (e) => {
      e.preventDefault();
      this.radius = Math.min(mostRadius, Math.max(leastRadius, this.radius * Math.exp(e.deltaY / 800)));
      this.draw();
    };
    this.canvas.onkeydown = (e) => {
      const step = arrows[e.key];
      if (!step) return;
      e.preventDefault();
      this.pick([this.selected[0] + step[0], this.selected[1] + step[1] * this.down]);
    };
    this.recentre.onclick = () => this.reset();
  }

  /** The landblock that was clicked, or else the one in focus. */
  get selected(): Address {
    return this.chosen ?? this.focus.grid.at(this.focus.pos);
  }

  reset(): void {
    this.panned = this.chosen = undefined;
  }

  /** Selects a landblock, and brings it into view. */
  pick(at: Address): void {
    const [i, j] = this.centre;
    if (Math.max(Math.abs(at[0] - i), Math.abs(at[1] - j)) > this.reach) this.panned = [at[0] + 0.5, at[1] + 0.5];
    this.chosen = at;
    this.draw();
    this.picked();
  }

  async refresh(): Promise<void> {
    const at = this.centre.map(Math.floor) as Address;
    const tiles = await get("map", [["at", at], ["radius", this.reach]]);
    const was = this.tiles;
    this.tiles = new Map(
      tiles.map((tile) => {
        const old = was.get(String(tile.at));
        const since = old?.hash === tile.hash ? (old?.since ?? -glowMs) : performance.now();
        return [String(tile.at), { ...tile, since: was.size > 0 ? since : -glowMs }];
      }),
    );
    const tally = (state: string) => el("b", "", count(tiles.filter((tile) => tile.state === state).length));
    const states = (Object.keys(stateColours) as State[]).filter((state) => state !== "absent");
    show(byId("map-legend", HTMLElement), ...states.map((state) => explained(swatch(stateColours[state], state, tally(state)), `${stateMeanings[state]}. This counts only what the map shows.`)));
    byId("map-centre", HTMLElement).textContent = `around ${address(at)}`;
    this.draw();
  }

  private get centre(): Address {
    const [a, b] = this.focus.grid.split(this.focus.pos);
    return this.panned ?? [a / this.focus.grid.size, b / this.focus.grid.size];
  }

  /** J runs down the map, or up it in a world whose Z is up, so that it is never a mirror image. */
  private get down(): number {
    return this.focus.grid.zUp ? -1 : 1;
  }

  private get scale(): number {
    const { clientWidth, clientHeight } = this.canvas;
    return Math.max(Math.min(clientWidth, clientHeight) / this.radius, Math.max(clientWidth, clientHeight) / mostRadius) / 2;
  }

  /** How many landblocks from the centre can be seen. */
  private get reach(): number {
    return Math.min(mostRadius, Math.ceil(Math.max(this.canvas.clientWidth, this.canvas.clientHeight) / (2 * this.scale))) + 1;
  }

  private pan(dx: number, dy: number): void {
    const [i, j] = this.centre;
    this.panned = [i - dx / this.scale, j - (dy / this.scale) * this.down];
    this.draw();
  }

  private under(x: number, y: number): Address {
    const [i, j] = this.centre;
    return [Math.floor(i + (x - this.canvas.clientWidth / 2) / this.scale), Math.floor(j + ((y - this.canvas.clientHeight / 2) / this.scale) * this.down)];
  }

  private draw(): void {
    const [pen, width, height] = begin(this.canvas);
    const [[ci, cj], scale, down] = [this.centre, this.scale, this.down];
    const place = (i: number, j: number): Address => [width / 2 + (i - ci) * scale, height / 2 + (j - cj) * scale * down];
    const square = ([i, j]: Address, radius: number, inset: number): [number, number, number, number] => {
      const [x, y] = place(i + 0.5, j + 0.5);
      const half = (radius + 0.5) * scale - inset;
      const left = Math.round(x - half);
      const top = Math.round(y - half);
      return [left, top, Math.round(x + half) - left - 1, Math.round(y + half) - top - 1];
    };
    this.recentre.hidden = !this.panned && !this.chosen;
    pen.fillStyle = "#0c1118";
    pen.fillRect(0, 0, width, height);
    for (const tile of this.tiles.values()) {
      // A near landblock is brighter the more it holds.
      const weight = tile.state === "near" ? 0.5 + Math.min(0.5, Math.sqrt(tile.leaves ?? 0) / 48) : 1;
      pen.globalAlpha = tile.kept ? 0.3 : weight;
      pen.fillStyle = stateColours[tile.state];
      pen.fillRect(...square(tile.at, 0, 0));
      pen.globalAlpha = 0.6 * Math.max(0, 1 - (performance.now() - tile.since) / glowMs);
      pen.fillStyle = "#fff";
      pen.fillRect(...square(tile.at, 0, 0));
    }
    pen.globalAlpha = 1;
    const { grid } = this.focus;
    const spot = (pos: Observer["pos"]) => place(grid.split(pos)[0] / grid.size, grid.split(pos)[1] / grid.size);
    this.drawCone(pen, ...spot(this.focus.pos));
    for (const o of this.observers) {
      pen.setLineDash(o.deep ? [2, 4] : []);
      for (const [radius, colour] of [[o.far, "#7db7e8"], [o.near, "#b8ffe2"]] as const) {
        pen.strokeStyle = colour;
        pen.strokeRect(...square(grid.at(o.pos), radius, -0.5));
      }
    }
    pen.setLineDash([]);
    [pen.strokeStyle, pen.lineWidth] = ["#fff", 2];
    pen.strokeRect(...square(this.selected, 0, -1));
    for (const o of this.observers) this.drawObserver(pen, o, ...spot(o.pos));
  }

  private drawCone(pen: CanvasRenderingContext2D, x: number, y: number): void {
    const [reach, ahead] = [52, this.focus.heading - Math.PI / 2];
    const fade = pen.createRadialGradient(x, y, 0, x, y, reach);
    fade.addColorStop(0, "#ffffff90");
    fade.addColorStop(1, "#ffffff00");
    pen.fillStyle = fade;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, reach, ahead - 0.6, ahead + 0.6);
    pen.fill();
  }

  private drawObserver(pen: CanvasRenderingContext2D, o: Observer, x: number, y: number): void {
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [o.waitsFor ? stateColours.preparing : "#fff", "#0c1118", 3];
    pen.beginPath();
    pen.arc(x, y, 3, 0, 2 * Math.PI);
    pen.stroke();
    pen.fill();
    if (this.observers.length > 16) return;
    const label = o.id.slice(0, 24) + (o.deep ? " (deep indoors)" : "");
    [pen.textAlign, pen.lineJoin] = ["center", "round"];
    pen.strokeText(label, x, y + 20);
    pen.fillText(label, x, y + 20);
  }
}
