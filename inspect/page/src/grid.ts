import type { Address, Vec } from "./replies";

/** The world's landblocks and its up axis. Positions are in the world's own axes. */
export class Grid {
  constructor(
    readonly size: number,
    readonly zUp: boolean,
  ) {}

  /** Returns a position along I, along J, and up. */
  split([x, y, z]: Vec): Vec {
    return this.zUp ? [x, y, z] : [x, z, y];
  }

  point(a: number, b: number, height: number): Vec {
    return this.split([a, b, height]);
  }

  at(pos: Vec): Address {
    const [a, b] = this.split(pos);
    return [Math.floor(a / this.size), Math.floor(b / this.size)];
  }

  middle([i, j]: Address, height: number): Vec {
    return this.point((i + 0.5) * this.size, (j + 0.5) * this.size, height);
  }

  raised(pos: Vec, by: number): Vec {
    const [a, b, height] = this.split(pos);
    return this.point(a, b, height + by);
  }
}
