// The page under a person's hands: real keys, with pauses between them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertAddressGivesScreen, back, command, messages, open, query, screen, text, texts } from "./browser.mjs";

/** Types over what a box holds. */
async function type(page, id, keys, delay = 20) {
  await page.locator(`#${id}`).click();
  await page.keyboard.press("ControlOrMeta+a");
  await (keys === "" ? page.keyboard.press("Backspace") : page.keyboard.type(keys, { delay }));
}

test("a count is read as it was typed, with its unit or its commas", async () => {
  const page = await open("");
  for (const [keys, lds] of [
    ["128K", 131072],
    ["32,768", 32768],
    ["40 KiB", 40960],
  ]) {
    await type(page, "lds", keys);
    const [answer] = query([{ op: "occupancy", target: "MI300X", vgprs: 130, workgroup: 256, lds }]);
    assert.equal(await page.inputValue("#lds"), keys);
    assert.match(
      await text(page, "#headline"),
      answer.can_launch ? new RegExp(`^${answer.waves[1]} wave`) : /cannot launch/,
    );
    assert.deepEqual(await texts(page, "#advice li"), messages(answer));
    await assertAddressGivesScreen(page);
  }
});

test("a wrong entry gets a message and no figure, and so does its address", async () => {
  const page = await open("");
  for (const [id, keys, message, good] of [
    ["grid", "32x32", /32x32.*not a whole number/, ""],
    ["workgroup", "2048", /2048.*1024/, "256"],
    ["vgprs", "-1", /negative/, "130"],
    ["vgprs", "1e2", /not a whole number/, "130"],
    ["grid", "0", /at least 1/, ""],
    ["sgprs", "99999999999", /too large/, ""],
    ["lds", `${"0".repeat(256)}1`, /too long/, ""],
    ["total_vgprs", "200", /not both/, ""],
  ]) {
    await type(page, id, keys, keys.length > 20 ? 0 : 20);
    assert.equal(await page.inputValue(`#${id}`), keys);
    assert.match(await text(page, `#${id}-message`), message);
    assert.match(await text(page, "#headline"), /^No answer/);
    assert.doesNotMatch((await texts(page, "#headline, #lead, #details")).join(), /\d/);
    await assertAddressGivesScreen(page);
    await type(page, id, good);
    assert.equal(await text(page, "#headline"), "3 waves per SIMD, limited by VGPRs");
  }
});

test("slow typing is one step for Back", async () => {
  const page = await open("#gpu=MI300X&vgprs=130");
  await type(page, "vgprs", "64", 1200);
  await page.goBack();
  await page.waitForFunction(() => document.getElementById("vgprs").value !== "64");
  assert.equal(await page.inputValue("#vgprs"), "130");
});

test("a search for a card leaves no trace in the history", async () => {
  const page = await open("#gpu=MI100&vgprs=130");
  const before = await screen(page);
  await type(page, "gpu", "7900");
  await page.waitForTimeout(2000);
  await page.getByRole("option", { name: "RX 7900 XTX" }).click();
  assert.match(await text(page, "#gpu-hint"), /gfx1100/);
  await back(page, "gpu", "MI100");
  assert.deepEqual(await screen(page), before);
});

test("Enter on the opened list, Escape, and leaving an empty box keep the card", async () => {
  for (const gpu of ["MI100", "gfx90a:xnack-"]) {
    const page = await open(`#gpu=${gpu}&vgprs=130`);
    const before = [page.url(), await screen(page)];
    for (const [keys, last] of [
      [undefined, "Enter"],
      [undefined, "Escape"],
      ["7900", "Escape"],
      ["nothing", "Escape"],
      ["", "Enter"],
      ["", "Tab"],
    ]) {
      await (keys === undefined ? page.locator("#gpu").click() : type(page, "gpu", keys));
      await page.waitForTimeout(100);
      await page.keyboard.press(last);
      assert.deepEqual([page.url(), await screen(page)], before, `${keys}, then ${last}`);
    }
  }
});

test("a name chooses the card that the command takes it for, and an unknown one has no answer", async () => {
  const page = await open("");
  await type(page, "gpu", "7900 xt");
  await page.keyboard.press("Enter");
  assert.equal(await page.inputValue("#gpu"), query([{ op: "target", target: "7900 xt" }])[0].card.name);
  await type(page, "gpu", "RX 5700 XT");
  await page.keyboard.press("Tab");
  assert.match(await text(page, "#gpu-message"), /RX 5700 XT.*unknown GPU/);
  assert.match(await text(page, "#headline"), /^No answer/);
  await assertAddressGivesScreen(page);
});

