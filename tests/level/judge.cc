#include "tests/level/judge.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <sstream>
#include <variant>
#include <vector>

#include "tests/level/reference_blast.h"
#include "tests/level/reference_turret.h"
#include "tests/level/scenes.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {
namespace {

constexpr double kRounding = 1e-9;
constexpr double kLimitSlackDegrees = 1e-6;
// An aim is good to a few millionths of a radian, and a turret's arrival can be no better.
constexpr double kTurnSlackDegrees = 1e-3;

// Collects what does not hold. A NaN never holds.
class Faults {
 public:
  void Require(bool holds, const char* what) {
    if (!holds) text_ << what << "; ";
  }
  void AtMost(double value, double bound, const char* what) {
    if (!(value <= bound)) text_ << what << " is " << value << ", above " << bound << "; ";
  }
  void Add(const std::string& more) { text_ << more; }
  void NoContact(const std::optional<Contact>& contact) {
    if (!contact) return;
    text_ << "strikes obstacle " << contact->obstacle.value_or(-1) << " (-1: the ground) at "
          << contact->time << " s; ";
  }
  std::string text() const { return text_.str(); }

 private:
  std::ostringstream text_;
};

Angles HullAngles(const Scene& scene, const Aim& aim) {
  return Compass(scene.world)
      .AnglesOf(RotateBack(HullAt(scene.shooter, aim.launch_time), aim.direction));
}

bool Turns(const Weapon& weapon) {
  return weapon.elevation_degrees_per_second || weapon.yaw_degrees_per_second;
}

void CheckFields(const Scene& scene, const Aim& aim, const FlownShot& shot, Faults& faults) {
  const Compass compass(scene.world);
  const Vec3 on_hull = compass.DirectionOf(aim.hull_angles);
  faults.AtMost(std::abs(Length(aim.direction) - 1), kRounding, "the direction's length less 1");
  faults.AtMost(Distance(compass.DirectionOf(aim.angles), aim.direction), kRounding,
                "the error of angles");
  faults.AtMost(Distance(Rotate(HullAt(scene.shooter, aim.launch_time), on_hull), aim.direction),
                kRounding, "the error of hull_angles");
  faults.AtMost(Distance(aim.launch_position, shot.launch().position), kRounding,
                "the error of launch_position");
  faults.AtMost(Distance(aim.launch_velocity, shot.launch().velocity),
                kRounding * (1 + aim.muzzle_speed), "the error of launch_velocity");
  faults.AtMost(Distance(aim.hit_position, shot.flight().PositionAt(aim.flight_time)),
                kAimTolerance * shot.path_length() + kRounding, "the error of hit_position");
  faults.AtMost(aim.flight_time, scene.weapon.projectile.max_flight_time, "flight_time");
  faults.AtMost(scene.weapon.fire_delay, aim.launch_time, "fire_delay against launch_time");
  faults.Require(Turns(scene.weapon) || aim.launch_time == scene.weapon.fire_delay,
                 "waits without a turn rate");
  faults.Require(!scene.world.planar || aim.direction.z == 0, "leaves the plane");
}

void CheckHit(const Scene& scene, const Aim& aim, const FlownShot& shot, Faults& faults) {
  CheckFields(scene, aim, shot, faults);
  faults.Require(aim.flight_time > 0, "has no flight time");
  if (!aim.aim_point) {
    faults.Require(scene.target.aim_points.empty() || scene.target.any_part, "has no aim point");
    faults.AtMost(Length(shot.offset()), scene.target.radius + kAimTolerance * shot.path_length(),
                  "the part's distance from the centre");
  }
  faults.AtMost(shot.DistanceToTarget(aim.flight_time), kAimTolerance * shot.path_length(),
                "the miss");
}

double TurnSlack(const Weapon& weapon) {
  return kTurnSlackDegrees / std::min(weapon.elevation_degrees_per_second.value_or(kMaxTurnRate),
                                      weapon.yaw_degrees_per_second.value_or(kMaxTurnRate));
}

void CheckPermitted(const Scene& scene, const Aim& aim, Faults& faults) {
  const Weapon& weapon = scene.weapon;
  const Angles angles = HullAngles(scene, aim);
  faults.AtMost(DegreesBeyondLimits(weapon, angles), kLimitSlackDegrees, "degrees beyond limits");
  faults.AtMost(TurnTime(weapon, scene.shooter.present_aim, angles),
                aim.launch_time + TurnSlack(weapon), "the turn's time against launch_time");
}

// A curve, a barrel's offset or forces that vary can make arcs come, go or trade places anywhere. A
// turret follows the first, the second and so on, so each such change gives it a new chance.
bool HaveArcsJustChanged(const Scene& scene, const Aim& aim) {
  const Weapon& weapon = scene.weapon;
  const bool has_offset = weapon.barrel_side_offset != 0 || weapon.barrel_up_offset != 0;
  const bool folds = weapon.projectile.motor || weapon.projectile.spin != Spin{} ||
                     !scene.world.air.empty() || !weapon.projectile.drag_curve.factors.empty();
  if (!scene.target.path && scene.target.turn_degrees_per_second == Vec3{} && !has_offset && !folds)
    return false;
  const auto yaws_at = [&](double time) {
    Scene then = OnTargetAt(std::max(time, 0.0), scene);
    then.selection = Selection::kAll;
    then.skip_near_miss = true;
    const InterceptAnswer answer = Solved(then);
    // By flight time.
    std::multimap<double, double> yaws;
    for (const Aim& one : answer.aims) yaws.emplace(one.flight_time, one.hull_angles.yaw_degrees);
    for (const RuledOutAim& one : answer.ruled_out)
      yaws.emplace(one.aim.flight_time, one.aim.hull_angles.yaw_degrees);
    return yaws;
  };
  return !std::ranges::equal(
      yaws_at(aim.launch_time - 1e-3), yaws_at(aim.launch_time),
      [](const auto& a, const auto& b) { return std::abs(a.second - b.second) < 90; });
}

// The aim may only now have come into the limits or into reach.
bool HasJustOpened(const Scene& whole, const Aim& aim, const std::vector<Aim>& aims) {
  const Scene scene = AtPoint(FlownShot(whole, aim).offset(), whole);
  const Weapon& weapon = scene.weapon;
  // Arcs appear where the target comes out of point blank, and elsewhere in pairs that are alike.
  const auto is_twin = [&](const Aim& other) {
    return &other != &aim && std::abs(other.launch_time - aim.launch_time) < 1e-3 &&
           std::abs(other.flight_time - aim.flight_time) < 0.01 * aim.flight_time;
  };
  if (aim.flight_time < 1e-5 || std::ranges::any_of(aims, is_twin) ||
      HaveArcsJustChanged(scene, aim))
    return true;
  // A stepped flight can graze the target at a corner between two steps, and so at an angle.
  const auto squareness = [&](double delay) {
    Aim nearby = aim;
    nearby.aim_point.reset();
    nearby.flight_time += delay;
    return Squareness(scene, nearby);
  };
  const auto turns_back = [&](double delay) {
    return (squareness(delay) < 0) != (squareness(0) < 0);
  };
  return DegreesBeyondLimits(weapon, HullAngles(scene, aim)) > -0.01 ||
         aim.flight_time > 0.999 * std::min(weapon.projectile.max_flight_time,
                                            weapon.projectile.fuse_time.value_or(kMaxTime)) ||
         std::abs(squareness(0)) < 0.03 || turns_back(-2e-3) || turns_back(2e-3);
}

// Limits can shut out the whole plane of a planar world.
bool PermitsAnyAim(const Scene& scene) {
  if (!scene.world.planar) return true;
  for (int tenths = 0; tenths < 3600; ++tenths) {
    const Aim aim = {.direction = Rotate(Turn({0, 0, 1}, tenths / 10.0), {1, 0, 0})};
    const Angles angles = HullAngles(scene, aim);
    if (DegreesBeyondLimits(scene.weapon, angles) <= 0) return true;
  }
  return false;
}

Vec3 GapGradient(const FlownShot& shot, const Impact& impact) {
  const auto slope = [&](const Vec3& step) {
    return shot.RoughGap(impact.obstacle, impact.point + step) -
           shot.RoughGap(impact.obstacle, impact.point - step);
  };
  return Unit({slope({1e-7, 0, 0}), slope({0, 1e-7, 0}), slope({0, 0, 1e-7})});
}

bool IsCover(const RuledOutAim& ruled_out) {
  return ruled_out.hindrance == Hindrance::kGround || ruled_out.hindrance == Hindrance::kObstacle;
}

}  // namespace

