// The settings beside the view.
import type { Vector3 } from "three";
import type { Obstacle } from "vorhalt";
import { byId, create } from "./dom.js";
import { edited, rounded, type Scene, upOf, valueAt, vector } from "./scene.js";
import { isWindIdle, number, SECTIONS, type Setting, vec3 } from "./settings.js";

/** Gets the scene as it is now, and returns the one that is wanted. */
export type Edit = (change: (scene: Scene) => Scene) => void;

interface Row {
  element: HTMLElement;
  /** `anew`: it is another scene, and not an edit of the last. */
  show(scene: Scene, anew: boolean): void;
}

const MAX_LISTED_OBSTACLES = 12;

function numberInput(
  label: string,
  step: number,
  change: (value?: number) => void,
): HTMLInputElement {
  const input = create("input", {
    type: "number",
    step: "any",
    ariaLabel: label,
    placeholder: "0",
  });
  input.addEventListener("input", () => {
    // Such as a lone minus sign.
    if (!input.validity.badInput) change(input.value === "" ? undefined : input.valueAsNumber);
  });
  // The browser's own steps would round the value to them.
  input.addEventListener("keydown", (event) => {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!sign) return;
    event.preventDefault();
    const value =
      (input.value === "" ? Number(input.placeholder) || 0 : input.valueAsNumber) + sign * step;
    input.value = String(Number(value.toPrecision(12)));
    change(input.valueAsNumber);
  });
  return input;
}

/** Leaves alone what is being typed. */
function fill(input: HTMLInputElement, value: unknown, anew: boolean): void {
  if (anew || document.activeElement !== input)
    input.value = value === undefined ? "" : String(value);
}

function rowOf(setting: Setting, edit: Edit): Row {
  const { label, path } = setting;
  const set = (at: string) => (value: unknown) =>
    edit((scene) => edited(scene, { [at]: value, ...setting.also?.(value, scene) }));
  const element = create("div", { className: `row ${setting.kind}` });
  const row = (controls: HTMLElement[], show: Row["show"]): Row => {
    element.append(
      create("label", { onclick: () => controls.at(-1)?.focus() }, label),
      ...controls,
    );
    return {
      element,
      show(scene, anew) {
        element.hidden = setting.when?.(scene) === false;
        show(scene, anew);
      },
    };
  };

  if (setting.kind === "choice") {
    const options = Object.entries(setting.options).map(([value, text]) =>
      create("option", { value }, text),
    );
    const select = create("select", { ariaLabel: label }, ...options);
    select.addEventListener("change", () => set(path)(select.value || undefined));
    return row([select], (scene) => {
      const value = String(valueAt(scene, path));
      select.value = value in setting.options ? value : "";
    });
  }
  if (setting.kind === "vector") {
    const axes = ["x", "y", "z"];
    const inputs = axes.map((axis) => numberInput(`${label} ${axis}`, 1, set(`${path}.${axis}`)));
    return row(inputs, (scene, anew) => {
      inputs.forEach((input, i) => fill(input, valueAt(scene, `${path}.${axes[i]}`), anew));
    });
  }
  const input = numberInput(label, setting.step ?? 1, set(path));
  input.placeholder = setting.unset ?? "0";
  if (!setting.slider)
    return row([input], (scene, anew) => fill(input, valueAt(scene, path), anew));

  const slider = create("input", { type: "range", ariaLabel: `${label}, slider` });
  slider.addEventListener("input", () => set(path)(slider.valueAsNumber));
  element.classList.add("sliding");
  return row([slider, input], (scene, anew) => {
    const value = Number(valueAt(scene, path) ?? 0);
    if (anew || value > Number(slider.max)) {
      const step = 10 ** Math.floor(Math.log10((value || 30) / 50));
      Object.assign(slider, {
        min: step,
        max: Math.ceil((2.5 * (value || 30)) / step) * step,
        step,
      });
    }
    slider.value = String(value);
    fill(input, valueAt(scene, path), anew);
  });
}