test("a search may begin with the brand", async () => {
  const page = await open("");
  for (const [keys, names] of [
    ["Radeon RX 7900", ["RX 7900 XTX (gfx1100)", "RX 7900 XT (gfx1100)", "RX 7900 GRE (gfx1100)"]],
    ["AMD Radeon PRO W6", ["W6800 (gfx1030)", "W6600 (gfx1032)"]],
    ["AMD Instinct MI32", ["MI325X (gfx942)"]],
    ["Radeon RX 5700 XT", []],
  ]) {
    await type(page, "gpu", keys);
    assert.deepEqual(await texts(page, "#gpu-list li"), names);
  }
});

test("Tab takes the highlighted card, and moves on", async () => {
  const page = await open("");
  await type(page, "gpu", "RX 7900");
  for (const key of ["ArrowDown", "ArrowDown", "Tab"]) await page.keyboard.press(key);
  assert.equal(await page.inputValue("#gpu"), "RX 7900 GRE");
  assert.match(await text(page, "#gpu-hint"), /gfx1100, 80 CUs/);
  assert.equal(await page.locator(":focus").getAttribute("id"), "wave_size");
  await assertAddressGivesScreen(page);
});

test("the keyboard alone picks a card, sees its two wave sizes and moves a slider", async () => {
  const page = await open("#gpu=MI300X&vgprs=128");
  assert.equal(await page.locator("#wave_size").isVisible(), false);
  await page.keyboard.press("Tab");
  await page.keyboard.type("7900 xtx", { delay: 20 });
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("#agprs").isVisible(), false);
  assert.match(await text(page, "#gpu-hint"), /wave32.*two wave sizes/);
  for (const key of ["Tab", "6", "Tab", "Tab", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(new URL(page.url()).hash, "#gpu=RX%207900%20XTX&wave_size=64&vgprs=129");
});

test("every message has a control that clears it", async () => {
  const page = await open("#gpu=gfx900&vgprs=64&agprs=8&wave_size=32&agpr_alloc=4&rules=llvm5");
  assert.match(await text(page, "#agprs-message"), /does not apply to gfx900/);
  for (const id of ["agprs", "agpr_alloc"]) await type(page, id, "");
  for (const id of ["wave_size", "rules"]) await page.locator(`#${id}`).press("Home");
  assert.deepEqual((await texts(page, ".alert")).filter(Boolean), []);
  assert.equal(await page.locator("#agprs").isVisible(), false);
});

test("an emptied control that does not apply goes when it is left, and what is clicked stays put", async () => {
  const page = await open("#gpu=gfx1100&vgprs=37&agprs=200&workgroup=256");
  const [agprs, sgprs] = [page.locator("#agprs"), page.locator("#sgprs")];
  await type(page, "agprs", "");
  assert.equal(await agprs.isVisible(), true);
  const place = await sgprs.boundingBox();
  await sgprs.click({ delay: 100 });
  assert.equal(await agprs.isVisible(), false);
  await page.keyboard.type("48");
  assert.equal(await sgprs.inputValue(), "48");
  assert.deepEqual(await sgprs.boundingBox(), place);

  // Another GPU closes the gap.
  await type(page, "gpu", "gfx1101");
  await page.keyboard.press("Enter");
  assert.ok((await sgprs.boundingBox()).y < place.y - place.height);
});

test("a count that includes AGPRs can be given as the total", async () => {
  const page = await open("");
  await type(page, "vgprs", "300");
  assert.equal(await text(page, "#headline"), "This kernel cannot launch");
  assert.notEqual(await text(page, "#vgprs-message"), "");
  await type(page, "vgprs", "");
  await type(page, "total_vgprs", "300");
  assert.equal(await text(page, "#headline"), "1 wave per SIMD, limited by VGPRs");
  assert.deepEqual(await texts(page, "#file li"), ["300 in use", "212 unused"]);
});

test("the wheel scrolls, and leaves a focused number alone", async () => {
  const page = await open("");
  await page.locator("#vgprs").click();
  await page.mouse.wheel(0, 120);
  await page.waitForFunction(() => scrollY > 0);
  assert.equal(await page.inputValue("#vgprs"), "130");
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
  const printed = execFileSync("sh", ["-c", line.replace("regbudget", '"$0"'), command], { encoding: "utf8" });
  assert.match(printed, /wave64, CU mode/);
  assert.equal(/(\d+) waves? per SIMD/.exec(printed)[1], /\d+/.exec(await text(page, "#headline"))[0]);

  await back(page, "lds", "");
  assert.equal(await page.inputValue("#cu_mode"), "1");
});
