// What the page shows for an address, against the command and hand arithmetic.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { test } from "node:test";
import { address, command, messages, open, query, text, texts, visit } from "./browser.mjs";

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

/** The answer of `query`, with `fullest`: the resident waves of the fullest of four SIMDs, or two in CU mode. */
function withFullest(requests) {
  const sizes = Array.from({ length: 32 }, (_, i) => 32 * (i + 1));
  // An open size is the best of them all.
  const launches = (request) => (request.workgroup ? [] : sizes.map((workgroup) => ({ ...request, workgroup })));
  const answers = query(requests.flatMap((request) => [request, ...launches(request)]));
  return requests.map((request) => {
    const own = answers.splice(0, 1 + launches(request).length);
    const waves = Math.max(...own.map(({ resident }) => resident?.waves ?? 0));
    return { ...own[0], fullest: Math.ceil(waves / (request.cu_mode ? 2 : 4)) };
  });
}

test("it is one small file", () => assert.ok(statSync(new URL(address)).size < 400_000));

test("it shows what query answers for 200 seeded inputs", async () => {
  const page = await open("");
  let [unlaunchable, unlikePrinted] = [0, 0];
  for (const input of randomInputs(200)) {
    const hash = `#${new URLSearchParams(input)}`;
    await visit(page, hash);
    const shown = await page.evaluate(() => {
      const all = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
      const selectors = {
        headline: "#headline",
        advice: "#advice li",
        resident: "#resident p",
        budget: "#budget p",
        budgetAdvice: "#budget li",
        ported: "#porting tbody td:first-of-type",
        sections: "#details h3",
      };
      return {
        ...Object.fromEntries(Object.entries(selectors).map(([key, selector]) => [key, all(selector)])),
        waves: all("#file figure:first-of-type .wave").length,
      };
    });

    const { gpu, wave_size, cu_mode, ...counts } = input;
    const { workgroup, waves_per_eu, lds, rules } = input;
    const attributes = {
      "amdgpu-lds-size": `${lds}`,
      "amdgpu-flat-work-group-size": workgroup && `${workgroup},${workgroup}`,
      "amdgpu-waves-per-eu": waves_per_eu?.toString(),
    };
    const [budget] = query([{ op: "budget", target: gpu, wave_size, cu_mode, rules, attributes }]);
    const [answer, ...ported] = withFullest([
      { op: "occupancy", target: gpu, wave_size, cu_mode, ...counts },
      ...["gfx900", "gfx908", "gfx90a", "gfx942"].map((target) => ({ op: "occupancy", target, ...counts })),
    ]);
    const same = (got, want) =>
      assert.deepEqual(got, want, `${hash}: ${JSON.stringify(got)} is not ${JSON.stringify(want)}`);
    same(shown.advice, messages(answer));
    const cell = (there) =>
      there.error
        ? "This GPU has no AGPRs."
        : there.can_launch
          ? `${workgroup ? "" : "at best "}${there.fullest} of ${there.max_waves}`
          : "cannot launch";
    same(shown.ported, ported.map(cell));
    if (!answer.can_launch) {
      same(shown.headline, ["This kernel cannot launch"]);
      same(shown.sections, ["The same counts on other GPUs", "The same on the command line"]);
      ++unlaunchable;
      continue;
    }
    same(shown.budgetAdvice, messages(budget));
    same(numbersIn(shown.budget[0]).slice(-2), [budget.total_vgprs, budget.sgprs]);
    const { resident, device, fullest } = answer;
    const printed = answer.waves[1] === fullest ? [] : [answer.waves[1]];
    unlikePrinted += printed.length;
    same([numbersIn(shown.headline[0]), shown.waves], [[fullest, ...printed], fullest]);
    if (resident || printed.length === 0) {
      same(
        /limited by (.*?)(?: \(|$)/.exec(shown.headline[0])[1].split(/, | and /),
        (resident ?? answer).limited_by.map((name) => limiters[name]),
      );
    }
    const held = [
      resident?.workgroups,
      resident?.waves,
      device?.compute_units,
      device?.workgroups,
      device?.rounds,
      device?.last_round,
    ];
    same(numbersIn(shown.resident[0]), held.filter(Number.isInteger));
  }
  assert.ok(unlaunchable > 5 && unlaunchable < 100 && unlikePrinted > 5);
});

/** The corners of a line, as parts of its width and as waves. `ground` and `ceiling` are the y of 0 and of `most` waves. */
function corners(points, ground, ceiling, most) {
  const pairs = points
    .trim()
    .split(" ")
    .map((pair) => pair.split(",").map(Number));
  const [left, right] = [pairs[0][0], pairs.at(-1)[0]];
  return pairs.map(([x, y]) => [(x - left) / (right - left), Math.round(((ground - y) / (ground - ceiling)) * most)]);
}

test("the curves and their next steps are those of occupancy --svg, also with no workgroup size", async () => {
  const chosen = [
    { gpu: "MI300X", vgprs: 32, lds: 32768 },
    { gpu: "MI300X", vgprs: 70, agprs: 64, workgroup: "64:256" },
    { gpu: "MI250X", total_vgprs: 300, workgroup: 256 },
  ];
  const page = await open("");
  const compared = [];
  for (const input of [...chosen, ...randomInputs(30)]) {
    const hash = `#${new URLSearchParams(input)}`;
    await visit(page, hash);
    if ((await page.locator("#curves").count()) === 0) continue;
    const { gpu, ...rest } = input;
    const flags = Object.entries(rest).map(
      ([key, value]) => `--${key.replaceAll("_", "-")}${value === true ? "" : `=${value}`}`,
    );
    const chart = execFileSync(command, ["occupancy", gpu, ...flags, "--svg", "-"], {
      encoding: "utf8",
      stdio: "pipe",
    });
    const panels = chart.split(/>Waves by /).slice(1);
    const figures = await page.locator("#curves figure").evaluateAll((all) =>
      all.map((figure) => ({
        caption: figure.querySelector("figcaption").textContent,
        lines: [...figure.querySelectorAll("polyline")].map((line) => line.getAttribute("points")),
        levels: [...figure.querySelectorAll("line")].map((line) => [
          line.y1.baseVal.value,
          Number(line.nextSibling.textContent),
        ]),
      })),
    );
    assert.deepEqual([panels.length, figures.length], [4, 4]);
    for (const [i, { caption, lines, levels }] of figures.entries()) {
      // The ticks of the command's y axis point to the left, and each is followed by its number.
      const ticks = [...panels[i].matchAll(/points='([\d.]+),([\d.]+) ([\d.]+),\2 '\/>\s*<text[^>]*>(\d+)</g)];
      const drawn = [...panels[i].matchAll(/<polyline class='(?:step|blue)' points='([^']*)'/g)];
      assert.deepEqual([drawn.length, lines.length], [2, 2]);
      for (const [k, [, points]] of drawn.entries()) {
        const want = corners(points, Number(ticks[0][2]), Number(ticks.at(-1)[2]), Number(ticks.at(-1)[4]));
        const got = corners(lines[k], levels[0][0], ...levels.at(-1));
        assert.deepEqual(
          got.map(([, waves]) => waves),
          want.map(([, waves]) => waves),
          hash,
        );
        // The command rounds to a tenth of a pixel, which is less than half of one thread in 1024.
        assert.ok(
          got.every(([x], j) => Math.abs(x - want[j][0]) < 0.0002),
          hash,
        );
      }
      assert.deepEqual(
        /○ (\d+) for (\d+)/.exec(caption)?.slice(1).reverse(),
        /next: (\d+) at (\d+)/.exec(panels[i])?.slice(1),
        hash,
      );
    }
    compared.push(input);
  }
  assert.deepEqual(compared.slice(0, chosen.length), chosen);
  assert.ok(compared.length > 15);
});

test("the register file and the curve follow hand arithmetic", async () => {
  const page = await open("#gpu=gfx942&vgprs=70&agprs=64&workgroup=256");
  // 72 + 64 registers give 3 waves of 168, and 8 of the 512 are left.
  assert.deepEqual(await texts(page, "#file li"), ["70 ArchVGPRs", "2 of padding", "64 AGPRs", "32 unused"]);
  assert.match(await text(page, "#file figcaption"), /3 waves of up to 168 registers, and 8 left over/);
  assert.match(await text(page, "#file p"), /AGPRs begin at its register 72,/);
  const points = (await page.locator("#curves .curve").first().getAttribute("points")).split(" ").map(parseFloat);
  const counts = points.map((x) => Math.round(((x - points[0]) / (points.at(-1) - points[0])) * 512));
  assert.deepEqual([...new Set(counts)], [0, 64, 72, 80, 96, 128, 168, 256, 512]);
});

test("the headline and the picture show what is resident, and the compiler's figure comes second", async () => {
  // The LDS holds one workgroup, which is one wave on each SIMD. The compiler sees only that 512 / 64 is 8.
  const page = await open("#vgprs=64&workgroup=256&dynamic_lds=64K");
  assert.equal(await text(page, "#headline"), "1 wave per SIMD, limited by LDS (the compiler prints 8)");
  assert.equal(await page.locator("#file .wave").count(), 1);
  assert.deepEqual(await texts(page, "#file li"), ["64 ArchVGPRs", "448 unused"]);
  assert.deepEqual(await texts(page, "#porting tbody tr:last-child > *"), ["gfx942", "1 of 8", "LDS", "1"]);
  // One workgroup has at most 16 waves, and one of 512 threads has 8.
  await visit(page, "#vgprs=64&dynamic_lds=64K");
  assert.equal(await text(page, "#headline"), "At best 4 waves per SIMD, limited by LDS (the compiler prints 8)");
  await visit(page, "#vgprs=64&workgroup=64:512&dynamic_lds=64K");
  assert.match(await text(page, "#headline"), /^At the largest size, 2 waves per SIMD/);
});

test("the other GPUs count the AGPRs that the chosen one lacks", async () => {
  const page = await open("#gpu=gfx1100&vgprs=37&agprs=200&workgroup=256");
  // gfx908 has 256 registers in each bank. The two after it fit 40 + 200 twice into 512.
  const cells = ["This GPU has no AGPRs.", "1 of 10", "2 of 8", "2 of 8"];
  assert.deepEqual(await texts(page, "#porting td:first-of-type"), cells);
  await visit(page, "#gpu=gfx1100&vgprs=37&agprs=many&workgroup=256");
  assert.match(await text(page, "#porting tr:last-child td"), /not a whole number/i);
});

test("without a workgroup size the answer is a best case, beside what the usual sizes get", async () => {
  const page = await open("#gpu=MI300X&vgprs=32&lds=32768");
  assert.match(await text(page, "#headline"), /^At best 8 waves/);
  // 64 KiB hold two workgroups of four waves, which is 2 waves on each of the four SIMDs.
  assert.deepEqual(await texts(page, "#resident tbody tr:nth-child(3) > *"), ["256", "2", "8", "LDS"]);
  await page.locator("#workgroup").pressSequentially("256");
  assert.equal(await text(page, "#headline"), "2 waves per SIMD, limited by LDS");
});

test("the links of release 1.1 give their answers", async () => {
  const page = await open("");
  for (const [hash, request] of [
    ["#vgprs=100&lds=16,384&workgroup=1,024", { target: "MI300X", vgprs: 100, lds: 16384, workgroup: 1024 }],
    ["#GPU=gfx90a:xnack+&vgprs=70&dynamic-lds=16+KiB", { target: "gfx90a", vgprs: 70, dynamic_lds: 16384 }],
    [
      "#gpu=gfx1100&vgprs=100&agprs=8&cu_mode=true&rules=LLVM22",
      { target: "gfx1100", vgprs: 100, cu_mode: true, rules: "llvm22" },
    ],
    [
      "#gpu=gfx1201&vgprs=100&cu_mode=0&dynamic_vgpr_block=32",
      { target: "gfx1201", vgprs: 100, dynamic_vgpr_block: 32 },
    ],
  ]) {
    await visit(page, hash);
    const [answer] = query([{ op: "occupancy", ...request }]);
    assert.match(await text(page, "#headline"), new RegExp(`\\b${answer.waves[1]} waves`), hash);
    assert.deepEqual(await texts(page, "#advice li"), messages(answer), hash);
  }
  await visit(page, "#gpu=MI300X&workgroup=1024&agpr_alloc=32");
  // Four waves share 512 registers, and 32 of each wave's 128 are AGPRs.
  assert.match(await text(page, "#budget p"), /96 ArchVGPRs and 32 AGPRs/);
});

test("text from the address stays text", async () => {
  const markup = encodeURIComponent("<img src=x onerror=alert(1)>");
  const page = await open(`#gpu=${markup}`);
  assert.match(await text(page, "#gpu-message"), /<img src=x/);
  await visit(page, `#vgprs=${markup}&rules=constructor&cu_mode=constructor&${markup}=1&sgprs=%`);
  assert.equal(await page.locator("img").count(), 0);
  assert.match(await text(page, "#vgprs-message"), /<img src=x/);
  assert.match(await text(page, "#lead"), /does not know: <img/);
  assert.equal(await (await open("#gpu=gfx90a:xnack+")).inputValue("#gpu"), "gfx90a:xnack+");
});

test("nothing is wider than a phone", async () => {
  const page = await open("");
  await page.setViewportSize({ width: 320, height: 640 });
  for (const hash of ["#gpu=MI100&vgprs=70&agprs=64&workgroup=256&lds=40000&rules=llvm22", "#gpu=gfx1100&lds=32K"]) {
    await visit(page, hash);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), hash);
  }
});
