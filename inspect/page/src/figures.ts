import { byId, type Fact, facts, show } from "./dom";
import type { Stats, World } from "./replies";
import { bytes, count, counted, time } from "./words";

/** Says why the landblocks in memory are not just those that are wanted. */
export function residence({ residentLandblocks: resident, loadedLandblocks: loaded, wantedLandblocks: wanted }: Stats): string {
  const extra = resident > loaded ? ` The other ${count(resident - loaded)} reach into those, or stay until the observers are farther away.` : "";
  const missing = wanted > loaded ? ` ${count(wanted - loaded)} more are wanted, and have yet to load.` : "";
  if (extra + missing === "") return `${counted(resident, "landblock is", "landblocks are")} resident: all that are wanted.`;
  return `Of ${counted(resident, "resident landblock")}, ${count(loaded)} are wanted by an observer or a pin, or were put.${extra}${missing}`;
}

function saving({ store }: World): Fact[] {
  if (!store) return [];
  const state = store.error ? "failing" : `${counted(store.unsaved, "record")}`;
  const writing = store.writingMs > 0 ? ` A save has been under way for ${time(store.writingMs)}.` : "";
  return [["unsaved", state, `Records that wait for the next save. Live entities are added when it begins. ${counted(store.saves, "save")} so far.${writing}`]];
}

/** The figures at the top of the page. */
export function showFigures(world: World): void {
  const { stats } = world;
  const figures = facts([
    ["resident", counted(stats.residentLandblocks, "landblock"), `Landblocks in memory. ${residence(stats)}`],
    ["loaded", `${count(stats.loadedLandblocks)} of ${count(stats.wantedLandblocks)} wanted`, "How many of the landblocks that observers and pins want are in memory."],
    ["memory", bytes(stats.residentBytes), "What the resident landblocks hold, with their shapes and navigation tiles. MaxBytes caps this."],
    ["committed", counted(stats.commits, "change"), "Each commit loads, edits or unloads some landblocks. This counts from the start."],
    ["awake", `${count(stats.awake)} of ${counted(stats.bodies, "body", "bodies")}`, "A body at rest sleeps, and then costs nothing. Characters are not counted."],
    ["entities", `${count(stats.liveEntities)} live`, "Things that belong to the land. Those outside the near rings are stored, and are not counted."],
    ...saving(world),
    ["mean step", time(stats.meanStepMs), "The time that a tick of physics takes, over the last 30."],
    ["load factor", `${Math.round(100 * stats.loadFactor)}%`, "The share of debris and other optional work that the governor allows. At 100% it gives up nothing."],
  ]);
  show(byId("figures", HTMLElement), ...figures);
  byId("residence", HTMLElement).textContent = residence(stats);
}
