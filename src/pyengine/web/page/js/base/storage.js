// The browser's three kinds of storage. Any of them may be full, or turned off.

const PREFIX = "pyengine.";
const STORE = "trees";

/** Small values as JSON. A value that cannot be read is null; `save` says whether it worked. */
function small(storage) {
  const tried = (action, otherwise) => {
    try {
      return action(storage());
    } catch {
      return otherwise;
    }
  };
  return {
    load: (name) => tried((kept) => JSON.parse(kept.getItem(PREFIX + name)), null),
    save: (name, value) => tried((kept) => !kept.setItem(PREFIX + name, JSON.stringify(value))),
    remove: (name) => tried((kept) => kept.removeItem(PREFIX + name)),
    names: (start) =>
      tried(Object.keys, [])
        .filter((key) => key.startsWith(PREFIX + start))
        .map((key) => key.slice(PREFIX.length)),
  };
}

/** This tab's own. It lasts through a reload. */
export const inTab = small(() => sessionStorage);
/** Shared by all tabs, and kept when they close. */
export const inBrowser = small(() => localStorage);

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function connect() {
  const request = indexedDB.open("pyengine", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return finished(request);
}

const database = await connect().catch(() => null);

function transact(mode, ask) {
  return new Promise((resolve, reject) => {
    if (!database) throw new Error("the browser's storage is turned off");
    const transaction = database.transaction(STORE, mode);
    const request = ask(transaction.objectStore(STORE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
    // Once committed, the browser finishes a write even if the tab closes.
    transaction.commit();
  });
}

/** Shared by all tabs, with room for large values. */
export const inDatabase = {
  load: (key) => transact("readonly", (store) => store.get(key)),
  save: (key, value) => transact("readwrite", (store) => store.put(value, key)),
  remove: (key) => transact("readwrite", (store) => store.delete(key)),
};
