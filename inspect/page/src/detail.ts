import { get, run } from "./api";
import { button, byId, el, explained, facts, show, swatch, table } from "./dom";
import type { Focus } from "./focus";
import type { Address, Commit, Landblock } from "./replies";
import { attempt } from "./status";
import { address, bytes, count, counted, stateColours, stateMeanings, time, why } from "./words";

const leavesShown = 200;
const leafMeaning = "A leaf is one thing that a landblock holds: its terrain, a static, a building, a cell or a layer.";
const ownerMeaning = "An owner is something that moves, such as a character or a body.";

/** One landblock's state, last delta, timings, owners and ledger. */
export class Detail {
  private readonly panel = byId("detail", HTMLElement);
  private asked = 0;

  constructor(
    private readonly focus: Focus,
    private readonly go: (at: Address) => void,
  ) {}

  async refresh(at: Address): Promise<void> {
    if (this.panel.hidden) return;
    const turn = ++this.asked;
    const b = await get("landblock", [["at", at]]);
    if (turn !== this.asked) return;
    show(this.panel, this.title(b), el("p", b.error ? "bad" : "dim", `It ${why(b)}`), ...(b.last ? costs(b, b.last) : []), ...owners(b), ...ledger(b));
  }

  private title(b: Landblock): HTMLElement {
    const go = button(this.focus.writable ? "Teleport" : "Look", () => this.go(b.at));
    go.id = "go";
    const save = el("a", "button", "OBJ");
    save.href = `api/region.obj?at=${b.at}`;
    save.hidden = !b.last;
    const reload = explained(button("Undo put", () => attempt(run({ op: "retire", at: b.at }))), "Forget what was put here. If the world has a source, its own landblock comes back.");
    Object.assign(reload, { id: "unput", hidden: !b.put || !this.focus.writable });
    return el("div", "title", el("strong", "", address(b.at)), explained(swatch(stateColours[b.state], b.state), stateMeanings[b.state]), reload, go, save);
  }
}

function costs(b: Landblock, last: Commit): HTMLElement[] {
  const leaves = (n: number) => counted(n, "leaf", "leaves");
  const delta = facts([
    ["installed", leaves(last.installed), `What was new or had changed. ${leafMeaning}`],
    ["removed", leaves(last.removed), `What had gone. ${leafMeaning}`],
    ["unchanged", leaves(last.unchanged), `What was the same, and so cost nothing. ${leafMeaning}`],
    ["reflooded", counted(last.reflooded, "owner"), `Those beside the change, which had to find again which cells they touch. ${ownerMeaning}`],
    ["loading", time(last.loadingMs), "From the request until a worker had prepared it, off the frame."],
    ["deferred", time(last.deferredMs), "From then until its commit, while it waited for the frames' budget."],
    ["in frames", time(last.frameMs), "What publishing it cost the update thread."],
  ]);
  const size = facts([
    ["memory", bytes(b.bytes + b.shapeBytes), "Its own and its shapes' together. A shape that landblocks share is counted in each here, and once in the total at the top."],
    ["its own", bytes(b.bytes), "Its terrain, its tree, and where each of its things is."],
    ["shapes", bytes(b.shapeBytes), "The meshes and hulls that it places. Other landblocks may share them."],
    ["triangles", count(b.triangles), "Those of all the meshes that it places. Terrain is not counted."],
  ]);
  return [el("h3", "", "Size"), el("dl", "facts", ...size), el("h3", "", `Last commit, ${counted(last.framesAgo, "frame")} ago`), el("dl", "facts", ...delta)];
}

const more = (shown: number, total: number) => (total > shown ? `and ${count(total - shown)} more` : "");

function owners(b: Landblock): HTMLElement[] {
  const names = b.owners.toSorted((x, y) => x.localeCompare(y, "en", { numeric: true })).join(", ");
  return [el("h3", "", `Owners: ${count(b.ownerCount)}`), el("p", "dim", ownerMeaning), el("p", "owners", `${names} ${more(b.owners.length, b.ownerCount)}`)];
}

function ledger(b: Landblock): HTMLElement[] {
  if (b.leaves === 0) return [];
  const rows = b.ledger.slice(0, leavesShown).map((leaf) => [leaf.kind === "terrain" ? "" : leaf.key, leaf.kind, leaf.hash]);
  return [el("h3", "", `Ledger: ${counted(b.leaves, "leaf", "leaves")}`), el("p", "dim", leafMeaning), table("ledger", ["key", "kind", "hash"], rows), el("p", "dim", more(rows.length, b.leaves))];
}
