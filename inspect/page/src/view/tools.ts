import { type Command, run, script } from "../api";
import type { Focus } from "../focus";
import type { Answer, Route, Vec } from "../replies";
import { attempt, showAnswer } from "../status";
import { counted } from "../words";
import { Building } from "./building";
import type { Marks } from "./marks";
import type { Ways } from "./ways";

const rayLength = 5000;
const [blastRadius, blastSpeed] = [3.5, 11];
/** The oldest of the bodies that this page has dropped are removed past mostDropped. */
const [perDrop, mostDropped] = [18, 900];

const gem = Array.from({ length: 12 }, (_, i): Vec => {
  const [a, b] = [i & 1 ? 0.28 : -0.28, i & 2 ? 0.45 : -0.45];
  return i < 4 ? [0, a, b] : i < 8 ? [a, b, 0] : [b, 0, a];
});
const shapes = [{ box: [0.4, 0.4, 0.4] }, { sphere: 0.42 }, { capsule: [0.25, 0.35] }, { cylinder: [0.35, 0.45] }, { hull: gem }, { box: [0.6, 0.15, 0.35] }];

function describe(answer: Answer): string {
  if (answer.status === "clear") return `clear for ${rayLength} m`;
  if (!answer.point) return `unknown beyond ${answer.distance?.toFixed(1)} m: what is there is not resident`;
  const what = answer.id ?? `tag ${answer.tag}, material ${answer.material ?? 0}`;
  return `hit ${what}, ${answer.distance?.toFixed(2)} m away at [${answer.point.map((n) => n.toFixed(2)).join(", ")}]`;
}

/** What a click in the view does. Each tool first asks the world, not the picture, what is under the pointer. */
export class Tools {
  private readonly buttons = [...document.querySelectorAll<HTMLButtonElement>("[data-tool]")];
  private chosen = "ray";
  private readonly dropped: string[] = [];
  private readonly prefix = `drop-${Math.random().toString(36).slice(2, 6)}`;
  private drops = 0;
  /** Each click waits for the one before it, whose answer would otherwise replace its own. */
  private latest = Promise.resolve();
  private readonly building: Building;

  constructor(
    private readonly focus: Focus,
    private readonly marks: Marks,
    private readonly ways: Ways,
  ) {
    this.building = new Building(focus);
    this.buttons.forEach((button, i) => (button.onclick = () => this.choose(i)));
  }

  choose(index: number): void {
    const button = this.buttons.at(index);
    if (!button || button.disabled) return;
    this.chosen = button.dataset.tool ?? "ray";
    for (const other of this.buttons) other.ariaPressed = String(other === button);
  }

  use(ray: { from: Vec; dir: Vec }): void {
    const tool = this.chosen;
    const apply = () => this.apply(tool, ray);
    this.latest = this.latest.then(apply, apply);
    attempt(this.latest);
  }

  private async apply(tool: string, ray: { from: Vec; dir: Vec }): Promise<void> {
    const answer = await run<Answer>({ op: "ray", ...ray, max: rayLength });
    const { point, normal } = answer;
    this.marks.showHit(tool === "ray" ? point : undefined, normal);
    if (tool === "ray") return showAnswer(describe(answer));
    if (!point || !normal) return showAnswer(`Click on something solid. The way under the pointer is ${describe(answer)}.`);
    if (tool === "path") return this.findPath(point);
    if (tool === "build") return this.building.put(point, normal);
    if (tool === "drop") return this.drop(point);
    if (tool === "blast") return this.blast(point);
    return this.focus.teleport(point.map((n, axis) => n + 0.45 * normal[axis]) as Vec);
  }

  private async drop(point: Vec): Promise<void> {
    const { grid } = this.focus;
    const [a, b, height] = grid.split(point);
    const some = (most: number) => most * (2 * Math.random() - 1);
    const bodies = Array.from({ length: perDrop }, (_, i): Command & { id: string } => ({
      op: "body", id: `${this.prefix}-${this.drops++}`, shape: shapes[i % shapes.length], restitution: 0.25, damping: 0.15, expendable: true,
      pos: grid.point(a + 1.4 * ((i % 3) - 1) + some(0.1), b + 1.4 * ((Math.floor(i / 3) % 2) - 0.5) + some(0.1), height + 5 + 1.5 * Math.floor(i / 6)),
      spin: [some(3), some(3), some(3)],
    }));
    await run(...bodies);
    this.dropped.push(...bodies.map((body) => body.id));
    const old = this.dropped.splice(0, this.dropped.length - mostDropped);
    // Any of them may be gone already, so the replies do not matter.
    if (old.length > 0) await script(old.map((id) => JSON.stringify({ op: "remove", id })).join("\n"));
  }

  private async blast(pos: Vec): Promise<void> {
    this.marks.showBlast(pos, blastRadius);
    const { pieces } = await run<{ pieces: number }>({ op: "blast", pos, radius: blastRadius, speed: blastSpeed });
    showAnswer(`The blast threw any loose bodies near it${pieces > 0 ? `, and broke off ${counted(pieces, "piece")}` : ". Only a destructible breaks into pieces"}.`);
  }

  /** Has the world mapped, unless it is. */
  async map(): Promise<void> {
    if (this.focus.mapped) return;
    if (!this.focus.writable) throw new Error("The game has no navigation map, and a read-only page cannot add one.");
    this.focus.mapped = true;
    await run({ op: "navigation" });
    showAnswer("The near landblocks are being mapped for a character, nearest first.");
  }

  private async findPath(to: Vec): Promise<void> {
    await this.map();
    const { status, points = [] } = await run<Route>({ op: "path", from: this.focus.pos, to });
    const length = points.slice(1).reduce((sum, p, i) => sum + Math.hypot(...p.map((n, axis) => n - points[i][axis])), 0);
    this.ways.showPath(points);
    showAnswer({
      found: `Found a path of ${length.toFixed(1)} m, ${points.length > 2 ? `with ${counted(points.length - 2, "corner")}` : "in a straight line"}.`,
      none: "There is no way to walk there.",
      unknown: "The way is unknown, since some of the ground is not mapped yet, or is outside the game's map.",
    }[status]);
  }
}
