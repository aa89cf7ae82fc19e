// Everything on the page is built here from text nodes, so no name or error can become markup.

export type Child = Node | string;

export function byId<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

export function el<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(label: string, click: () => void): HTMLButtonElement {
  const made = el("button", "", label);
  made.onclick = click;
  return made;
}

export function swatch(colour: string, ...label: Child[]): HTMLElement {
  const mark = el("i", "swatch");
  mark.style.background = colour;
  return el("span", "", mark, ...label);
}

export function explained<T extends HTMLElement>(element: T, title: string): T {
  return Object.assign(element, { title });
}

export type Fact = [name: string, value: string, meaning: string];

export function facts(all: Fact[]): HTMLElement[] {
  return all.map(([name, value, meaning]) => explained(el("div", "", el("dt", "", name), el("dd", "", value)), meaning));
}

export function table(className: string, heads: string[], rows: Child[][]): HTMLElement {
  const row = (tag: "th" | "td", cells: Child[]) => el("tr", "", ...cells.map((cell) => el(tag, "", cell)));
  return el("table", className, row("th", heads), ...rows.map((cells) => row("td", cells)));
}

/** Replaces only what differs, so that a click, a tooltip, a selection or a scroll on the rest survives. */
export function show(parent: Element, ...children: ChildNode[]): void {
  children.forEach((child, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(child);
    else if (old.isEqualNode(child)) return;
    // A button must go with the text beside it, since that says what it acts on.
    else if (old instanceof Element && !old.querySelector("button") && old.cloneNode().isEqualNode(child.cloneNode()) && old.tagName !== "BUTTON") show(old, ...child.childNodes);
    else old.replaceWith(child);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

export function wireTabs(): void {
  for (const list of document.querySelectorAll(".tabs")) {
    for (const tab of list.querySelectorAll("button")) tab.onclick = () => openTab(tab.getAttribute("aria-controls") ?? "");
  }
}

export function openTab(id: string): void {
  for (const tab of document.querySelector(`[aria-controls=${id}]`)?.parentElement?.children ?? []) {
    const panel = byId(tab.getAttribute("aria-controls") ?? "", HTMLElement);
    panel.hidden = panel.id !== id;
    tab.ariaSelected = String(!panel.hidden);
  }
}

/** Sizes and clears a canvas, to be drawn on in CSS pixels. */
export function begin(canvas: HTMLCanvasElement): [CanvasRenderingContext2D, number, number] {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d", { willReadFrequently: true }); // drawn by the CPU, so never behind the 3D view
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "10.5px system-ui, sans-serif";
  return [pen, width, height];
}

/** Tells a drag from a click. */
export function pointer(on: HTMLElement, drag: (dx: number, dy: number) => void, click: (x: number, y: number) => void): void {
  let last: PointerEvent | undefined;
  let travelled = 0;
  on.onpointerdown = (e) => {
    [last, travelled] = [e, 0];
    on.setPointerCapture(e.pointerId);
  };
  on.onpointermove = (e) => {
    if (!last) return;
    const [dx, dy] = [e.clientX - last.clientX, e.clientY - last.clientY];
    last = e;
    if ((travelled += Math.hypot(dx, dy)) > 4) drag(dx, dy);
  };
  on.onpointerup = (e) => {
    if (last && travelled <= 4 && e.button === 0) click(e.offsetX, e.offsetY);
    last = undefined;
  };
  on.onpointercancel = () => (last = undefined);
}
