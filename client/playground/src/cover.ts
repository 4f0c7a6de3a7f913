// Draws what blocks shots: the ground, obstacles and the level.
import * as THREE from "three";
import { decodeMessage, type HeightField, type Level, type Mesh, type Obstacle } from "vorhalt";
import { type Frame, SPAN } from "./frame.js";
import { type LevelFiles, type Request, vector } from "./scene.js";
import { BACKGROUND, empty } from "./stage.js";

const SOLID = new THREE.MeshLambertMaterial({ color: 0x8493a8 });
const SURFACE = new THREE.MeshLambertMaterial({
  color: 0x5f6f86,
  flatShading: true,
  side: THREE.DoubleSide,
});
// The ground hides nothing that lies on it or under it, such as a level's floor.
const GROUND = new THREE.MeshLambertMaterial({
  vertexColors: true,
  transparent: true,
  depthWrite: false,
});
const GRID = new THREE.LineBasicMaterial({
  vertexColors: true,
  transparent: true,
  depthWrite: false,
});

function solid(mesh: THREE.Mesh): THREE.Mesh {
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

/** One mesh for many of a shape. */
function instances(geometry: THREE.BufferGeometry, matrices: THREE.Matrix4[]): THREE.Mesh[] {
  if (matrices.length === 0) return [];
  const mesh = new THREE.InstancedMesh(geometry, SOLID, matrices.length);
  matrices.forEach((matrix, index) => mesh.setMatrixAt(index, matrix));
  return [solid(mesh)];
}

/** Boxes, spheres and capsules, where they are at `time`. */
function shapesOf(obstacles: readonly Obstacle[], frame: Frame, time: number): THREE.Mesh[] {
  const [boxes, balls, rods]: THREE.Matrix4[][] = [[], [], []];
  for (const { box, sphere, capsule, velocity } of obstacles) {
    const place = (centre: THREE.Vector3, size: THREE.Vector3, turn = new THREE.Quaternion()) =>
      new THREE.Matrix4()
        // A wall may have no thickness, but a matrix needs some.
        .compose(
          centre.clone().addScaledVector(vector(velocity), time),
          turn,
          size.addScalar(0.01 / frame.scale),
        )
        .premultiply(frame.matrix);
    const ball = (centre: THREE.Vector3, radius = 0) =>
      balls.push(place(centre, new THREE.Vector3().setScalar(radius)));
    if (box) {
      const { x = 0, y = 0, z = 0, w = 0 } = box.rotation ?? { w: 1 };
      boxes.push(
        place(vector(box.center), vector(box.halfExtents), new THREE.Quaternion(x, y, z, w)),
      );
    }
    if (sphere) ball(vector(sphere.center), sphere.radius);
    if (capsule) {
      const [start, end, radius] = [
        vector(capsule.start),
        vector(capsule.end),
        capsule.radius ?? 0,
      ];
      ball(start, radius);
      ball(end, radius);
      const axis = end.clone().sub(start);
      const size = new THREE.Vector3(radius, axis.length(), radius);
      const turn = new THREE.Quaternion().setFromUnitVectors(
        new THREE.Vector3(0, 1, 0),
        axis.normalize(),
      );
      rods.push(place(start.lerp(end, 0.5), size, turn));
    }
  }
  const sides = obstacles.length > 500 ? 8 : 32;
  return [
    ...instances(new THREE.BoxGeometry(2, 2, 2), boxes),
    ...instances(new THREE.SphereGeometry(1, sides, sides / 2), balls),
    ...instances(new THREE.CylinderGeometry(1, 1, 1, sides, 1, true), rods),
  ];
}

function meshOfTerrain(field: HeightField, frame: Frame): Mesh {
  const heights = field.heights?.length ? field.heights : (field.floatHeights ?? []);
  const columns = field.columns ?? 2;
  // The single row of a 2D game is drawn as a ribbon.
  const isRibbon = heights.length === columns;
  const rows = isRibbon ? 2 : heights.length / columns;
  const rowStep = isRibbon ? new THREE.Vector3(0, 0, -4 / frame.scale) : vector(field.rowStep);
  const columnStep = vector(field.columnStep);
  const vertices = new Float32Array(3 * rows * columns);
  const triangles = new Uint32Array(6 * (rows - 1) * (columns - 1));
  const point = new THREE.Vector3();
  for (let i = 0, filled = 0; i < rows * columns; i++) {
    const [row, column] = [Math.floor(i / columns), i % columns];
    point.copy(frame.up).multiplyScalar(heights[i % heights.length]);
    point
      .addScaledVector(columnStep, column)
      .addScaledVector(rowStep, row)
      .toArray(vertices, 3 * i);
    if (row === rows - 1 || column === columns - 1) continue;
    const [a, b, c, d] = [i, i + 1, i + columns, i + columns + 1];
    triangles.set(field.flipDiagonals ? [a, b, c, b, d, c] : [a, b, d, a, d, c], filled);
    filled += 6;
  }
  return { vertices, triangles, origin: field.origin };
}

/** All triangles in one mesh, since a level may have many thousands. */
function surfaceOf({ meshes = [], obstacles = [] }: Level, frame: Frame): THREE.Mesh[] {
  const terrain = obstacles.flatMap(({ heightField }) =>
    heightField ? meshOfTerrain(heightField, frame) : [],
  );
  const all = [...meshes, ...terrain];
  if (all.length === 0) return [];
  const positions = new Float32Array(
    all.reduce((sum, mesh) => sum + (mesh.vertices?.length ?? 0), 0),
  );
  const indices = new Uint32Array(
    all.reduce((sum, mesh) => sum + (mesh.triangles?.length ?? 0), 0),
  );
  const point = new THREE.Vector3();
  let [figures, corners] = [0, 0];
  for (const { vertices = [], triangles = [], origin } of all) {
    const offset = vector(origin);
    for (const index of triangles) indices[corners++] = figures / 3 + index;
    for (let i = 0; i < vertices.length; i += 3, figures += 3) {
      point
        .fromArray(vertices, i)
        .add(offset)
        .applyMatrix4(frame.matrix)
        .toArray(positions, figures);
    }
  }
  const geometry = new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(positions, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
  const mesh = new THREE.Mesh(geometry, SURFACE);
  mesh.castShadow = true;
  return [mesh];
}

/** Gives each vertex the colour, ever more transparent towards `radius` from the origin. */
function faded(
  geometry: THREE.BufferGeometry,
  colour: number,
  radius: number,
): THREE.BufferGeometry {
  const positions = geometry.getAttribute("position");
  const { r, g, b } = new THREE.Color(colour);
  const colours = Array.from({ length: positions.count }, (_, i) => {
    const distance = new THREE.Vector3().fromBufferAttribute(positions, i).length();
    return [r, g, b, 1 - THREE.MathUtils.smoothstep(distance, 0.25 * radius, radius)];
  });
  return geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours.flat(), 4));
}

