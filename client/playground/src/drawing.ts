// Draws a solution: its arcs, the target's way, and everything that moves while the shot plays.
import * as THREE from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial, type LineMaterialParameters } from "three/addons/lines/LineMaterial.js";
import { figure } from "./dom.js";
import type { Frame } from "./frame.js";
import { type Request, vector } from "./scene.js";
import type { Arc, Solution } from "./solve.js";
import { empty } from "./stage.js";
import { between, endTimeOf, pointOf, pointsOf, positionAt, type Track } from "./track.js";
import { reasonOf } from "./words.js";

/** style.css has the same. */
const COLOURS = {
  shot: 0x5be3a0,
  nearMiss: 0xffd24a,
  ruledOut: 0xff6b6b,
  target: 0xff9f43,
  shooter: 0x58b4ff,
  faint: 0x93a4ba,
};
type Colour = keyof typeof COLOURS;

export interface Label {
  text: string;
  kind: Arc["kind"] | "wind";
  /** In the world. */
  position: THREE.Vector3;
}

const materials = new Map<string, THREE.Material>();

/** A material is made once, since each new one compiles a shader. */
function shared<Material extends THREE.Material, Options>(
  Type: new (options: Options) => Material,
  options: Options,
): Material {
  const key = JSON.stringify(options);
  if (!materials.has(key)) materials.set(key, new Type(options));
  return materials.get(key) as Material;
}

const DASHED = { dashed: true, dashSize: 0.6, gapSize: 0.5 };

export class Drawing {
  readonly group = new THREE.Group();
  labels: Label[] = [];
  private movers: ((time: number) => void)[] = [];

  constructor(public frame: Frame) {}

  draw(request: Request, solution: Solution): void {
    empty(this.group);
    this.labels = [];
    this.movers = [];
    this.drawShooter(request, solution);
    this.drawTarget(request, solution);
    this.drawFutures(solution);
    this.drawWind(request);
    for (const arc of solution.arcs) this.drawArc(request, solution, arc);
  }

  setTime(time: number): void {
    for (const move of this.movers) move(time);
  }

  private drawShooter(request: Request, { arcs }: Solution): void {
    const { position, velocity, acceleration } = request.shooter ?? {};
    this.plumb(request, vector(position), "shooter");
    this.follow(this.ball(vector(position), 0.55, "shooter"), (time) =>
      vector(position)
        .addScaledVector(vector(velocity), time)
        .addScaledVector(vector(acceleration), time ** 2 / 2),
    );
    const aim = arcs[0]?.aim;
    if (aim) {
      const muzzle = vector(aim.launchPosition);
      this.line(
        [muzzle, muzzle.clone().addScaledVector(vector(aim.direction), 2.4 / this.frame.scale)],
        "shooter",
        { linewidth: 7 },
      );
    }
  }

  private drawTarget(request: Request, { course, duration, futures, arcs }: Solution): void {
    const { target, history = [] } = request;
    if (!target) return;
    const position = vector(target.position);
    const radius = Math.max((target.radius ?? 0) * this.frame.scale, 0.45);
    this.plumb(request, position, "target");
    const body = this.ball(position, radius, "target");
    const past = history.slice(-2000).map((seen) => vector(seen.position));
    if (past.length > 0) this.line([...past, position], "faint", { linewidth: 1.5 });
    if (target.path) {
      const corners = pointsOf({
        times: Array.from(target.path.times ?? []),
        positions: Array.from(target.path.positions ?? []),
      });
      this.line([position, ...corners], "target", { linewidth: 1.5, opacity: 0.45 });
    } else {
      this.arrow(position, position.clone().add(vector(target.velocity)), "target");
    }
    if (!course) return;
    // Where a dodger goes is not known.
    const goes = futures.length === 0 && past.length === 0;
    if (goes) this.follow(body, (time) => positionAt(course, time));
    this.line(pointsOf(between(course, 0, duration)), "target", { ...DASHED, linewidth: 2 });
    if (goes && arcs.length > 0) this.ball(positionAt(course, duration), radius, "target", 0.4);
  }

