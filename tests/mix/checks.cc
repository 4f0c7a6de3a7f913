#include "tests/mix/checks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "tests/level/judge.h"
#include "tests/level/reference_turret.h"
#include "tests/mix/reworded.h"
#include "tests/mix/transforms.h"
#include "tests/support/describe.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

// Two solves of one arc, each within the tolerance, in seconds or radians.
constexpr double kSameArc = 2e-3;

// A turret takes the first launch of an arc, at which cover may be in the way.
bool HasLaunchBy(double time, const std::vector<Aim>& aims,
                 const std::vector<RuledOutAim>& ruled_out) {
  const auto in_time = [&](const Aim& aim) { return aim.launch_time <= time + 0.02; };
  return std::ranges::any_of(aims, in_time) ||
         std::ranges::any_of(
             ruled_out, [&](const RuledOutAim& one) { return one.impact && in_time(one.aim); });
}

bool IsSameArc(const Aim& a, const Aim& b) {
  return std::abs(a.flight_time - b.flight_time) < kSameArc &&
         Distance(a.direction, b.direction) < kSameArc;
}

// Whether an aim starts within rounding of a surface, other than by being planted right on it. What
// counts as rounding depends on the coordinates, so such a scene cannot be moved.
bool HangsOnRounding(const MixedScene& mixed, const InterceptAnswer& answer) {
  const auto hangs = [&](const Aim& aim) {
    const bool planted = aim.launch_time == mixed.aim.launch_time && IsSameArc(aim, mixed.aim);
    return !planted && FlownShot(mixed.scene, aim).Rounding() > 0;
  };
  return mixed.rounded || std::ranges::any_of(answer.aims, hangs) ||
         std::ranges::any_of(answer.ruled_out, hangs, &RuledOutAim::aim);
}

// A ball that starts against cover may come nearer to it by the allowance for rounding, and no
// more.
bool IsStoppedAtOnce(const InterceptAnswer& answer) {
  return std::ranges::any_of(answer.ruled_out, [](const RuledOutAim& one) {
    return one.impact && one.impact->time > 0 && one.impact->time < 3e-4;
  });
}

// A body that has stopped at a wall touches it in one point. A shot from behind the wall at that
// very point meets both at once, so either verdict on it is within the tolerance.
bool HitsAPartThroughATie(const Scene& scene, const InterceptAnswer& answer) {
  if (!scene.target.any_part || answer.aims.empty()) return false;
  const FlownShot shot(scene, answer.aims[0]);
  const double margin = kAimTolerance * shot.path_length();
  const auto contact = shot.FirstContact(answer.aims[0].flight_time, margin);
  return contact &&
         shot.DistanceToTarget(contact->time) <
             scene.target.radius + scene.weapon.projectile.radius + 2 * margin &&
         FaultOfAim(scene, answer.aims[0]).empty();
}

// Another part may go before the planted one, so only the outcome is known.
std::string FaultOfPlantedPart(const MixedScene& mixed, const InterceptAnswer& all) {
  const Weapon& weapon = mixed.scene.weapon;
  const std::string fault = "the planted part is lost, with " + Describe(all.outcome);
  if (HasTurret(weapon)) {
    return Unless(!mixed.usable || !mixed.aim.aim_point || all.outcome == Outcome::kHit ||
                      all.outcome == Outcome::kBlocked,
                  fault);
  }
  // The search for any part may overlook a narrow one, and limits can leave it as narrow as they
  // like.
  const bool limited =
      weapon.min_elevation_degrees || weapon.max_elevation_degrees || weapon.min_yaw_degrees;
  const bool findable = mixed.usable && (mixed.aim.aim_point || (mixed.roomy && !limited));
  return Unless(findable ? all.outcome == Outcome::kHit : all.outcome != Outcome::kOutOfReach,
                fault);
}

