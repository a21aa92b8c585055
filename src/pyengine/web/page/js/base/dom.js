// Building and updating elements. Text only ever goes in as text, never as markup.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);
export const all = (selector) => document.querySelectorAll(selector);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);

/** Set an element's text, unless it has that text: a selection or a press on it then survives. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Show an element with a text, or hide it if there is none. */
export function showText(id, text) {
  setText(byId(id), text || "");
  byId(id).hidden = !text;
}

/** Show one of the buttons that share a place, and hand it the keyboard's focus if one had it. */
export function showOneOf(ids, shown) {
  const focused = ids.includes(document.activeElement.id);
  byId(shown).hidden = false;
  if (focused) byId(shown).focus({ preventScroll: true });
  for (const id of ids) byId(id).hidden = id !== shown;
}

/** Fill a list with `[value, text]` pairs, and select `wanted` if it is among them. */
export function offer(select, choices, wanted) {
  select.replaceChildren(...choices.map(([value, text]) => new Option(text, value)));
  select.value = wanted;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

/** Give `parent` exactly `count` children, keeping those that it has. */
export function resize(parent, count, make) {
  while (parent.children.length > count) parent.lastElementChild.remove();
  while (parent.children.length < count) parent.append(make(parent.children.length));
}

/** Unlike `disabled`, this leaves the keyboard's focus on the button. */
export function enable(id, enabled) {
  byId(id).setAttribute("aria-disabled", !enabled);
}

export function onPress(id, action) {
  byId(id).addEventListener("click", ({ currentTarget }) => {
    if (currentTarget.getAttribute("aria-disabled") !== "true") action();
  });
}

/** A function that says whether its arguments differ from those of the call before. */
export function changes() {
  let before = [];
  return (...now) => {
    const changed =
      now.length !== before.length || now.some((value, index) => value !== before[index]);
    before = now;
    return changed;
  };
}
