import { BufferAttribute, BufferGeometry, type Color } from "three";
import type { Drawing } from "../replies";

/** The numbers of the bits of debugdraw's kinds. */
export const Kind = {
  terrain: 0, static: 1, building: 2, walls: 3, cell: 4, portal: 5, sensor: 10, shadow: 11, contact: 12, water: 13, navigation: 14, link: 15, path: 16,
} as const;

export interface Item {
  index: number;
  kind: number;
  material: number;
  mesh: boolean;
  vertices: [number, number];
  triangles: [number, number];
  lines: [number, number];
}

export function decode(base64: string): ArrayBuffer {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

/** A number from -1 to 1 that is always the same for n, to tell neighbours apart by. */
export function jitter(n: number): number {
  return (Math.imul(n ^ (n >>> 3), 0x9e3779b1) >> 8) / 2 ** 23;
}

/** A drawing from the server, from which the geometry of each kind is cut. */
export class Decoded {
  readonly vertices: Float32Array;
  readonly triangles: Uint32Array;
  private readonly lines: Uint32Array;
  private readonly items: Item[] = [];

  constructor(drawing: Drawing) {
    this.vertices = new Float32Array(decode(drawing.vertices));
    this.triangles = new Uint32Array(decode(drawing.triangles));
    this.lines = new Uint32Array(decode(drawing.lines));
    const words = new Uint32Array(decode(drawing.items));
    for (let at = 0; at < words.length; at += 6) {
      const span = (k: number): [number, number] => [at > 0 ? words[at - 6 + k] : 0, words[at + k]];
      this.items.push({ index: at / 6, kind: words[at], material: words[at + 1], mesh: words[at + 2] === 1, vertices: span(3), triangles: span(4), lines: span(5) });
    }
  }

  /** Returns the triangles or the lines of one kind, or of all, if there are any. */
  cut(of: "triangles" | "lines", kind?: number, paint?: (item: Item) => Color): BufferGeometry | undefined {
    const items = this.items.filter((item) => (kind ?? item.kind) === item.kind && item[of][1] > item[of][0]);
    if (items.length === 0) return undefined;
    const total = (key: "vertices" | "triangles" | "lines") => items.reduce((sum, item) => sum + item[key][1] - item[key][0], 0);
    const corners = of === "triangles" ? 3 : 2;
    const positions = new Float32Array(3 * total("vertices"));
    const colours = new Float32Array(paint ? positions.length : 0);
    const indices = new Uint32Array(corners * total(of));
    let [vertex, index] = [0, 0];
    for (const item of items) {
      const [first, end] = item.vertices;
      positions.set(this.vertices.subarray(3 * first, 3 * end), 3 * vertex);
      for (let i = corners * item[of][0]; i < corners * item[of][1]; i++) indices[index++] = this[of][i] - first + vertex;
      const colour = paint?.(item);
      for (let i = 0; colour && i < end - first; i++) colour.toArray(colours, 3 * (vertex + i));
      vertex += end - first;
    }
    const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3)).setIndex(new BufferAttribute(indices, 1));
    return paint ? geometry.setAttribute("color", new BufferAttribute(colours, 3)) : geometry;
  }
}