/** A grid for the eye, and a floor under it if the world has a ground. */
function groundOf(request: Request, frame: Frame): THREE.Object3D[] {
  const height = request.world?.groundHeight;
  const hasSurface = request.world?.level || request.world?.obstacles?.some((o) => o.heightField);
  if (height === undefined && hasSurface) return [];
  const radius = 2 * SPAN;
  const step = frame.roundLength(SPAN / 7) * frame.scale;
  const count = Math.ceil(radius / step);
  const ends: number[] = [];
  for (let i = -count; i <= count; i++) {
    for (let j = -count; j < count; j++) ends.push(i, 0, j, i, 0, j + 1, j, 0, i, j + 1, 0, i);
  }
  const lines = new THREE.BufferGeometry().setAttribute(
    "position",
    new THREE.Float32BufferAttribute(ends, 3),
  );
  const parts: THREE.Object3D[] = [
    new THREE.LineSegments(faded(lines.scale(step, 1, step), 0x3a4b60, radius), GRID),
  ];
  if (height !== undefined) {
    const disc = new THREE.RingGeometry(0, radius, 48, 10).rotateX(-Math.PI / 2);
    const colour = new THREE.Color(BACKGROUND).lerp(new THREE.Color(0x3b4f66), 0.55).getHex();
    const floor = new THREE.Mesh(faded(disc, colour, radius), GROUND);
    floor.receiveShadow = true;
    parts.unshift(floor);
  }
  const middle = frame
    .toView(vector(request.target?.position ?? request.shooter?.position))
    .divideScalar(2 * step)
    .round();
  for (const [index, part] of parts.entries()) {
    part.position.set(
      middle.x * step,
      height === undefined ? 0 : frame.heightInView(height) - 0.03,
      middle.z * step,
    );
    part.renderOrder = index - parts.length;
  }
  return parts;
}

export class Cover {
  readonly group = new THREE.Group();
  readonly level = new THREE.Group();
  private readonly layers = new Map<string, { group: THREE.Group; from: unknown[] }>();

  constructor(private readonly files: LevelFiles) {}

  set seeThrough(on: boolean) {
    for (const material of [SOLID, SURFACE]) {
      Object.assign(material, {
        transparent: on,
        opacity: on ? 0.25 : 1,
        depthWrite: !on,
        needsUpdate: true,
      });
    }
  }

  draw(request: Request, frame: Frame, time: number): void {
    const { obstacles, level, groundHeight } = request.world ?? {};
    const moves = obstacles?.some(({ velocity }) => vector(velocity).lengthSq() > 0);
    const fields = (obstacles ?? []).flatMap(({ heightField }) => heightField ?? []);
    this.layer("ground", [frame, groundHeight, level, fields.length], () =>
      groundOf(request, frame),
    );
    this.layer("shapes", [frame, obstacles, moves && time], () =>
      shapesOf(obstacles ?? [], frame, time),
    );
    this.layer("terrain", [frame, ...fields], () => surfaceOf({ obstacles }, frame));
    this.layer("level", [frame, level?.id], () => {
      const file = this.files.get(level?.id ?? "");
      const content = file ? decodeMessage("Level", file, { typedArrays: true }) : {};
      return [...surfaceOf(content, frame), ...shapesOf(content.obstacles ?? [], frame, 0)];
    });
  }

  /** Builds a layer again if what it is made from has changed. */
  private layer(name: string, from: unknown[], build: () => THREE.Object3D[]): void {
    const before = this.layers.get(name);
    if (before?.from.length === from.length && before.from.every((part, i) => part === from[i]))
      return;
    const group = before?.group ?? (name === "level" ? this.level : new THREE.Group());
    empty(group);
    for (const part of build()) group.add(part);
    this.group.add(group);
    this.layers.set(name, { group, from });
  }
}
