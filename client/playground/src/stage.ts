// The camera, the lights and the renderer.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { SPAN } from "./frame.js";

export const BACKGROUND = 0x111923;

export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(32, 1, 0.3, 200 * SPAN);
  /** Called before each picture. */
  onRender = () => {};
  private readonly renderer: THREE.WebGLRenderer;
  private readonly controls: OrbitControls;
  private readonly sun = new THREE.DirectionalLight(0xfff1dc, 2.2);
  private requested = false;

  /** Throws where there is no WebGL. */
  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.shadowMap.enabled = true;
    this.scene.background = new THREE.Color(BACKGROUND);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.set(1024, 1024);
    this.sun.shadow.normalBias = 0.25;
    const reach = 1.2 * SPAN;
    Object.assign(this.sun.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
    });
    this.scene.add(new THREE.HemisphereLight(0xc4d8ff, 0x30343c, 1.5), this.sun, this.sun.target);

    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.maxDistance = 100 * SPAN;
    this.controls.addEventListener("change", () => this.redraw());
    canvas.addEventListener("keydown", (event) => this.onKey(event));
    new ResizeObserver(() => this.resize()).observe(canvas);
    this.resize();
  }

  /** Draws once before the next frame, however often it is called. */
  redraw(): void {
    if (this.requested) return;
    this.requested = true;
    requestAnimationFrame(() => {
      this.requested = false;
      this.camera.updateMatrixWorld();
      this.onRender();
      this.renderer.render(this.scene, this.camera);
    });
  }

  /** Looks along `-from`, from just so far that all `points` show. */
  show(points: THREE.Vector3[], from: THREE.Vector3): void {
    const turn = new THREE.Matrix4().lookAt(from, new THREE.Vector3(), this.camera.up);
    const back = turn.clone().invert();
    const seen = points.map((point) => point.clone().applyMatrix4(back));
    const centre = new THREE.Box3().setFromPoints(seen).getCenter(new THREE.Vector3());
    const slope = 0.78 * Math.tan(THREE.MathUtils.degToRad(this.camera.fov / 2));
    let distance = SPAN / 4;
    for (const { x, y, z } of seen.map((point) => point.sub(centre))) {
      distance = Math.max(
        distance,
        z + Math.max(Math.abs(y), Math.abs(x) / this.camera.aspect) / slope,
      );
    }
    const { target } = this.controls;
    target.copy(centre.applyMatrix4(turn));
    this.camera.position.copy(target).add(from.clone().setLength(distance));
    // From over the viewer's left shoulder.
    const light = from.clone().setY(0).normalize().applyAxisAngle(this.camera.up, -0.7).setY(2);
    light.multiplyScalar(SPAN);
    this.sun.target.position.copy(target);
    this.sun.position.copy(target).add(light);
    this.controls.update();
    this.redraw();
  }

  /** In CSS pixels from the canvas's corner. Undefined behind the camera. */
  toScreen(point: THREE.Vector3): THREE.Vector2 | undefined {
    const { x, y, z } = point.clone().project(this.camera);
    if (Math.abs(z) > 1) return undefined;
    return new THREE.Vector2(
      (1 + x) * this.canvas.clientWidth,
      (1 - y) * this.canvas.clientHeight,
    ).divideScalar(2);
  }

  rayAt({ x, y }: THREE.Vector2): THREE.Ray {
    const caster = new THREE.Raycaster();
    const { clientWidth, clientHeight } = this.canvas;
    caster.setFromCamera(
      new THREE.Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight),
      this.camera,
    );
    return caster.ray;
  }

  /** Pans along with a point that is about to leave the view. */
  follow(from: THREE.Vector3, to: THREE.Vector3): void {
    const { x, y } = to.clone().project(this.camera);
    if (Math.max(Math.abs(x), Math.abs(y)) < 0.9) return;
    const step = to.clone().sub(from);
    this.camera.position.add(step);
    this.controls.target.add(step);
    this.controls.update();
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    this.redraw();
  }

  private onKey(event: KeyboardEvent): void {
    // Radians round and down, and a factor on the distance.
    const moves: Record<string, [number, number, number] | undefined> = {
      ArrowLeft: [-0.12, 0, 1],
      ArrowRight: [0.12, 0, 1],
      ArrowUp: [0, -0.08, 1],
      ArrowDown: [0, 0.08, 1],
      "+": [0, 0, 0.87],
      "=": [0, 0, 0.87],
      "-": [0, 0, 1.15],
    };
    const move = moves[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const { target } = this.controls;
    const { radius, phi, theta } = new THREE.Spherical().setFromVector3(
      this.camera.position.clone().sub(target),
    );
    const place = new THREE.Spherical(radius * move[2], phi + move[1], theta + move[0]).makeSafe();
    this.camera.position.setFromSpherical(place).add(target);
    this.controls.update();
  }
}

/** Empties a group. Materials are shared and stay. */
export function empty(group: THREE.Group): void {
  group.traverse((part) => {
    if (part instanceof THREE.InstancedMesh) part.dispose();
    if (part instanceof THREE.Mesh || part instanceof THREE.Line) part.geometry.dispose();
  });
  group.clear();
}
