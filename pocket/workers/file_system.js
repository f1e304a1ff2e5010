// Put files into Python's file system, which is in memory, and find what has changed there.

/** @typedef {import("./storage.js").StoredFile} StoredFile */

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
  /** @param {any} node */
  const stamp = (node) =>
    FS.isDir(node.mode)
      ? "folder"
      : `${node.id} ${node.usedBytes} ${node.mtime} ${writes.get(node)}`;

  /**
   * @param {string} folder
   * @returns {Generator<[string, any]>}
   */
  function* walk(folder, parent = FS.lookupPath(folder).node) {
    for (const [name, node] of Object.entries(parent.contents)) {
      const path = `${folder}/${name}`;
      if (NEVER_STORED.has(path) || FS.isLink(node.mode)) continue;
      yield [path, node];
      if (FS.isDir(node.mode)) yield* walk(path, node);
    }
  }
  const known = new Map([...walk(HOME)].map(([path, node]) => [path, stamp(node)]));

  /**
   * What differs from the storage, and a function to call once that is stored.
   * @param {boolean} cache Whether to give the changes to the cache, or all the others.
   */
  return function changes(cache) {
    /** @param {string} path */
    const wanted = (path) => path.startsWith(`${HOME}/cache/`) === cache;
    /** @type {Map<string, StoredFile | null>} */
    const files = new Map();
    const stamps = new Map();
    for (const [path, node] of walk(HOME)) {
      stamps.set(path, stamp(node));
      if (!wanted(path) || known.get(path) === stamps.get(path)) continue;
      const data = FS.isDir(node.mode) ? null : FS.readFile(path);
      files.set(path, { data, mtime: node.mtime, ctime: node.ctime });
    }
    for (const path of known.keys()) if (!stamps.has(path) && wanted(path)) files.set(path, null);
    const stored = () => {
      for (const [path, file] of files) {
        if (file) known.set(path, stamps.get(path));
        else known.delete(path);
      }
    };
    return { files, stored };
  };
}
