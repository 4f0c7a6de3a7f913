import type { Tasks } from "./worker.js";

/** The worker's bundle. build.js puts it here, since a page that is one file cannot load it. */
declare const WORKER_SOURCE: string;

const worker = new Worker(
  URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })),
);
/** Replies come in the order of the tasks. */
const waiting: ((reply: { result?: unknown; error?: string }) => void)[] = [];
worker.onmessage = ({ data }) => waiting.shift()?.(data);

/** Rejects with the solver's message. */
export function inWorker<Task extends keyof Tasks>(
  task: Task,
  argument: Parameters<Tasks[Task]>[1],
): Promise<ReturnType<Tasks[Task]>> {
  return new Promise((resolve, reject) => {
    worker.postMessage({ task, argument });
    waiting.push(({ result, error }) =>
      error === undefined ? resolve(result as ReturnType<Tasks[Task]>) : reject(new Error(error)),
    );
  });
}
