import { get } from "./api";
import { button, byId, el, facts, show, swatch, table } from "./dom";
import type { Focus } from "./focus";
import type { Address, Commit, Landblock } from "./replies";
import { address, bytes, count, counted, stateColours, time, why } from "./words";

const leavesShown = 200;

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
    return el("div", "title", el("strong", "", address(b.at)), swatch(stateColours[b.state], b.state), go, save);
  }
}

function costs(b: Landblock, last: Commit): HTMLElement[] {
  const delta = (["installed", "removed", "unchanged", "reflooded"] as const).map((key): [string, string] => [key, count(last[key])]);
  return [
    el("h3", "", `Last delta, ${counted(last.framesAgo, "frame")} ago`),
    el("dl", "facts", ...facts(delta)),
    el("h3", "", "Timings and size"),
    el("dl", "facts", ...facts([["loading", time(last.loadingMs)], ["deferred", time(last.deferredMs)], ["in frames", time(last.frameMs)], ["memory", bytes(b.bytes)]])),
  ];
}

const more = (shown: number, total: number) => (total > shown ? `and ${count(total - shown)} more` : "");

function owners(b: Landblock): HTMLElement[] {
  const names = b.owners.toSorted((x, y) => x.localeCompare(y, "en", { numeric: true })).join(", ");
  return [el("h3", "", `Owners: ${count(b.ownerCount)}`), el("p", "owners", `${names} ${more(b.owners.length, b.ownerCount)}`)];
}

function ledger(b: Landblock): HTMLElement[] {
  if (b.leaves === 0) return [];
  const rows = b.ledger.slice(0, leavesShown).map((leaf) => [leaf.kind === "terrain" ? "" : leaf.key, leaf.kind, leaf.hash]);
  return [el("h3", "", `Ledger: ${counted(b.leaves, "leaf", "leaves")}`), table("ledger", ["key", "kind", "hash"], rows), el("p", "dim", more(rows.length, b.leaves))];
}
