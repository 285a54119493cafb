// Draws the library's curves: the waves against each resource, with the others as they are.
import { counted, html, section, svg } from "./elements";
import { catalogue } from "./library";
import type { Answer, Curve, Stair } from "./library";

const [width, height, left, right, top, bottom] = [340, 170, 26, 322, 10, 148];

function titleOf({ resource }: Curve, { share, one_size }: Answer): string {
  if (resource === "vgprs" && share.agprs > 0) return "VGPRs with AGPRs";
  if (resource !== "workgroup") return catalogue.resources[resource];
  return one_size ? "Workgroup size" : "Largest workgroup size";
}

function chart(curve: Curve, answer: Answer): HTMLElement {
  const { now, next } = curve;
  const most = curve.resident.at(-1)?.last ?? 1;
  const x = (count: number): number => left + (Math.min(count, most) / most) * (right - left);
  const y = (waves: number): number => bottom - (waves / answer.max_waves) * (bottom - top);
  const point = (count: number, waves: number): string => `${x(count).toFixed(2)},${y(waves).toFixed(2)}`;
  const line = (style: string, stairs: Stair[]): SVGElement => {
    const corners = stairs.flatMap(({ last, waves }, i) => [
      point(stairs[i - 1]?.last ?? 0, waves),
      point(last, waves),
    ]);
    return svg("polyline", { class: style, points: corners.join(" ") });
  };
  const marks: SVGElement[] = [];
  for (let count = 0; count <= answer.max_waves; count += answer.max_waves > 10 ? 4 : 2) {
    marks.push(svg("line", { class: "grid", x1: left, x2: right, y1: y(count), y2: y(count) }));
    marks.push(svg("text", { x: left - 6, y: y(count) + 4, "text-anchor": "end" }, String(count)));
  }
  for (const count of [0, 1, 2, 3, 4].map((quarter) => Math.round((most * quarter) / 4))) {
    const words = count >= 8192 && count % 1024 === 0 ? `${count / 1024}K` : String(count);
    marks.push(svg("text", { x: x(count), y: bottom + 16, "text-anchor": "middle" }, words));
  }
  marks.push(line("printed", curve.printed), line("curve", curve.resident));
  const notes: string[] = [];
  if (curve.resource === "workgroup" && !answer.resident) {
    notes.push("not set");
  } else {
    marks.push(svg("circle", { class: "now", cx: x(now.last), cy: y(now.waves), r: 4.5 }));
    notes.push(`● ${now.last} now${now.last > most ? ", beyond the axis" : ""}`);
  }
  if (next) {
    marks.push(svg("circle", { class: "next", cx: x(next.last), cy: y(next.waves), r: 4 }));
    const isAlone = answer.curves.every((other) => other === curve || !other.next);
    notes.push(`○ ${next.last} for ${counted(next.waves, "wave")}${isAlone ? "" : ", with the other savings"}`);
  }
  const title = titleOf(curve, answer);
  return html(
    "figure",
    {},
    html("figcaption", {}, html("b", {}, title), html("div", { class: "hint" }, notes.join("\u2003"))),
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Waves per SIMD against ${title}` },
      ...marks,
    ),
  );
}

export function curvesSection(answer: Answer): HTMLElement {
  return section(
    "curves",
    "Waves per SIMD against each resource",
    html("p", { class: "hint" }, "The solid line is what is resident. The dotted line is what the compiler prints."),
    html("div", { class: "curves" }, ...answer.curves.map((curve) => chart(curve, answer))),
  );
}
