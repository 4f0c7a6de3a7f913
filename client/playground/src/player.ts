import { byId } from "./dom.js";

/** A shot plays in real time, unless that is outside these seconds. */
const [SHORTEST, LONGEST] = [1, 8];

/** The play button and the slider of time. */
export class Player {
  private readonly button = byId<HTMLButtonElement>("play");
  private readonly slider = byId<HTMLInputElement>("time");
  private duration = 1;
  /** From 0 to 1. */
  private share = 0;
  private frame?: number;

  constructor(private readonly onTime: (time: number) => void) {
    this.button.onclick = () => (this.frame === undefined ? this.play() : this.pause());
    this.slider.oninput = () => {
      this.pause();
      this.seek(this.slider.valueAsNumber);
    };
  }

  /** Goes back to the start, of a shot that takes this many seconds. */
  rewind(duration: number): void {
    this.duration = duration;
    this.pause();
    this.seek(0);
  }

  private play(): void {
    if (this.share === 1) this.seek(0);
    const length = 1000 * Math.min(Math.max(this.duration, SHORTEST), LONGEST);
    const start = performance.now() - this.share * length;
    const advance = () => {
      this.seek(Math.min((performance.now() - start) / length, 1));
      if (this.share < 1) this.frame = requestAnimationFrame(advance);
      else this.pause();
    };
    this.button.textContent = "Pause";
    advance();
  }

  private pause(): void {
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    this.frame = undefined;
    this.button.textContent = "Play";
  }

  private seek(share: number): void {
    this.share = share;
    const text = `${(share * this.duration).toFixed(2)} s`;
    this.slider.value = String(share);
    this.slider.ariaValueText = byId("clock").textContent = text;
    this.onTime(share * this.duration);
  }
}
