import { begin, byId, el, explained, show, swatch } from "./dom";
import { budgetOf, type History } from "./history";
import type { Frame } from "./replies";
import { count } from "./words";

interface Series {
  name: string;
  colour: string;
  of: (f: Frame) => number;
  /** A line is not filled, and a limit is a dashed one. */
  style?: "line" | "limit";
}

interface Chart {
  title: string;
  meaning: string;
  digits: number;
  /** The axis goes at least this high. */
  least: number;
  series: Series[];
  marksMoves?: boolean;
}

const limit = "#ff8f8f";
const charts: Chart[] = [
  {
    title: "Frame time, ms", meaning: "What each update cost, and how much of that was physics.", digits: 2, least: 1,
    series: [
      { name: "all", colour: "#6fb4ff", of: (f) => f.ms },
      { name: "step", colour: "#ffb057", of: (f) => f.stepMs },
      { name: "budget", colour: limit, of: budgetOf, style: "limit" },
    ],
  },
  {
    title: "Streaming, ms", meaning: "What loading and unloading cost the update thread in each frame.", digits: 2, least: 1,
    series: [
      { name: "spent", colour: "#4fd1a1", of: (f) => f.streamMs },
      { name: "budget", colour: limit, of: (f) => f.streamBudgetMs, style: "limit" },
    ],
  },
  {
    title: "Backlog, landblocks", meaning: "Those that wait for a worker, and those that wait for a frame to commit them.", digits: 0, least: 10,
    series: [
      { name: "to load", colour: "#f6c453", of: (f) => f.loads },
      { name: "to publish", colour: "#c58bff", of: (f) => f.publications },
    ],
  },
  {
    title: "Governor", meaning: "The share of optional work that is allowed, from 0 to 1, and the number of rules in force.", digits: 2, least: 1, marksMoves: true,
    series: [
      { name: "load factor", colour: "#6fb4ff", of: (f) => f.loadFactor },
      { name: "rules", colour: "#ffb057", of: (f) => f.level, style: "line" },
    ],
  },
];

const [left, top, bottom] = [28, 10, 16];
/** The fewest frames that the width stands for. */
const leastSpan = 600;

/** Returns a round number that is at least n. */
function ceiling(n: number): number {
  const power = 10 ** Math.floor(Math.log10(n));
  return power * ([1, 1.2, 2, 3, 4, 6, 8].find((step) => step * power >= n) ?? 10);
}

class Plot {
  readonly figure: HTMLElement;
  private readonly canvas = el("canvas", "");
  private readonly legend = el("div", "legend");
  private hover: number | undefined;

  constructor(
    private readonly chart: Chart,
    private readonly history: History,
  ) {
    this.figure = el("figure", "", explained(el("figcaption", "", chart.title), chart.meaning), this.legend, this.canvas);
    this.canvas.onpointermove = (e) => (this.hover = Math.round(e.offsetX - left));
    this.canvas.onpointerleave = () => (this.hover = undefined);
  }

  draw(): void {
    const [pen, width, height] = begin(this.canvas);
    const { frames, moves } = this.history;
    const newest = frames.at(-1);
    if (!newest || width <= left) return;
    const span = Math.max(leastSpan, newest.frame - frames[0].frame);
    const columnOf = (frame: number) => Math.round((1 - (newest.frame - frame) / span) * (width - left - 1));
    // Each column of pixels shows the greatest of its frames, so that no spike is lost. A limit shows its least.
    const columns = this.chart.series.map((s) => {
      const values = new Map<number, number>();
      const keep = s.style === "limit" ? Math.min : Math.max;
      for (const f of frames) values.set(columnOf(f.frame), keep(s.of(f), values.get(columnOf(f.frame)) ?? s.of(f)));
      return values;
    });
    // One great spike must not flatten the rest, so the axis ends at a few times the limit.
    const peaks = columns.map((values) => Math.max(...values.values()));
    const most = 3 * (peaks.find((_, i) => this.chart.series[i].style === "limit") ?? Infinity);
    const high = ceiling(Math.max(this.chart.least, Math.min(most, Math.max(...peaks))));
    const y = (value: number) => top + (1 - Math.min(1, value / high)) * (height - top - bottom);

    [pen.fillStyle, pen.textAlign, pen.textBaseline] = ["#8c9db1", "right", "middle"];
    for (const value of [0, high / 2, high]) pen.fillText(String(Number(value.toFixed(2))), left - 6, y(value));
    pen.fillText("now", width, height - 6);
    pen.textAlign = "left";
    pen.fillText(`${count(span)} frames ago`, left, height - 6);
    pen.fillStyle = "#243143";
    for (const value of [0, high / 2, high]) pen.fillRect(left, Math.round(y(value)), width, 1);

    this.chart.series.forEach((s, i) => trace(pen, s, [...columns[i]].map(([column, value]) => [left + column, y(value)]), y(0)));
    for (const move of this.chart.marksMoves ? moves : []) {
      if (columnOf(move.frame) < 0) continue;
      pen.fillStyle = move.rule.startsWith("back: ") ? "#4fd1a1" : limit;
      pen.fillRect(left + columnOf(move.frame) - 1, top - 7, 2, 7);
    }
    const hovered = this.hover !== undefined && columns[0].has(this.hover) ? this.hover : undefined;
    if (hovered !== undefined) {
      pen.fillStyle = "#dde6f0";
      pen.fillRect(left + hovered, top, 1, y(0) - top);
    }
    const reading = (i: number) => {
      const value = columns[i].get(hovered ?? columnOf(newest.frame)) ?? 0;
      return value.toFixed(Number.isInteger(value) ? 0 : this.chart.digits);
    };
    show(this.legend, ...this.chart.series.map((s, i) => swatch(s.colour, s.name, el("b", "", reading(i)))));
  }
}

function trace(pen: CanvasRenderingContext2D, s: Series, points: [number, number][], floor: number): void {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [s.colour, 1.25, "round"];
  pen.setLineDash(s.style === "limit" ? [4, 3] : []);
  pen.stroke();
  if (s.style) return;
  pen.lineTo(points[points.length - 1][0], floor);
  pen.lineTo(points[0][0], floor);
  pen.fillStyle = `${s.colour}38`;
  pen.fill();
}

/** Builds the charts, and returns what draws them. */
export function addCharts(history: History): () => void {
  const plots = charts.map((chart) => new Plot(chart, history));
  byId("charts", HTMLElement).append(...plots.map((plot) => plot.figure));
  return () => plots.forEach((plot) => plot.draw());
}
