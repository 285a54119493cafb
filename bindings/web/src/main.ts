import { endEdit, readAddress, writeAddress } from "./address";
import { adviceList, budgetSection, headline, portingSection, residencySection } from "./answer";
import { commandSection } from "./command";
import { Controls, leftOut } from "./controls";
import { curvesSection } from "./curves";
import { byId, html } from "./elements";
import { fields, isSet } from "./fields";
import type { Entries } from "./fields";
import { catalogue, read } from "./library";
import type { Reading } from "./library";
import { registerFileSection } from "./register_file";

let entries: Entries = {};
let unknownKeys: string[] = [];

const sections = html("div");
const [command, showCommand] = commandSection();
const controls = new Controls(byId("controls"), (key, text, stage) => {
  entries[key] = text;
  // Browsers limit how often the address may change.
  if (stage !== "sliding") writeAddress(entries, key);
  if (stage === "final") endEdit();
  unknownKeys = [];
  show();
});

function noAnswer({ problems }: Reading): string {
  const labels = [{ key: "gpu", label: "Card or GPU" }, ...fields].filter(({ key }) => key in problems);
  return `No answer yet: check ${new Intl.ListFormat("en-GB").format(labels.map(({ label }) => `“${label}”`))}`;
}

function details({ gpu, answer }: Reading): HTMLElement[] {
  if (!gpu || !answer) return [];
  if (!answer.can_launch) return [portingSection(answer)];
  return [
    residencySection(gpu, answer),
    budgetSection(gpu, answer, entries),
    curvesSection(answer),
    registerFileSection(gpu, answer, isSet(entries, "total_vgprs")),
    portingSection(answer),
  ];
}

/** What it shows follows from the entries alone, so the address gives the same again. */
function show(): void {
  const reading = read(entries);
  const { answer } = reading;
  const cautions = fields.flatMap((field) => leftOut(field, entries, reading) ?? []);
  if (unknownKeys.length > 0)
    cautions.push(`The link has settings that this page does not know: ${unknownKeys.join(", ").slice(0, 200)}.`);
  controls.update(entries, reading);
  byId("headline").replaceChildren(...(answer ? headline(answer) : [noAnswer(reading)]));
  byId("headline").classList.toggle("alert", !answer?.can_launch);
  byId("lead").replaceChildren(
    adviceList("advice", answer?.advice ?? []),
    ...cautions.map((words) => html("p", { class: "alert" }, words)),
  );
  sections.replaceChildren(...details(reading));
  showCommand(entries, reading);
}

function load(): void {
  [entries, unknownKeys] = readAddress();
  endEdit();
  controls.fill(entries);
  show();
}

byId("details").append(sections, command);
byId("footer").append(
  `regbudget ${catalogue.version.join(".")}. The compiler's figure is the one that LLVM prints. What is resident follows drivers and manuals, and was not measured on a GPU. More waves are not always faster.`,
);
byId("controls").addEventListener("change", endEdit);
addEventListener("hashchange", load);
load();
