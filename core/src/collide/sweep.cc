#include "collide/sweep.h"

#include <algorithm>
#include <cmath>

#include "collide/tracer.h"

namespace vorhalt::internal {
namespace {

// Most contacts simply end the flight. The exceptions are at its two ends, where a game puts the
// muzzle or the target on a surface: rounding may leave that point just inside, and a ball around
// it overlaps the surface. docs/cover.md states the rules.

// A few roundings of a 32-bit float, as a share of the coordinates.
constexpr double kFloatRounding = 0x1p-22;
// Seconds. The allowance for rounding is never more than the shot flies in this time.
constexpr double kLongestRounding = 3e-4;

class Sweeper {
 public:
  Sweeper(const Shot& shot, const Launch& launch, TargetIs target_is, double until, Budget& budget)
      : shot_(shot),
        launch_(launch),
        with_target_(target_is == TargetIs::kSolid),
        until_(until),
        radius_(shot.weapon.projectile.radius),
        budget_(budget),
        tracer_(shot, launch, budget),
        flight_(FlightOf(shot, launch, budget)) {}

  Ending Run() {
    TraceEvent event = tracer_.Trace(flight_, {radius_}, 0, until_, with_target_);
    if (event.contact) event = RetraceFromMuzzle(event).value_or(event);
    if (event.contact && with_target_) {
      if (const auto touch = TouchBeyond(event, *event.contact)) event = {*touch, true};
    }
    if (budget_.spent()) return {FlightEnd::kUnspecified, event.time};
    if (event.contact) return EndingAt(event, *event.contact);
    return {event.touches_target ? FlightEnd::kTarget : FlightEnd::kTime, event.time};
  }

 private:
  // An end of the flight that is on or near a surface.
  struct Placement {
    // Moves it out of whatever rounding has left it in.
    Vec3 offset = {};
    // From there to the nearest obstacle. Infinite if that is farther than the projectile's radius.
    Separation nearest = {};
  };

  Ending EndingAt(const TraceEvent& event, const Contact& contact) const {
    Vec3 normal = contact.normal;
    // A ball may touch terrain on the diagonal of a cell, which crosses the plane.
    if (shot_.scene.planar() && normal.z != 0) {
      normal = Unit({normal.x, normal.y, 0}, normal);
    }
    Impact impact = {
        event.time, shot_.InWorld(event.center + offset_ - normal * contact.standoff, launch_.time),
        normal};
    if (contact.obstacle == kGroundIndex) return {FlightEnd::kGround, event.time, impact};
    impact.obstacle = contact.obstacle;
    return {FlightEnd::kObstacle, event.time, impact};
  }

  // How far rounding may have moved `point` against the surface of `contact`.
  double RoundingAt(const Vec3& point, const Contact& contact) const {
    const double scale = SumOfSizes(shot_.InWorld(point, launch_.time)) + contact.scale;
    const double most =
        kLongestRounding * (Length(shot_.Velocity(launch_)) + Length(shot_.model.gravity));
    const double rounding = kFloatRounding * scale;
    // No game with 32-bit positions is played that far from the origin.
    const bool has_doubles = rounding > 16 * most;
    return (has_doubles ? 0 : std::min(rounding, most)) + 8 * SkinFor(contact.scale, scale);
  }

  // Empty if the point is deeper inside than `slack`. Its velocity points to the side on which the
  // flight is.
  std::optional<Placement> Place(Motion point, double time, double slack) const {
    Placement placement;
    // A corner has three surfaces.
    for (int push = 0; push <= 3; ++push) {
      placement.nearest = tracer_.NearestSurface(point, time, radius_ + slack, slack);
      const auto [distance, normal] = placement.nearest;
      if (distance >= 0) return placement;
      if (distance < -slack) break;
      const Vec3 out = normal * (slack / 8 - distance);
      point.position = point.position + out;
      placement.offset = placement.offset + out;
    }
    return std::nullopt;
  }

  // About the first time from `from` on at which the ball is clear of all obstacles, or `until`.
  double TimeOfLeaving(Flight flight, double from, double until, double slack) const {
    const std::int64_t work_before = flight.work();
    double time = from;
    for (double travelled = 0; time < until && !budget_.spent();) {
      const FlightState state = flight.SkipTo(time);
      const double gap =
          tracer_.NearestSurface({state.position + offset_}, time, radius_ + slack, 0).distance;
      if (gap > radius_ + slack) break;
      // The first of these cannot pass the point of leaving. The others keep the steps few.
      const double step = std::max({radius_ - gap, radius_ / 4, travelled / 8, slack});
      time += Parabola{step, -Length(state.velocity), -Length(shot_.model.gravity) / 2}.FirstFall();
      travelled += step;
    }
    budget_.Spend(flight.work() - work_before);
    return std::min(time, until);
  }

