import { messageOf } from "./api";
import { byId, facts, show } from "./dom";
import type { Focus } from "./focus";
import type { World } from "./replies";
import { address, bytes, count, time, why } from "./words";

/** A hold that is shorter than this is an ordinary teleport. */
const noticedMs = 150;

export function showStatus(world: World): void {
  const { stats } = world;
  document.title = world.name ? `${world.name} · terrane` : "terrane";
  byId("name", HTMLElement).textContent = world.name;
  Object.assign(byId("mode", HTMLElement), { textContent: "read-only", title: world.refusal, hidden: world.refusal === "" });
  for (const tool of document.querySelectorAll<HTMLButtonElement>("[data-changes]")) tool.disabled = world.refusal !== "";
  const figures = facts([
    ["loaded", `${count(stats.loadedLandblocks)} / ${count(stats.wantedLandblocks)}`],
    ["resident", bytes(stats.residentBytes)],
    ["commits", count(stats.commits)],
    ["awake", `${count(stats.awake)} / ${count(stats.bodies)}`],
    ["mean step", time(stats.meanStepMs)],
    ["load factor", stats.loadFactor.toFixed(2)],
  ]);
  show(byId("figures", HTMLElement), ...figures);
  showAlert(trouble(world));
}

/** Says what is most wrong, if anything is. */
function trouble({ observers, stats }: World): string {
  const held = observers.toSorted((a, b) => (b.heldMs ?? 0) - (a.heldMs ?? 0)).at(0);
  if (held?.waitsFor && held.heldMs && held.heldMs > noticedMs) {
    return `${held.id} has been held for ${time(held.heldMs)} by landblock ${address(held.waitsFor.at)}, which ${why(held.waitsFor)}`;
  }
  if (stats.timeScale < 1) return `Steps take ${time(stats.meanStepMs)}, so the clock runs at ${Math.round(stats.timeScale * 100)}%.`;
  if (stats.failedLandblocks > 0) return `Landblocks that have failed to load: ${count(stats.failedLandblocks)}. Click a red one for the cause.`;
  if (observers.length === 0 && stats.residentBytes === 0) return "Nothing is loaded, and there is no observer. In the console, try put or observer.";
  return "";
}

function showAlert(text: string): void {
  const alert = byId("alert", HTMLElement);
  if (alert.textContent !== text) Object.assign(alert, { textContent: text, hidden: text === "" });
}

export function showFailure(error: unknown): void {
  showAlert(`No answer from the world: ${messageOf(error)}`);
}

let fading = 0;

/** Shows what came of a click, for a while. */
export function showAnswer(text: string): void {
  const answer = Object.assign(byId("answer", HTMLElement), { textContent: text, hidden: false });
  clearTimeout(fading);
  fading = setTimeout(() => (answer.hidden = true), 8000);
}

export function attempt(action: Promise<void>): void {
  action.catch((error: unknown) => showAnswer(messageOf(error)));
}

/** The list of places to go to and observers to follow. */
export class Places {
  private readonly list = byId("places", HTMLSelectElement);
  private actions: (() => void)[] = [];

  constructor(
    private readonly focus: Focus,
    went: () => void,
  ) {
    this.list.onchange = () => {
      this.actions[this.list.selectedIndex - 1]?.();
      this.list.selectedIndex = 0;
      this.list.blur();
      went();
    };
  }

  see({ places, observers }: World): void {
    const choices: [string, () => void][] = places.map((p) => [p.name, () => attempt(this.focus.goTo(p.pos))]);
    if (this.focus.hasPlayer) choices.push(["Follow the player", () => this.focus.follow("")]);
    for (const { id } of observers) choices.push([`Follow ${id}`, () => this.focus.follow(id)]);
    this.actions = choices.map(([, action]) => action);
    show(this.list, new Option("Go to…"), ...choices.map(([name]) => new Option(name)));
  }
}
