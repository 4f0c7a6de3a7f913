// The playground in headless Chromium, opened from the disk.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { encodeMessage, loadSolver } from "vorhalt";
import { callOf, CASE_FILES, casesIn, LEAD, pathOf, wall } from "../npm/support.js";

const URL = pathToFileURL(pathOf("playground.html")).href;
const solver = await loadSolver();
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--enable-unsafe-swiftshader"],
});
after(() => browser.close());

const page = await browser.newPage({
  viewport: { width: 1000, height: 600 },
  permissions: ["clipboard-read", "clipboard-write"],
});
const faults = [];
page.on("pageerror", (error) => faults.push(error.stack));
page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
page.on(
  "request",
  (request) =>
    /^(blob|data):/.test(request.url()) ||
    request.url().startsWith(URL) ||
    faults.push(request.url()),
);
before(() => page.goto(URL));
afterEach(() => assert.deepEqual(faults.splice(0), []));

const button = (name) => page.getByRole("button", { name, exact: true });
const text = (selector) => page.locator(selector).textContent();
const shows = (selector, pattern) => page.locator(selector, { hasText: pattern }).first().waitFor();

/** Waits for the solver, and for the picture. */
async function settled() {
  await page.locator('#answer[aria-busy="false"]').waitFor();
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

async function press(name) {
  await button(name).dispatchEvent("click");
  await settled();
}

async function copy(form) {
  await page.evaluate(() => document.getElementById("toast").replaceChildren());
  await press(`Copy as ${form}`);
  await shows("#toast", "Copied");
  return page.evaluate(() => navigator.clipboard.readText());
}
const scene = async () => JSON.parse(await copy("JSON"));

/** Pastes a text or drops files, and waits until the page has shown an answer or an error. */
async function give(content) {
  const files = Array.isArray(content) && content.map(([name, bytes]) => [name, [...bytes]]);
  await page.evaluate(
    ([text, files]) =>
      new Promise((resolve) => {
        document.getElementById("error").textContent = "";
        const observer = new MutationObserver(resolve);
        for (const id of ["figures", "took", "error"])
          observer.observe(document.getElementById(id), { childList: true });
        const data = new DataTransfer();
        if (files)
          for (const [name, bytes] of files)
            data.items.add(new File([new Uint8Array(bytes)], name));
        else data.setData("text", text);
        const init = { bubbles: true, clipboardData: data, dataTransfer: data };
        document.body.dispatchEvent(
          files ? new DragEvent("drop", init) : new ClipboardEvent("paste", init),
        );
      }),
    [files ? "" : typeof content === "string" ? content : JSON.stringify(content), files],
  );
  await page.locator('#answer[aria-busy="false"]').waitFor();
}

/** The page must show the aim that Node finds for the scene that it copies. */
async function expectAimOf(call) {
  const request = await scene();
  const reply = solver[call](request);
  const { angles } = reply.aim ?? reply.aims[0];
  assert.match(
    await text("#figures"),
    new RegExp(
      `Elevation${angles.elevationDegrees.toFixed(2)}°Yaw${angles.yawDegrees.toFixed(2)}°`,
    ),
  );
  return request;
}

/** The pixels of the view that have about this colour. */
async function pixelsOf(colour) {
  const picture = await page.screenshot({
    clip: await page.locator("#canvas").boundingBox(),
    mask: [page.locator("#answer, #labels span, #toast")],
  });
  return page.evaluate(
    async ([base64, colour]) => {
      const image = await createImageBitmap(
        new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]),
      );
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      let count = 0;
      for (let i = 0; i < data.length; i += 4)
        count += colour.every((part, j) => Math.abs(data[i + j] - part) < 12);
      return count;
    },
    [picture.toString("base64"), colour],
  );
}
const [GREEN, RED, YELLOW] = [
  [0x5b, 0xe3, 0xa0],
  [0xff, 0x6b, 0x6b],
  [0xff, 0xd2, 0x4a],
];

