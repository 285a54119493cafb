// Turns the events of a slider into edits. A drag, a tap or a held key is one edit, from the press to the release.
// The "change" event cannot mark that end: it comes with each repeat of a key, and not after a drag away and back.
import type { Stage } from "./address";

/** How far a finger moves sideways, in CSS pixels, before it counts as a drag. */
const slop = 8;

export function watchSlider(slider: HTMLInputElement, moved: (text: string, stage: Stage) => void): void {
  /** A finger is "undecided" for as long as it may be scrolling the page. */
  let hold: "key" | "pointer" | "undecided" | undefined;
  let start = { x: 0, y: 0, value: "" };
  /** The value that the release makes final. */
  let latest: string | undefined;

  const release = (): void => {
    if (latest !== undefined) moved(latest, "final");
    hold = latest = undefined;
  };
  const releaseOn = (kind: typeof hold, ...events: string[]): void => {
    for (const event of events) {
      slider.addEventListener(event, () => {
        if (hold === kind) release();
      });
    }
  };

  slider.addEventListener("input", () => {
    latest = slider.value;
    if (hold === "undecided") slider.value = start.value;
    else if (hold) moved(latest, "sliding");
    else release();
  });
  slider.addEventListener("keydown", () => (hold ??= "key"));
  slider.addEventListener("pointerdown", ({ clientX, clientY }) => {
    [hold, start] = ["pointer", { x: clientX, y: clientY, value: slider.value }];
  });
  slider.addEventListener("touchstart", () => (hold = "undecided"), { passive: true });
  slider.addEventListener("pointermove", ({ clientX, clientY }) => {
    const isSideways = Math.abs(clientX - start.x) > Math.max(slop, Math.abs(clientY - start.y));
    if (hold === "undecided" && isSideways) hold = "pointer";
  });
  slider.addEventListener("pointerup", release);
  releaseOn("key", "keyup", "blur");
  releaseOn("pointer", "pointercancel");
  // A touch that ends with no "pointerup" was a scroll.
  for (const event of ["touchend", "touchcancel"]) slider.addEventListener(event, () => (hold = latest = undefined));
}
