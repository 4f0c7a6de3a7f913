// Plays the battles that replay.cc has written into the page. "#t=SECONDS" pauses it there.

/**
 * Lengths are in metres with Y up, and times in ticks.
 * @typedef {[x: number, y: number, z: number]} Point
 * @typedef {[Point, Point, Point, Point]} Panel
 * @typedef {[start: number, end: number, from: Point, to: Point, jumpSpeed: number]} Leg
 * @typedef {[troop: number, launch: number, end: number, fate: number, courseHeld: number,
 *     path: Point[]]} Shot
 * @typedef {{name: string, targets: [troop: number, legs: Leg[]][], shots: Shot[]}} Battle
 * @typedef {{seed: number, ticksPerSecond: number, ticksPerSample: number, wind: Point | null,
 *     troops: {name: string, prey: string, radius: number, aboard: number, blast: number}[],
 *     gravity: number, ship: Point[][],
 *     town: Panel[][], posts: [troop: number, position: Point][],
 *     battles: Battle[]}} Replay
 * @typedef {CanvasRenderingContext2D} Pen
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no #${id}`);
}

/** @type {Replay} */
const replay = JSON.parse(element("data", HTMLElement).textContent ?? "");

// The numbers of Fate in arena.h.
const HIT = 1;
const MISSED = 2;
const HIT_COLOUR = "#5ee6a0";
const MISS_COLOUR = "#ff5d6c";
const QUIET_COLOUR = "#8494a7";
const TROOP_COLOURS = [
  "#ffd27d", "#c9a2ff", "#6cc8ff", "#ff9f6b", "#f5f08a", "#7fe3e0", "#ff8fd8", "#b9e36b",
];
const TRAIL_TICKS = [14, 50, 6, 12, 8, 10, 24, 30];
const MARK_TICKS = 60;
// Each view is drawn in these units, whatever its size on the screen.
const WIDTH = 800;
const HEIGHT = 600;

const camera = { yaw: 0.3, pitch: 0.55, zoom: 1 };
const slider = element("time", HTMLInputElement);
const playButton = element("play", HTMLButtonElement);
const lastTick = replay.battles
  .flatMap((battle) => battle.shots)
  .reduce((last, shot) => Math.max(last, shot[2]), 1);
let now = 0;
let playing = true;
let stale = true;

/**
 * @param {Point} point
 * @returns {[x: number, y: number, scale: number]} The scale is in view units a metre.
 */
function project([x, y, z]) {
  const right = x * Math.cos(camera.yaw) + z * Math.sin(camera.yaw);
  const near = z * Math.cos(camera.yaw) - x * Math.sin(camera.yaw);
  const up = y * Math.cos(camera.pitch) - near * Math.sin(camera.pitch);
  const depth = 520 - near * Math.cos(camera.pitch) - y * Math.sin(camera.pitch);
  const scale = (1440 * camera.zoom) / Math.max(depth, 1);
  return [WIDTH * 0.51 + right * scale, HEIGHT * 0.62 - up * scale, scale];
}

/** @type {(a: Point, b: Point, share: number) => Point} */
const mix = (a, b, share) => [
  a[0] + (b[0] - a[0]) * share,
  a[1] + (b[1] - a[1]) * share,
  a[2] + (b[2] - a[2]) * share,
];

/** @type {(shot: Shot, tick: number) => Point} */
function shotAt([, launch, end, , , path], tick) {
  const step = replay.ticksPerSample;
  const age = Math.max(tick - launch, 0);
  const i = Math.min(Math.floor(age / step), path.length - 2);
  return mix(path[i], path[i + 1], (age - i * step) / Math.min(step, end - launch - i * step));
}

/** @type {(legs: Leg[], tick: number) => Point} */
function targetAt(legs, tick) {
  const [start, end, from, to, jump] = legs.find((leg) => tick <= leg[1]) ?? legs[legs.length - 1];
  const [x, y, z] = mix(from, to, Math.max(0, Math.min((tick - start) / (end - start), 1)));
  const seconds = (tick - start) / replay.ticksPerSecond;
  return [x, y + Math.max(0, (jump + (replay.gravity * seconds) / 2) * seconds), z];
}

/** @type {(tick: number) => Point[]} The ship sails the same lap again and again. */
function deckAt(tick) {
  const sample = tick / replay.ticksPerSample;
  const [from, to] = [0, 1].map((i) => replay.ship[(Math.floor(sample) + i) % replay.ship.length]);
  return from.map((corner, i) => mix(corner, to[i], sample % 1));
}

/** @type {(pen: Pen, colour: string, opacity?: number, width?: number) => void} */
function begin(pen, colour, opacity = 1, width = 1) {
  pen.fillStyle = pen.strokeStyle = colour;
  pen.globalAlpha = opacity;
  pen.lineWidth = width;
  pen.beginPath();
}

/** @type {(pen: Pen, points: Point[]) => void} */
function trace(pen, points) {
  points.map(project).forEach(([x, y], i) => (i === 0 ? pen.moveTo(x, y) : pen.lineTo(x, y)));
}

