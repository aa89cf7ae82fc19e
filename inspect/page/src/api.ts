import type { Drawing, Frames, Landblock, LandblockDrawing, Moving, Tile, World } from "./replies";

interface Endpoints {
  world: World;
  frames: Frames;
  map: Tile[];
  landblock: Landblock;
  geometry: LandblockDrawing[];
  moving: Moving;
  navigation: Drawing;
  shapes: Drawing[];
}

type Json = string | number | boolean | Json[] | { [key: string]: Json | undefined };
export type Command = { op: string; [key: string]: Json | undefined };

/** The token comes after the # of a link, which no server sees. It is then kept out of the address bar. */
function takeToken(): void {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given === null) return;
  sessionStorage.setItem("terrane-token", given);
  history.replaceState(null, "", location.pathname);
}
takeToken();
addEventListener("hashchange", takeToken);

async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const token = sessionStorage.getItem("terrane-token");
  const response = await fetch(`api/${path}`, { ...init, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (!response.ok) throw new Error(((await response.json()) as { error: string }).error);
  return response;
}

export async function get<Name extends keyof Endpoints>(name: Name, query: [string, string | number | number[]][] = []): Promise<Endpoints[Name]> {
  const response = await request(`${name}?${new URLSearchParams(query.map(([key, value]) => [key, String(value)]))}`);
  return (await response.json()) as Endpoints[Name];
}

/** Runs lines of the protocol, and returns a line for each. */
export async function script(text: string): Promise<string[]> {
  const response = await request("command", { method: "POST", body: text });
  return (await response.text()).split("\n").slice(0, -1);
}

/** Runs commands in one request, and returns the last reply. It throws if any fails. */
export async function run<Reply = object>(...commands: Command[]): Promise<Reply> {
  const lines = await script(commands.map((c) => JSON.stringify(c)).join("\n"));
  const replies = lines.map((line) => JSON.parse(line) as Reply & { error?: string });
  const failed = replies.find((reply) => reply.error);
  if (failed) throw new Error(failed.error);
  return replies[replies.length - 1];
}

/** Sends a command that must arrive even if the page is closing. */
export function runAtExit(command: Command): void {
  request("command", { method: "POST", body: JSON.stringify(command), keepalive: true }).catch(() => {});
}

/** A key for a new static, far above those that a level numbers its own with. One that the world chose would not fit a JavaScript number. */
export const unusedKey = (): number => 2 ** 40 + Math.floor(Math.random() * 2 ** 40);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Calls step again and again, never twice at once, and not while the page is hidden. A failure slows it down. */
export async function poll(everyMs: number, step: () => Promise<void>, failed: (error: unknown) => void): Promise<never> {
  for (;;) {
    const pause = sleep(everyMs);
    try {
      if (!document.hidden) await step();
    } catch (error) {
      failed(error);
      await sleep(1000);
    }
    await pause;
  }
}