std::optional<double> ApexOf(const Scene& scene, const Aim& aim, double least_drop) {
  const Vec3 up = Compass(scene.world).up;
  const FlownShot shot(scene, aim);
  const Vec3 pivot = PivotAt(scene.shooter, aim.launch_time);
  const auto height = [&](double time) { return Dot(shot.flight().PositionAt(time) - pivot, up); };
  // A flight rises and then falls, so its top is never beyond the lower of two points.
  double from = 0;
  double to = aim.flight_time;
  while (to - from > 1e-9 * aim.flight_time) {
    const double third = (to - from) / 3;
    if (height(from + third) < height(to - third)) {
      from += third;
    } else {
      to -= third;
    }
  }
  const double top = std::max(height(from), height(to));
  if (top < std::max({0.0, height(0), height(aim.flight_time)}) + least_drop) return std::nullopt;
  return top;
}

bool HasIdled(const Scene& scene, const Aim& aim) {
  const Weapon& weapon = scene.weapon;
  const Angles angles = HullAngles(scene, aim);
  // Through the vertical the yaw jumps, and the turn's time with it.
  if (std::abs(angles.elevation_degrees) > 89) return false;
  const double ready =
      std::max(TurnTime(weapon, scene.shooter.present_aim, angles), weapon.fire_delay);
  // Where the muzzle speed makes little of the path, the tolerance leaves more play in the aim.
  const double play = FlownShot(scene, aim).path_length() / (aim.muzzle_speed * aim.flight_time);
  return aim.launch_time > ready + std::max(10.0, play) * TurnSlack(weapon);
}