/** @type {(pen: Pen, point: Point, metres: number, least: number) => void} */
function circle(pen, point, metres, least) {
  const [x, y, scale] = project(point);
  const radius = Math.max(metres * scale, least);
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @type {(centre: Point, halfExtents: Point, y: number) => Point[]} */
const rectangle = ([x, , z], [dx, , dz], y) => [
  [x - dx, y, z - dz],
  [x + dx, y, z - dz],
  [x + dx, y, z + dz],
  [x - dx, y, z + dz],
];

/** @type {(pen: Pen) => void} */
function drawGround(pen) {
  begin(pen, "#1c2a2c");
  trace(pen, rectangle([0, 0, 0], [120, 0, 100], 0));
  pen.fill();
  begin(pen, "#2b3d40");
  for (let x = -120; x <= 120; x += 20) trace(pen, rectangle([x, 0, 0], [0, 0, 100], 0));
  for (let z = -100; z <= 100; z += 20) trace(pen, rectangle([0, 0, z], [120, 0, 0], 0));
  pen.stroke();
  TROOP_COLOURS.forEach((colour, troop) => {
    begin(pen, colour, 0.8);
    if (replay.troops[troop].aboard) {
      trace(pen, deckAt(now));
      pen.fill();
      return;
    }
    for (const post of replay.posts) {
      if (post[0] === troop) circle(pen, post[1], troop === 0 ? 0.35 : 0.6, 0);
    }
    pen.fill();
  });
}

/** @type {(panel: Panel) => string} By its slope: a deck, a roof or ramp, or a wall. */
function colourOf([a, b, , d]) {
  const [u, v] = [b, d].map((corner) => corner.map((figure, axis) => figure - a[axis]));
  const normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  const [x, y, z] = normal.map((figure) => figure / (Math.hypot(...normal) || 1));
  if (Math.abs(y) > 0.99) return "hsl(213 16% 62%)";
  if (Math.abs(y) > 0.3) return `hsl(18 26% ${44 + 16 * Math.sign(y) * (x + z)}%)`;
  return `hsl(214 15% ${36 + 16 * Math.abs(z)}%)`;
}

const panels = replay.town.flat().map((corners) => ({ corners, colour: colourOf(corners) }));

/** @type {(pen: Pen) => void} From the ground up, since the camera looks down. */
function drawTown(pen) {
  /** @type {(corners: Panel) => number} */
  const order = (corners) => {
    const middle = mix(corners[0], corners[2], 0.5);
    return middle[1] + project(middle)[2];
  };
  panels.sort((a, b) => order(a.corners) - order(b.corners));
  for (const { corners, colour } of panels) {
    begin(pen, colour);
    trace(pen, corners);
    pen.fill();
  }
}

/** @type {(pen: Pen) => void} */
function drawWind(pen) {
  if (replay.wind === null) return;
  const [x, y] = project(replay.wind);
  const [x0, y0] = project([0, 0, 0]);
  begin(pen, QUIET_COLOUR, 1, 2);
  pen.font = "16px system-ui, sans-serif";
  pen.fillText(`wind ${Math.hypot(...replay.wind).toFixed(1)} m/s`, 60, HEIGHT - 20);
  pen.save();
  pen.translate(34, HEIGHT - 26);
  pen.rotate(Math.atan2(y - y0, x - x0));
  pen.stroke(new Path2D("M-16 0H16M8 -6L16 0L8 6"));
  pen.restore();
}

/** @type {(pen: Pen, battle: Battle) => void} */
function drawTargets(pen, battle) {
  for (const [troop, legs] of battle.targets) {
    const place = targetAt(legs, now);
    begin(pen, "#ffffff", 0.18);
    trace(pen, [targetAt(legs, now - 40), place, [place[0], 0, place[2]]]);
    pen.stroke();
    begin(pen, "#ffffff");
    const radius = replay.troops[troop].radius;
    if (place[1] > 10 * radius) {
      // An aircraft is an arrowhead along its course.
      const [x, y, z] = place;
      const [x0, , z0] = targetAt(legs, now - 1);
      const course = Math.atan2(z - z0, x - x0);
      const corners = [[0, 2.5], [2.4, 2.2], [Math.PI, 0.6], [-2.4, 2.2]];
      trace(pen, corners.map(([turn, reach]) => [
        x + radius * reach * Math.cos(course + turn),
        y,
        z + radius * reach * Math.sin(course + turn),
      ]));
    } else {
      circle(pen, place, radius, 2);
    }
    pen.fill();
  }
}

/** @type {(pen: Pen, shot: Shot) => void} */
function drawMark(pen, [troop, , end, fate, courseHeld, path]) {
  const age = (now - end) / MARK_TICKS;
  const point = path[path.length - 1];
  const blast = replay.troops[troop].blast;
  if (blast > 0) {
    begin(pen, TROOP_COLOURS[troop], 0.7 * (1 - age));
    circle(pen, point, blast, 0);
    pen.fill();
  }
  if (fate === HIT) {
    begin(pen, HIT_COLOUR, 1 - age, 1.5);
    circle(pen, point, 0, 3 + 5 * age);
  } else if (fate === MISSED) {
    const [x, y] = project(point);
    const size = courseHeld ? 3.5 : 2;
    begin(pen, courseHeld ? MISS_COLOUR : QUIET_COLOUR, 1 - age * age, size / 2.2);
    for (const side of [-size, size]) {
      pen.moveTo(x - size, y - side);
      pen.lineTo(x + size, y + side);
    }
  } else {
    return;
  }
  pen.stroke();
}

/** @type {(battle: Battle, index: number) => void} */
function drawBattle(battle, index) {
  const canvas = element(`view${index}`, HTMLCanvasElement);
  const pen = canvas.getContext("2d");
  if (pen === null) return;
  const scale = (canvas.clientWidth * devicePixelRatio) / WIDTH;
  canvas.width = WIDTH * scale;
  canvas.height = HEIGHT * scale;
  pen.scale(scale, scale);
  drawGround(pen);
  drawTown(pen);
  drawWind(pen);
  TROOP_COLOURS.forEach((colour, troop) => {
    begin(pen, colour, 0.45);
    for (const shot of battle.shots) {
      if (shot[0] !== troop || now < shot[1] || now >= shot[2]) continue;
      const trail = [1, 0.5, 0].map((back) => shotAt(shot, now - back * TRAIL_TICKS[troop]));
      trace(pen, trail);
    }
    pen.stroke();
  });
  const landed = battle.shots.filter((shot) => shot[2] <= now);
  for (const shot of landed) if (now < shot[2] + MARK_TICKS) drawMark(pen, shot);
  drawTargets(pen, battle);

  const judged = landed.filter(([, , , fate, held]) => held && (fate === HIT || fate === MISSED));
  const hits = judged.filter((shot) => shot[3] === HIT).length;
  element(`rate${index}`, HTMLElement).textContent =
    judged.length > 0 ? `${(Math.floor((1000 * hits) / judged.length) / 10).toFixed(1)}% hit` : "–";
  element(`count${index}`, HTMLElement).textContent =
    `${hits} of ${judged.length} at targets that held course`;
}

/** @type {(tick: number, play: boolean) => void} */
function seek(tick, play) {
  now = Math.max(0, Math.min(tick, lastTick));
  playing = play;
  stale = true;
}

/** @type {(before: number, time: number) => void} Both are in milliseconds. */
function animate(before, time) {
  if (playing) {
    const speed = Number(element("speed", HTMLSelectElement).value);
    const seconds = Math.min(time - before, 100) / 1000;
    seek(now < lastTick ? now + seconds * speed * replay.ticksPerSecond : 0, true);
  }
  if (stale) {
    stale = false;
    replay.battles.forEach(drawBattle);
    slider.value = String(now);
    const label = playing ? "Pause" : "Play";
    if (playButton.textContent !== label) playButton.textContent = label;
    element("clock", HTMLElement).textContent = `${(now / replay.ticksPerSecond).toFixed(1)} s`;
  }
  requestAnimationFrame((next) => animate(time, next));
}

function describe() {
  element("about", HTMLElement).textContent =
    `${replay.posts.length} shooters on Bullet at ${replay.ticksPerSecond} Hz, the same targets ` +
    `on both sides (seed ${replay.seed}). Squares are 20 m.`;
  const keys = [
    ...replay.troops.map((troop, i) => [TROOP_COLOURS[i], `╱ ${troop.name}`]),
    ["#ffffff", "● ➤ targets"],
    [TROOP_COLOURS[TROOP_COLOURS.length - 1], "● blast"],
    [HIT_COLOUR, "○ hit"],
    [MISS_COLOUR, "✕ miss"],
    [QUIET_COLOUR, "× miss after the target turned"],
  ];
  for (const [colour, text] of keys) {
    const key = element("legend", HTMLElement).appendChild(document.createElement("span"));
    key.style.color = colour;
    key.textContent = text;
  }
}

function listen() {
  slider.max = String(lastTick);
  slider.addEventListener("input", () => seek(Number(slider.value), false));
  playButton.addEventListener("click", () => seek(now, !playing));
  addEventListener("resize", () => (stale = true));
  for (const canvas of document.querySelectorAll("canvas")) {
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 0) return;
      camera.yaw += event.movementX / 200;
      camera.pitch = Math.max(0.05, Math.min(camera.pitch + event.movementY / 200, Math.PI / 2));
      stale = true;
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      camera.zoom = Math.max(0.6, Math.min(camera.zoom * (event.deltaY < 0 ? 1.1 : 1 / 1.1), 8));
      stale = true;
    });
  }
}

describe();
listen();
const pausedAt = /^#t=(\d+(\.\d+)?)$/.exec(location.hash);
if (pausedAt !== null) seek(Number(pausedAt[1]) * replay.ticksPerSecond, false);
animate(0, 0);