/** A new obstacle in the way of the shot, which passes through `spot`. */
function withObstacle(scene: Scene, shape: string, spot?: Vector3): Scene {
  const { shooter, target, world } = scene.request;
  const [from, to, up] = [vector(shooter?.position), vector(target?.position), upOf(scene.request)];
  const size = Number((from.distanceTo(to) / 10 || 1).toPrecision(1));
  const round = (point: Vector3) => rounded(world?.planar ? point.setZ(0) : point, size / 10);
  const middle = spot ?? from.clone().lerp(to, 0.5);
  const depth = Math.max(middle.dot(up) - (world?.groundHeight ?? from.dot(up) - size), 0);
  const foot = middle.clone().addScaledVector(up, -depth);
  const top = middle.clone().addScaledVector(up, size / 2);

  const longestAxis = (v: Vector3) => {
    const lengths = v.toArray().map(Math.abs);
    return lengths.indexOf(Math.max(...lengths));
  };
  const halfExtents = vector().setScalar(1.5 * size);
  halfExtents.setComponent(longestAxis(to.sub(from).projectOnPlane(up)), size / 5);
  halfExtents.setComponent(longestAxis(up), foot.distanceTo(top) / 2);
  const shapes: Record<string, Obstacle> = {
    box: { box: { center: round(foot.clone().lerp(top, 0.5)), halfExtents: round(halfExtents) } },
    sphere: { sphere: { center: round(middle), radius: size } },
    capsule: { capsule: { start: round(foot), end: round(top), radius: size / 2 } },
  };
  return edited(scene, { "world.obstacles": [...(world?.obstacles ?? []), shapes[shape]] });
}

function withoutObstacle(scene: Scene, index: number): Scene {
  const { world, shooter, target } = scene.request;
  const shifted = (own?: number) =>
    own === undefined || own === index ? undefined : own - Number(own > index);
  return edited(scene, {
    "world.obstacles": world?.obstacles?.toSpliced(index, 1),
    "shooter.ownObstacle": shifted(shooter?.ownObstacle),
    "target.ownObstacle": shifted(target?.ownObstacle),
  });
}

const shapeOf = (obstacle: Obstacle) =>
  (["box", "sphere", "capsule"] as const).find((shape) => obstacle[shape]) ?? "terrain";

function settingsOfObstacle(obstacle: Obstacle, index: number): Setting[] {
  const shape = shapeOf(obstacle);
  const path = `world.obstacles.${index}.${shape}`;
  const radius = number("Radius", `${path}.radius`, { step: 0.5 });
  return {
    box: [vec3("Centre", `${path}.center`), vec3("Half extents", `${path}.halfExtents`)],
    sphere: [vec3("Centre", `${path}.center`), radius],
    capsule: [vec3("Start", `${path}.start`), vec3("End", `${path}.end`), radius],
    terrain: [],
  }[shape];
}

export class Panel {
  private readonly rows: Row[] = [];
  private obstacleRows: Row[] = [];
  private listedShapes = "";

  constructor(
    private readonly edit: Edit,
    middleOfShot: () => Vector3 | undefined,
  ) {
    for (const [section, settings] of Object.entries(SECTIONS)) {
      const rows = settings.map((setting) => rowOf(setting, edit));
      byId(`${section}-settings`).append(...rows.map(({ element }) => element));
      this.rows.push(...rows);
    }
    for (const shape of ["box", "sphere", "capsule"]) {
      byId(`add-${shape}`).onclick = () =>
        edit((scene) => withObstacle(scene, shape, middleOfShot()));
    }
    byId("remove-level").onclick = () =>
      edit((scene) => edited(scene, { "world.level": undefined }));
  }

  show(scene: Scene, anew: boolean): void {
    const { obstacles = [], level } = scene.request.world ?? {};
    this.listObstacles(obstacles);
    for (const row of [...this.rows, ...this.obstacleRows]) row.show(scene, anew);
    byId<HTMLSelectElement>("call").value = scene.call;
    byId("idle-wind").hidden = !isWindIdle(scene);
    byId("level").hidden = !level;
    byId("level-id").textContent = `Level ${level?.id?.slice(0, 12)}`;
  }

  private listObstacles(obstacles: readonly Obstacle[]): void {
    const listed = obstacles.slice(0, MAX_LISTED_OBSTACLES);
    const shapes = [obstacles.length, ...listed.map(shapeOf)].join();
    if (shapes === this.listedShapes) return;
    this.listedShapes = shapes;
    this.obstacleRows = [];
    const groups = listed.map((obstacle, index) => {
      const rows = settingsOfObstacle(obstacle, index).map((setting) => rowOf(setting, this.edit));
      this.obstacleRows.push(...rows);
      const remove = create(
        "button",
        { type: "button", ariaLabel: `Remove obstacle ${index}` },
        "Remove",
      );
      remove.onclick = () => {
        this.edit((scene) => withoutObstacle(scene, index));
        byId("add-box").focus();
      };
      const title = `Obstacle ${index}, ${shapeOf(obstacle)}`;
      const head = create("div", { className: "head" }, create("span", {}, title), remove);
      return create(
        "div",
        { className: "item", role: "group", ariaLabel: title },
        head,
        ...rows.map(({ element }) => element),
      );
    });
    const more = obstacles.length - listed.length;
    byId("obstacles").replaceChildren(
      ...groups,
      more > 0 ? create("p", { className: "note" }, `And ${more} more.`) : "",
    );
  }
}