std::string FaultOfLaunch(const Scene& scene, Aim aim) {
  Faults faults;
  aim.flight_time = 1e-3;
  aim.hit_position = FlownShot(scene, aim).flight().PositionAt(aim.flight_time);
  CheckFields(scene, aim, FlownShot(scene, aim), faults);
  CheckPermitted(scene, aim, faults);
  return faults.text();
}

std::string FaultOfAim(const Scene& scene, const Aim& aim) {
  Faults faults;
  const FlownShot shot(scene, aim);
  CheckPermitted(scene, aim, faults);
  if (aim.blast_distance) {
    CheckFields(scene, aim, shot, faults);
    return faults.text() + FaultOfBlast(scene, aim);
  }
  CheckHit(scene, aim, shot, faults);
  const double margin = kContactTolerance * shot.path_length() + shot.Rounding();
  if (scene.weapon.projectile.blast_radius > 0) {
    faults.AtMost(-RoomOfShooter(scene, aim, shot.ArrivalTime(margin)), 100 * margin,
                  "the shooter's depth in the blast");
  }
  // A shot that starts in touch with the target is there first, since the target wins a tie.
  if (const double arrival = shot.ArrivalTime(margin); arrival > 0) {
    faults.NoContact(shot.FirstContact(arrival, -margin));
  }
  return faults.text();
}

