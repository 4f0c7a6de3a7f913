// What can be dragged. Each handle is a button over the canvas, so the keyboard reaches it too.
import { Plane, Vector2, Vector3 } from "three";
import { create } from "./dom.js";
import { type Frame, SPAN } from "./frame.js";
import { edited, rounded, type Scene, vector } from "./scene.js";
import type { Stage } from "./stage.js";

interface Handle {
  name: string;
  kind: "shooter" | "target" | "velocity" | "waypoint" | "obstacle";
  position: Vector3;
  /** The changes that put it there. `round` shortens a vector's figures. */
  moveTo(place: Vector3, round: (v: Vector3) => object): Record<string, unknown>;
}

/** More of one kind would hide the scene. */
const MAX_OF_A_KIND = 12;
/** The velocity's handle keeps this many pixels from the target's. */
const CLEAR_PIXELS = 30;

function handlesOf({ request }: Scene): Handle[] {
  const { shooter, target, world } = request;
  const point = (name: string, kind: Handle["kind"], path: string, position: Vector3): Handle => ({
    name,
    kind,
    position,
    moveTo: (place, round) => ({ [path]: round(place) }),
  });
  const handles = [point("Shooter", "shooter", "shooter.position", vector(shooter?.position))];
  if (target) handles.push(point("Target", "target", "target.position", vector(target.position)));
  if (target && !target.path) {
    handles.push({
      name: "Velocity",
      kind: "velocity",
      position: vector(target.position).add(vector(target.velocity)),
      moveTo: (place, round) => ({ "target.velocity": round(place.sub(vector(target.position))) }),
    });
  }
  const corners = Array.from(target?.path?.positions ?? []);
  for (let i = 0; i < corners.length && corners.length <= 3 * MAX_OF_A_KIND; i += 3) {
    handles.push({
      name: `Path point ${i / 3}`,
      kind: "waypoint",
      position: new Vector3().fromArray(corners, i),
      moveTo: (place, round) => ({
        "target.path.positions": corners.toSpliced(i, 3, ...Object.values(round(place))),
      }),
    });
  }
  const obstacles = world?.obstacles ?? [];
  for (const [i, { box, sphere, capsule }] of obstacles.length <= MAX_OF_A_KIND
    ? obstacles.entries()
    : []) {
    const [name, path] = [`Obstacle ${i}`, `world.obstacles.${i}`];
    if (box) handles.push(point(name, "obstacle", `${path}.box.center`, vector(box.center)));
    if (sphere)
      handles.push(point(name, "obstacle", `${path}.sphere.center`, vector(sphere.center)));
    if (!capsule) continue;
    const half = vector(capsule.end).sub(vector(capsule.start)).divideScalar(2);
    handles.push({
      name,
      kind: "obstacle",
      position: vector(capsule.start).add(half),
      moveTo: (place, round) => ({
        [`${path}.capsule.start`]: round(place.clone().sub(half)),
        [`${path}.capsule.end`]: round(place.clone().add(half)),
      }),
    });
  }
  return handles;
}

/** The axis of the view that is nearest to a direction, with its sign. */
function nearestAxis({ x, z }: Vector3): Vector3 {
  return Math.abs(x) > Math.abs(z)
    ? new Vector3(Math.sign(x), 0, 0)
    : new Vector3(0, 0, Math.sign(z));
}

export class Handles {
  private readonly buttons = new Map<string, HTMLButtonElement>();
  private handles: Handle[] = [];
  private shown?: { scene: Scene; frame: Frame };

  constructor(
    private readonly layer: HTMLElement,
    private readonly stage: Stage,
    private readonly propose: (scene: Scene) => void,
  ) {}

  /** A button that stays keeps its focus and its drag. */
  show(scene: Scene, frame: Frame): void {
    this.shown = { scene, frame };
    this.handles = handlesOf(scene);
    for (const [name, button] of this.buttons) {
      if (this.handles.some((handle) => handle.name === name)) continue;
      button.remove();
      this.buttons.delete(name);
    }
    for (const handle of this.handles) if (!this.buttons.has(handle.name)) this.add(handle);
    this.stage.redraw();
  }

