// Put files into Python's file system, which is in memory, and find what has changed there.

/**
 * @typedef {import("./storage.js").StoredFile} StoredFile
 * @typedef {{ id: number, size: number, mtime: number, writes: number | undefined }} Stamp
 * @typedef {{ folder: string, name: string, stamp?: Stamp }} Change With no stamp, it has gone.
 */

export const HOME = "/grimoire";
const NEVER_STORED = new Set([`${HOME}/cache/temporary`, `${HOME}/cache/templates`]);

/**
 * Unpack what `_archive` in `build.py` wrote: the length of an index, the index, and the files.
 * @param {any} FS Emscripten's.
 * @param {ArrayBuffer} archive
 */
export function unpack(FS, archive) {
  let at = 4 + new DataView(archive).getUint32(0);
  const index = JSON.parse(new TextDecoder().decode(new Uint8Array(archive, 4, at - 4)));
  let made = "";
  for (const [path, size] of index) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (folder !== made) FS.mkdirTree(folder);
    made = folder;
    FS.writeFile(path, new Uint8Array(archive, at, size), { canOwn: true });
    at += size;
  }
}

/**
 * Write the stored files, and from then on watch for changes to them.
 * @param {any} FS
 * @param {[string, StoredFile][]} stored
 */
export function watched(FS, stored) {
  for (const [path, { data, mtime, ctime }] of stored) {
    FS.mkdirTree(data ? path.slice(0, path.lastIndexOf("/")) : path);
    if (data) FS.writeFile(path, data, { canOwn: true });
    Object.assign(FS.lookupPath(path).node, { mtime, ctime }); // the caches go by these
  }
  // A clock may be too coarse to tell two writes apart, so they are counted.
  /** @type {WeakMap<object, number>} */
  const writes = new WeakMap();
  const operations = FS.filesystems.MEMFS.ops_table.file.stream;
  const write = operations.write;
  operations.write = (/** @type {any} */ stream, /** @type {unknown[]} */ ...rest) => {
    writes.set(stream.node, (writes.get(stream.node) ?? 0) + 1);
    return write(stream, ...rest);
  };
  /** @type {(node: any) => Stamp} */
  const stampOf = (node) => ({
    id: node.id,
    size: node.usedBytes,
    mtime: node.mtime,
    writes: writes.get(node),
  });
  /** @type {(stamp: Stamp | undefined, node: any) => boolean} */
  const isOf = (stamp, node) =>
    stamp?.id === node.id &&
    (FS.isDir(node.mode) ||
      (stamp?.size === node.usedBytes &&
        stamp?.mtime === node.mtime &&
        stamp?.writes === writes.get(node)));

  /** @type {Map<string, Map<string, Stamp>>} What the storage has, by folder and name. */
  const known = new Map();
  /** @type {(change: Change) => void} */
  const note = ({ folder, name, stamp }) => {
    const names = known.get(folder) ?? new Map();
    if (stamp) names.set(name, stamp);
    else names.delete(name);
    if (names.size) known.set(folder, names);
    else known.delete(folder);
  };

  /**
   * This runs after every request, over years of pages. So it makes nothing for a file that is as
   * it was: the garbage would take tens of megabytes.
   * @param {(folder: string) => boolean} wanted
   */
  function differences(wanted) {
    /** @type {Change[]} */
    const found = [];
    const folders = new Map([[HOME, FS.lookupPath(HOME).node.contents]]);
    for (const [folder, contents] of folders) {
      const [names, isWanted] = [known.get(folder), wanted(folder)];
      for (const name of Object.keys(contents)) {
        const node = contents[name];
        if (FS.isLink(node.mode)) continue;
        if (FS.isDir(node.mode)) {
          if (NEVER_STORED.has(`${folder}/${name}`)) continue;
          folders.set(`${folder}/${name}`, node.contents);
        }
        if (isWanted && !isOf(names?.get(name), node))
          found.push({ folder, name, stamp: stampOf(node) });
      }
    }
    for (const [folder, names] of known) {
      const contents = folders.get(folder) ?? {};
      for (const name of wanted(folder) ? names.keys() : []) {
        if (!Object.hasOwn(contents, name)) found.push({ folder, name });
      }
    }
    return found;
  }
  differences(() => true).forEach(note);

  /** @type {(path: string) => StoredFile} */
  const read = (path) => {
    const { mode, mtime, ctime } = FS.lookupPath(path).node;
    return { data: FS.isDir(mode) ? null : FS.readFile(path), mtime, ctime };
  };

  /**
   * What differs from the storage, and a function to call once that is stored.
   * @param {boolean} cache Whether to give the changes to the cache, or all the others.
   */
  return function changes(cache) {
    const found = differences((folder) => `${folder}/`.startsWith(`${HOME}/cache/`) === cache);
    /** @type {Map<string, StoredFile | null>} */
    const files = new Map();
    for (const { folder, name, stamp } of found) {
      files.set(`${folder}/${name}`, stamp ? read(`${folder}/${name}`) : null);
    }
    return { files, stored: () => found.forEach(note) };
  };
}
