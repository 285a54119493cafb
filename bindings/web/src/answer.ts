// The parts of the answer that are words and tables.
import { counted, html, section } from "./elements";
import type { Content } from "./elements";
import { resourceBits, resourceWords, withTarget } from "./library";
import type { Advice, Occupancy, Target } from "./library";
import { attributesOf, commandLine, launchOf, refusalOf } from "./question";
import type { Entries, Question, Reading } from "./question";

const headlineGpus = ["gfx900", "gfx908", "gfx90a", "gfx942"];

export function headline({ can_launch, waves, limited_by }: Occupancy): string {
  return can_launch
    ? `${counted(waves, "wave")} per SIMD, limited by ${resourceWords(limited_by)}`
    : "This kernel cannot launch";
}

export function adviceList(id: string, advice: Advice[]): HTMLElement {
  return html("ul", { id }, ...advice.map(({ message }) => html("li", {}, message)));
}

/** The reason for a failed launch, for each entry that has a part in it. */
export function launchWarnings(question: Question, advice: Advice[]): Entries {
  const failure = advice.find(({ code }) => code === "cannot_launch");
  const { vgprs, sgprs, lds, workgroup } = resourceBits;
  const causes = { vgprs, agprs: vgprs, sgprs, lds, dynamic_lds: lds, workgroup };
  const blamed = Object.entries(causes).filter(
    ([key, bit]) => (failure?.resources ?? 0) & bit && question[key as keyof typeof causes],
  );
  return Object.fromEntries(blamed.map(([key]) => [key, failure?.message]));
}

const unitOf = (target: Target): string => (target.info.wgp_mode ? "WGP" : "CU");

export function residencySection(target: Target, question: Question): HTMLElement {
  const lines: string[] = [];
  if (question.workgroup === undefined) {
    lines.push("Set a workgroup size to see what the hardware holds at once.");
  } else {
    const held = target.residency(launchOf(question));
    lines.push(
      `${counted(held.workgroups, "workgroup")} and ${counted(held.waves, "wave")} per ${unitOf(target)}, limited by ${resourceWords(held.limited_by)}.`,
    );
    if (held.compute_units === undefined || held.device_workgroups === undefined) {
      lines.push("Choose a card, or set its compute units, to see how a grid fills it.");
    } else {
      lines.push(
        `The ${counted(held.compute_units, "CU")} hold ${counted(held.device_workgroups, "workgroup")} at once.`,
      );
    }
    if (held.rounds !== undefined && held.last_round !== undefined)
      lines.push(
        `The grid takes ${counted(held.rounds, "round")}, with ${counted(held.last_round, "workgroup")} in the last.`,
      );
  }
  return section("resident", "Resident workgroups", html("p", {}, lines.join(" ")));
}

export function budgetSection(target: Target, question: Question): HTMLElement {
  const attributes = attributesOf(question);
  const { total_vgprs, vgprs, agprs, sgprs } = target.budget(attributes);
  const bounds =
    question.workgroup === undefined ? "Without launch bounds" : `With a launch bound of ${question.workgroup}`;
  const split = question.agpr_alloc === undefined ? "" : ` The VGPRs split into ${vgprs} ArchVGPRs and ${agprs} AGPRs.`;
  const words = `${bounds}, the compiler may use ${total_vgprs} VGPRs and ${sgprs} SGPRs.${split}`;
  return section(
    "budget",
    "Register budget",
    html("p", {}, words),
    adviceList("budget-advice", target.budgetAdvice(attributes)),
  );
}

function portedRow(gpu: string, question: Question): HTMLElement {
  let cells: Content[] = [];
  const launch = { ...launchOf(question), compute_units: 0 };
  const refusal = refusalOf(() => {
    withTarget(gpu, { rules: question.rules }, (target) => {
      const { can_launch, waves, limited_by } = target.occupancy(launch);
      const resident = question.workgroup === undefined ? "" : String(target.residency(launch).workgroups);
      const words = [
        can_launch ? `${waves} of ${target.info.max_waves}` : "cannot launch",
        resourceWords(limited_by),
        resident,
      ];
      cells = words.map((text) => html("td", {}, text));
    });
  });
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, gpu),
    ...(refusal ? [html("td", { colspan: 3 }, refusal)] : cells),
  );
}

export function portingSection(question: Question): HTMLElement {
  const titles = ["GPU", "Waves", "Limited by", question.workgroup === undefined ? "" : "Workgroups per CU"];
  const head = html("thead", {}, html("tr", {}, ...titles.map((title) => html("th", { scope: "col" }, title))));
  const body = html("tbody", {}, ...headlineGpus.map((gpu) => portedRow(gpu, question)));
  return section("porting", "The same counts on other GPUs", html("table", {}, head, body));
}

/** It is built once, so that its button keeps the focus. */
export function commandSection(): [HTMLElement, (reading: Reading) => void] {
  const line = html("code", { id: "command" });
  const button = html("button", { type: "button" }, "Copy the command");
  const outcome = html("span", { class: "hint", "aria-live": "polite" });
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(line.textContent);
      outcome.textContent = " Copied.";
    } catch {
      getSelection()?.selectAllChildren(line);
      outcome.textContent = " The browser refuses, so the command is selected for you to copy.";
    }
  };
  button.addEventListener("click", () => void copy());
  const update = (reading: Reading): void => {
    line.textContent = commandLine(reading);
    outcome.textContent = "";
  };
  return [section("share", "The same on the command line", line, button, outcome), update];
}
