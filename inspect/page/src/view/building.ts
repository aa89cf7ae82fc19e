import { messageOf, run, unusedKey } from "../api";
import { byId } from "../dom";
import type { Focus } from "../focus";
import type { Address, Vec } from "../replies";
import { attempt, showAnswer } from "../status";

/** Puts blocks of one metre into the world as edits, and takes them back. */
export class Building {
  private readonly built: { at: Address; key: number }[] = [];
  private readonly undoButton = byId("undo", HTMLButtonElement);

  constructor(private readonly focus: Focus) {
    this.undoButton.onclick = () => attempt(this.undo());
    addEventListener("keydown", (e) => {
      if (e.code === "KeyZ" && (e.ctrlKey || e.metaKey) && !(e.target instanceof HTMLTextAreaElement)) this.undoButton.click();
    });
  }

  /** Blocks are on a lattice in plan, so that they make walls, and each stands on or against what was clicked. */
  async put(point: Vec, normal: Vec): Promise<void> {
    const { grid } = this.focus;
    const [a, b, height] = grid.split(point.map((n, axis) => n + 0.5 * normal[axis]) as Vec);
    const pos = grid.point(Math.floor(a) + 0.5, Math.floor(b) + 0.5, height);
    const block = { at: grid.at(pos), key: unusedKey() };
    await run({ op: "static", at: block.at, put: { key: block.key, shape: { box: [0.5, 0.5, 0.5] }, pos, material: 4 } });
    this.undoButton.hidden = this.built.push(block) === 0;
    showAnswer("Built a block. Ctrl+Z takes it back.");
  }

  private async undo(): Promise<void> {
    const block = this.built.pop();
    this.undoButton.hidden = this.built.length === 0;
    if (!block) return;
    await run({ op: "static", at: block.at, remove: block.key }).catch((error: unknown) => {
      throw /no static has the key/.test(messageOf(error)) ? new Error("The last block has gone already.") : error;
    });
    showAnswer("Took the last block back.");
  }
}