// Solves for each aim point as a target of its own. The earliest aim must go before every one of
// those: by the number of its arc, and then by that of its point.
std::string FaultOfOrder(const MixedScene& mixed, const Scene& scene, const Aim& earliest) {
  // A body's floor does not move along with the point.
  if (HasTurret(scene.weapon) || mixed.body_height) return "";
  std::optional<std::pair<std::ptrdiff_t, int>> best;
  std::optional<std::pair<std::ptrdiff_t, int>> chosen;
  for (int point = 0; point < std::ssize(scene.target.aim_points); ++point) {
    Scene alone = AtPoint(scene.target.aim_points[point], scene);
    alone.target.radius = 0;
    alone.selection = Selection::kAll;
    const InterceptAnswer answer = Reworded(alone, mixed).Solve();
    const auto place_of = [&](const Aim& aim) {
      const auto is_before = [&](const Aim& other) {
        return other.flight_time < aim.flight_time && !IsSameArc(other, aim);
      };
      return std::pair(std::ranges::count_if(answer.aims, is_before) +
                           std::ranges::count_if(answer.ruled_out, is_before, &RuledOutAim::aim),
                       point);
    };
    if (point == earliest.aim_point) chosen = place_of(earliest);
    if (!answer.aims.empty() && (!best || place_of(answer.aims[0]) < *best))
      best = place_of(answer.aims[0]);
  }
  // Any part comes after the aim points of the direct shot.
  return Unless(!best || (chosen ? *chosen <= *best : best->first > 0),
                "a better aim point is passed over");
}

std::string FaultOfPlanted(const MixedScene& mixed, const InterceptAnswer& all) {
  const Aim& planted = mixed.aim;
  if (HasParts(mixed.scene.target)) return FaultOfPlantedPart(mixed, all);
  if (HasTurret(mixed.scene.weapon)) {
    return Unless(!mixed.usable || HasLaunchBy(planted.launch_time, all.aims, all.ruled_out),
                  "the turret overlooks the planted chance");
  }
  const auto is_planted = [&](const Aim& aim) { return IsSameArc(aim, planted); };
  const bool ruled_out = std::ranges::any_of(all.ruled_out, is_planted, &RuledOutAim::aim);
  return Unless(std::ranges::any_of(all.aims, is_planted) || (ruled_out && !mixed.usable),
                ruled_out ? "the planted shot is ruled out" : "the planted shot is lost");
}

// Takes a part of the ball's radius as clearance instead. The aims must then be those of the whole
// ball that the smaller ball has too.
std::string FaultOfClearance(Random& random, const MixedScene& mixed, Scene scene) {
  // The ground meets the centre of the whole ball, and a turret weighs its arcs against each other.
  scene.world.ground_height.reset();
  if (scene.weapon.projectile.radius == 0 || HasTurret(scene.weapon)) return "";
  // The target's radius also sets where a body stops, and which parts there are.
  if (mixed.body_height || HasParts(scene.target)) return "";
  scene.selection = Selection::kAll;
  const auto aims = [&] { return Reworded(scene, mixed).Solve().aims; };
  std::vector<Aim> expected = aims();
  const double clearance = scene.weapon.projectile.radius * random.OneOf({0.5, 1.0});
  scene.weapon.projectile.radius -= clearance;
  scene.target.radius += clearance;
  const std::vector<Aim> small = aims();
  std::erase_if(expected, [&](const Aim& aim) { return std::ranges::count(small, aim) == 0; });
  scene.weapon.clearance = clearance;
  return Unless(aims() == expected, "clearance differs from a larger ball");
}

// The figure that the shape of this index has for the aim. Shape 4 is the least speed, and has
// none.
std::optional<double> FigureOf(const Scene& scene, const Aim& aim, int shape, double least_drop) {
  const double elevation = Compass(scene.world).AnglesOf(aim.direction).elevation_degrees;
  if (shape == 0) return aim.flight_time;
  if (shape == 1) return aim.muzzle_speed * std::cos(elevation * kDegree);
  if (shape == 4 || scene.world.gravity == Vec3{}) return std::nullopt;
  return shape == 2 ? elevation : ApexOf(scene, aim, least_drop);
}

