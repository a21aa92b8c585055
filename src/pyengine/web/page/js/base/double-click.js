// A double click acts once. Its first click may close a dialog, or swap Stop for Start, and the
// second must not reach what has come under the pointer. Buttons marked `data-repeats` take both.

const CONTROLS = "button, label, summary, #grid, #graph";
// Not every browser counts the taps of a finger.
const TAP_MS = 350;
const TAP_PIXELS = 20;

let first = null;
let touching = false;

const controlOf = ({ target }) => target.closest?.(CONTROLS) ?? target;

function isSecond(event) {
  if (!first) return false;
  const distance = Math.hypot(event.clientX - first.x, event.clientY - first.y);
  const tapped = touching && event.timeStamp - first.time < TAP_MS && distance < TAP_PIXELS;
  return event.detail > 1 || tapped;
}

function filter(event) {
  if (!event.detail) return; // from the keyboard
  const control = controlOf(event);
  if (isSecond(event)) {
    if (control === first.control && !control.matches("button:not([data-repeats])")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "click") {
    first = { control, x: event.clientX, y: event.clientY, time: event.timeStamp };
  }
}

function notePointer({ pointerType }) {
  touching = pointerType !== "mouse";
}

export function guardDoubleClicks() {
  addEventListener("pointerdown", notePointer, true);
  for (const type of ["mousedown", "click", "dblclick"]) addEventListener(type, filter, true);
}
