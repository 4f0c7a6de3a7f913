import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import * as grpc from "@grpc/grpc-js";
import { decodeMessage, encodeMessage, loadSolver } from "vorhalt";
import { createClient } from "vorhalt/client";
import {
  callOf,
  casesIn,
  eventually,
  LEAD,
  pathOf,
  startServer,
  temporaryFolder,
  wall,
} from "./support.js";

const solver = await loadSolver();
const level = solver.addLevel(wall());
/** So long that a healthy server is never late, even on a busy machine. */
const PATIENT = { timeoutMs: 30_000 };

async function connect(t, server, options = {}) {
  const client = await createClient({ server, timeoutMs: 10_000, maxBackoffMs: 100, ...options });
  t.after(() => client.close());
  client.addLevel(wall());
  return client;
}

let ticks = 0;
function nextBatch() {
  const targetPositions = Float64Array.from({ length: 300 }, (_, i) => 45 * Math.sin(i + ticks));
  const groups = [{ weapon: LEAD.weapon, targetPositions, includeLaunchState: true }];
  const calls = [{ lob: { target: LEAD.target, leastSpeed: {} } }, { lob: {} }];
  return { tick: ++ticks, world: { ...LEAD.world, level }, groups, calls };
}

/** Plays a tick, checks its bits, and returns who answered. */
async function tick(client, options = PATIENT) {
  const batch = nextBatch();
  const expected = solver.solveInterceptBatch(batch);
  const pending = client.solveInterceptBatch(batch, options);
  batch.groups[0].targetPositions.fill(0);
  batch.groups.length = 0;
  const { reply, source } = await pending;
  assert.deepEqual(reply, expected);
  return source;
}

const untilSource = (client, source, options) =>
  eventually(async () => (await tick(client, options)) === source);

/** A service that answers each batch with what `answer` returns or throws. */
async function startMock(t, answer) {
  const server = new grpc.Server();
  const same = (data) => data;
  const handle = async ({ request }, done) => {
    try {
      const reply = await answer(decodeMessage("SolveInterceptBatchRequest", request));
      done(
        null,
        Buffer.from(
          reply instanceof Uint8Array ? reply : encodeMessage("SolveInterceptBatchResponse", reply),
        ),
      );
    } catch (status) {
      done(status);
    }
  };
  server.register("/vorhalt.v1.AimingService/SolveInterceptBatch", handle, same, same, "unary");
  const port = await promisify(server.bindAsync.bind(server))(
    "127.0.0.1:0",
    grpc.ServerCredentials.createInsecure(),
  );
  t.after(() => server.forceShutdown());
  return `127.0.0.1:${port}`;
}

test("the service answers ticks and single calls, in a level that it is sent", async (t) => {
  const client = await connect(t, (await startServer(t)).address);
  assert.deepEqual(
    await Promise.all([tick(client), tick(client), tick(client)]),
    Array(3).fill("service"),
  );
  // This level fits only worlds with Z up, so its upload must be in one.
  const upright = { obstacles: [{ sphere: { center: { x: 30, z: 5 }, radius: 4 } }], up: { z: 1 } };
  solver.addLevel(upright);
  const request = { ...LEAD, world: { gravity: { z: -9.81 }, level: client.addLevel(upright) } };
  const cases = [{ call: "SolveIntercept", request }, ...casesIn("ordinary")];
  for (const { call, request } of cases) {
    const answer = await client[callOf(call)](request, PATIENT);
    assert.deepEqual(answer, { source: "service", reply: solver[callOf(call)](request) });
  }
  const quiet = { local: 0, late: 0, unavailable: 0, refused: 0, overruns: 0, lastFailure: "" };
  assert.deepEqual(client.stats(), { service: 3 + cases.length, ...quiet });

  await assert.rejects(client.solveIntercept({ ...LEAD, weapon: {} }), {
    name: "VorhaltError",
    field: "weapon.muzzle_speed",
  });
  await assert.rejects(client.solveInterceptBatch({ world: {} }), { field: "world.gravity" });
  client.close();
  assert.equal(await tick(client), "unavailable");
});

test("without a server it solves in process", async (t) => {
  assert.equal(await tick(await connect(t, undefined)), "local");
});

test("a frozen server's ticks are late, then it is not waited for, and then it is used again", async (t) => {
  const server = await startServer(t);
  const client = await connect(t, server.address);
  assert.equal(await tick(client), "service");
  server.signal("SIGSTOP");
  await untilSource(client, "late", { timeoutMs: 30 });
  await untilSource(client, "unavailable", { timeoutMs: 30 });
  assert.match(client.stats().lastFailure, /no answer from 127/);
  server.signal("SIGCONT");
  await untilSource(client, "service");
});

test("a server that restarts gets the level again", async (t) => {
  const first = await startServer(t);
  const client = await connect(t, first.address);
  assert.equal(await tick(client), "service");
  await first.stop();
  assert.equal(await tick(client), "unavailable");
  await startServer(t, [], first.address);
  await untilSource(client, "service");
  assert.equal(client.stats().refused, 0);
});