std::string FaultOfImpact(const Scene& scene, const FlownShot& shot, const Impact& impact,
                          double margin) {
  const std::optional<int> index = impact.obstacle;
  if (index ? *index < 0 || *index >= static_cast<int>(scene.world.obstacles.size())
            : !scene.world.ground_height) {
    return "strikes something that is not there; ";
  }
  Faults faults;
  faults.Require(
      !index || (index != scene.shooter.own_obstacle && index != scene.target.own_obstacle),
      "strikes an own obstacle");
  faults.AtMost(std::abs(Length(impact.normal) - 1), kRounding, "the normal's length less 1");
  faults.Require(!scene.world.planar || (impact.normal.z == 0 && impact.point.z == 0),
                 "the impact leaves the plane");
  const bool solid =
      index && !std::holds_alternative<HeightField>(scene.world.obstacles[*index].shape);
  const Vec3 centre = shot.flight().PositionAt(impact.time);
  double radius = index ? scene.weapon.projectile.radius : 0;
  if (impact.time < shot.ShrunkUntil()) radius = std::min(radius, Distance(impact.point, centre));
  faults.AtMost(shot.Gap(index, centre, impact.time) - radius, margin, "the gap at the impact");
  // A launch from inside has crossed no surface.
  if (impact.time < 1e-9) return faults.text();

  // A sheet cannot shrink, so the margin also has to be allowed along the path.
  const double earlier = std::max(0.0, impact.time - 1e-6);
  const Vec3 velocity = (centre - shot.flight().PositionAt(earlier)) / (impact.time - earlier) -
                        (index ? scene.world.obstacles[*index].velocity : Vec3{});
  const double closing = -Dot(velocity, impact.normal);
  faults.NoContact(shot.FirstContact(impact.time - margin / std::abs(closing), -margin));
  faults.AtMost(-closing, 0.02 * Length(velocity), "the speed away from the surface");
  faults.AtMost(std::abs(shot.Gap(index, impact.point, impact.time)), margin,
                "the point's distance from the surface");
  faults.AtMost(Distance(impact.point + radius * impact.normal, centre), 2 * margin,
                "the point's distance from the projectile");
  if (solid) {
    // Only along a normal does one leave a convex shape at full speed. This holds at edges too.
    faults.AtMost(1 - shot.Gap(index, impact.point + impact.normal, impact.time), 2 * margin,
                  "the normal's shortfall");
  } else if (radius < margin) {
    faults.AtMost(Distance(impact.normal, GapGradient(shot, impact)), 1e-4, "the normal's error");
  }
  return faults.text();
}

std::string FaultOfRuledOut(const Scene& scene, const RuledOutAim& ruled_out) {
  Faults faults;
  const FlownShot shot(scene, ruled_out.aim);
  CheckHit(scene, ruled_out.aim, shot, faults);
  faults.Require(ruled_out.impact.has_value() == IsCover(ruled_out), "an impact is for cover");
  if (ruled_out.impact) {
    const Impact& impact = *ruled_out.impact;
    CheckPermitted(scene, ruled_out.aim, faults);
    faults.Require(impact.obstacle.has_value() == (ruled_out.hindrance == Hindrance::kObstacle),
                   "the hindrance and the impact disagree");
    const double margin = kContactTolerance * shot.path_length() + shot.Rounding();
    faults.AtMost(impact.time, shot.ArrivalTime(-margin), "the impact's time against arrival");
    faults.Add(FaultOfImpact(scene, shot, impact, margin));
  } else if (ruled_out.hindrance == Hindrance::kOwnBlast) {
    const double margin = kContactTolerance * shot.path_length() + shot.Rounding();
    faults.AtMost(RoomOfShooter(scene, ruled_out.aim, shot.ArrivalTime(margin)), 100 * margin,
                  "the shooter's room from the blast");
  } else if (ruled_out.hindrance == Hindrance::kTurnRate) {
    faults.Require(Turns(scene.weapon), "too slow without a turn rate");
  } else {
    faults.AtMost(
        -DegreesBeyond(scene.weapon, HullAngles(scene, ruled_out.aim), ruled_out.hindrance),
        kLimitSlackDegrees, "degrees within the limit that is named");
  }
  return faults.text();
}

