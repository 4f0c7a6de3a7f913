// Joins the parts of the page.
import { version } from "vorhalt";
import { byId, create } from "./dom.js";
import { Editor } from "./editor.js";
import { isLink, MAX_LINKED_LEVEL_BYTES, toGrpcurl, toJson, toLink } from "./exchange.js";
import { Opener } from "./opener.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";
import { READY_SCENES } from "./ready_scenes.js";
import {
  CALL_NAMES,
  type CallName,
  CALLS,
  edited,
  type LevelFiles,
  rounded,
  type Scene,
  withCall,
} from "./scene.js";
import type { Solution } from "./solve.js";
import { pointOf } from "./track.js";
import { View } from "./view.js";
import { describe } from "./words.js";

const files: LevelFiles = new Map();
const dialog = byId<HTMLDialogElement>("dialog");
const text = byId<HTMLTextAreaElement>("text");

function showError(message: string): void {
  byId("error").textContent = dialog.open ? "" : message;
  byId("dialog-error").textContent = dialog.open ? message : "";
}

function showAnswer(scene: Scene, { answer, milliseconds, futures }: Solution): void {
  const { title, isHit, rows, notes } = describe(answer);
  if (futures.length > 0) {
    notes.push(
      `It hits ${futures.filter(({ hit }) => hit).length} of the ${futures.length} futures that are drawn.`,
    );
  }
  const outcome = byId("outcome");
  // A screen reader speaks each change.
  if (outcome.textContent !== title) outcome.textContent = title;
  outcome.className = isHit ? "shot" : "ruledOut";
  byId("took").textContent = milliseconds < 1 ? "< 1 ms" : `${Math.round(milliseconds)} ms`;
  byId("figures").replaceChildren(
    ...rows.flatMap(([name, value]) => [create("dt", {}, name), create("dd", {}, value)]),
  );
  byId("notes").replaceChildren(...notes.map((note) => create("li", {}, note)));
  if (byId<HTMLDetailsElement>("reply-section").open)
    byId("reply").textContent = JSON.stringify(answer.reply, null, 2);
  for (const button of byId("scenes").children) {
    button.ariaPressed = String(READY_SCENES[button.textContent ?? ""] === scene);
  }
}

const editor = new Editor({
  proposed(scene) {
    view?.showHandles(scene);
    panel.show(scene, false);
  },
  solved(scene, solution, anew) {
    view?.show(scene, solution, anew);
    if (anew) panel.show(scene, true);
    player.rewind(solution.duration);
    showAnswer(scene, solution);
    showError("");
  },
  refused: showError,
  busy: (isBusy) => (byId("answer").ariaBusy = String(isBusy)),
});

function createView(): View | undefined {
  try {
    return new View(files, (scene) => void editor.propose(scene));
  } catch {
    byId("hint").textContent =
      "This browser gives no WebGL, so there is no picture. The rest works.";
    return undefined;
  }
}

const view = createView();
const panel = new Panel(
  (change) => editor.edit(change),
  () => {
    const track = editor.current?.solution.arcs[0]?.track;
    return track && pointOf(track, track.times.length >> 1);
  },
);
const player = new Player((time) => view?.setTime(time));
const opener = new Opener(editor, files, showError);

function setUpControls(): void {
  byId("version").textContent = version;
  for (const [name, scene] of Object.entries(READY_SCENES)) {
    byId("scenes").append(
      create("button", { type: "button", onclick: () => void opener.openScene(scene) }, name),
    );
  }
  const call = byId<HTMLSelectElement>("call");
  call.append(...CALL_NAMES.map((value) => create("option", { value }, CALLS[value].title)));
  call.onchange = () =>
    editor.edit((scene) =>
      withCall(scene, call.value as CallName, editor.current?.solution.arcs[0]?.aim),
    );
  byId("fit").onclick = () => {
    if (!editor.current) return;
    view?.show(editor.current.scene, editor.current.solution, true);
    view?.showHandles(editor.current.scene);
  };
  const seeThrough = byId<HTMLInputElement>("see-through");
  seeThrough.onchange = () => view && (view.seeThrough = seeThrough.checked);
  byId("reply-section").ontoggle = () =>
    editor.current && showAnswer(editor.current.scene, editor.current.solution);
  byId("enter-level").onclick = () => {
    const places = view?.placesInLevel();
    if (!places || !editor.wanted)
      return showError("No floor was found in the middle of the level.");
    const [shooter, target] = places.map((place) =>
      rounded(place, places[0].distanceTo(places[1]) / 1000),
    );
    const cleared = [
      "world.groundHeight",
      "world.obstacles",
      "shooter.ownObstacle",
      "target.ownObstacle",
      "target.path",
      "target.velocity",
    ];
    const changes = {
      ...Object.fromEntries(cleared.map((path) => [path, undefined])),
      "shooter.position": shooter,
      "target.position": target,
    };
    void editor.propose(edited(editor.wanted, changes), true);
  };
}

function openDialog(content: string): void {
  text.value = content;
  dialog.showModal();
  showError("");
  text.select();
}

function setUpCopying(): void {
  for (const [id, write] of Object.entries({
    "copy-json": toJson,
    "copy-grpcurl": toGrpcurl,
    "copy-link": toLink,
  })) {
    byId(id).onclick = async () => {
      const scene = editor.current?.scene;
      if (!scene) return;
      const content = write(scene, files);
      const levelBytes = files.get(scene.request.world?.level?.id ?? "")?.length ?? 0;
      const lacksLevel = write === toLink && levelBytes > MAX_LINKED_LEVEL_BYTES;
      try {
        await navigator.clipboard.writeText(content);
        const message = lacksLevel
          ? "Copied. The level is too large for a link: send its file along."
          : "Copied.";
        // A new element starts the fading anew.
        byId("toast").replaceChildren(create("span", {}, message));
      } catch {
        // A page on plain HTTP has no clipboard.
        openDialog(content);
      }
    };
  }
}

function setUpOpening(): void {
  const closeIf = (taken: boolean) => taken && dialog.close();
  byId("open").onclick = () => openDialog("");
  byId("load").onclick = () => opener.openText(text.value).then(closeIf);
  byId("cancel").onclick = () => dialog.close();
  const chooser = byId<HTMLInputElement>("file");
  byId("choose").onclick = () => chooser.click();
  chooser.onchange = () => {
    const chosen = [...(chooser.files ?? [])];
    chooser.value = "";
    if (chosen.length > 0) void opener.openFiles(chosen).then(closeIf);
  };
  const take = (event: Event, data: DataTransfer | null) => {
    const { target } = event;
    // A number field keeps the focus after an edit, and no number looks like this.
    const isScene = /\{|#scene=/.test(data?.getData("text") ?? "");
    const isTyping =
      target instanceof HTMLTextAreaElement ||
      (target instanceof HTMLInputElement && target.type === "number" && !isScene);
    if (!data || (isTyping && data.files.length === 0)) return;
    event.preventDefault();
    void (
      data.files.length > 0
        ? opener.openFiles([...data.files])
        : opener.openText(data.getData("text"))
    ).then(closeIf);
  };
  addEventListener("paste", (event) => take(event, event.clipboardData));
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener(
    "hashchange",
    () => isLink(location.hash) && void opener.openText(location.hash),
  );
}

setUpControls();
setUpCopying();
setUpOpening();
// A bad link then leaves a scene to look at.
void opener
  .openScene(READY_SCENES.Lead)
  .then(() => isLink(location.hash) && opener.openText(location.hash));
