import { Box3, Matrix4, Quaternion, Vector3 } from "three";
import { type Request, upOf, vector } from "./scene.js";

/** In the view's units, from the shooter to the target. Lights and marks are sized for it. */
export const SPAN = 40;

/** From a request's world, in any unit and with any axis up, to the view's, in which Y is up. */
export class Frame {
  readonly matrix: Matrix4;
  readonly rotation: Quaternion;
  /** The view's units in one of the world's. */
  readonly scale: number;
  /** The direction that is up in the view. */
  readonly up: Vector3;
  /** The plane that a 2D game stays in is seen from the side, or else from above. */
  readonly isSideView: boolean;
  private readonly inverse: Matrix4;

  /** `points` are what the view is about. */
  constructor(request: Request, points: Vector3[]) {
    this.up = upOf(request);
    this.isSideView = Boolean(request.world?.planar) && Math.abs(this.up.z) < 0.5;
    const size = new Box3().setFromPoints(points).getSize(new Vector3()).length();
    this.scale = SPAN / (size || SPAN);
    this.rotation = new Quaternion().setFromUnitVectors(this.up, new Vector3(0, 1, 0));
    // The origin is near the shooter, since the graphics card's floats are short.
    const origin = vector(request.shooter?.position);
    this.matrix = new Matrix4()
      .compose(new Vector3(), this.rotation, new Vector3().setScalar(this.scale))
      .multiply(new Matrix4().makeTranslation(origin.negate()));
    this.inverse = this.matrix.clone().invert();
  }

  toView(point: Vector3): Vector3 {
    return point.clone().applyMatrix4(this.matrix);
  }

  toWorld(point: Vector3): Vector3 {
    return point.clone().applyMatrix4(this.inverse);
  }

  /** The view's y for a height along `up`. */
  heightInView(height: number): number {
    return this.toView(this.up.clone().multiplyScalar(height)).y;
  }

  /** A round length in the world, for a square of the grid or a press of a key. */
  roundLength(inView: number): number {
    const length = inView / this.scale;
    const power = 10 ** Math.floor(Math.log10(length));
    return power * (length < 2 * power ? 1 : length < 5 * power ? 2 : 5);
  }
}