LobShape ShapeOf(int shape, double figure) {
  const std::array<LobShape, 4> shapes = {LobFlightTime{figure}, LobHorizontalSpeed{figure},
                                          LobElevation{figure}, LobApexHeight{figure}};
  return shapes.at(shape);
}

// At an extreme of a shape, a whole stretch of throws has it to within the tolerance. Two throws of
// one shape are on such a stretch if the one halfway between them hits too.
bool AreOneThrow(const Scene& scene, const Aim& a, const Aim& b) {
  const Vec3 velocity = (a.direction * a.muzzle_speed + b.direction * b.muzzle_speed) / 2;
  Aim halfway = a;
  halfway.direction = Unit(velocity);
  halfway.muzzle_speed = Length(velocity);
  halfway.flight_time = (a.flight_time + b.flight_time) / 2;
  const FlownShot shot(scene, halfway);
  return shot.DistanceToTarget(halfway.flight_time) < kAimTolerance * shot.path_length();
}

bool HasTightLimit(const MixedScene& mixed) {
  const Scene& scene = mixed.scene;
  const Vec3 on_hull =
      RotateBack(HullAt(scene.shooter, mixed.aim.launch_time), mixed.aim.direction);
  return DegreesBeyondLimits(scene.weapon, Compass(scene.world).AnglesOf(on_hull)) > -0.01;
}

}  // namespace

Finding CheckIntercept(Random& random, const MixedScene& mixed) {
  Scene scene = mixed.scene;
  scene.skip_near_miss = true;
  scene.selection = Selection::kAll;
  const InterceptAnswer all = Reworded(scene, mixed).Solve();
  if (all.outcome == Outcome::kUndecided || all.incomplete) return {"", Outcome::kUndecided};
  if (all.outcome == Outcome::kPointBlank) return {FaultOfAnswer(scene, all), all.outcome};
  std::string fault = FaultOfAnswer(scene, all) + FaultOfPlanted(mixed, all);

  const bool earliest = random.Chance(0.7);
  scene.selection = earliest ? Selection::kEarliest : Selection::kLatest;
  const InterceptAnswer one = Reworded(scene, mixed).Solve();
  if (one.outcome == Outcome::kUndecided) return {fault, one.outcome};
  fault += Unless(one.outcome == all.outcome, "the selection changes the outcome");
  if (!one.aims.empty() && !all.aims.empty()) {
    // The latest counts each part's arcs from its last, and parts may differ in how many they have.
    fault += Unless(one.aims[0] == (earliest ? all.aims.front() : all.aims.back()) ||
                        (!earliest && HasParts(scene.target)),
                    "the selected aim is not at its end of all aims");
    if (HasParts(scene.target))
      fault += earliest ? FaultOfOrder(mixed, scene, one.aims[0]) : FaultOfAim(scene, one.aims[0]);
    fault += Unless(Simulated(ReplayOf(Reworded(scene, mixed).scene(), one.aims[0])).ended_by ==
                        FlightEnd::kTarget,
                    "the replay does not end on the target");
  }
  fault += FaultOfRow(Reworded(scene, mixed).scene(), one);
  if (random.Chance(0.2)) fault += FaultOfClearance(random, mixed, scene);
  InterceptAnswer moved;
  if (scene.world.planar) {
    const Scene noisy = WithNoiseInZ(random, scene);
    fault +=
        Unless(Reworded(noisy, mixed).Solve().aims == one.aims, "rounding in z changes the aim") +
        FaultOfRow(Reworded(noisy, mixed).scene(), one);
  }
  if (!HangsOnRounding(mixed, one)) {
    const Scene transformed = Transformed(random, scene);
    moved = Reworded(transformed, mixed).Solve();
    const bool tie =
        mixed.body_height &&
        ((moved.outcome == Outcome::kBlocked && HitsAPartThroughATie(scene, one)) ||
         (one.outcome == Outcome::kBlocked && HitsAPartThroughATie(transformed, moved)));
    fault += Unless(moved.outcome == one.outcome || moved.outcome == Outcome::kUndecided ||
                        IsStoppedAtOnce(one) || IsStoppedAtOnce(moved) || tie,
                    "a transformed scene has " + Describe(moved.outcome));
  }
  if (fault.empty()) return {"", all.outcome};
  return {
      fault, all.outcome,
      "all: " + Describe(all) + "\none: " + Describe(one) + "\ntransformed: " + Describe(moved)};
}

