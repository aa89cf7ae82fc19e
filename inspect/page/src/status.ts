import { messageOf } from "./api";
import { byId, show } from "./dom";
import { showFigures } from "./figures";
import type { Focus } from "./focus";
import type { World } from "./replies";
import { showTrouble, trouble } from "./trouble";

/** A world is taken to be paused after so many looks with no answer. A page that is busy drawing takes no looks. */
const [patience, lookEveryMs] = [10, 200];

export function showStatus(world: World, focus: Focus): void {
  document.title = world.name ? `${world.name} · terrane` : "terrane";
  document.body.classList.remove("stale");
  byId("name", HTMLElement).textContent = world.name;
  Object.assign(byId("mode", HTMLElement), { textContent: "read-only", title: world.refusal, hidden: world.refusal === "" });
  for (const tool of document.querySelectorAll<HTMLButtonElement>("[data-changes]")) tool.disabled = world.refusal !== "";
  showFigures(world);
  showTrouble(trouble(world, focus), attempt);
}

function showStale(why: string): void {
  document.body.classList.add("stale");
  showTrouble([`${why} What is shown is old.`]);
}

export function showFailure(error: unknown): void {
  showStale(`No answer from the world: ${messageOf(error)}.`);
}

/** Waits for an answer from the world, and says so if that takes long. */
export async function watched<T>(answer: Promise<T>): Promise<T> {
  let looks = 0;
  const alarm = setInterval(() => ++looks === patience && showStale("The world does not answer. It may be paused, as at a breakpoint."), lookEveryMs);
  try {
    return await answer;
  } finally {
    clearInterval(alarm);
  }
}

let fading = 0;

/** Shows what came of a click, for a while. */
export function showAnswer(text: string): void {
  const answer = Object.assign(byId("answer", HTMLElement), { textContent: text, hidden: false });
  clearTimeout(fading);
  fading = setTimeout(() => (answer.hidden = true), 8000);
}

export function attempt(action: Promise<unknown>): void {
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
    const choices: [string, () => void][] = places.map((p) => [p.name, () => attempt(this.focus.arrive(p))]);
    if (this.focus.hasPlayer) choices.push(["Follow the player", () => this.focus.follow("")]);
    for (const { id } of observers) choices.push([`Follow ${id}`, () => this.focus.follow(id)]);
    this.actions = choices.map(([, action]) => action);
    show(this.list, new Option("Go to…"), ...choices.map(([name]) => new Option(name)));
  }
}
