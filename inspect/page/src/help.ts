import { el } from "./dom";
import type { Keys, Manual } from "./replies";

const usage = ({ keys, needs }: Keys) => [...needs, ...keys.filter((key) => !needs.includes(key)).map((key) => `${key}?`)].join(" ");

const row = (name: string, text: string) => el("div", "entry", el("b", "", name), el("span", "", text.replaceAll("`", "")));

/** Lays out the reply to help: a line for each op, or all that there is to say of one. */
export function describeHelp({ ops, objects }: Manual): HTMLElement[] {
  if (ops.length > 1) {
    const lines = ops.flatMap((op, i) => [...(op.chapter === ops[i - 1]?.chapter ? [] : [el("div", "dim", op.chapter)]), row(op.op, op.does)]);
    return [...lines, el("div", "dim", "Type help and an op for its keys, as in: help ray")];
  }
  return ops.flatMap((op) => [
    row(op.op, op.does),
    row("keys", usage(op) || "none"),
    ...objects.map((object) => row(object.in.join(", "), `{ ${usage(object)} }`)),
    row("reply", op.reply.join(" ") || "{}"),
  ]);
}

/** What the word before the caret may be, and how the line goes on with each. */
export interface Completion {
  /** Where the word begins. */
  start: number;
  words: string[];
  spell: (word: string) => string;
}

/** Takes a line up to the caret. */
export function complete({ ops, objects }: Manual, line: string): Completion | undefined {
  const typed = /\w*$/.exec(line)?.[0] ?? "";
  const before = line.slice(0, line.length - typed.length);
  const among = (all: string[], spell: Completion["spell"]) => ({ start: before.length, words: all.filter((word) => word.startsWith(typed)), spell });
  const names = ops.map(({ op }) => op);
  const opening = (op: string) => (ops.find((o) => o.op === op)?.keys.length ? `${op}","` : `${op}"}`);
  if (before.trim() === "") return typed ? among(names, (op) => (op === "help" ? "help " : `{"op":"${opening(op)}`)) : undefined;
  if (/^\s*help\s+$/.test(before)) return among(names, (op) => op);
  if (/"op"\s*:\s*"$/.test(before)) return among(names, opening);
  if (!/[{,]\s*"?$/.test(before)) return undefined;
  const [owner, bracket] = innermost(before);
  const op = /"op"\s*:\s*"(\w+)"/.exec(before)?.[1];
  const holders: Keys[] = owner ? objects.filter((o) => o.in.includes(owner)) : ops.filter((o) => o.op === op);
  const keys = new Set(holders.flatMap((o) => o.keys).filter((key) => owner || !before.includes(`"${key}"`)));
  return bracket === "{" ? among(op ? [...keys] : ["op"], (key) => `${before.endsWith('"') ? "" : '"'}${key}":`) : undefined;
}

/** Returns the last bracket that is still open, and the key whose value that is or is in. */
function innermost(text: string): [key: string, bracket: string] {
  const open: [string, string][] = [];
  for (const [token, key, bracket] of text.matchAll(/(?:"(\w+)"\s*:\s*)?([{[])|[}\]]/g)) {
    if (token === "}" || token === "]") open.pop();
    else open.push([key ?? open.at(-1)?.[0] ?? "", bracket]);
  }
  return open.at(-1) ?? ["", ""];
}