  /** Above the shooter, and as long as the air moves in a second. */
  private drawWind({ world, shooter }: Request): void {
    const wind = vector(world?.wind);
    if (wind.lengthSq() === 0) return;
    const position = vector(shooter?.position).addScaledVector(this.frame.up, 7 / this.frame.scale);
    const tail = position.clone().addScaledVector(wind, -0.5);
    this.arrow(tail, tail.clone().add(wind), "faint");
    this.labels.push({ text: `Wind ${figure(wind.length())}`, kind: "wind", position });
  }

  private drawFutures({ futures, duration }: Solution): void {
    for (const hit of [false, true]) {
      const tracks = futures
        .filter((future) => future.hit === hit)
        .map(({ track }) => between(track, 0, duration));
      if (tracks.length === 0) continue;
      const color = COLOURS[hit ? "shot" : "faint"];
      const ends = tracks.flatMap((track) =>
        pointsOf(track).flatMap((point, i, all) => (i === 0 ? [] : [all[i - 1], point])),
      );
      const geometry = new THREE.BufferGeometry().setFromPoints(
        ends.map((point) => this.frame.toView(point)),
      );
      this.group.add(
        new THREE.LineSegments(
          geometry,
          shared(THREE.LineBasicMaterial, { color, transparent: true, opacity: 0.4 }),
        ),
      );
      const dots = new THREE.InstancedMesh(
        new THREE.SphereGeometry(0.16, 8, 6),
        shared(THREE.MeshBasicMaterial, { color }),
        tracks.length,
      );
      dots.frustumCulled = false;
      this.group.add(dots);
      this.movers.push((time) => {
        // At rest they show where the futures are when the shot arrives.
        const places = tracks.map((track) =>
          this.frame.toView(positionAt(track, time || duration)),
        );
        places.forEach((place, i) =>
          dots.setMatrixAt(i, new THREE.Matrix4().makeTranslation(place)),
        );
        dots.instanceMatrix.needsUpdate = true;
      });
    }
  }

  private drawArc(request: Request, solution: Solution, arc: Arc): void {
    const { kind, track, ruledOut } = arc;
    const [start, end] = [track.times[0], endTimeOf(track)];
    const stop = ruledOut ? start + (ruledOut.impact?.time ?? 0) : end;
    const flown = between(track, start, stop);
    if (stop > start) {
      this.line(pointsOf(flown), kind, { linewidth: kind === "ruledOut" ? 2.5 : 3.5 });
      // Behind cover it shows faintly.
      this.line(pointsOf(flown), kind, { linewidth: 2, opacity: 0.3, depthTest: false });
    }
    if (ruledOut) {
      this.line(pointsOf(between(track, stop, end)), kind, {
        ...DASHED,
        linewidth: 1.5,
        opacity: 0.7,
      });
      const position = ruledOut.impact
        ? vector(ruledOut.impact.point)
        : positionAt(track, start + 0.4 * (end - start));
      if (ruledOut.impact) this.ball(position, 0.4, kind);
      this.labels.push({ text: reasonOf(ruledOut), kind, position });
    }
    for (const { point } of arc.bounces.slice(0, 50)) this.ball(vector(point), 0.22, kind);
    if (kind === "nearMiss" && solution.course) this.drawMiss(solution, track, solution.course);
    if (arc !== solution.arcs[0]) return;

    const floor = request.world?.groundHeight;
    if (floor !== undefined) {
      this.line(
        pointsOf(flown).map((point) => this.lowered(point, floor)),
        kind,
        { linewidth: 1.5, opacity: 0.25 },
      );
    }
    const { radius = 0, blastRadius = 0 } = request.weapon?.projectile ?? {};
    if (blastRadius > 0 && !ruledOut)
      this.ball(positionAt(track, end), blastRadius * this.frame.scale, kind, 0.14);
    if (ruledOut && !ruledOut.impact) return;
    const projectile = this.ball(
      pointOf(track, 0),
      Math.max(radius * this.frame.scale, 0.38),
      kind,
    );
    this.follow(projectile, (time) => positionAt(flown, time));
    this.movers.push((time) => (projectile.visible = time > start));
  }

