// One SIMD's vector registers, and who has them.
import { counted, html, section } from "./elements";
import type { Answer, Gpu } from "./library";

type Part = [style: "vgprs" | "padding" | "agprs" | "unused", registers: number, words: string];

function stripes(parts: Part[]): HTMLElement[] {
  return parts.map(([style, registers, words]) =>
    html("span", { class: `part-${style}`, style: `flex-grow:${registers}`, title: words }),
  );
}

function file(title: string, size: number, waves: number, share: number, used: Part[]): HTMLElement {
  const parts = used.filter(([, registers]) => registers > 0);
  const rest = size - waves * share;
  const words = parts.map((part) => part[2]).join(", ");
  const wave = (): HTMLElement => html("span", { class: "wave", style: `flex-grow:${share}` }, ...stripes(parts));
  const beyond = rest > 0 ? stripes([["unused", rest, `${rest} that no wave can have`]]) : [];
  return html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      `${title}: ${counted(waves, "wave")} of up to ${share} registers${rest > 0 ? `, and ${rest} left over` : ""}. Each wave has:`,
    ),
    html(
      "ul",
      { class: "legend" },
      ...parts.map(([style, , text]) => html("li", {}, html("span", { class: `part-${style}` }), text)),
    ),
    html(
      "div",
      { class: "bar", role: "img", "aria-label": `${counted(waves, "wave")}, each with ${words}` },
      ...Array.from({ length: waves }, wave),
      ...beyond,
    ),
  );
}

/** `isTotal` is true if only the total was entered, which does not say how the banks divide it. */
export function registerFileSection({ vgpr_file, agpr_file }: Gpu, answer: Answer, isTotal: boolean): HTMLElement {
  const { share, accum_offset, total_vgprs } = answer;
  const title = "The register file of one SIMD";
  const arch: Part = ["vgprs", share.vgprs, counted(share.vgprs, agpr_file === "none" ? "VGPR" : "ArchVGPR")];
  const accumulators: Part = ["agprs", share.agprs, counted(share.agprs, "AGPR")];
  const unused = (registers: number): Part => ["unused", registers, `${registers} unused`];
  const draw = (name: string, parts: Part[]): HTMLElement =>
    file(`${vgpr_file} ${name}`, vgpr_file, answer.fullest_simd.waves, share.size, parts);
  if (isTotal)
    return section(
      "file",
      title,
      draw("registers", [["vgprs", total_vgprs, `${total_vgprs} in use`], unused(share.unused)]),
    );
  if (agpr_file === "separate") {
    const banks = [
      draw("ArchVGPRs", [arch, unused(share.size - share.vgprs)]),
      draw("AGPRs", [accumulators, unused(share.size - share.agprs)]),
    ];
    return section("file", title, ...banks);
  }
  const padding: Part = ["padding", share.padding, `${share.padding} of padding`];
  const start =
    accum_offset === null
      ? ""
      : html("p", {}, `A wave's AGPRs begin at its register ${accum_offset}, the accum_offset.`);
  return section("file", title, draw("registers", [arch, padding, accumulators, unused(share.unused)]), start);
}