for (const signal of ["SIGSTOP", "SIGKILL", "SIGTERM"]) {
  test(`it moves to another replica after ${signal}`, async (t) => {
    const [first, second] = [await startServer(t), await startServer(t)];
    // So that it is known which one the client starts with.
    second.signal("SIGSTOP");
    const client = await connect(t, `ipv4:${first.address},${second.address}`);
    assert.equal(await tick(client), "service");
    second.signal("SIGCONT");
    if (signal === "SIGSTOP") first.signal(signal);
    else await first.stop(signal);
    await untilSource(client, "service", { timeoutMs: 200 });
  });
}

test("TLS and tokens", async (t) => {
  const folder = temporaryFolder(t);
  const file = (name) => join(folder, name);
  execFileSync(pathOf("tests/server/certificates.sh"), [folder, "server"], { stdio: "pipe" });
  const secret = "s".repeat(32);
  writeFileSync(file("tokens"), secret);
  const { address } = await startServer(t, [
    `--tls_cert_file=${file("server.pem")}`,
    `--tls_key_file=${file("server.key")}`,
    `--token_file=${file("tokens")}`,
  ]);
  let token = "w".repeat(32);
  const client = await connect(t, address, {
    credentials: grpc.credentials.createSsl(readFileSync(file("server-ca.pem"))),
    channelOptions: { "grpc.ssl_target_name_override": "localhost" },
    token: () => token,
  });
  assert.equal(await tick(client), "refused");
  assert.match(client.stats().lastFailure, /^UNAUTHENTICATED/);
  token = "two\nlines";
  assert.equal(await tick(client), "refused");
  assert.doesNotMatch(client.stats().lastFailure, /lines/);
  token = `${secret}\n`;
  assert.equal(await tick(client), "service");
});

test("bad options are refused by name", async (t) => {
  const address = await startMock(t, () => ({}));
  await assert.rejects(createClient({ sever: address }), { message: /^options holds "sever"/ });
  await assert.rejects(createClient({ timeoutMs: -1 }), { field: "timeoutMs" });
  // This spelling of loopback is not known as one.
  await assert.rejects(
    createClient({ server: `ipv6:[::ffff:127.0.0.1]:${address.split(":")[1]}`, token: "t" }),
    { field: "token" },
  );
  await assert.rejects((await createClient()).solveIntercept(LEAD, { timeout: 5 }), {
    message: /"timeout"/,
  });
});

test("a reply that does not answer the batch is not used", async (t) => {
  const unknown = {
    code: 3,
    message: "groups[0].weapon.#17 is not a field of vorhalt.v1.Weapon in vorhalt 0.0.1",
  };
  const faults = [
    [(reply) => ({ ...reply, tick: 0 }), /does not fit/],
    [(reply) => ({ ...reply, calls: [] }), /does not fit/],
    [(reply) => ({ ...reply, groups: [{ ...reply.groups[0], directions: [1] }] }), /does not fit/],
    [(reply) => ({ ...reply, groups: [{ error: unknown }] }), /#17 is not a field/],
    [() => Uint8Array.of(0xff), /damaged/],
  ];
  let spoil;
  const client = await connect(
    t,
    await startMock(t, (batch) => spoil(solver.solveInterceptBatch(batch))),
  );
  for (const [fault, reason] of faults) {
    spoil = fault;
    assert.equal(await tick(client), "refused");
    assert.match(client.stats().lastFailure, reason);
  }
  spoil = (reply) => reply;
  assert.equal(await tick(client), "service");
});

test("it backs off from an overloaded server for as long as that asks", async (t) => {
  let calls = 0;
  const metadata = new grpc.Metadata();
  metadata.set("grpc-retry-pushback-ms", "600000");
  const address = await startMock(t, () => {
    calls++;
    throw {
      code: grpc.status.RESOURCE_EXHAUSTED,
      details: "the server is overloaded: queue",
      metadata,
    };
  });
  const client = await connect(t, address, { maxBackoffMs: 600_000 });
  for (let i = 0; i < 5; i++) assert.equal(await tick(client), "refused");
  assert.equal(calls, 1);
});

test("a replica that drops a level gets it once, and then again after a pause", async (t) => {
  const uploads = [];
  const address = await startMock(t, ({ world }) => {
    if (!world.level.data)
      throw {
        code: grpc.status.FAILED_PRECONDITION,
        details: `world.level.id is ${level.id}, a level`,
      };
    uploads.push(performance.now());
    return {};
  });
  const client = await connect(t, address);
  await Promise.all([tick(client), tick(client), tick(client)]);
  assert.match(client.stats().lastFailure, /took but did not keep/);
  await eventually(async () => (await tick(client)) === "refused" && uploads.length >= 2);
  assert.ok(uploads[1] - uploads[0] >= 1000);
});

test("a reply that comes while the fallback is at work is used", async (t) => {
  const throws = Array(400).fill({
    bounce: { ...LEAD, weapon: { muzzleSpeed: 30, projectile: { bounce: {} } } },
  });
  const reply = { calls: throws.map(() => ({ bounce: { hitChance: 0.123 } })) };
  const client = await connect(t, await startMock(t, () => reply));
  // By the core's estimate these take 2 s, so the fallback starts at once.
  const answer = await client.solveInterceptBatch({ calls: throws }, { timeoutMs: 5000 });
  assert.deepEqual([answer.source, answer.reply.calls[0].bounce.hitChance], ["service", 0.123]);
});
