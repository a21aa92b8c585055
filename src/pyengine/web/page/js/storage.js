// What the browser keeps. Each tab has its own game; only the theme is shared.

const shelf = (name) => (name === "theme" ? localStorage : sessionStorage);

export function load(name) {
  try {
    return JSON.parse(shelf(name).getItem(`pyengine.${name}`));
  } catch {
    return null;
  }
}

/** False if the browser's storage is full or turned off. */
export function save(name, value) {
  try {
    shelf(name).setItem(`pyengine.${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
