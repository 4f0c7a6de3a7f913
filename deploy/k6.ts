// Single shots at a fixed rate, for those who load their services with k6:
//   k6 run -e SERVER=127.0.0.1:50051 -e RATE=200 -e DURATION=10s deploy/k6.ts
// -e TLS=true and -e TOKEN=... reach a secured server. k6 spends far more on a call than the server
// does, so `vorhalt load` is the one to measure with.
import { check } from "k6";
import grpc from "k6/net/grpc";
import type { Options } from "k6/options";

interface Answer {
  aims?: { flightTime: number; launchVelocity: { x: number; y: number; z: number } }[];
}

export const options: Options = {
  scenarios: {
    shots: {
      executor: "constant-arrival-rate",
      rate: Number(__ENV.RATE ?? 200),
      duration: __ENV.DURATION ?? "10s",
      // Each one starts with a costly reflection call.
      preAllocatedVUs: 4,
      maxVUs: 50,
    },
  },
  thresholds: { checks: ["rate == 1"], grpc_req_duration: ["p(95) < 50"] },
};

const GRAVITY = -9.81;
const client = new grpc.Client();

function shotLands(): boolean {
  const range = 10 + 60 * Math.random();
  const pace = 8 * Math.random();
  const response = client.invoke(
    "vorhalt.v1.AimingService/SolveIntercept",
    {
      world: { gravity: { y: GRAVITY } },
      weapon: { muzzleSpeed: 40 },
      target: { position: { x: range }, velocity: { z: pace } },
    },
    { metadata: __ENV.TOKEN ? { authorization: `Bearer ${__ENV.TOKEN}` } : {} },
  );
  if (response.status !== grpc.StatusOK) return false;
  const aim = (response.message as Answer).aims?.[0];
  if (!aim) return false;
  const { flightTime: t, launchVelocity: v } = aim;
  return Math.hypot(v.x * t - range, v.y * t + (GRAVITY * t * t) / 2, (v.z - pace) * t) < 1e-6;
}

let connected = false;

export default function shoot(): void {
  let landed = false;
  // An exception alone would fail no threshold.
  try {
    if (!connected) {
      const server = __ENV.SERVER ?? "127.0.0.1:50051";
      client.connect(server, { plaintext: __ENV.TLS !== "true", reflect: true, timeout: "5s" });
      connected = true;
    }
    landed = shotLands();
  } finally {
    check(landed, { "the shot lands": (value: boolean) => value });
  }
}
