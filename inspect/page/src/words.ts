import type { Address, Standing, State } from "./replies";

export const stateColours: Record<State, string> = {
  near: "#3fbf8f",
  far: "#2f6288",
  empty: "#222d3d",
  wanted: "#66748a",
  preparing: "#f6c453",
  sealing: "#c58bff",
  failed: "#ff5d5d",
  starved: "#b9764a",
  absent: "#1b2533",
};

export const stateMeanings: Record<State, string> = {
  near: "Resident, with all that it holds",
  far: "Resident, with only its terrain and water",
  empty: "Resident, and the world has nothing there",
  wanted: "Waits for a worker to load it",
  preparing: "A worker is loading it",
  sealing: "Loaded, and waits for its turn in a frame",
  failed: "Its load failed, and will be tried again",
  starved: "Waits for room under the cap on memory",
  absent: "Not in memory, and not wanted",
};

export const count = (n: number): string => n.toLocaleString("en");

export const counted = (n: number, one: string, many = `${one}s`): string => `${count(n)} ${n === 1 ? one : many}`;

export const address = ([i, j]: Address): string => `[${i}, ${j}]`;

export function time(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms > 0 && ms < 0.1) return `${(ms * 1000).toFixed(ms < 0.01 ? 1 : 0)} µs`;
  return `${ms.toFixed(ms >= 10 || ms === 0 ? 0 : 2)} ms`;
}

export function bytes(n: number): string {
  return n < 1 << 20 ? `${(n / 1024).toFixed(1)} KiB` : `${(n / (1 << 20)).toFixed(1)} MiB`;
}

/** Says what a landblock is waiting for, after "it". */
export function why(s: Standing): string {
  const earlier = s.error ? ` Its last load failed: ${s.error}` : "";
  switch (s.state) {
    case "wanted":
      if (!s.pending) return "has not been asked for. In a world with no source, it is unknown until it is put.";
      return `has waited ${time(s.waitedMs)} for a worker.${earlier}`;
    case "preparing":
      return `was asked for ${time(s.waitedMs)} ago, and the source is still loading it.${earlier}`;
    case "sealing":
      return `is prepared, and waits for the frame's budget.`;
    case "failed":
      return `has failed ${s.failures === 1 ? "once" : `${s.failures} times`}, and is tried again in ${time(s.retryInMs)}: ${s.error}`;
    case "starved":
      return "waits for room under the cap on resident bytes.";
    case "absent":
      return "is in no ring or pin.";
    case "empty":
      return "holds nothing: the world has no terrain or other content here.";
    default:
      if (s.put) return "was put by the game or the console, so it stays in place of the source's.";
      if (s.wanted === "absent") return "is kept until the observers are farther away.";
      if (s.wanted === "far" && s.resident === "near") return "is in a far ring or pin, but whole: it has only terrain, or was lately near.";
      return `is in a ${s.wanted} ring or pin.`;
  }
}
