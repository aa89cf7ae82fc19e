import { run } from "./api";
import { button, byId, el, show } from "./dom";
import { type Focus, player } from "./focus";
import type { World } from "./replies";
import { address, count, time, why } from "./words";

/** A hold that is shorter than this is an ordinary teleport. */
const noticedMs = 150;

/** What is wrong, and what can be done about it. */
type Trouble = [text: string, ...remedies: [label: string, act: () => Promise<unknown>][]];

/** Says why there is nothing to see where the page is looking. */
function blankView({ observers, here }: World, focus: Focus): Trouble | undefined {
  if (!here || observers.length === 0) return undefined;
  const { id } = observers[0];
  const goBack: Trouble[1] = [`Look at ${id}`, async () => focus.follow(id)];
  if (here.state !== "absent") {
    const empty = here.state === "empty" && focus.roaming && focus.observer === null;
    return empty ? [`Landblock ${address(here.at)} is empty.`, goBack] : undefined;
  }
  const text = `Nothing is drawn here, since no observer is near landblock ${address(here.at)}.`;
  if (!focus.writable) return [`${text} A read-only page cannot move one.`, goBack];
  if (!focus.walking) return [text, goBack, ["Teleport here", () => focus.visit(focus.pos)]];
  return [`${text} The player is parked until one is.`, goBack, [`Have ${id} follow the player`, () => run({ op: "observer", id, pos: focus.pos, follow: player })]];
}

/** Says what is most wrong, if anything is. */
export function trouble(world: World, focus: Focus): Trouble {
  const { observers, stats, store } = world;
  const held = observers.toSorted((a, b) => (b.heldMs ?? 0) - (a.heldMs ?? 0)).at(0);
  if (held?.waitsFor && held.heldMs && held.heldMs > noticedMs) {
    return [`${held.id} has been held for ${time(held.heldMs)} by landblock ${address(held.waitsFor.at)}, which ${why(held.waitsFor)}`];
  }
  if (store?.error) return [`The world is not being saved: ${store.error}`];
  const blank = blankView(world, focus);
  if (blank) return blank;
  if (stats.timeScale < 1) return [`Steps take ${time(stats.meanStepMs)}, so the clock runs at ${Math.round(stats.timeScale * 100)}%.`];
  if (stats.failedLandblocks > 0) return [`Landblocks that have failed to load: ${count(stats.failedLandblocks)}. Click a red one for the cause.`];
  if (observers.length === 0 && stats.residentBytes === 0) return ["Nothing is loaded, and there is no observer. In the console, try put or observer."];
  return [""];
}

export function showTrouble([text, ...remedies]: Trouble, attempt: (action: Promise<unknown>) => void = () => {}): void {
  const alert = byId("alert", HTMLElement);
  alert.hidden = text === "";
  show(alert, el("span", "", text), ...remedies.map(([label, act]) => button(label, () => attempt(act()))));
}
