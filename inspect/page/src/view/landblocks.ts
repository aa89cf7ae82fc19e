import { Group, LineSegments, Mesh } from "three";
import { get } from "../api";
import type { Address, LandblockDrawing, Tile } from "../replies";
import { Decoded, Kind } from "./drawing";
import { paint, type Surfaces } from "./surfaces";

/** Terrain is drawn within this many landblocks of the focus, and all else within wholeWithin. */
export const drawnWithin = 6;
const wholeWithin = 2;
/** Landblocks are drawn nearest first, until they have this many triangles. The nine nearest always have the GPU's limit. */
const mostTriangles = { gpu: 3_000_000, software: 100_000 };
const batch = 64;

interface Drawn {
  group: Group;
  hash: string;
  whole: boolean;
  triangles: number;
  tooLarge: boolean;
}

export function discard(group: Group): void {
  for (const child of group.children) if (child instanceof Mesh || child instanceof LineSegments) child.geometry.dispose();
  group.clear();
}

/** Adds the lines of a drawing, each kind in its own material. */
export function addLines(group: Group, decoded: Decoded, surfaces: Surfaces): void {
  for (const [kind, material] of surfaces.lines) {
    const geometry = decoded.cut("lines", kind);
    if (geometry) group.add(new LineSegments(geometry, material));
  }
}

/** Keeps the resident landblocks about the focus drawn. Each is fetched once for each version of it. */
export class Landblocks {
  readonly group = new Group();
  private readonly drawn = new Map<string, Drawn>();
  /** The triangles of those in reach that have ever been fetched, so that one which does not fit is not fetched again. */
  private sizes = new Map<string, number>();

  constructor(
    private readonly surfaces: Surfaces,
    private readonly software: boolean,
  ) {}

  get summary(): { landblocks: number; triangles: number; tooLarge: number } {
    const all = [...this.drawn.values()];
    return { landblocks: all.length, triangles: all.reduce((sum, d) => sum + d.triangles, 0), tooLarge: all.filter((d) => d.tooLarge).length };
  }

  async refresh(centre: Address): Promise<void> {
    const away = ({ at }: Tile) => Math.hypot(at[0] - centre[0], at[1] - centre[1]);
    const tiles = (await get("map", [["at", centre], ["radius", drawnWithin]])).filter((tile) => tile.hash).sort((a, b) => away(a) - away(b));
    const kept = new Set<string>();
    const due: { whole: Tile[]; terrain: Tile[] } = { whole: [], terrain: [] };
    const inReach = new Set(tiles.map(({ hash }) => hash));
    this.sizes = new Map([...this.sizes].filter(([version]) => inReach.has(version.split(" ")[0])));
    let [triangles, last] = [0, 0];
    for (const tile of tiles) {
      const have = this.drawn.get(String(tile.at));
      const whole = away(tile) < wholeWithin + (have?.whole ? 1.5 : 0.5);
      // One that has not been fetched yet is taken to be like the one before it.
      last = this.sizes.get(`${tile.hash} ${whole}`) ?? have?.triangles ?? last;
      const most = this.software && away(tile) > 1.5 ? mostTriangles.software : mostTriangles.gpu;
      if ((triangles += last) > most && kept.size > 0) break;
      kept.add(String(tile.at));
      if (have?.hash !== tile.hash || have?.whole !== whole) due[whole ? "whole" : "terrain"].push(tile);
    }
    for (const key of this.drawn.keys()) if (!kept.has(key)) this.remove(key);
    await Promise.all([this.fetch(due.whole, true), this.fetch(due.terrain, false)]);
  }

  private async fetch(tiles: Tile[], whole: boolean): Promise<void> {
    if (tiles.length === 0) return;
    const query = tiles.slice(0, batch).map((tile): [string, Address | string] => ["at", tile.at]);
    if (!whole) query.push(["terrainOnly", ""]);
    for (const drawing of await get("geometry", query)) this.add(drawing, whole);
  }

  private add(drawing: LandblockDrawing, whole: boolean): void {
    const [group, decoded] = [new Group(), new Decoded(drawing)];
    for (const [kind, material] of this.surfaces.solids) {
      const geometry = decoded.cut("triangles", kind, kind === Kind.terrain ? undefined : paint);
      if (geometry) group.add(Object.assign(new Mesh(geometry, material), { castShadow: kind !== Kind.terrain, receiveShadow: true }));
    }
    const water = decoded.cut("triangles", Kind.water);
    if (water) group.add(new Mesh(water, this.surfaces.water));
    addLines(group, decoded, this.surfaces);
    group.position.fromArray(drawing.origin);
    this.remove(String(drawing.at));
    const triangles = decoded.triangles.length / 3;
    this.sizes.set(`${drawing.hash} ${whole}`, triangles);
    this.drawn.set(String(drawing.at), { group, hash: drawing.hash, whole, triangles, tooLarge: drawing.tooLarge });
    this.group.add(group);
  }

  private remove(key: string): void {
    const old = this.drawn.get(key);
    if (old) discard(old.group.removeFromParent());
    this.drawn.delete(key);
  }
}
