import { run, sleep } from "./api";
import { Grid } from "./grid";
import type { Answer, Place, Vec, World } from "./replies";
import { address } from "./words";

/** The id of the character that the page walks. */
export const player = "player";
const sky = 1e5;

/** Where the page is looking: at the player if there is one, else at an observer, else where it was flown to. */
export class Focus {
  grid = new Grid(192, false);
  pos: Vec = [96, 0, 96];
  /** The direction of the view on the map, clockwise from up. */
  heading = -0.3;
  hasPlayer = false;
  writable = false;
  /** Whether there is a navigation map. */
  mapped = false;
  /** The id of the observer to follow; "" for the first, and null for none. */
  observer: string | null = "";
  /** True once the user has looked away from the player. */
  roaming = false;
  private trips = 0;

  get walking(): boolean {
    return this.hasPlayer && this.writable && !this.roaming;
  }

  see(world: World): void {
    this.grid = new Grid(world.landblockSize, world.zUp);
    this.writable = world.refusal === "";
    this.mapped = world.mapped;
    const followed = world.observers.find((o) => this.observer === "" || o.id === this.observer);
    if (followed && (this.roaming || !this.hasPlayer)) this.pos = followed.pos;
  }

  seePlayer(pos: Vec | undefined): void {
    this.hasPlayer = pos !== undefined;
    if (pos && !this.roaming) this.pos = pos;
  }

  follow(observer: string): void {
    [this.observer, this.roaming] = [observer, observer !== ""];
  }

  lookAt(pos: Vec): void {
    [this.pos, this.observer, this.roaming] = [pos, null, true];
  }

  face(way: Vec = [0, 0, 0]): void {
    const [a, b] = this.grid.split(way);
    if (a !== 0 || b !== 0) this.heading = Math.atan2(a, this.grid.zUp ? b : -b);
  }

  /** Puts the player somewhere, and first makes one, with an observer, if the world has none. */
  async teleport(pos: Vec): Promise<void> {
    this.trips++;
    if (this.hasPlayer) await run({ op: "set", id: player, pos, vel: [0, 0, 0] });
    else await run({ op: "character", id: player, pos }, { op: "observer", id: "camera", pos, follow: player });
    this.follow("");
    this.seePlayer(pos);
  }

  async arrive({ pos, facing }: Place): Promise<void> {
    this.face(facing);
    await this.goTo(pos);
  }

  private async goTo(pos: Vec): Promise<void> {
    if (this.writable) await this.teleport(pos);
    else this.lookAt(pos);
  }

  /** Goes to the highest thing over or under a position, which is known only once it has streamed in. With nothing there it comes back. */
  async visit(pos: Vec): Promise<void> {
    const [from, [a, b]] = [this.pos, this.grid.split(pos)];
    await this.goTo(pos);
    const trip = ++this.trips;
    for (let tries = 0; tries < 100 && trip === this.trips; tries++) {
      const top = await run<Answer>({ op: "ray", from: this.grid.point(a, b, sky), dir: this.grid.point(0, 0, -1), max: 2 * sky, ignore: this.hasPlayer ? [player] : [] });
      if (trip !== this.trips) return;
      if (top.point) return this.goTo(top.point);
      if (!this.writable) return;
      if (top.status === "clear") {
        await this.goTo(from);
        throw new Error(`There is nothing to stand on in the middle of landblock ${address(this.grid.at(pos))}, so the player has come back.`);
      }
      await sleep(100);
    }
  }
}
