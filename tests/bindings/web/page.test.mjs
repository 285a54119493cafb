// Drives build/regbudget.html in Chromium, from the disk. `./dev page-test` builds it and runs this.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { after, afterEach, test } from "node:test";
import { fileURLToPath } from "node:url";

const { chromium } = createRequire(new URL("../../../bindings/web/", import.meta.url))("playwright-core");

const address = new URL("../../../build/regbudget.html", import.meta.url).href;
const build = fileURLToPath(new URL("../../../build", import.meta.url));
const executablePath =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
const faults = [];
context.on("request", (request) => request.url().startsWith(address) || faults.push(`request to ${request.url()}`));
context.on("console", (message) => faults.push(message.text()));
context.on("weberror", (error) => faults.push(String(error.error())));
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => browser.close());

async function open(hash) {
  const page = await context.newPage();
  await page.goto(address + hash);
  await page.locator("#curves").waitFor();
  return page;
}

const text = (page, selector) => page.locator(selector).textContent();

function query(requests) {
  const input = requests.map((request) => JSON.stringify(request)).join("\n");
  const { stdout } = spawnSync(`${build}/regbudget`, ["query"], { input, encoding: "utf8", maxBuffer: 1 << 28 });
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

function randomInputs(count) {
  let seed = 14;
  const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  const pick = (...choices) => choices[below(choices.length)];
  const sometimes = (oneIn, keys) => (below(oneIn) === 0 ? keys : {});
  return Array.from({ length: count }, () => {
    const gpu = pick("gfx900", "MI100", "MI250X", "MI300X", "gfx950", "RX 7900 XTX", "gfx1030", "gfx1201");
    return {
      gpu,
      vgprs: below(270),
      sgprs: below(108),
      lds: pick(0, below(20000), below(70000)),
      ...(/MI|950/.test(gpu) ? sometimes(2, { agprs: below(200) }) : {}),
      ...(/RX|gfx1/.test(gpu) ? { ...sometimes(3, { wave_size: 64 }), ...sometimes(3, { cu_mode: true }) } : {}),
      ...(below(5) > 0 ? { workgroup: pick(64, 256, 1024, 1 + below(1024)) } : {}),
      ...sometimes(2, { grid: 1 + below(5000) }),
      ...sometimes(4, { rules: pick("llvm22", "llvm19") }),
      ...sometimes(5, { waves_per_eu: 1 + below(8) }),
      ...sometimes(6, { dynamic_lds: below(30000) }),
      ...sometimes(6, { compute_units: 2 + below(300) }),
    };
  });
}

const numbersIn = (words) => (words.match(/\b\d+\b/g) ?? []).map(Number);
const limiters = { vgprs: "VGPRs", sgprs: "SGPRs", lds: "LDS", workgroup: "workgroup size", slots: "wave slots" };

test("it is one small file", () => assert.ok(statSync(new URL(address)).size < 400_000));

test("it shows what query answers for 200 seeded inputs", async () => {
  const page = await open("");
  let unlaunchable = 0;
  for (const input of randomInputs(200)) {
    const hash = `#${new URLSearchParams(input)}`;
    const shown = await page.evaluate(async (hash) => {
      await new Promise((done) => {
        addEventListener("hashchange", done, { once: true });
        location.hash = hash;
      });
      const all = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
      const selectors = {
        headline: "#headline",
        advice: "#advice li",
        resident: "#resident p",
        budget: "#budget p",
        budgetAdvice: "#budget li",
        ported: "#porting tbody td:first-of-type",
        curves: "#curves figcaption",
        legend: "#file .legend",
      };
      return {
        ...Object.fromEntries(Object.entries(selectors).map(([key, selector]) => [key, all(selector)])),
        waves: all("#file figure:first-of-type .wave").length,
      };
    }, hash);

    const { gpu, wave_size, cu_mode, ...counts } = input;
    const { workgroup, waves_per_eu, lds, rules } = input;
    const attributes = {
      "amdgpu-lds-size": `${lds}`,
      "amdgpu-flat-work-group-size": workgroup && `${workgroup},${workgroup}`,
      "amdgpu-waves-per-eu": waves_per_eu?.toString(),
    };
    const [answer, budget, ...ported] = query([
      { op: "occupancy", target: gpu, wave_size, cu_mode, ...counts },
      { op: "budget", target: gpu, wave_size, cu_mode, rules, attributes },
      ...["gfx900", "gfx908", "gfx90a", "gfx942"].map((target) => ({ op: "occupancy", target, ...counts })),
    ]);
    const same = (got, want) =>
      assert.deepEqual(got, want, `${hash}: ${JSON.stringify(got)} is not ${JSON.stringify(want)}`);
    const messages = ({ advice }) => advice.map(({ message }) => message);
    same(shown.advice, messages(answer));
    same(shown.budgetAdvice, messages(budget));
    same(numbersIn(shown.budget[0]).slice(-2), [budget.total_vgprs, budget.sgprs]);
    if (answer.can_launch) {
      same([numbersIn(shown.headline[0]), shown.waves], [[answer.waves[1]], answer.waves[1]]);
      same(
        shown.headline[0].split("limited by ")[1].split(/, | and /),
        answer.limited_by.map((name) => limiters[name]),
      );
    } else {
      same(shown.headline, ["This kernel cannot launch"]);
      ++unlaunchable;
    }
    const { resident, device, next } = answer;
    const held = [
      resident?.workgroups,
      resident?.waves,
      device?.compute_units,
      device?.workgroups,
      device?.rounds,
      device?.last_round,
    ];
    same(numbersIn(shown.resident[0]), held.filter(Number.isInteger));
    same(numbersIn(shown.curves[0]), [
      answer.total_vgprs,
      ...(next?.total_vgprs ? [next.total_vgprs, next.waves] : []),
    ]);
    const cell = (there) =>
      there.error
        ? "This GPU has no AGPRs."
        : there.can_launch
          ? `${there.waves[1]} of ${there.max_waves}`
          : "cannot launch";
    same(shown.ported, ported.map(cell));
  }
  assert.ok(unlaunchable > 5 && unlaunchable < 100);
});

test("the register file and the curve follow hand arithmetic", async () => {
  const page = await open("#gpu=gfx942&vgprs=70&agprs=64&workgroup=256");
  // 72 + 64 registers give 3 waves of 168, and 8 of the 512 are left.
  assert.deepEqual(await page.locator("#file li").allTextContents(), [
    "70 ArchVGPRs",
    "2 of padding to accum_offset",
    "64 AGPRs",
    "32 unused",
  ]);
  assert.match(await text(page, "#file figcaption"), /3 waves of up to 168 registers, and 8 left over/);
  const points = (await page.locator("#curves polyline").first().getAttribute("points")).split(" ").map(parseFloat);
  const counts = points.map((x) => Math.round(((x - points[0]) / (points.at(-1) - points[0])) * 512));
  assert.deepEqual([...new Set(counts)], [0, 64, 72, 80, 96, 128, 168, 256, 512]);
});

test("a copied link restores the state, Back undoes a change, and the command gives the same answer", async () => {
  const page = await open("");
  await page.locator("#gpu").fill("RX 7900 XTX");
  await page.locator("#gpu").press("Enter");
  await page.locator("#vgprs").fill("100");
  await page.getByText("More settings").click();
  await page.getByLabel("Wave size").selectOption("64");
  await page.getByLabel("CU mode").selectOption("1");
  await page.getByLabel("LDS (bytes), as a slider").fill("8192");
  const copy = await open(new URL(page.url()).hash);
  assert.equal(await text(copy, "main"), await text(page, "main"));
  assert.deepEqual(await Promise.all(["#gpu", "#lds", "#wave_size"].map((id) => copy.inputValue(id))), [
    "RX 7900 XTX",
    "8192",
    "64",
  ]);

  await copy.getByRole("button", { name: "Copy the command" }).click();
  await copy.getByText("Copied.").waitFor();
  const line = await copy.evaluate(() => navigator.clipboard.readText());
  const printed = execFileSync("sh", ["-c", line], { env: { PATH: `${build}:${process.env.PATH}` }, encoding: "utf8" });
  assert.match(printed, /wave64, CU mode/);
  assert.equal(parseInt(printed), parseInt(await text(page, "#headline")));

  await page.goBack();
  await page.waitForFunction(() => document.getElementById("lds").value === "");
  assert.equal(await page.inputValue("#cu_mode"), "1");
});

test("the keyboard alone picks a card and moves a slider, and controls that do not apply go away", async () => {
  const page = await open("#gpu=MI300X&vgprs=128&agprs=8");
  assert.equal(await page.locator("#wave_size").isVisible(), false);
  await page.keyboard.press("Tab");
  await page.keyboard.type("7900 xtx");
  await page.keyboard.press("Enter");
  assert.equal(await page.inputValue("#gpu"), "RX 7900 XTX");
  assert.equal(await page.locator("#agprs").isVisible(), false);
  assert.match(await text(page, "#gpu-message"), /AGPRs does not apply to gfx1100/);
  for (const key of ["Tab", "Tab", "ArrowRight"]) await page.keyboard.press(key);
  assert.match(page.url(), /vgprs=129/);
});

test("a wrong entry gets its message beside the field, and the answer stays", async () => {
  const page = await open("#gpu=MI300X&vgprs=130&workgroup=256&lds=16K");
  assert.equal(await page.inputValue("#lds"), "16384");
  for (const [id, entry, message] of [
    ["workgroup", "2000", /1024/],
    ["vgprs", "-1", /whole number/],
    ["grid", "0", /from 1 up/],
    ["sgprs", "99999999999", /too large/],
    ["gpu", "nothing", /Unknown GPU/],
  ]) {
    await page.fill(`#${id}`, entry);
    assert.match(await text(page, `#${id}-message`), message);
    assert.equal(await text(page, "#headline"), "3 waves per SIMD, limited by VGPRs");
  }
  await page.fill("#vgprs", "600");
  assert.match(await text(page, "#vgprs-message"), /cannot launch/);
});

test("text from the address stays text", async () => {
  const markup = encodeURIComponent("<img src=x onerror=alert(1)>");
  const page = await open(`#gpu=${markup}&vgprs=${markup}&rules=constructor&cu_mode=constructor&${markup}=1&sgprs=%`);
  assert.equal(await page.locator("img").count(), 0);
  assert.match(await text(page, "#vgprs-message"), /<img src=x/);
  assert.match(await text(page, "#lead"), /does not know: <img/);
  assert.equal(await (await open("#gpu=gfx90a:xnack+")).inputValue("#gpu"), "gfx90a:xnack+");
});

test("nothing is wider than a phone", async () => {
  const page = await open("#gpu=MI100&vgprs=70&agprs=64&workgroup=256&lds=40000&rules=llvm22");
  await page.setViewportSize({ width: 320, height: 640 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});
