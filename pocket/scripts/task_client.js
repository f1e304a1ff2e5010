// Run the tasks that Python waits for, in a worker that is ended afterwards to free its memory.

const LINGER = 5000; // milliseconds

/** @type {Worker | null} */
let worker = null;
let ending = 0;
/** @type {{ id: string, result: Promise<unknown> } | null} It may be asked for more than once. */
let latest = null;

/** @param {{ task: string }} task */
export function startTask(task) {
  clearTimeout(ending);
  worker ??= new Worker("static/tasks.js", { type: "module" });
  const running = worker;
  const end = () => {
    running.terminate();
    worker = null;
  };
  const result = new Promise((resolve) => {
    running.onmessage = ({ data }) => {
      resolve(data);
      if (data.outcome === "done") ending = setTimeout(end, LINGER);
      else end();
    };
    running.onerror = () => {
      resolve({ outcome: "unavailable" });
      end();
    };
  });
  latest = { id: task.task, result };
  running.postMessage(task);
}

/**
 * @param {string} id
 * @param {MessagePort} port
 */
export async function answerTask(id, port) {
  if (latest?.id === id) port.postMessage(await latest.result);
  else port.postMessage(null);
}