  // Empty unless the muzzle is on a surface, or nearer to one than the radius. Until it has left
  // that surface, the ball is then as large as fits at the muzzle.
  std::optional<TraceEvent> RetraceFromMuzzle(const TraceEvent& event) {
    const Contact contact = event.contact.value_or(Contact{});
    const Motion muzzle = {shot_.Muzzle(launch_),
                           shot_.Velocity(launch_) - contact.surface_velocity};
    const double slack = RoundingAt(muzzle.position, contact);
    const Vec3 since = event.center - muzzle.position - contact.surface_velocity * event.time;
    if (std::abs(contact.standoff - Dot(since, contact.normal)) > radius_ + slack) {
      return std::nullopt;
    }
    const std::optional<Placement> placement = Place(muzzle, 0, slack);
    if (!placement) return std::nullopt;
    const double room = placement->nearest.distance;
    const bool overlaps = radius_ > 0 && room < radius_ + slack;
    if (!overlaps && placement->offset == Vec3{}) return std::nullopt;

    offset_ = placement->offset;
    flight_ = FlightOf(shot_, launch_, budget_);
    double left = 0;
    if (overlaps) {
      left = TimeOfLeaving(flight_, 0, until_, slack);
      const SweptBody small = {std::max(0.0, room - slack), offset_};
      const TraceEvent early = tracer_.Trace(flight_, small, 0, left, with_target_);
      if (early.contact || early.touches_target || left == until_) return early;
    }
    return tracer_.Trace(flight_, {radius_, offset_}, left, until_, with_target_);
  }

  // Follows `flight` on from the contact, for as long as its centre is less than `depth` and the
  // tolerance behind the plane of that contact. Returns when it touches the target meanwhile.
  std::optional<double> TouchWithin(double depth, const TraceEvent& event, const Contact& contact,
                                    Flight& flight) const {
    const Motion surface = {event.center - contact.normal * contact.standoff,
                            contact.surface_velocity};
    do {
      const Piece& piece = flight.piece();
      budget_.Spend(flight.piece_work());
      const double from = std::max(event.time, piece.start);
      const double to = std::min(until_, piece.end());
      const Parabola above = piece.motion.From(from - piece.start)
                                 .RelativeTo(surface.From(from - event.time))
                                 .Along(contact.normal)
                                 .Minus(-depth - tracer_.ToleranceAt(flight, to));
      if (above.value < 0) break;
      const double sunk = from + above.FirstFall();
      if (const auto touch = tracer_.TouchOfTarget(flight, from, std::min(to, sunk))) return touch;
      if (sunk < to) break;
    } while (!budget_.spent() && flight.Advance(until_));
    return std::nullopt;
  }

  // When the shot touches the target, if the contact is only with the surface that the target is on
  // or near. From the contact on, the ball is then as large as fits at the target.
  std::optional<double> TouchBeyond(const TraceEvent& event, const Contact& contact) const {
    const double rounding = RoundingAt(event.center, contact);
    const double depth = radius_ + 2 * rounding;
    Flight ahead = flight_;
    const std::optional<double> touch = TouchWithin(depth, event, contact, ahead);
    if (!touch) return std::nullopt;
    const double tolerance = tracer_.ToleranceAt(ahead, *touch);
    const Motion shot = ahead.piece().motion.From(*touch - ahead.piece().start);
    const Vec3 surface_travel = contact.surface_velocity * (*touch - event.time);
    // A tie, which the target wins.
    if (Length(shot.position - event.center - surface_travel) <= tolerance + rounding) return touch;

    const Vec3 target = tracer_.target().PositionAt(*touch);
    const double height = Dot(target - event.center - surface_travel, contact.normal);
    if (height + contact.standoff < -depth - tolerance) return std::nullopt;
    const double slack = rounding + tolerance;
    // The aim may pass under the target by its tolerance.
    const Vec3 lowest = target - contact.normal * tolerance;
    const std::optional<Placement> placement =
        Place({lowest, contact.surface_velocity - shot.velocity}, *touch, slack);
    if (!placement) return std::nullopt;
    const double room = placement->nearest.distance;
    SweptBody body = {radius_, placement->offset};
    if (radius_ > 0 && room < radius_ + slack) {
      if (TimeOfLeaving(flight_, event.time, *touch, slack) < *touch) return std::nullopt;
      body.radius = std::max(0.0, room - 2 * slack);
    } else if (body.offset == Vec3{}) {
      return std::nullopt;
    }
    body.offset = body.offset + offset_;
    Flight rest = flight_;
    if (tracer_.Trace(rest, body, event.time, *touch, false).contact) return std::nullopt;
    // A ball touches what is just behind a thin wall before its centre gets to that wall.
    const Vec3 lifted = target + body.offset + placement->nearest.normal * (slack / 8);
    if (!tracer_.IsLineClear(shot.position + body.offset, lifted, *touch)) return std::nullopt;
    return touch;
  }

  const Shot& shot_;
  const Launch& launch_;
  bool with_target_;
  double until_;
  double radius_;
  Budget& budget_;
  Tracer tracer_;
  // At the piece of the latest event.
  Flight flight_;
  // Moves the muzzle out of a surface, and with it the whole flight.
  Vec3 offset_;
};

}  // namespace

Ending Sweep(const Shot& shot, const Launch& launch, TargetIs target_is, double until,
             Budget& budget) {
  return Sweeper(shot, launch, target_is, until, budget).Run();
}

}  // namespace vorhalt::internal