  private drawMiss({ answer: { call, reply } }: Solution, track: Track, course: Track): void {
    const end = endTimeOf(track);
    const [shot, target] = [positionAt(track, end), positionAt(course, end)];
    const distance =
      call === "intercept"
        ? reply.nearMiss?.distance
        : call === "bounce"
          ? reply.closestDistance
          : 0;
    this.line([shot, target], "nearMiss", { ...DASHED, dashSize: 0.3, gapSize: 0.3, linewidth: 2 });
    this.ball(shot, 0.3, "nearMiss");
    this.labels.push({
      text: `Misses by ${figure(distance ?? 0)}`,
      kind: "nearMiss",
      position: shot,
    });
  }

  private lowered(point: THREE.Vector3, height: number): THREE.Vector3 {
    return point.clone().addScaledVector(this.frame.up, height - point.dot(this.frame.up));
  }

  /** A line down to the ground, which shows how high the point is. */
  private plumb({ world }: Request, point: THREE.Vector3, colour: Colour): void {
    if (world?.groundHeight === undefined) return;
    this.line([point, this.lowered(point, world.groundHeight)], colour, {
      linewidth: 1.5,
      opacity: 0.6,
    });
  }

  private follow(object: THREE.Object3D, placeAt: (time: number) => THREE.Vector3): void {
    this.movers.push((time) => object.position.copy(this.frame.toView(placeAt(time))));
  }

  private line(points: THREE.Vector3[], colour: Colour, style: LineMaterialParameters): void {
    const inView = points.map((point) => this.frame.toView(point));
    // A piece without length would be drawn as NaN.
    const distinct = inView.filter((point, i) => i === 0 || point.distanceTo(inView[i - 1]) > 1e-4);
    if (distinct.length < 2) return;
    const material = shared(LineMaterial, {
      color: COLOURS[colour],
      transparent: "opacity" in style,
      ...style,
    });
    this.group.add(
      new Line2(new LineGeometry().setFromPoints(distinct), material).computeLineDistances(),
    );
  }

  private arrow(from: THREE.Vector3, to: THREE.Vector3, colour: Colour): void {
    const direction = this.frame.toView(to).sub(this.frame.toView(from));
    if (direction.length() < 1) return;
    this.line([from, to], colour, { linewidth: 3.5 });
    const cone = new THREE.ConeGeometry(0.32, 1, 16).translate(0, -0.3, 0);
    const head = new THREE.Mesh(cone, shared(THREE.MeshBasicMaterial, { color: COLOURS[colour] }));
    head.position.copy(this.frame.toView(to));
    head.quaternion.setFromUnitVectors(new THREE.Vector3(0, 1, 0), direction.normalize());
    this.group.add(head);
  }

  /** `radius` is in the view's units. */
  private ball(centre: THREE.Vector3, radius: number, colour: Colour, opacity = 1): THREE.Mesh {
    const solid = opacity === 1;
    const [color, emissive] = [COLOURS[colour], COLOURS[colour]];
    const material = shared(THREE.MeshLambertMaterial, {
      color,
      emissive,
      emissiveIntensity: 0.3,
      opacity,
      transparent: !solid,
      depthWrite: solid,
    });
    const ball = new THREE.Mesh(new THREE.SphereGeometry(radius, 24, 14), material);
    ball.position.copy(this.frame.toView(centre));
    ball.castShadow = solid;
    this.group.add(ball);
    return ball;
  }
}
