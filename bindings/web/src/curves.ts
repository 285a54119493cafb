// The waves against each resource, with the others as they are. The library is asked for every point.
import { counted, html, section, svg } from "./elements";
import type { Launch, Target } from "./library";

interface Axis {
  title: string;
  most: number;
  /** The distance of the samples. Between two that differ, the step is found by halving. */
  stride: number;
  now?: number;
  next?: number;
  at: (count: number) => Launch;
}

type Point = [count: number, waves: number];

const [width, height, left, right, top, bottom] = [340, 170, 26, 322, 10, 148];

function staircase(axis: Axis, wavesAt: (count: number) => number): Point[] {
  const corners: Point[] = [[0, wavesAt(1)]];
  for (let low = 1; low < axis.most;) {
    const waves = wavesAt(low);
    let high = Math.min(low + axis.stride, axis.most);
    if (wavesAt(high) !== waves) {
      while (high - low > 1) {
        const middle = (low + high) >> 1;
        if (wavesAt(middle) === waves) low = middle;
        else high = middle;
      }
      corners.push([low, waves], [low, wavesAt(high)]);
    }
    low = high;
  }
  return [...corners, [axis.most, wavesAt(axis.most)]];
}

function chart(target: Target, launch: Launch, axis: Axis): HTMLElement {
  const { max_waves } = target.info;
  const { waves, next_waves = 0 } = target.occupancy(launch);
  const wavesAt = (count: number): number => target.occupancy({ ...launch, ...axis.at(count) }).waves;
  const x = (count: number): number => left + (Math.min(count, axis.most) / axis.most) * (right - left);
  const y = (count: number): number => bottom - (count / max_waves) * (bottom - top);
  const marks: SVGElement[] = [];
  for (let count = 0; count <= max_waves; count += max_waves > 10 ? 4 : 2) {
    marks.push(svg("line", { class: "grid", x1: left, x2: right, y1: y(count), y2: y(count) }));
    marks.push(svg("text", { x: left - 6, y: y(count) + 4, "text-anchor": "end" }, String(count)));
  }
  for (const count of [0, 1, 2, 3, 4].map((quarter) => Math.round((axis.most * quarter) / 4))) {
    const words = count >= 8192 && count % 1024 === 0 ? `${count / 1024}K` : String(count);
    marks.push(svg("text", { x: x(count), y: bottom + 16, "text-anchor": "middle" }, words));
  }
  const points = staircase(axis, wavesAt).map(([count, there]) => `${x(count).toFixed(1)},${y(there).toFixed(1)}`);
  marks.push(svg("polyline", { class: "curve", points: points.join(" ") }));
  const notes: string[] = [];
  if (axis.now !== undefined) {
    marks.push(svg("circle", { class: "now", cx: x(axis.now), cy: y(waves), r: 4.5 }));
    notes.push(`● ${axis.now} now${axis.now > axis.most ? ", beyond the axis" : ""}`);
  }
  if (axis.next !== undefined) {
    marks.push(svg("circle", { class: "next", cx: x(axis.next), cy: y(next_waves), r: 4 }));
    const isEnough = wavesAt(axis.next) >= next_waves;
    notes.push(`○ ${axis.next} for ${counted(next_waves, "wave")}${isEnough ? "" : ", with the other savings"}`);
  }
  const label = `Waves per SIMD against ${axis.title}`;
  const caption = html(
    "figcaption",
    {},
    html("b", {}, axis.title),
    html("span", { class: "hint" }, ` ${notes.join("\u2003")}`),
  );
  return html(
    "figure",
    {},
    caption,
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, ...marks),
  );
}

export function curvesSection(target: Target, launch: Launch): HTMLElement {
  const gpu = target.info;
  const now = target.occupancy(launch);
  const axes: Axis[] = [
    {
      title: launch.agprs ? "VGPRs with AGPRs" : "VGPRs",
      most: gpu.addressable_vgprs,
      stride: 4,
      now: now.total_vgprs,
      next: now.next_total_vgprs,
      at: (total_vgprs) => ({ vgprs: 0, agprs: 0, total_vgprs }),
    },
    {
      title: "SGPRs",
      most: gpu.allocatable_sgprs,
      stride: 4,
      now: launch.sgprs ?? 0,
      next: now.next_sgprs,
      at: (sgprs) => ({ sgprs }),
    },
    {
      title: "LDS",
      most: gpu.addressable_lds,
      stride: 256,
      now: launch.lds ?? 0,
      next: now.next_lds,
      at: (lds) => ({ lds }),
    },
    {
      title: "Workgroup size",
      most: gpu.max_workgroup,
      stride: 16,
      now: launch.workgroup,
      at: (workgroup) => ({ workgroup }),
    },
  ];
  return section(
    "curves",
    "Waves per SIMD against each resource",
    now.can_launch ? "" : html("p", { class: "hint" }, "The compiler prints these, even for what cannot launch."),
    html("div", { class: "curves" }, ...axes.map((axis) => chart(target, launch, axis))),
  );
}