std::string FaultOfNearMiss(const Scene& scene, const NearMiss& near_miss, double target_error) {
  Faults faults;
  const Aim& aim = near_miss.aim;
  faults.Require(
      aim.aim_point == (scene.target.aim_points.empty() ? std::nullopt : std::optional(0)),
      "is not for the first aim point");
  Scene at_point = scene;
  at_point.target.any_part = false;
  const FlownShot shot(at_point, aim);
  const double margin = kContactTolerance * shot.path_length() + kRounding;
  CheckFields(scene, aim, shot, faults);
  CheckPermitted(scene, aim, faults);
  faults.Require(aim.muzzle_speed == scene.weapon.muzzle_speed * scene.weapon.charge,
                 "has another speed than the weapon");
  faults.AtMost(std::abs(shot.DistanceToTarget(aim.flight_time) - near_miss.distance),
                margin + target_error, "the error of distance");
  // The closest approach is often the impact itself.
  if (aim.flight_time > 0) {
    faults.NoContact(shot.FirstContact(aim.flight_time * (1 - 1e-4), -margin - shot.Rounding()));
  }
  return faults.text();
}

std::string FaultOfAnswer(const Scene& scene, const InterceptAnswer& answer, double target_error) {
  Faults faults;
  if (answer.outcome == Outcome::kPointBlank) {
    const double delay = scene.weapon.fire_delay;
    const FlownShot shot(scene, answer.aims.at(0));
    faults.AtMost(
        Distance(TargetAt(scene.target, delay) + shot.offset(), PivotAt(scene.shooter, delay)),
        std::hypot(scene.weapon.barrel_length, scene.weapon.barrel_side_offset,
                   scene.weapon.barrel_up_offset) +
            kRounding,
        "the distance at point blank");
    return faults.text();
  }
  for (const Aim& aim : answer.aims) {
    faults.Require(aim.muzzle_speed == scene.weapon.muzzle_speed * scene.weapon.charge,
                   "has another speed than the weapon");
    faults.Require(
        aim.blast_distance || !HasIdled(scene, aim) || HasJustOpened(scene, aim, answer.aims),
        "waits for nothing");
    faults.Add(FaultOfAim(scene, aim));
  }
  for (const RuledOutAim& ruled_out : answer.ruled_out) {
    const std::string fault = FaultOfRuledOut(scene, ruled_out);
    if (!fault.empty()) faults.Add("ruled out: " + fault);
  }
  if (answer.near_miss) faults.Add(FaultOfNearMiss(scene, *answer.near_miss, target_error));

  Outcome expected = Outcome::kOutOfReach;
  if (!answer.aims.empty()) {
    expected = Outcome::kHit;
  } else if (std::any_of(answer.ruled_out.begin(), answer.ruled_out.end(), IsCover)) {
    expected = Outcome::kBlocked;
  } else if (!answer.ruled_out.empty()) {
    expected = Outcome::kOutsideLimits;
  }
  faults.Require(answer.outcome == expected, answer.outcome == Outcome::kUndecided
                                                 ? "is undecided"
                                                 : "the outcome does not follow from the lists");
  if (expected != Outcome::kOutOfReach || scene.skip_near_miss) {
    faults.Require(!answer.near_miss, "has a near miss that nobody wants");
  } else if (!answer.near_miss) {
    faults.Require(!PermitsAnyAim(scene), "has no near miss");
  }
  faults.Require(scene.selection == Selection::kAll || answer.aims.size() <= 1, "too many aims");
  faults.Require(!answer.incomplete, "is incomplete");
  return faults.text();
}

}  // namespace vorhalt::test