test("the ready scenes show what they are about", async () => {
  await settled();
  await expectAimOf("solveIntercept");
  assert.ok((await pixelsOf(GREEN)) > 300);
  assert.equal(await pixelsOf(RED), 0);

  await press("Mortar over a wall");
  await expectAimOf("solveIntercept");
  assert.match(await text("#labels"), /^Blocked by obstacle 0 after/);
  assert.ok((await pixelsOf(RED)) > 100);

  await press("Out of reach");
  const { nearMiss } = solver.solveIntercept(await scene());
  assert.equal(await text("#labels"), `Misses by ${Number(nearMiss.distance.toPrecision(3))}`);
  assert.ok((await pixelsOf(YELLOW)) > 300);

  await press("Path");
  assert.ok((await expectAimOf("solveIntercept")).target.path);

  await press("Dodger");
  const { hitChance } = solver.maximizeHitChance(await expectAimOf("maximizeHitChance"));
  const [, hits, drawn] = /hits (\d+) of the (\d+) futures/.exec(await text("#notes"));
  // Three standard errors: the page's futures are like the solver's.
  assert.ok(
    Math.abs(hits / drawn - hitChance) < 3 * Math.sqrt((hitChance * (1 - hitChance)) / drawn),
    `${hits} and ${hitChance}`,
  );

  await press("Grenade round a corner");
  const { world, shooter, weapon, target } = await expectAimOf("solveBounce");
  assert.match(await text("#figures"), /^Bounces[1-9]/);
  assert.notEqual(
    solver.solveIntercept({ world, shooter, weapon: { ...weapon, projectile: {} }, target })
      .outcome,
    "OUTCOME_HIT",
  );
});

test("the aim follows a drag of the shooter, the target and its velocity", async () => {
  await press("Lead");
  for (const [name, read] of [
    ["Shooter", (request) => request.shooter.position],
    ["Target", (request) => request.target.position],
    ["Velocity", (request) => request.target.velocity],
  ]) {
    const [before, figures, box] = [
      read(await scene()),
      await text("#figures"),
      await button(name).boundingBox(),
    ];
    await page.mouse.move(box.x + 14, box.y + 14);
    await page.mouse.down();
    await page.mouse.move(box.x - 16, box.y + 24, { steps: 2 });
    await settled();
    assert.notEqual(await text("#figures"), figures, "before the button is let go");
    await page.mouse.up();
    const moved = await button(name).boundingBox();
    assert.ok(
      Math.hypot(moved.x - box.x + 30, moved.y - box.y - 10) < 3,
      `${name} stays under the pointer`,
    );
    assert.equal(read(await expectAimOf("solveIntercept")).y, before.y);
  }
});

test("the keyboard moves handles, sets the weapon, engine, wind and cover, and plays", async () => {
  await press("Lead");
  await page.locator("#canvas").focus();
  for (const key of ["Tab", "Tab", "ArrowRight", "PageUp"]) await page.keyboard.press(key);
  await page.getByLabel("Muzzle speed", { exact: true }).press("ArrowUp");
  await page.getByLabel("Wind y").pressSequentially("-2.5");
  await page.getByLabel("Engine").pressSequentially("Bul");
  await button("Add a wall").press("Enter");
  await settled();
  const { world, weapon, target } = await expectAimOf("solveIntercept");
  assert.deepEqual(target.position, { x: 43, y: 2, z: -6 });
  assert.deepEqual(
    [weapon.muzzleSpeed, world.wind.y, world.stepping.integrator],
    [29, -2.5, "INTEGRATOR_BULLET"],
  );
  assert.match(await text("#labels"), /Blocked by obstacle 0/);
  await button("Remove obstacle 0").press("Enter");
  await settled();
  assert.match(await text("#labels"), /^Wind [\d.]+$/);

  const still = await page.locator("#canvas").screenshot();
  await button("Play").press("Space");
  await shows("#clock", `${solver.solveIntercept(await scene()).aims[0].flightTime.toFixed(2)} s`);
  assert.notDeepEqual(await page.locator("#canvas").screenshot(), still);
});

test("each call can be asked of one scene", async () => {
  await press("Lead");
  for (const call of ["lob", "hitChance", "bounce", "intercept", "trajectory"]) {
    await page.getByLabel("Ask for").selectOption(call);
    await settled();
    assert.equal(await text("#error"), "", call);
    assert.equal(await text("#outcome"), call === "trajectory" ? "Ended by target" : "Hit", call);
  }
});

