// Opens build/regbudget.html in Chromium, from the disk, and asks the command for what to expect.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { after, afterEach } from "node:test";
import { fileURLToPath } from "node:url";

const root = new URL("../../../", import.meta.url);
const { chromium } = createRequire(new URL("bindings/web/", root))("playwright-core");

export const address = new URL("build/regbudget.html", root).href;
export const command = process.env.REGBUDGET_COMMAND ?? fileURLToPath(new URL("build/regbudget", root));
const executablePath =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
const desktop = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
export const phone = await browser.newContext({
  viewport: { width: 390, height: 700 },
  hasTouch: true,
  isMobile: true,
});
const faults = [];
for (const context of [desktop, phone]) {
  context.on("request", (request) => request.url().startsWith(address) || faults.push(`request to ${request.url()}`));
  context.on("console", (message) => faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
}
afterEach(async () => {
  await Promise.all([...desktop.pages(), ...phone.pages()].map((page) => page.close()));
  assert.deepEqual(faults.splice(0), []);
});
after(() => browser.close());

export async function open(hash, context = desktop) {
  const page = await context.newPage();
  await page.goto(address + hash);
  await page.locator("#headline:not(:empty)").waitFor();
  return page;
}

export const text = (page, selector) => page.locator(selector).textContent();
export const texts = (page, selector) => page.locator(selector).allTextContents();
export const messages = ({ advice }) => advice.map(({ message }) => message);

export const screen = (page) =>
  page.evaluate(() => [
    document.querySelector("main").textContent,
    ...[...document.querySelectorAll("input, select")].map(({ value }) => value),
  ]);

export async function assertAddressGivesScreen(page) {
  const copy = await open(await page.evaluate(() => location.hash));
  assert.deepEqual(await screen(copy), await screen(page));
  await copy.close();
}

export async function back(page, id, value) {
  await page.goBack();
  await page.waitForFunction(([id, value]) => document.getElementById(id).value === value, [id, value]);
}

export function query(requests) {
  const input = requests.map((request) => JSON.stringify(request)).join("\n");
  const { stdout } = spawnSync(command, ["query"], { input, encoding: "utf8", maxBuffer: 1 << 28 });
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Follows a link within the page, and waits for its answer. */
export function visit(page, hash) {
  const follow = (hash) =>
    new Promise((done) => {
      addEventListener("hashchange", () => done(), { once: true });
      location.hash = hash;
    });
  return page.evaluate(follow, hash);
}
