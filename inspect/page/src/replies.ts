// What the server replies with. Package inspect has the Go side of each.

export type Vec = [number, number, number];
export type Address = [number, number];
export type State = "wanted" | "preparing" | "sealing" | "far" | "near" | "empty" | "failed" | "starved" | "absent";

export interface Stats {
  loadedLandblocks: number;
  residentLandblocks: number;
  wantedLandblocks: number;
  failedLandblocks: number;
  residentBytes: number;
  commits: number;
  bodies: number;
  awake: number;
  liveEntities: number;
  pendingNavigationTiles: number;
  loadFactor: number;
  meanStepMs: number;
  timeScale: number;
}

export interface Observer {
  id: string;
  pos: Vec;
  near: number;
  far: number;
  deep: boolean;
  heldMs?: number;
  waitsFor?: Standing;
}

export interface World {
  name: string;
  landblockSize: number;
  zUp: boolean;
  refusal: string;
  places: Place[];
  observers: Observer[];
  stats: Stats;
  here?: Standing;
  mapped: boolean;
  store?: { saves: number; unsaved: number; writingMs: number; error?: string };
}

export interface Place {
  name: string;
  pos: Vec;
  facing: Vec;
}

export interface Frame {
  frame: number;
  ms: number;
  streamMs: number;
  streamBudgetMs: number;
  stepMs: number;
  stepBudgetMs: number;
  ticks: number;
  level: number;
  loadFactor: number;
  loads: number;
  publications: number;
  stage: string;
  stageMs: number;
  landblock?: Address;
}

export interface Move {
  frame: number;
  level: number;
  rule: string;
  meanMs: number;
  budgetMs: number;
}

export interface Frames {
  latest: number;
  frames: Frame[];
  moves: Move[];
}

export interface Tile {
  at: Address;
  state: State;
  kept?: boolean;
  leaves?: number;
  hash?: string;
}

export interface Commit {
  installed: number;
  removed: number;
  unchanged: number;
  reflooded: number;
  framesAgo: number;
  loadingMs: number;
  deferredMs: number;
  frameMs: number;
}

export interface Standing {
  at: Address;
  state: State;
  wanted: string;
  resident: string;
  put: boolean;
  pending: boolean;
  waitedMs: number;
  retryInMs: number;
  failures: number;
  error?: string;
  last?: Commit;
}

export interface Landblock extends Standing {
  hash: string;
  bytes: number;
  shapeBytes: number;
  triangles: number;
  leaves: number;
  ledger: { key: string; kind: string; hash: string }[];
  ownerCount: number;
  owners: string[];
}

/** Its arrays are base64. */
export interface Drawing {
  origin: Vec;
  vertices: string;
  triangles: string;
  lines: string;
  items: string;
}

export interface LandblockDrawing extends Drawing {
  at: Address;
  hash: string;
  tooLarge: boolean;
}

export interface Moving {
  tick: number;
  follow?: Vec;
  owners: string;
  poses: string;
  wheels: string;
  specks: string;
  lines: Drawing;
}

export interface Answer {
  status: "hit" | "clear" | "unknown";
  distance?: number;
  point?: Vec;
  normal?: Vec;
  id?: string;
  tag?: number;
  material?: number;
}

export interface Route {
  status: "found" | "none" | "unknown";
  points?: Vec[];
}

export interface Budget {
  used: number;
  limit: number;
}

export interface Spending {
  systems: Record<string, { ms: Budget; bytes: Budget; cut: number; full: boolean }>;
}

export interface Keys {
  keys: string[];
  needs: string[];
}

export interface Manual {
  ops: (Keys & { op: string; chapter: string; does: string; reply: string[] })[];
  objects: (Keys & { in: string[] })[];
}
