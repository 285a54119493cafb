import { endEdit, firstGpu, readAddress, writeAddress } from "./address";
import {
  adviceList,
  budgetSection,
  commandSection,
  headline,
  launchWarnings,
  portingSection,
  residencySection,
} from "./answer";
import { Controls } from "./controls";
import { curvesSection } from "./curves";
import { byId, html } from "./elements";
import { version, withTarget } from "./library";
import { launchOf, read } from "./question";
import type { Entries, Question } from "./question";
import { registerFileSection } from "./register_file";

let entries: Entries = {};
let unknownKeys: string[] = [];
let question: Question = { gpu: firstGpu };

const sections = html("div");
const [command, showCommand] = commandSection();
const controls = new Controls(byId("controls"), (key, text, isPassing) => {
  entries[key] = text;
  // Browsers limit how often the address may change.
  if (!isPassing) writeAddress(entries, key);
  unknownKeys = [];
  show();
});

function show(): void {
  const reading = read(entries, question);
  question = reading.question;
  const launch = launchOf(question);
  const cautions: string[] = [];
  if (Object.values(reading.problems).some(Boolean))
    cautions.push("An entry is not valid yet. The answer uses its last valid value, or else its default.");
  if (unknownKeys.length > 0)
    cautions.push(`The link has settings that this page does not know: ${unknownKeys.join(", ").slice(0, 200)}.`);
  withTarget(question.gpu, question, (target) => {
    const occupancy = target.occupancy(launch);
    const advice = target.advice(launch);
    controls.update(reading, launchWarnings(question, advice));
    byId("headline").textContent = headline(occupancy);
    byId("headline").classList.toggle("alert", !occupancy.can_launch);
    byId("lead").replaceChildren(
      adviceList("advice", advice),
      ...cautions.map((words) => html("p", { class: "alert" }, words)),
    );
    sections.replaceChildren(
      residencySection(target, question),
      budgetSection(target, question),
      curvesSection(target, launch),
      registerFileSection(target, launch),
      portingSection(question),
    );
  });
  showCommand(reading);
}

function load(): void {
  [entries, unknownKeys] = readAddress();
  question = { gpu: firstGpu };
  controls.fill(entries);
  show();
}

byId("details").append(sections, command);
byId("footer").append(
  `regbudget ${version}. The waves are those that LLVM prints. What is resident follows drivers and manuals, and was not measured on a GPU. More waves are not always faster.`,
);
byId("controls").addEventListener("change", endEdit);
addEventListener("hashchange", load);
load();
