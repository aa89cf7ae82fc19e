import { run, sleep } from "./api";
import { Grid } from "./grid";
import type { Answer, Vec, World } from "./replies";

/** The id of the character that the page walks. */
export const player = "player";

/** Where the page is looking: at the player if there is one, else at an observer, else where it was flown to. */
export class Focus {
  grid = new Grid(192, false);
  pos: Vec = [96, 0, 96];
  /** The direction of the view on the map, clockwise from up. */
  heading = 0;
  hasPlayer = false;
  writable = false;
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

  /** Puts the player somewhere, and first makes one, with an observer, if the world has none. */
  async teleport(pos: Vec): Promise<void> {
    this.trips++;
    if (this.hasPlayer) await run({ op: "set", id: player, pos, vel: [0, 0, 0] });
    else await run({ op: "character", id: player, pos }, { op: "observer", id: "camera", pos, follow: player });
    this.follow("");
    this.seePlayer(pos);
  }

  async goTo(pos: Vec): Promise<void> {
    if (this.writable) await this.teleport(pos);
    else this.lookAt(pos);
  }

  /** Goes to the terrain over or under a position. Its height is known only once it has streamed in. */
  async visit(pos: Vec): Promise<void> {
    await this.goTo(pos);
    const trip = ++this.trips;
    for (let tries = 0; tries < 100 && trip === this.trips; tries++) {
      const ground = await run<Answer>({ op: "ground", pos });
      if (ground.point && trip === this.trips) return this.goTo(ground.point);
      if (ground.status !== "unknown" || !this.writable) return;
      await sleep(100);
    }
  }
}
