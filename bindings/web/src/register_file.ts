// One SIMD's vector registers, and who has them.
import { counted, html, section } from "./elements";
import type { Launch, Target } from "./library";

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

export function registerFileSection(target: Target, launch: Launch): HTMLElement {
  const { vgpr_file, agpr_file, addressable_vgprs, bank_vgprs } = target.info;
  const { waves, can_launch } = target.occupancy(launch);
  const share = target.waveShare(launch);
  const title = "The register file of one SIMD";
  const arch: Part = ["vgprs", share.vgprs, counted(share.vgprs, agpr_file === "none" ? "VGPR" : "ArchVGPR")];
  const accumulators: Part = ["agprs", share.agprs, counted(share.agprs, "AGPR")];
  const unused = (registers: number): Part => ["unused", registers, `${registers} unused`];
  if (!can_launch) {
    const limit =
      agpr_file === "shared"
        ? `${addressable_vgprs} of them, and ${bank_vgprs} in each bank`
        : `${addressable_vgprs} of them`;
    return section(
      "file",
      title,
      html("p", {}, `No wave is resident. The file has ${vgpr_file} registers, and a wave can address ${limit}.`),
    );
  }
  const draw = (name: string, parts: Part[]): HTMLElement =>
    file(`${vgpr_file} ${name}`, vgpr_file, waves, share.registers, parts);
  if (agpr_file === "separate") {
    const banks = [
      draw("ArchVGPRs", [arch, unused(share.registers - share.vgprs)]),
      draw("AGPRs", [accumulators, unused(share.registers - share.agprs)]),
    ];
    return section("file", title, ...banks);
  }
  const padding: Part = ["padding", share.padding, `${share.padding} of padding to accum_offset`];
  return section("file", title, draw("registers", [arch, padding, accumulators, unused(share.unused)]));
}
