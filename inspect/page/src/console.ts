import { type Command, messageOf, script } from "./api";
import { button, byId, el } from "./dom";
import type { Focus } from "./focus";

const keptLines = 400;
const longestLine = 20_000;

/** Sends what is typed as it is, in the protocol of `terrane run`. */
export class Console {
  private readonly log = byId("log", HTMLElement);
  private readonly input = byId("command", HTMLTextAreaElement);
  private readonly sent: string[] = [];
  private recalled = 0;
  private sending = Promise.resolve();

  constructor(focus: Focus) {
    const above = (height: number) => focus.grid.raised(focus.pos, height).map((n) => Number(n.toFixed(2)));
    const examples: Record<string, () => Omit<Command, "op">> = {
      ray: () => ({ from: above(30), dir: focus.grid.point(0, 0, -1), max: 100 }),
      body: () => ({ id: `ball-${Date.now() % 1e5}`, shape: { sphere: 0.5 }, pos: above(8) }),
      put: () => ({ at: focus.grid.at(focus.pos), heights: [[0, 0], [0, 0]] }),
      entities: () => ({ limit: 5 }),
      budgets: () => ({}),
      configure: () => ({ stepMs: 6 }),
    };
    for (const [op, keys] of Object.entries(examples)) {
      byId("examples", HTMLElement).append(button(op, () => this.offer(JSON.stringify({ op, ...keys() }))));
    }
    this.input.onkeydown = (e) => this.key(e);
    this.print("dim", "The commands of terrane run, one to a line. Shift+Enter adds a line, and ↑ recalls. An op that is not known lists those that are.");
  }

  private offer(text: string): void {
    this.input.value = text;
    this.input.focus();
  }

  private key(e: KeyboardEvent): void {
    if (e.key === "Enter" && !e.shiftKey) {
      e.preventDefault();
      this.submit(this.input.value.trim());
    } else if ((e.key === "ArrowUp" || e.key === "ArrowDown") && !this.input.value.includes("\n")) {
      e.preventDefault();
      this.recalled = Math.max(0, Math.min(this.sent.length, this.recalled + (e.key === "ArrowUp" ? -1 : 1)));
      this.offer(this.sent[this.recalled] ?? "");
    }
  }

  /** Commands run in the order that they were typed, so that each reply follows its command. */
  private submit(text: string): void {
    if (text === "") return;
    this.recalled = this.sent.push(text);
    this.offer("");
    this.sending = this.sending.then(() => this.send(text));
  }

  private async send(text: string): Promise<void> {
    this.print("sent", text);
    try {
      for (const line of await script(text)) this.print(line.startsWith('{"error"') ? "reply bad" : "reply", line);
    } catch (error) {
      this.print("reply bad", messageOf(error));
    }
  }

  private print(className: string, text: string): void {
    this.log.append(el("div", className, text.length > longestLine ? `${text.slice(0, longestLine)}…` : text));
    if (this.log.children.length > keptLines) this.log.firstElementChild?.remove();
    this.log.scrollTop = this.log.scrollHeight;
  }
}
