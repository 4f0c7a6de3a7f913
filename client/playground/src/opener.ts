// Takes in what is pasted, dropped or chosen: requests, batches and levels.
import { decodeMessage, encodeMessage } from "vorhalt";
import type * as v1 from "vorhalt";
import { shotCountOf, shotOf } from "./batch_rows.js";
import { byId } from "./dom.js";
import type { Editor } from "./editor.js";
import { fromCapture, fromText, type Opened } from "./exchange.js";
import { edited, type LevelFiles, type Request, type Scene, upOf, vector } from "./scene.js";
import { inWorker } from "./worker_link.js";

export class Opener {
  private batch?: v1.SolveInterceptBatchRequest;
  /** It names a level that has not been dropped yet. */
  private waiting?: { opened: Opened; id: string };
  private readonly shot = byId<HTMLInputElement>("shot");

  constructor(
    private readonly editor: Editor,
    private readonly files: LevelFiles,
    private readonly complain: (message: string) => void,
  ) {
    this.shot.oninput = () => {
      if (this.shot.validity.valid) void this.attempt(() => this.showShot(this.shot.valueAsNumber));
    };
  }

  /** This and the next two resolve to whether the scene was taken. */
  openScene(scene: Scene): Promise<boolean> {
    return this.attempt(() => this.open(scene));
  }

  openText(text: string): Promise<boolean> {
    return this.attempt(() => this.open(fromText(text)));
  }

  /** Levels, and at most one request. */
  openFiles(files: File[]): Promise<boolean> {
    return this.attempt(async () => {
      const requests = files.filter(({ name }) => !/\.level$/i.test(name));
      if (requests.length > 1)
        throw new Error(`Open one request at a time; these are ${requests.length}.`);
      const ids: string[] = [];
      for (const file of files) {
        if (!requests.includes(file))
          ids.push(await this.addLevel(new Uint8Array(await file.arrayBuffer())));
      }
      const [file] = requests;
      if (!file) {
        const { waiting, editor } = this;
        if (waiting && ids.includes(waiting.id)) return this.open(waiting.opened);
        return (
          editor.wanted !== undefined && editor.propose(this.inLevel(editor.wanted, ids[0]), true)
        );
      }
      const opened = /\.binpb$/i.test(file.name)
        ? fromCapture(file.name, new Uint8Array(await file.arrayBuffer()))
        : fromText(await file.text());
      const lacksLevel = "request" in opened && !opened.request.world?.level && ids.length > 0;
      return this.open(lacksLevel ? edited(opened, { "world.level": { id: ids[0] } }) : opened);
    });
  }

  private async attempt(work: () => Promise<boolean>): Promise<boolean> {
    try {
      return await work();
    } catch (error) {
      this.complain((error as Error).message);
      return false;
    }
  }

  private async addLevel(file: Uint8Array): Promise<string> {
    const id = await inWorker("addLevel", file);
    this.files.set(id, file);
    return id;
  }

  /** A level that has an `up` takes only worlds with the same, so gravity turns to suit it. */
  private inLevel(scene: Scene, id: string): Scene {
    const { up } = decodeMessage("Level", this.files.get(id) ?? new Uint8Array(), {
      typedArrays: true,
    });
    const changes: Record<string, unknown> = { "world.level": { id } };
    if (up && vector(up).angleTo(upOf(scene.request)) > 1e-6) {
      const { x, y, z } = vector(up).setLength(-vector(scene.request.world?.gravity).length());
      Object.assign(changes, {
        "world.up": up,
        "world.gravity": { x, y, z },
        "world.groundHeight": undefined,
      });
    }
    return edited(scene, changes);
  }

  /** Moves the data of the levels out of a request that has just been read, and checks their ids. */
  private async takeLevels(opened: Opened): Promise<void> {
    const calls =
      "batch" in opened
        ? (opened.batch.calls ?? []).flatMap((call) => Object.values(call) as Request[])
        : [];
    const parts =
      "batch" in opened
        ? [opened.batch, ...(opened.batch.groups ?? []), ...calls]
        : [opened.request];
    const references = parts.flatMap(({ world }) => world?.level ?? []);
    for (const reference of references) {
      reference.id &&= reference.id.toLowerCase();
      if (!reference.data) continue;
      const { data } = decodeMessage("LevelReference", encodeMessage("LevelReference", reference), {
        typedArrays: true,
      });
      const id = await this.addLevel(data as Uint8Array);
      // With a wrong id the data stays, and the solver says what is wrong.
      if ((reference.id ?? id) === id) Object.assign(reference, { id, data: undefined });
    }
    const id = references.find(
      ({ id = "", data }) => !data && /^[0-9a-f]{64}$/.test(id) && !this.files.has(id),
    )?.id;
    this.waiting = id === undefined ? undefined : { opened, id };
    if (id)
      throw new Error(
        `world.level.id is ${id}, a level that is not known here. Open its .level file.`,
      );
  }

  private async open(opened: Opened): Promise<boolean> {
    await this.takeLevels(opened);
    if ("request" in opened) {
      const taken = await this.editor.propose(opened, true);
      if (taken) byId("batch").hidden = true;
      return taken;
    }
    // The shot without an aim is the one that a capture was kept for.
    const first = await inWorker("firstShotWithoutAim", opened.batch);
    const count = shotCountOf(opened.batch);
    if (count === 0) throw new Error("The batch holds no shot.");
    this.batch = opened.batch;
    Object.assign(this.shot, { max: count - 1, value: first });
    byId("batch").hidden = false;
    return this.showShot(first);
  }

  private showShot(index: number): Promise<boolean> {
    const [scene, place] = shotOf(this.batch ?? {}, index);
    byId("shot-place").textContent = `of ${shotCountOf(this.batch ?? {})}: ${place}`;
    return this.editor.propose(scene, true);
  }
}
