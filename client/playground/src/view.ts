// The 3D view: cover, drawing, labels and handles on one stage.
import { Box3, Raycaster, Vector3 } from "three";
import { Cover } from "./cover.js";
import { byId, create } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Frame } from "./frame.js";
import { Handles } from "./handles.js";
import { type LevelFiles, type Request, type Scene, vector } from "./scene.js";
import type { Solution } from "./solve.js";
import { Stage } from "./stage.js";
import { pointsOf, positionAt } from "./track.js";

/** The points that the camera must show. */
function subjectOf({ shooter, target }: Request, solution: Solution): Vector3[] {
  const points = [
    vector(shooter?.position),
    ...solution.arcs.flatMap(({ track }) => pointsOf(track)),
  ];
  if (target)
    points.push(vector(target.position), vector(target.position).add(vector(target.velocity)));
  const corners = Array.from(target?.path?.positions ?? []);
  for (let i = 0; i < corners.length; i += 3) points.push(new Vector3().fromArray(corners, i));
  return [...points, ...solution.futures.map(({ track }) => positionAt(track, solution.duration))];
}

export class View {
  private readonly stage = new Stage(byId("canvas"));
  private readonly cover: Cover;
  private readonly handles: Handles;
  private readonly drawing = new Drawing(new Frame({}, []));
  private readonly labels = byId("labels");
  private shown?: { request: Request; solution: Solution };
  private time = 0;

  constructor(files: LevelFiles, propose: (scene: Scene) => void) {
    this.cover = new Cover(files);
    this.handles = new Handles(byId("handles"), this.stage, propose);
    this.stage.scene.add(this.cover.group, this.drawing.group);
    this.stage.onRender = () => {
      this.handles.place();
      this.placeLabels();
    };
  }

  set seeThrough(on: boolean) {
    this.cover.seeThrough = on;
    this.stage.redraw();
  }

  /** The handles go ahead of the solver. */
  showHandles(scene: Scene): void {
    this.handles.show(scene, this.drawing.frame);
  }

  /** With `anew`, it also chooses the scale and the camera's place. */
  show({ request }: Scene, solution: Solution, anew: boolean): void {
    this.shown = { request, solution };
    const subject = subjectOf(request, solution);
    if (anew) this.drawing.frame = new Frame(request, subject);
    this.drawing.draw(request, solution);
    this.labels.replaceChildren(
      ...this.drawing.labels.map(({ text, kind }) => create("span", { className: kind }, text)),
    );
    this.setTime(Math.min(this.time, solution.duration));
    if (anew)
      this.aimCamera(
        request,
        subject,
        solution.answer.call === "bounce" || solution.futures.length > 0,
      );
  }

  setTime(time: number): void {
    this.time = time;
    if (!this.shown) return;
    this.cover.draw(this.shown.request, this.drawing.frame, time);
    this.drawing.setTime(time);
    this.stage.redraw();
  }

  /** Two places well apart, each a little above a floor of the level that is shown. */
  placesInLevel(): [Vector3, Vector3] | undefined {
    const { level } = this.cover;
    level.updateMatrixWorld();
    const bounds = new Box3().setFromObject(level);
    if (bounds.isEmpty()) return undefined;
    const size = bounds.getSize(new Vector3());
    const floors: Vector3[] = [];
    for (const across of [0.3, 0.4, 0.5, 0.6, 0.7]) {
      for (const along of [0.3, 0.5, 0.7]) {
        const above = new Vector3(across, 1, along)
          .multiply(size)
          .add(bounds.min)
          .setY(bounds.max.y + 1);
        const lowest = new Raycaster(above, new Vector3(0, -1, 0)).intersectObject(level).at(-1);
        if (lowest) floors.push(lowest.point.setY(lowest.point.y + size.length() / 100));
      }
    }
    if (floors.length < 2) return undefined;
    return [
      this.drawing.frame.toWorld(floors[0]),
      this.drawing.frame.toWorld(floors[floors.length - 1]),
    ];
  }

  /** From the side of the shot and a little behind the shooter, or `steeply` from above. */
  private aimCamera(request: Request, subject: Vector3[], steeply: boolean): void {
    const { frame } = this.drawing;
    const points = subject.map((point) => frame.toView(point));
    const ahead = frame
      .toView(request.target ? vector(request.target.position) : subject[subject.length - 1])
      .setY(0);
    if (ahead.lengthSq() < 1e-6) ahead.setX(1);
    const up = new Vector3(0, 1, 0);
    const from = frame.isSideView
      ? new Vector3(0, 0, 1).applyQuaternion(frame.rotation).addScaledVector(up, 0.12)
      : ahead
          .normalize()
          .applyAxisAngle(up, -2.1)
          .setY(steeply ? 1.25 : 0.42);
    this.stage.show(points, from);
  }

  private placeLabels(): void {
    for (const [index, { position }] of this.drawing.labels.entries()) {
      const label = this.labels.children[index] as HTMLElement;
      const spot = this.stage.toScreen(this.drawing.frame.toView(position));
      label.hidden = !spot;
      if (!spot) continue;
      const half = label.offsetWidth / 2;
      const x = Math.min(Math.max(spot.x, half), this.stage.canvas.clientWidth - half);
      label.style.translate = `${x}px ${spot.y}px`;
    }
  }
}