test("a bad request shows the solver's message as text, and keeps the scene", async () => {
  await press("Path");
  const before = [await scene(), await text("#figures")];
  const bad = [
    [{ ...LEAD, weapon: { muzzleSpeed: -1 } }, /^weapon\.muzzle_speed is -1; it must be from/],
    [{ ...LEAD, "<img/src=x>": 1 }, /^"<img\/src=x>" is not a field of/],
    ["{ nonsense", /no request in JSON/],
    [
      { world: LEAD.world, groups: [{ weapon: LEAD.weapon, targetPositions: [1, 2] }] },
      /^groups\[0\]\.target_positions holds 2 values/,
    ],
    [`grpcurl -H "authorization: Bearer \${TOKEN}" -d '{"wrld": 1}'`, /wrld/],
    [[["empty.level", []]], /^level\.data is empty/],
    ["null", /^request is null/],
    [`${URL}#scene=!`, /link is damaged/],
    [[["town.level", [1, 2, 3]]], /^level\.data is damaged/],
    [[["1-refused-SolveLobRequest.binpb", [0x0a, 9]]], /^world is damaged/],
  ];
  for (const [content, message] of bad) {
    await give(content);
    assert.match(await text("#error"), message);
  }
  await page.getByLabel("Highest elevation, °").fill("100");
  await shows("#error", "weapon.max_elevation_degrees is 100");
  assert.deepEqual([await scene(), await text("#figures")], before);
  assert.equal(await page.locator("img").count(), 0);
});

test("a scene with a level comes back from its JSON, its command and its link", async () => {
  await give({ ...LEAD, leastSpeed: {} });
  await give([["wall.level", encodeMessage("Level", wall(20))]]);
  assert.match(await text("#labels"), /Blocked by the level/);
  const original = await expectAimOf("solveLob");
  const [json, command, link] = [await copy("JSON"), await copy("grpcurl"), await copy("link")];
  const sent = execFileSync("bash", ["-c", `grpcurl() { echo "$*"; cat; }\n${command}`], {
    encoding: "utf8",
  });
  assert.equal(
    sent,
    `-plaintext -d @ 127.0.0.1:50051 vorhalt.v1.AimingService/SolveLob\n${json}\n`,
  );
  for (const form of [json, command]) {
    await give(LEAD);
    await give(form);
    assert.deepEqual(await scene(), original);
  }
  await page.goto("about:blank");
  await page.goto(link);
  await shows("#labels", "Blocked by the level");
  assert.deepEqual(await scene(), original);
});

test("a captured batch asks for its level, and opens at the shot without an aim", async () => {
  const level = solver.addLevel(wall(90));
  const batch = {
    world: { ...LEAD.world, level },
    groups: [{ weapon: LEAD.weapon, targetPositions: [9, 0, 0, 60, 0, 0], charges: [1, 0.9] }],
    calls: [{ lob: { target: { position: { z: 9 } }, flightTime: 2 } }],
  };
  await give([
    [
      "20260101T000000.000Z-000001-slow-StreamInterceptsRequest.binpb",
      encodeMessage("StreamInterceptsRequest", { batch }),
    ],
  ]);
  assert.match(await text("#error"), new RegExp(`${level.id}.*Open its .level file`));
  await give([["high.level", encodeMessage("Level", wall(90))]]);
  assert.deepEqual(
    [await text("#outcome"), await text("#shot-place")],
    ["Blocked", "of 3: groups[0], row 1"],
  );
  assert.equal((await scene()).weapon.charge, 0.9);
  await page.locator("#shot").fill("2");
  await settled();
  assert.equal((await expectAimOf("solveLob")).flightTime, 2);
});

test("it fits a narrow window, and opens every known case there", async () => {
  await page.setViewportSize({ width: 320, height: 560 });
  await press("Mortar over a wall");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  const view = await page.locator("#canvas").boundingBox();
  for (const name of ["Shooter", "Target"]) {
    const { x, y } = await button(name).boundingBox();
    assert.ok(x > 0 && x < 300 && y > view.y && y < view.y + view.height, name);
  }
  for (const { name, call, request } of CASE_FILES.flatMap(casesIn)) {
    await give(request);
    const { outcome, endedBy } = solver[callOf(call)](request);
    const expected = outcome?.replace("OUTCOME_", "") ?? endedBy.replace("FLIGHT_END", "ENDED_BY");
    const shown = await page.evaluate(() =>
      ["error", "outcome"].map((id) => document.getElementById(id).textContent),
    );
    assert.deepEqual([shown[0], shown[1].toUpperCase().replaceAll(" ", "_")], ["", expected], name);
  }
});
