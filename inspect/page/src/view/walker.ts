import { Vector3 } from "three";
import { run, runAtExit } from "../api";
import { type Focus, player } from "../focus";
import type { Vec } from "../replies";
import { attempt } from "../status";
import type { Stage } from "./stage";

const [walk, sprint, jumpSpeed] = [6, 18, 6];
const up = new Vector3(0, 1, 0);
const ways: Record<string, Vec | undefined> = {
  KeyW: [0, 0, -1], ArrowUp: [0, 0, -1], KeyS: [0, 0, 1], ArrowDown: [0, 0, 1],
  KeyA: [-1, 0, 0], ArrowLeft: [-1, 0, 0], KeyD: [1, 0, 0], ArrowRight: [1, 0, 0],
  KeyE: [0, 1, 0], KeyQ: [0, -1, 0],
};

/** The keyboard. It walks the player, or where there is none to walk, flies the focus. */
export class Walker {
  private readonly held = new Set<string>();
  private fast = false;
  private jump = false;
  private sent = "0,0,0";
  private sending = Promise.resolve();

  constructor(
    private readonly focus: Focus,
    private readonly stage: Stage,
    digit: (n: number) => void,
  ) {
    addEventListener("keydown", (e) => {
      const typing = e.target instanceof HTMLTextAreaElement || e.target instanceof HTMLSelectElement;
      if (typing || e.defaultPrevented || e.ctrlKey || e.metaKey || e.altKey) return;
      this.fast = e.shiftKey;
      if (/^Digit[1-9]$/.test(e.code)) digit(Number(e.code.slice(5)));
      else if (ways[e.code]) this.held.add(e.code);
      else if (e.code === "Space" && (e.target === stage.canvas || e.target === document.body)) this.jump = true;
      else return;
      e.preventDefault();
      stage.canvas.focus();
      attempt(this.send());
    });
    addEventListener("keyup", (e) => {
      this.fast = e.shiftKey;
      this.held.delete(e.code);
      attempt(this.send());
    });
    // A move is held until the next, so the player would otherwise walk on for ever.
    for (const leaving of ["blur", "pagehide"]) {
      addEventListener(leaving, () => {
        this.held.clear();
        if (this.sent !== "0,0,0") runAtExit({ op: "move", id: player, vel: [0, 0, 0] });
        this.sent = "0,0,0";
      });
    }
  }

  private wish(speed: number, flying: boolean): Vec {
    const way = new Vector3();
    for (const key of this.held) way.add(new Vector3(...(ways[key] ?? [])));
    if (!flying) way.y = 0;
    return this.stage.directionOf(way.normalize().applyAxisAngle(up, this.stage.yaw).multiplyScalar(speed));
  }

  /** Tells the world what the keys say, if that has changed. Moves go one at a time, so that they arrive in order. */
  async send(): Promise<void> {
    const vel = this.wish(this.focus.walking ? (this.fast ? sprint : walk) : 0, false);
    const jump = this.jump && this.focus.walking ? jumpSpeed : undefined;
    this.jump = false;
    if ((String(vel) === this.sent && !jump) || !this.focus.hasPlayer) return;
    this.sent = String(vel);
    const move = this.sending.then(() => run({ op: "move", id: player, vel, jump }));
    this.sending = move.then(
      () => {},
      () => void (this.sent = this.focus.writable ? "" : "0,0,0"), // so that it is sent again
    );
    await move;
  }

  fly(seconds: number): void {
    if (this.focus.walking || this.held.size === 0) return;
    const step = this.wish(this.stage.distance * (this.fast ? 4 : 1) * seconds, true);
    this.focus.lookAt(this.focus.pos.map((n, axis) => n + step[axis]) as Vec);
  }
}