Finding CheckLob(Random& random, const MixedScene& mixed) {
  Scene scene = mixed.scene;
  const Aim& planted = mixed.aim;
  Weapon& weapon = scene.weapon;
  weapon.charge = 1;
  weapon.muzzle_speed = planted.muzzle_speed * random.OneOf({0.0, 1.01, 2.0});
  if (const double cap = FlightRules(scene.world, weapon.projectile).max_speed; cap > 0) {
    weapon.muzzle_speed = std::min(weapon.muzzle_speed, cap);
  }
  const int shape = random.Integer(0, 4);
  const std::optional<double> figure = FigureOf(scene, planted, shape, 0.1);
  const bool latest = figure && random.Chance(0.3);
  scene.selection = latest ? Selection::kLatest : Selection::kEarliest;
  const LobAnswer answer =
      Reworded(scene, mixed).Lob(figure ? ShapeOf(shape, figure.value_or(0)) : LobLeastSpeed{});
  if (answer.outcome == Outcome::kUndecided || answer.outcome == Outcome::kPointBlank) {
    return {"", answer.outcome};
  }

  std::string fault;
  for (const RuledOutAim& one : answer.ruled_out) fault += FaultOfRuledOut(scene, one);
  const bool turret = HasTurret(weapon);
  if (answer.aim) {
    const Aim& aim = *answer.aim;
    fault +=
        FaultOfAim(scene, aim) + Unless(aim.muzzle_speed <= answer.max_muzzle_speed, "too fast");
    if (figure) {
      const std::array sizes = {0.0, aim.muzzle_speed, 1 / kDegree,
                                FlownShot(scene, aim).path_length()};
      const double found = FigureOf(scene, aim, shape, -1).value_or(-1e9);
      fault += Unless(std::abs(found - figure.value_or(0)) <= kContactTolerance * sizes.at(shape),
                      "has another shape");
    }
  }
  // A shape and a limit that both fix the throw agree only as far as the figures are exact.
  const bool overdetermined = figure && HasTightLimit(mixed) && mixed.rounded;
  // An opening for a throw of least speed is found only if it is not too narrow.
  const bool findable =
      mixed.usable && !overdetermined && (figure || mixed.roomy) && !scene.target.any_part;
  const bool same_point = answer.aim && answer.aim->aim_point == planted.aim_point;
  if (findable && turret) {
    // The 20 ms were made sure of for the weapon's speed, and a lob's chance may be shorter.
    fault += Unless(answer.outcome != Outcome::kOutOfReach, "the turret's throw is lost");
  } else if (findable && !answer.aim) {
    fault += "the planted throw is lost, with " + Describe(answer.outcome) + "; ";
  } else if (findable && answer.aim && same_point && figure) {
    fault +=
        Unless((answer.aim->flight_time - planted.flight_time) * (latest ? -1 : 1) < kSameArc ||
                   AreOneThrow(scene, *answer.aim, planted),
               "the planted throw is passed over");
  } else if (findable && answer.aim && same_point) {
    fault += Unless(answer.aim->muzzle_speed < 1.001 * planted.muzzle_speed,
                    "the planted throw is slower");
  }
  if (fault.empty()) return {"", answer.outcome};
  InterceptAnswer as_intercept = {.outcome = answer.outcome, .ruled_out = answer.ruled_out};
  if (answer.aim) as_intercept.aims = {*answer.aim};
  return {"shape " + std::to_string(figure ? shape : 4) + ": " + fault, answer.outcome,
          "up to " + Describe(answer.max_muzzle_speed) + ": " + Describe(as_intercept)};
}

