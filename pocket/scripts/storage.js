// The journals' files in IndexedDB. Its names and records are a stored format.

/**
 * @typedef {{ data: Uint8Array | null, mtime: number, ctime: number }} StoredFile A folder has no data.
 * @typedef {{ release: string, address: string, html: string }} LastPage
 */

/** Two copies of the site on one host keep their journals apart. */
export const NAME = `grimoire:${new URL("..", import.meta.url).pathname}`;

export class TakenOver extends Error {}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * All of the work is stored, or none. Each has a new connection, as Safari drops idle ones.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(files: IDBObjectStore, notes: IDBObjectStore) => Promise<T>} work
 */
async function transact(mode, work) {
  const opening = indexedDB.open(NAME, 1);
  opening.onupgradeneeded = () => {
    for (const name of ["files", "notes"]) opening.result.createObjectStore(name);
  };
  const database = await resultOf(opening);
  try {
    const transaction = database.transaction(["files", "notes"], mode, { durability: "strict" });
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const done = work(transaction.objectStore("files"), transaction.objectStore("notes"));
    done.catch(() => transaction.error || transaction.abort());
    return (await Promise.all([done, ended]))[0];
  } finally {
    database.close();
  }
}

/** @returns {Promise<LastPage | undefined>} */
export function readLastPage() {
  return transact("readonly", (_, notes) => resultOf(notes.get("last page")));
}

/** The journals' files, for the one worker that may write them. */
export class OwnedFiles {
  #owner = crypto.randomUUID();
  /** @type {unknown} The owner before this one, until there is room to write the new name. */
  #former;
  isFull = false;

  /**
   * Read every file, and become their owner. A full storage can still be read.
   * @returns {Promise<[string, StoredFile][]>} A folder comes before what it holds.
   */
  async take() {
    this.#former = this.#owner;
    await transact("readwrite", async (_, notes) => notes.put(this.#owner, "owner")).catch(() => {
      this.isFull = true;
    });
    return transact("readonly", async (files, notes) => {
      const [owner, paths, all] = await Promise.all([
        resultOf(notes.get("owner")),
        resultOf(files.getAllKeys()),
        resultOf(files.getAll()),
      ]);
      if (this.isFull) this.#former = owner;
      return paths.map((path, at) => /** @type {[string, StoredFile]} */ ([path, all[at]]));
    });
  }

  /**
   * Sets `isFull` if the storage refuses. Rejects with `TakenOver` if another tab has the files.
   * @param {Map<string, StoredFile | null>} changes `null` removes a file.
   * @param {LastPage | null} [lastPage] `null` removes it.
   */
  async save(changes, lastPage) {
    try {
      await transact("readwrite", async (files, notes) => {
        const owner = await resultOf(notes.get("owner"));
        if (owner !== this.#owner && owner !== this.#former) throw new TakenOver();
        notes.put(this.#owner, "owner");
        for (const [path, file] of changes) {
          if (file) files.put(file, path);
          else files.delete(path);
        }
        if (lastPage) notes.put(lastPage, "last page");
        else if (lastPage === null) notes.delete("last page");
      });
      this.isFull = false;
    } catch (error) {
      if (error instanceof TakenOver) throw error;
      this.isFull = true;
    }
  }
}
