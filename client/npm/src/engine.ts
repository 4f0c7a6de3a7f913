// The WebAssembly module, which takes and gives the service's bytes. wasm/exports.cc is its side.
import { fromBase64 } from "./base64.js";
import { Code, mustBe, Fault, VorhaltError } from "./error.js";
import { encode } from "./encode.js";
import { methods } from "./generated/tables.js";
import {
  type Bytes,
  bytesOf,
  type LevelHandle,
  type LevelSource,
  type LoadOptions,
} from "./loading.js";

export type MethodName = keyof typeof methods;

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  NewJob(size: number): number;
  RequestData(job: number): number;
  DeleteJob(job: number): void;
  Start(job: number, method: number): void;
  AddLevel(job: number): void;
  RemoveLevel(job: number): void;
  Step(job: number): number;
  SecondsLeft(job: number): number;
  Code(job: number): number;
  ReplyData(job: number): number;
  ReplySize(job: number): number;
}

interface Instance {
  exports: Exports;
  /** After a trap its stack and heap are in an unknown state, so it gets no new jobs. */
  trapped: boolean;
}

const utf8 = new TextDecoder();

/** One request on its way through the module. It must be deleted. */
export class Job {
  private readonly pointer: number;

  constructor(
    private readonly instance: Instance,
    request: Uint8Array,
  ) {
    const { exports } = instance;
    this.pointer = this.guarded(() => exports.NewJob(request.length));
    // Pointers are unsigned, and a call may grow the memory and so replace its buffer.
    const place = exports.RequestData(this.pointer) >>> 0;
    new Uint8Array(exports.memory.buffer).set(request, place);
  }

  /** Whether some job has trapped in the same instance. */
  get spoilt(): boolean {
    return this.instance.trapped;
  }

  /** The core's estimate for the native code, in a batch. */
  get secondsLeft(): number {
    return this.instance.exports.SecondsLeft(this.pointer);
  }

  /** Throws if the request is refused. */
  run(work: (exports: Exports, pointer: number) => unknown): unknown {
    const { exports } = this.instance;
    const result = this.guarded(() => work(exports, this.pointer));
    const code = exports.Code(this.pointer);
    if (code !== 0) throw new VorhaltError(code, utf8.decode(this.reply()));
    return result;
  }

  /** Does a piece of the work, and returns whether any is left. */
  step(): boolean {
    return this.run((exports, pointer) => exports.Step(pointer)) !== 0;
  }

  /** It points into the module's memory, and is good until the next call there. */
  reply(): Uint8Array {
    const { exports } = this.instance;
    const place = exports.ReplyData(this.pointer) >>> 0;
    return new Uint8Array(exports.memory.buffer, place, exports.ReplySize(this.pointer) >>> 0);
  }

  delete(): void {
    if (!this.spoilt) this.instance.exports.DeleteJob(this.pointer);
  }

  private guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      this.instance.trapped = true;
      const message = "request stopped the WebAssembly module, most likely for want of memory";
      throw new VorhaltError(Code.RESOURCE_EXHAUSTED, message, { cause });
    }
  }
}

function instantiate(module: WebAssembly.Module): Instance {
  // The core does no input or output. The C library imports its own, for its last words.
  const imports: Record<string, Record<string, () => void>> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = () => {
      if (name !== "emscripten_notify_memory_growth") throw new Error(`the module called ${name}`);
    };
  }
  const exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
  exports._initialize();
  return { exports, trapped: false };
}

export class Engine {
  private instance: Instance;
  /** The files of the added levels, for a new instance and for the service. */
  readonly levels = new Map<string, Uint8Array>();

  private constructor(private readonly module: WebAssembly.Module) {
    this.instance = instantiate(module);
  }

  static async load(options: LoadOptions): Promise<Engine> {
    const wasm = await (options.wasm ?? fromBase64((await import("./wasm.js")).default));
    return new Engine(
      wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(wasm as BufferSource),
    );
  }

  /** Reads a request and finds its levels. `Job.step` then solves it. */
  start(method: MethodName, request: Uint8Array): Job {
    return this.newJob(request, (exports, job) => exports.Start(job, methods[method].index));
  }

  addLevel(source: LevelSource): LevelHandle {
    const isFile = ArrayBuffer.isView(source) || "byteLength" in Object(source);
    const file = isFile ? bytesOf(source as Bytes).slice() : encode("Level", source);
    // As after a failed download. It would read as a level without walls.
    if (isFile && file.length === 0)
      throw new VorhaltError(Code.INVALID_ARGUMENT, "level.data is empty");
    const job = this.newJob(file, (exports, pointer) => exports.AddLevel(pointer));
    const id = utf8.decode(job.reply());
    job.delete();
    this.levels.set(id, file);
    return Object.freeze({ id });
  }

  removeLevel(level: LevelHandle): void {
    const id = Fault.refusing("level.id", () => {
      if (typeof level?.id !== "string") throw mustBe(level?.id, "that of an added level");
      return level.id.toLowerCase();
    });
    this.levels.delete(id);
    this.newJob(new TextEncoder().encode(id), (exports, job) => exports.RemoveLevel(job)).delete();
  }

  private newJob(request: Uint8Array, start: (exports: Exports, job: number) => void): Job {
    if (this.instance.trapped) {
      this.instance = instantiate(this.module);
      for (const file of this.levels.values()) {
        this.newJob(file, (exports, job) => exports.AddLevel(job)).delete();
      }
    }
    const job = new Job(this.instance, request);
    try {
      job.run(start);
    } catch (error) {
      job.delete();
      throw error;
    }
    return job;
  }
}
