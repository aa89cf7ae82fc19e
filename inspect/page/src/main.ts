import { get, messageOf, poll } from "./api";
import { refreshBudgets } from "./budgets";
import { addCharts } from "./charts";
import { Console } from "./console";
import { Detail } from "./detail";
import { byId, openTab, wireTabs } from "./dom";
import { Focus } from "./focus";
import { History } from "./history";
import { LandblockMap } from "./map";
import type { World } from "./replies";
import { attempt, Places, showFailure, showStatus, watched } from "./status";
import { View } from "./view/view";

const focus = new Focus();
const detail = new Detail(focus, (at) => {
  attempt(focus.visit(focus.grid.middle(at, focus.grid.split(focus.pos)[2])));
  map.reset();
});
const map = new LandblockMap(focus, () => {
  openTab("detail");
  attempt(detail.refresh(map.selected));
});
const places = new Places(focus, () => map.reset());
const history = new History((at) => map.pick(at));
const drawCharts = addCharts(history);
new Console(focus);
wireTabs();

async function refreshHistory(): Promise<void> {
  await history.refresh();
  drawCharts();
}

/** Starts all that needs to know the world's grid. The rest of the page works without WebGL. */
function start({ places }: World): void {
  focus.face(places.at(0)?.facing);
  void poll(125, () => map.refresh(), showFailure);
  void poll(250, refreshHistory, showFailure);
  void poll(500, () => detail.refresh(map.selected), showFailure);
  void poll(500, refreshBudgets, showFailure);
  try {
    new View(focus).start();
  } catch (error) {
    byId("drawn", HTMLElement).textContent = `No 3D view: ${messageOf(error)}`;
  }
}

let startedOn: string | undefined;

async function refreshWorld(): Promise<void> {
  const world = await watched(get("world", startedOn ? [["at", focus.grid.at(focus.pos)]] : []));
  focus.see(world);
  places.see(world);
  map.observers = world.observers;
  showStatus(world, focus);
  const grid = `${world.landblockSize} ${world.zUp}`;
  if (startedOn === undefined) start(world);
  else if (startedOn !== grid) location.reload();
  startedOn = grid;
}

void poll(125, refreshWorld, showFailure);