  /** Puts the buttons over their points. */
  place(): void {
    let target: Vector2 | undefined;
    for (const { name, kind, position } of this.handles) {
      const button = this.buttons.get(name);
      const spot = this.shown && this.stage.toScreen(this.shown.frame.toView(position));
      if (!button) continue;
      button.hidden = !spot;
      if (!spot) continue;
      if (kind === "target") target = spot;
      if (kind === "velocity" && target && spot.distanceTo(target) < CLEAR_PIXELS) {
        const away = spot.distanceTo(target) < 1 ? new Vector2(1, 0) : spot.clone().sub(target);
        spot.copy(target).add(away.setLength(CLEAR_PIXELS));
      }
      button.style.translate = `${spot.x}px ${spot.y}px`;
    }
  }

  private add({ name, kind }: Handle): void {
    const button = create(
      "button",
      { type: "button", className: `handle ${kind}`, ariaLabel: name },
      create("span", {}, name),
    );
    button.setAttribute("aria-describedby", "hint");
    let pointer: Vector2 | undefined;
    button.addEventListener("pointerdown", (event) => {
      button.setPointerCapture(event.pointerId);
      pointer = new Vector2(event.clientX, event.clientY);
    });
    button.addEventListener("lostpointercapture", () => (pointer = undefined));
    button.addEventListener("pointermove", (event) => {
      if (!pointer) return;
      const shift = new Vector2(event.clientX, event.clientY).sub(pointer);
      const moved = this.move(name, (from, frame) =>
        this.dragged(from, shift, frame, event.shiftKey),
      );
      // What rounding has left over counts towards the next move.
      if (moved) pointer.add(event.shiftKey ? shift : moved);
    });
    button.addEventListener("keydown", (event) => {
      if (this.move(name, (from, frame) => this.stepped(from, event, frame)))
        event.preventDefault();
    });
    this.buttons.set(name, button);
    this.layer.append(button);
  }

  /** `to` works in the view's space. Returns by how many pixels the handle has moved. */
  private move(
    name: string,
    to: (from: Vector3, frame: Frame) => Vector3 | undefined,
  ): Vector2 | undefined {
    const handle = this.handles.find((other) => other.name === name);
    if (!handle || !this.shown) return undefined;
    const { scene, frame } = this.shown;
    const from = frame.toView(handle.position);
    const place = to(from, frame);
    if (!place) return undefined;
    const round = (v: Vector3) =>
      rounded(scene.request.world?.planar ? v.setZ(0) : v, 0.05 / frame.scale);
    this.propose(edited(scene, handle.moveTo(frame.toWorld(place), round)));
    const [before, after] = [this.stage.toScreen(from), this.stage.toScreen(place)];
    return before && after ? after.sub(before) : new Vector2();
  }

  private dragged(
    from: Vector3,
    shift: Vector2,
    frame: Frame,
    upright: boolean,
  ): Vector3 | undefined {
    const spot = this.stage.toScreen(from);
    if (!spot) return undefined;
    const normal = new Vector3(0, 1, 0);
    if (frame.isSideView) normal.set(0, 0, 1).applyQuaternion(frame.rotation);
    else if (upright) this.stage.camera.getWorldDirection(normal).setY(0).normalize();
    const plane = new Plane().setFromNormalAndCoplanarPoint(normal, from);
    const place = this.stage.rayAt(spot.add(shift)).intersectPlane(plane, new Vector3());
    // Near the horizon a pixel is a mile.
    if (!place || place.distanceTo(from) > 3 * SPAN) return undefined;
    return upright ? from.clone().setY(place.y) : place;
  }

  private stepped(from: Vector3, event: KeyboardEvent, frame: Frame): Vector3 | undefined {
    if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
    const up = new Vector3(0, 1, 0);
    const right = nearestAxis(new Vector3().setFromMatrixColumn(this.stage.camera.matrixWorld, 0));
    const ahead = frame.isSideView ? up : up.clone().cross(right);
    const moves: Record<string, [Vector3, number] | undefined> = {
      ArrowRight: [right, 1],
      ArrowLeft: [right, -1],
      ArrowUp: [ahead, 1],
      ArrowDown: [ahead, -1],
      PageUp: [up, 1],
      PageDown: [up, -1],
    };
    const move = moves[event.key];
    const step = frame.roundLength(1) * frame.scale * (event.shiftKey ? 5 : 1);
    const to = move && from.clone().addScaledVector(move[0], move[1] * step);
    if (to) this.stage.follow(from, to);
    return to;
  }
}
