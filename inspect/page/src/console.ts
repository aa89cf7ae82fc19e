import { type Command, messageOf, run, script, unusedKey } from "./api";
import { button, byId, el } from "./dom";
import type { Focus } from "./focus";
import { complete, type Completion, describeHelp } from "./help";
import type { Manual } from "./replies";

const keptLines = 400;
const longestLine = 20_000;

/** Sends what is typed as it is, in the protocol of `terrane run`. */
export class Console {
  private readonly log = byId("log", HTMLElement);
  private readonly input = byId("command", HTMLTextAreaElement);
  private readonly sent: string[] = [];
  private manual: Manual | undefined;
  private recalled = 0;
  private sending = Promise.resolve();

  constructor(focus: Focus) {
    const above = (height: number) => focus.grid.raised(focus.pos, height).map((n) => Number(n.toFixed(2)));
    let last = { at: focus.grid.at(focus.pos), key: unusedKey() };
    // None takes away anything that the world came with.
    const examples: Record<string, () => Command> = {
      help: () => ({ op: "help" }),
      ray: () => ({ op: "ray", from: above(30), dir: focus.grid.point(0, 0, -1), max: 100 }),
      body: () => ({ op: "body", id: `ball-${Date.now() % 1e5}`, shape: { sphere: 0.5 }, pos: above(8) }),
      static: () => {
        last = { at: focus.grid.at(focus.pos), key: unusedKey() };
        return { op: "static", at: last.at, put: { key: last.key, shape: { box: [1, 1, 1] }, pos: above(5) } };
      },
      "undo static": () => ({ op: "static", at: last.at, remove: last.key }),
      entities: () => ({ op: "entities", limit: 5 }),
      configure: () => ({ op: "configure", stepMs: 6 }),
    };
    for (const [label, command] of Object.entries(examples)) {
      byId("examples", HTMLElement).append(button(label, () => this.offer(JSON.stringify(command()))));
    }
    this.input.onkeydown = (e) => this.key(e);
    this.input.oninput = () => this.showChoices();
    this.input.onfocus = () => void run<Manual>({ op: "help" }).then((manual) => (this.manual = manual), () => {}); // the next focus tries again
    this.print("dim", "Type help for the commands. Tab completes an op or a key, ↑ recalls, and Shift+Enter adds a line.");
  }

  /** What may be typed at the caret, with its start counted from that of the text. */
  private get completion(): Completion | undefined {
    const upToCaret = this.input.value.slice(0, this.input.selectionStart);
    const lineStart = upToCaret.lastIndexOf("\n") + 1;
    const found = this.manual && complete(this.manual, upToCaret.slice(lineStart));
    return found && { ...found, start: lineStart + found.start };
  }

  private showChoices(): void {
    byId("choices", HTMLElement).textContent = this.completion?.words.join("  ") ?? "";
  }

  /** Types the one word that fits, or as much as all that fit have in common. */
  private fill({ start, words, spell }: Completion): void {
    let common = words[0];
    while (!words.every((word) => word.startsWith(common))) common = common.slice(0, -1);
    const whole = words.length === 1 || this.input.value.slice(start, this.input.selectionStart) === words.find((word) => word === common);
    this.input.setRangeText(whole ? spell(common) : common, start, this.input.selectionStart, "end");
    this.showChoices();
  }

  private offer(text: string): void {
    this.input.value = text;
    this.input.focus();
    this.showChoices();
  }

  private key(e: KeyboardEvent): void {
    const { completion } = this;
    if (e.key === "Tab" && !e.shiftKey && completion?.words.length) {
      e.preventDefault();
      this.fill(completion);
    } else if (e.key === "Enter" && !e.shiftKey) {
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
      for (const line of await script(text)) {
        if (line.startsWith('{"ops"')) this.append(el("div", "reply", ...describeHelp(JSON.parse(line) as Manual)));
        else this.print(line.startsWith('{"error"') ? "reply bad" : "reply", line);
      }
    } catch (error) {
      this.print("reply bad", messageOf(error));
    }
  }

  private print(className: string, text: string): void {
    this.append(el("div", className, text.length > longestLine ? `${text.slice(0, longestLine)}…` : text));
  }

  private append(line: HTMLElement): void {
    this.log.append(line);
    if (this.log.children.length > keptLines) this.log.firstElementChild?.remove();
    this.log.scrollTop = this.log.scrollHeight;
  }
}
