// The parts of the answer that are words and tables.
import { counted, html, section, sentence, table } from "./elements";
import type { Content } from "./elements";
import { isSet } from "./fields";
import type { Entries } from "./fields";
import { launchFailure, resourceWords } from "./library";
import type { Advice, Answer, Gpu, WhatIf } from "./library";

export function headline(answer: Answer): Content[] {
  if (!answer.can_launch) return ["This kernel cannot launch"];
  const { waves, limited_by } = answer.fullest_simd;
  const size = answer.one_size ? "" : answer.resident ? "At the largest size, " : "At best ";
  const printed = answer.waves[1] === waves ? "" : html("small", {}, ` (the compiler prints ${answer.waves[1]})`);
  return [`${size}${counted(waves, "wave")} per SIMD, limited by ${resourceWords(limited_by)}`, printed];
}

export function adviceList(id: string, advice: Advice[]): HTMLElement {
  return html("ul", { id }, ...advice.map(({ message }) => html("li", {}, message)));
}

export function residencySection(gpu: Gpu, { resident, device, launches = [] }: Answer): HTMLElement {
  const unit = gpu.wgp_mode ? "WGP" : "CU";
  const title = "Resident workgroups";
  if (!resident) {
    const rows = launches.map(({ threads, workgroups, waves, limited_by }) => [
      threads,
      workgroups,
      waves,
      resourceWords(limited_by) + (workgroups === 0 ? ": cannot launch" : ""),
    ]);
    return section(
      "resident",
      title,
      html(
        "p",
        {},
        `No workgroup size is set, so the figure above is a best case. One ${unit} holds this at the usual sizes:`,
      ),
      table(["Threads", "Workgroups", `Waves per ${unit}`, "Limited by"], rows),
    );
  }
  const lines = [
    `${counted(resident.workgroups, "workgroup")} and ${counted(resident.waves, "wave")} per ${unit}, limited by ${resourceWords(resident.limited_by)}.`,
    device
      ? `A device of ${counted(device.compute_units, "CU")} holds ${counted(device.workgroups, "workgroup")} at once.`
      : "Choose a card, or set its compute units, to see how a grid fills it.",
  ];
  if (device && device.rounds !== null && device.last_round !== null)
    lines.push(
      `The grid takes ${counted(device.rounds, "round")}, with ${counted(device.last_round, "workgroup")} in the last.`,
    );
  return section("resident", title, html("p", {}, lines.join(" ")));
}

export function budgetSection(gpu: Gpu, { budget, resident }: Answer, entries: Entries): HTMLElement {
  const bounds = resident ? `With a launch bound of ${budget.workgroup[1]}` : "Without launch bounds";
  const isSplit = gpu.agpr_file !== "none" && isSet(entries, "agpr_alloc");
  const split = isSplit ? ` The VGPRs split into ${budget.vgprs} ArchVGPRs and ${budget.agprs} AGPRs.` : "";
  const words = `${bounds}, the compiler may use ${budget.total_vgprs} VGPRs and ${budget.sgprs} SGPRs.${split}`;
  return section("budget", "Register budget", html("p", {}, words), adviceList("budget-advice", budget.advice));
}

function portedCells(there: WhatIf | string): (string | number)[] {
  if (typeof there === "string") return [sentence(there)];
  if (!there.can_launch) return ["cannot launch", resourceWords(launchFailure(there)?.resources ?? [])];
  const { fullest_simd, max_waves, resident } = there;
  const waves = `${resident ? "" : "at best "}${fullest_simd.waves} of ${max_waves}`;
  return [waves, resourceWords(fullest_simd.limited_by), ...(resident ? [resident.workgroups] : [])];
}

export function portingSection({ ported, resident }: Answer): HTMLElement {
  const titles = ["GPU", "Waves", "Limited by", ...(resident ? ["Workgroups per CU"] : [])];
  const rows = Object.entries(ported).map(([gpu, there]) => [gpu, ...portedCells(there)]);
  return section("porting", "The same counts on other GPUs", table(titles, rows));
}