Finding CheckNearMiss(Random& random, const MixedScene& mixed) {
  Scene scene = mixed.scene;
  scene.weapon.muzzle_speed *= random.Uniform(0.3, 0.8);
  const InterceptAnswer answer = Reworded(scene, mixed).Solve();
  if (answer.outcome == Outcome::kUndecided) return {"", answer.outcome};
  // A mesh has a body's floor and wall in floats. That counts where the flight is very short.
  const double target_error = mixed.body_height ? 2e-7 * Length(scene.target.position) : 0;
  std::string fault = FaultOfAnswer(scene, answer, target_error);
  if (!answer.near_miss) return {fault, answer.outcome};
  const std::optional<double>& required = answer.near_miss->required_muzzle_speed;
  if (mixed.usable && mixed.roomy && !HasTurret(scene.weapon)) {
    fault += Unless(required && *required < 1.001 * mixed.aim.muzzle_speed,
                    "the required speed is " + Describe(required.value_or(-1)));
  }
  if (required) {
    scene.weapon.muzzle_speed = *required / scene.weapon.charge;
    scene.skip_near_miss = true;
    const InterceptAnswer again = Reworded(scene, mixed).Solve();
    fault += Unless(again.outcome == Outcome::kHit,
                    "the required speed gives " + Describe(again.outcome));
    fault += FaultOfAnswer(scene, again);
  }
  return {fault, answer.outcome};
}

Finding CheckPursuit(Random& random, const MixedScene& mixed) {
  Scene scene = mixed.scene;
  scene.skip_near_miss = true;
  auto& [world, shooter, weapon, target, selection, skip_near_miss] = scene;
  if (!HasTurret(weapon)) AddTurret(random, scene);
  const double tick = random.OneOf({1.0 / 60, 1.0 / 30, 0.1});
  const auto turned = [&](double from, double turn, const std::optional<double>& rate) {
    return from + (rate ? std::clamp(turn, -*rate * tick, *rate * tick) : turn);
  };
  InterceptAnswer answer = Reworded(scene, mixed).Solve();
  const Outcome first = answer.outcome;
  while (answer.outcome == Outcome::kHit && answer.aims[0].launch_time > tick) {
    const Aim promised = answer.aims[0];
    Angles& present = shooter.present_aim;
    const double middle = weapon.min_yaw_degrees
                              ? (*weapon.min_yaw_degrees + weapon.max_yaw_degrees.value_or(180)) / 2
                              : present.yaw_degrees;
    const double yaw = middle + std::remainder(promised.hull_angles.yaw_degrees - middle, 360);
    present = {
        turned(present.elevation_degrees,
               promised.hull_angles.elevation_degrees - present.elevation_degrees,
               weapon.elevation_degrees_per_second),
        turned(present.yaw_degrees, yaw - present.yaw_degrees, weapon.yaw_degrees_per_second)};
    if (!weapon.min_yaw_degrees) present.yaw_degrees = std::remainder(present.yaw_degrees, 360);
    weapon.fire_delay = std::max(0.0, weapon.fire_delay - tick);
    shooter.position = shooter.position + shooter.velocity * tick;
    target.position = TargetAt(target, tick);
    target.velocity = target.velocity + target.acceleration * tick;
    Move(tick, world.obstacles);

    answer = Reworded(scene, mixed).Solve();
    if (answer.outcome == Outcome::kUndecided || answer.outcome == Outcome::kPointBlank) {
      return {"", answer.outcome};
    }
    // Another arc may go first only if its flight is shorter.
    const bool kept = answer.outcome == Outcome::kHit &&
                      (answer.aims[0].launch_time < promised.launch_time - tick + kSameArc ||
                       answer.aims[0].flight_time < promised.flight_time - kSameArc);
    if (!kept) {
      return {"loses the shot that was promised for " + Describe(promised.launch_time) +
                  " s, with " + Describe(answer.outcome),
              first,
              Describe(scene) + "\n" + Describe(InterceptAnswer{.aims = {promised}}) + "\n" +
                  Describe(answer)};
    }
  }
  return {"", first};
}

}  // namespace vorhalt::test
