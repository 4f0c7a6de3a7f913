// The answer in words.
import type * as v1 from "vorhalt";
import { figure } from "./dom.js";
import type { Answer } from "./solve.js";

/** "OUTCOME_OUT_OF_REACH" with the prefix "OUTCOME_" gives "out of reach". */
const lower = (name: string, prefix: string) =>
  name.slice(prefix.length).toLowerCase().replaceAll("_", " ");

const percent = (chance: number) => `${Math.round(100 * chance)}%`;

export function reasonOf({ hindrance, impact }: v1.RuledOutAim): string {
  const reasons: Record<v1.Hindrance, string> = {
    HINDRANCE_UNSPECIFIED: "Ruled out",
    HINDRANCE_MIN_ELEVATION: "Below the weapon's lowest elevation",
    HINDRANCE_MAX_ELEVATION: "Above the weapon's highest elevation",
    HINDRANCE_MIN_YAW: "Outside the weapon's yaw limits",
    HINDRANCE_MAX_YAW: "Outside the weapon's yaw limits",
    HINDRANCE_TURN_RATE: "The turret turns too slowly",
    HINDRANCE_GROUND: "Blocked by the ground",
    HINDRANCE_OBSTACLE: `Blocked by obstacle ${impact?.obstacle}`,
    HINDRANCE_LEVEL: "Blocked by the level",
    HINDRANCE_OWN_BLAST: "The burst would reach the shooter",
  };
  return reasons[hindrance] + (impact ? ` after ${figure(impact.time)} s` : "");
}

type Row = [name: string, value: string];

function rowsOfAim(aim?: v1.Aim): Row[] {
  if (!aim) return [];
  const rows: Row[] = [
    ["Elevation", `${aim.angles.elevationDegrees.toFixed(2)}°`],
    ["Yaw", `${aim.angles.yawDegrees.toFixed(2)}°`],
    ["Muzzle speed", figure(aim.muzzleSpeed)],
    ["Flight time", `${figure(aim.flightTime)} s`],
  ];
  if (aim.launchTime > 0) rows.push(["Launch after", `${figure(aim.launchTime)} s`]);
  if (aim.blastDistance !== undefined) rows.push(["Bursts off by", figure(aim.blastDistance)]);
  return rows;
}

function rowsOf({ call, reply }: Answer): Row[] {
  switch (call) {
    case "intercept": {
      const miss = reply.nearMiss;
      if (!miss) return rowsOfAim(reply.aims[0]);
      const speed = miss.requiredMuzzleSpeed;
      return [
        ["Misses by", figure(miss.distance)],
        ["Speed that hits", speed === undefined ? "none found" : figure(speed)],
        ...rowsOfAim(miss.aim),
      ];
    }
    case "lob":
      return rowsOfAim(reply.aim);
    case "hitChance":
      return [
        ["Hit chance", percent(reply.hitChance)],
        ["With a plain lead", percent(reply.interceptHitChance)],
        ["Motion", lower(reply.motionBasis, "MOTION_BASIS_")],
        ...rowsOfAim(reply.aim),
      ];
    case "bounce":
      if (reply.closest)
        return [["Misses by", figure(reply.closestDistance)], ...rowsOfAim(reply.closest)];
      if (!reply.aim) return [];
      return [
        ["Bounces", String(reply.bounces.length)],
        ["Hit chance", percent(reply.hitChance)],
        ...rowsOfAim(reply.aim),
      ];
    case "trajectory": {
      const rows: Row[] = [["Flight time", `${figure(reply.end.time)} s`]];
      if (reply.bounces.length > 0) rows.push(["Bounces", String(reply.bounces.length)]);
      if (reply.closestApproach)
        rows.push(["Closest approach", figure(reply.closestApproach.distance)]);
      return rows;
    }
  }
}

export function describe(answer: Answer): {
  title: string;
  isHit: boolean;
  rows: Row[];
  notes: string[];
} {
  const { call, reply } = answer;
  const title =
    call === "trajectory"
      ? `ended by ${lower(reply.endedBy, "FLIGHT_END_")}`
      : lower(reply.outcome, "OUTCOME_");
  const notes =
    "ruledOut" in reply
      ? reply.ruledOut
          .slice(0, 4)
          .map((entry) => `At ${entry.aim.angles.elevationDegrees.toFixed(1)}°: ${reasonOf(entry)}`)
      : [];
  if (call === "hitChance" && /STRAIGHT|PERIODIC|IRREGULAR/.test(reply.motionBasis)) {
    notes.push("Its futures are learnt from the grey trail, and are not drawn.");
  }
  return {
    title: title[0].toUpperCase() + title.slice(1),
    isHit: ["hit", "point blank", "ended by target"].includes(title),
    rows: rowsOf(answer),
    notes,
  };
}
