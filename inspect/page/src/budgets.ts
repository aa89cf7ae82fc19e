import { run } from "./api";
import { byId, el, show, table } from "./dom";
import type { Budget, Spending } from "./replies";
import { bytes, time } from "./words";

function spent({ used, limit }: Budget, unit: (n: number) => string): HTMLElement {
  return el("span", limit > 0 && used > limit ? "bad" : "", unit(used), el("span", "dim", limit > 0 ? ` of ${unit(limit)}` : ""));
}

/** The governor's table: what each system spends, beside what it may. */
export async function refreshBudgets(): Promise<void> {
  const panel = byId("budgets", HTMLElement);
  if (panel.hidden) return;
  const { systems } = await run<Spending>({ op: "budgets" });
  const rows = Object.entries(systems).map(([name, line]) => [
    name, spent(line.ms, time), spent(line.bytes, bytes), line.full ? "full" : line.cut > 0 ? `cut ${Math.round(100 * line.cut)}%` : "",
  ]);
  const note = "Red is over budget. A system that is over its time has its work cut, and one whose memory is full takes on no more.";
  show(panel, table("", ["system", "time a tick", "memory", ""], rows), el("p", "dim", note));
}
