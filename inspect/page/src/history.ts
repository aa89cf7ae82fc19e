import { get } from "./api";
import { button, byId, el, show, table } from "./dom";
import type { Address, Frame, Move } from "./replies";
import { address, count, time } from "./words";

const keptFrames = 3600;
const keptMoves = 64;
const slowestShown = 12;

/** What streaming and the frame's ticks may take together. */
export const budgetOf = (f: Frame): number => f.streamBudgetMs + f.stepBudgetMs * Math.max(1, f.ticks);

/** The recent frames and governor moves, and their tables. */
export class History {
  frames: Frame[] = [];
  moves: Move[] = [];
  private latest = 0;

  constructor(private readonly pick: (at: Address) => void) {}

  async refresh(): Promise<void> {
    const fresh = await get("frames", [["since", this.latest]]);
    if (fresh.latest < this.latest) {
      [this.frames, this.moves, this.latest] = [[], [], 0]; // the game was started again
      return;
    }
    this.latest = fresh.latest;
    this.frames = this.frames.concat(fresh.frames).slice(-keptFrames);
    this.moves = this.moves.concat(fresh.moves).slice(-keptMoves);
    this.showSlowest(byId("slowest", HTMLElement));
    this.showMoves(byId("moves", HTMLElement));
  }

  private showSlowest(panel: HTMLElement): void {
    if (panel.hidden) return;
    const rows = this.frames
      .toSorted((a, b) => b.ms - a.ms)
      .slice(0, slowestShown)
      .map((f) => {
        const { landblock } = f;
        const rest = f.ms - f.streamMs - f.stepMs;
        const outside = rest > Math.max(f.streamMs, f.stepMs);
        return [
          count(f.frame),
          el("span", f.ms > budgetOf(f) ? "bad" : "", time(f.ms)),
          el("span", "", outside ? "elsewhere " : `${f.stage} `, el("span", "dim", time(outside ? rest : f.stageMs))),
          landblock && !outside ? button(address(landblock), () => this.pick(landblock)) : "",
        ];
      });
    show(panel, table("", ["frame", "took", "longest stage", "landblock"], rows), el("p", "dim", `Of the last ${count(this.frames.length)} frames. Red is over budget.`));
  }

  private showMoves(panel: HTMLElement): void {
    const rows = this.moves.toReversed().map((m) => [count(m.frame), m.rule, String(m.level), `${time(m.meanMs)} of ${time(m.budgetMs)}`]);
    show(panel, rows.length > 0 ? table("", ["frame", "rule", "level", "mean step"], rows) : el("p", "dim", "The governor has applied no rule."));
  }
}
