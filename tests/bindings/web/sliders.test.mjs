// The sliders under a mouse, a held key and a finger.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAddressGivesScreen, back, open, phone, screen } from "./browser.mjs";

const sliderOf = (page, id) => page.locator(`#${id} + [type=range]`);
const steps = (page) => page.evaluate(() => history.length);

/** The point at that part of a slider's width. */
async function along(page, id, part) {
  const { x, y, width, height } = await sliderOf(page, id).boundingBox();
  return { x: x + width * part, y: y + height / 2 };
}

/** Chromium takes these as it does a screen's touches, so they scroll. `midway` runs before the finger lifts. */
async function swipe(page, { x, y }, right, down, midway = () => {}) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x, y });
  for (let i = 1; i <= 20; ++i) await touch("touchMove", { x: x + (right * i) / 20, y: y + (down * i) / 20 });
  await midway();
  await touch("touchEnd");
}

test("a scroll that begins on a slider changes nothing", async () => {
  // The thumb is at the middle, and a finger drifts sideways too.
  for (const [part, right] of [
    [0.9, 0],
    [0.52, 0],
    [0.2, 40],
  ]) {
    const page = await open("#gpu=MI300X&vgprs=130&workgroup=256", phone);
    const before = [await steps(page), page.url(), await screen(page)];
    const assertSame = async () => assert.deepEqual([await steps(page), page.url(), await screen(page)], before);
    await swipe(page, await along(page, "vgprs", part), right, -150, assertSame);
    await page.waitForFunction(() => scrollY > 50);
    await assertSame();
  }
});

test("a finger still drags and taps a slider, each as one step for Back", async () => {
  const page = await open("#gpu=MI300X&vgprs=130&workgroup=256", phone);
  const before = await steps(page);
  const [middle, end] = [await along(page, "vgprs", 0.5), await along(page, "vgprs", 1)];
  await swipe(page, middle, end.x - middle.x, 10, () =>
    page.waitForFunction(() => document.getElementById("vgprs").value === "256"),
  );
  await page.touchscreen.tap(middle.x, middle.y);
  // A pixel is about one register.
  assert.ok(Math.abs((await page.inputValue("#vgprs")) - 128) <= 1);
  assert.equal(await steps(page), before + 2);
  await assertAddressGivesScreen(page);
});

test("after a drag away and back, the address is what the screen shows", async () => {
  // The slider ends at 64K, so it begins and ends this drag with the same value.
  const page = await open("#gpu=MI300X&lds=128K");
  const [end, middle] = [await along(page, "lds", 0.99), await along(page, "lds", 0.5)];
  await page.mouse.move(end.x, end.y);
  await page.mouse.down();
  await page.mouse.move(middle.x, middle.y, { steps: 5 });
  await page.mouse.move(end.x + 100, end.y + 100, { steps: 5 });
  await page.mouse.up();
  assert.equal(await page.evaluate(() => location.hash), "#gpu=MI300X&lds=65536");
  await assertAddressGivesScreen(page);
  await back(page, "lds", "128K");
});

test("a held arrow key is one step for Back, also if the focus leaves first", async () => {
  const page = await open("#gpu=MI300X&vgprs=100");
  const before = await steps(page);
  const hold = async () => {
    for (let i = 0; i < 10; ++i) await page.keyboard.down("ArrowRight");
  };
  await sliderOf(page, "vgprs").focus();
  await hold();
  assert.equal(await page.inputValue("#vgprs"), "110");
  await page.keyboard.up("ArrowRight");
  await hold();
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => location.hash), "#gpu=MI300X&vgprs=120");
  assert.equal(await steps(page), before + 2);
  await back(page, "vgprs", "110");
  await back(page, "vgprs", "100");
});
