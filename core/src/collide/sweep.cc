#include "collide/sweep.h"

#include <algorithm>
#include <cmath>
#include <vector>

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

// Enough to move a point out of a corner between several surfaces.
constexpr int kMaxPushes = 8;

// How much more room than its size the projectile is to have.
struct Margins {
  double to_obstacles = 0;
  double to_ground = 0;
  // Even with those it is known to meet no cover before this time.
  double clear_until = 0;
};

class Sweeper {
 public:
  Sweeper(const Shot& shot, const Launch& launch, TargetIs target_is, double until,
          const Margins& margins, Budget& budget)
      : shot_(shot),
        launch_(launch),
        with_target_(target_is == TargetIs::kSolid),
        until_(until),
        radius_(shot.weapon.projectile.radius + margins.to_obstacles),
        ground_margin_(margins.to_ground),
        clear_until_(margins.clear_until),
        budget_(budget),
        tracer_(shot, launch, budget),
        flight_(FlightOf(shot, launch, budget)) {}

  // The pivot may lie on a surface, as a muzzle may.
  std::optional<Ending> RunAlongBarrel(const Vec3& end) const {
    if (end == Vec3{}) return std::nullopt;
    std::optional<Contact> contact = tracer_.CoverOnLine({}, end, 0, true);
    if (!contact) return std::nullopt;
    Vec3 start;
    if (const auto placement = Place({{}, end}, 0, RoundingAt({}, *contact)))
      start = placement->offset;
    if (start != Vec3{}) contact = tracer_.CoverOnLine(start, start + end, 0, true);
    if (!contact) return std::nullopt;
    return EndingAt({.center = start + end * contact->time}, *contact);
  }

  Ending Run() {
    if (shot_.weapon.solid_barrel) {
      if (const auto ending = RunAlongBarrel(shot_.Muzzle(launch_))) return *ending;
    }
    SweptBody body = BodyOf(radius_, {});
    body.clear_until = clear_until_;
    TraceEvent event = tracer_.Trace(flight_, body, 0, until_, with_target_);
    if (event.contact) event = RetraceFromMuzzle(event).value_or(event);
    if (event.contact && with_target_) {
      if (const auto touch = TouchBeyond(event, *event.contact)) event = {*touch, true};
    }
    if (budget_.spent()) return {FlightEnd::kUnspecified, event.time};
    if (event.contact) return EndingAt(event, *event.contact);
    return {event.touches_target ? FlightEnd::kTarget : FlightEnd::kTime, event.time};
  }

  // The margin to the ground that both ends of a flight up to `end` leave, after Run.
  double RoomOverGround(double end) const {
    const std::optional<double>& ground = shot_.scene.ground_height();
    if (!ground) return 0;
    const auto room_at = [&](const Vec3& point) {
      return Dot(shot_.InWorld(point, launch_.time), shot_.scene.compass().up()) - *ground -
             RoundingAt(point, {.scale = std::abs(*ground)});
    };
    const Vec3 last = Flight(flight_).SkipTo(end).position;
    return std::max(0.0, std::min(room_at(shot_.Muzzle(launch_)), room_at(last)));
  }

 private:
  // An end of the flight that is on or near a surface.
  struct Placement {
    // Moves it out of whatever rounding has left it in.
    Vec3 offset = {};
    // From there to the nearest obstacle. Infinite if that is farther than the projectile's radius.
    Separation nearest = {};
  };

  SweptBody BodyOf(double radius, const Vec3& offset) const {
    return {.radius = radius, .offset = offset, .ground_margin = ground_margin_};
  }

  Ending EndingAt(const TraceEvent& event, const Contact& contact) const {
    Vec3 normal = contact.normal;
    // A ball may touch an edge of a triangle that crosses the plane.
    if (shot_.scene.planar() && normal.z != 0) {
      normal = Unit({normal.x, normal.y, 0}, normal);
    }
    Impact impact = {
        event.time, shot_.InWorld(event.center + offset_ - normal * contact.standoff, launch_.time),
        normal};
    if (contact.obstacle == kGroundIndex) return {FlightEnd::kGround, event.time, impact};
    if (contact.obstacle < kFirstLevelObstacle) {
      impact.obstacle = contact.obstacle;
      return {FlightEnd::kObstacle, event.time, impact};
    }
    if (contact.obstacle < kFirstLevelMesh) {
      impact.level_obstacle = contact.obstacle - kFirstLevelObstacle;
    } else {
      impact.level_mesh = contact.obstacle - kFirstLevelMesh;
      impact.triangle = contact.triangle;
    }
    return {FlightEnd::kLevel, event.time, impact};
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
    for (int push = 0; push <= kMaxPushes; ++push) {
      placement.nearest = tracer_.NearestSurface(point, time, radius_ + slack, slack);
      const auto [distance, normal] = placement.nearest;
      // Right on a mesh, a point that slides would strike the edge of the next triangle.
      if (distance >= (push < kMaxPushes ? slack / 16 : 0)) return placement;
      if (distance < -slack) break;
      const Vec3 out = normal * (slack / 8 - distance);
      point.position = point.position + out;
      placement.offset = placement.offset + out;
    }
    return std::nullopt;
  }

  // The way from a point that is outside all obstacles to one nearby where the whole ball fits.
  std::optional<Vec3> LiftFrom(const Vec3& point, double time, double slack) const {
    // A little more than it takes, so that a rough surface counts as one.
    const double room = 1.2 * radius_ + 2 * slack;
    Vec3 lift;
    for (int push = 0; push <= kMaxPushes && Length(lift) < 2 * radius_; ++push) {
      const auto [distance, normal] =
          tracer_.NearestSurface({point + lift}, time, radius_ + slack, 0);
      if (distance > radius_ + slack) return lift;
      lift = lift + normal * (room - distance);
    }
    return std::nullopt;
  }

  // For a stretch on which the ball overlaps the surface at an end. `small` has to clear
  // everything. The whole ball has to clear what it would also strike if it were lifted off that
  // surface.
  TraceEvent TraceShrunk(Flight& flight, const SweptBody& small, const std::vector<Vec3>& lifts,
                         const Span& span, bool with_target) const {
    TraceEvent whole = {span.to};
    if (!lifts.empty()) {
      Flight copy = flight;
      SweptBody body = BodyOf(radius_, small.offset);
      body.lifts = lifts;
      whole = tracer_.Trace(copy, body, span.from, span.to, false);
    }
    const TraceEvent event = tracer_.Trace(flight, small, span.from, whole.time, with_target);
    return event.contact || event.touches_target ? event : whole;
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
  // that surface, the ball is then on that side as large as fits at the muzzle.
  std::optional<TraceEvent> RetraceFromMuzzle(const TraceEvent& event) {
    const Contact contact = event.contact.value_or(Contact{});
    const Motion muzzle = {shot_.Muzzle(launch_),
                           shot_.Velocity(launch_) - contact.surface_velocity, shot_.model.gravity};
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
    if (overlaps) {
      left_ = TimeOfLeaving(flight_, 0, until_, slack);
      if (const auto lift = LiftFrom(muzzle.position + offset_, 0, slack)) muzzle_lifts_ = {*lift};
      const TraceEvent early = TraceShrunk(flight_, BodyOf(std::max(0.0, room - slack), offset_),
                                           muzzle_lifts_, {0, left_}, with_target_);
      if (early.contact || early.touches_target || left_ == until_) return early;
    }
    return tracer_.Trace(flight_, BodyOf(radius_, offset_), left_, until_, with_target_);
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

  // For the last stretch of the flight, on which the ball may still be on the muzzle's surface too.
  std::vector<Vec3> LiftsAtTarget(const Vec3& point, const Span& stretch, double slack) const {
    const bool near_muzzle = stretch.from < left_;
    const std::optional<Vec3> lift = LiftFrom(point, stretch.to, slack);
    if (!lift || (near_muzzle && muzzle_lifts_.empty())) return {};
    return near_muzzle ? std::vector{*lift, muzzle_lifts_.front()} : std::vector{*lift};
  }

  // When the shot touches the target, if the contact is only with the surface that the target is on
  // or near. From the contact on, the ball is then on that side as large as fits at the target.
  std::optional<double> TouchBeyond(const TraceEvent& event, const Contact& contact) const {
    const double rounding = RoundingAt(event.center, contact) + Length(offset_);
    const double depth = radius_ + 2 * rounding;
    Flight ahead = flight_;
    const std::optional<double> touch = TouchWithin(depth, event, contact, ahead);
    if (!touch) return std::nullopt;
    const double tolerance = tracer_.ToleranceAt(ahead, *touch);
    const Motion shot = ahead.piece().motion.From(*touch - ahead.piece().start);
    const Vec3 surface_travel = contact.surface_velocity * (*touch - event.time);
    // A tie, which the target wins.
    if (Length(shot.position - event.center - surface_travel) <= tolerance + rounding) return touch;

    const Vec3 target = tracer_.NearestPartOfTarget(shot.position, *touch);
    const double height = Dot(target - event.center - surface_travel, contact.normal);
    if (height + contact.standoff < -depth - tolerance) return std::nullopt;
    const double slack = rounding + tolerance;
    // The aim may pass under the target by its tolerance.
    const Vec3 lowest = target + offset_ - contact.normal * tolerance;
    const std::optional<Placement> placement =
        Place({lowest, contact.surface_velocity - shot.velocity}, *touch, slack);
    if (!placement) return std::nullopt;
    const double room = placement->nearest.distance;
    SweptBody body = BodyOf(radius_, offset_ + placement->offset);
    std::vector<Vec3> lifts;
    if (radius_ > 0 && room < radius_ + slack) {
      if (TimeOfLeaving(flight_, event.time, *touch, slack) < *touch) return std::nullopt;
      body.radius = std::max(0.0, room - 2 * slack);
      lifts = LiftsAtTarget(lowest + placement->offset, {event.time, *touch}, slack);
    } else if (placement->offset == Vec3{}) {
      return std::nullopt;
    }
    Flight rest = flight_;
    // From a little before the contact, since a point that starts on a triangle may leave on either
    // side.
    const double closing = std::abs(Dot(
        rest.piece().motion.VelocityAt(event.time - rest.piece().start) - contact.surface_velocity,
        contact.normal));
    const bool on_it = body.radius < radius_ && contact.standoff < 4 * slack;
    const double from =
        on_it ? std::max(rest.piece().start, event.time - 4 * slack / (closing + kTiny))
              : event.time;
    if (TraceShrunk(rest, body, lifts, {from, *touch}, false).contact) return std::nullopt;
    // A ball touches what is just behind a thin wall before its centre gets to that wall.
    const Vec3 lifted = target + body.offset + placement->nearest.normal * (slack / 8);
    if (tracer_.CoverOnLine(shot.position + body.offset, lifted, *touch, false))
      return std::nullopt;
    return touch;
  }

  const Shot& shot_;
  const Launch& launch_;
  bool with_target_;
  double until_;
  double radius_;
  double ground_margin_;
  double clear_until_;
  Budget& budget_;
  Tracer tracer_;
  // At the piece of the latest event.
  Flight flight_;
  // Moves the muzzle out of a surface, and with it the whole flight.
  Vec3 offset_;
  // When the ball has left the surface that it overlaps at the muzzle, and the way off that surface
  // if there is one.
  double left_ = 0;
  std::vector<Vec3> muzzle_lifts_;
};

}  // namespace

// Each end is pushed by about one slack for each surface of its corner.
double MostShiftByRounding(const Shot& shot, const Launch& launch, double scale) {
  const double most =
      kLongestRounding * (SumOfSizes(shot.Velocity(launch)) + SumOfSizes(shot.model.gravity));
  return kMaxPushes * (std::min(2 * kFloatRounding * scale, most) + 8 * SkinFor(scale, 2 * scale));
}

Ending Sweep(const Shot& shot, const Launch& launch, TargetIs target_is, double until,
             Budget& budget) {
  return Sweeper(shot, launch, target_is, until, {}, budget).Run();
}

std::optional<Ending> SweepBarrel(const Shot& shot, const Launch& launch, const Vec3& end,
                                  Budget& budget) {
  return Sweeper(shot, launch, TargetIs::kAbsent, 0, {}, budget).RunAlongBarrel(end);
}

Ending SweepAim(const Shot& shot, const Launch& launch, double until, Budget& budget,
                double clear_until) {
  Sweeper real(shot, launch, TargetIs::kSolid, until, {.clear_until = clear_until}, budget);
  const Ending ending = real.Run();
  const double clearance = shot.weapon.clearance;
  if (clearance == 0 || ending.impact || ending.by == FlightEnd::kUnspecified) return ending;
  const Margins margins = {clearance, std::min(clearance, real.RoomOverGround(ending.time)),
                           clear_until};
  return Sweeper(shot, launch, TargetIs::kSolid, until, margins, budget).Run();
}

}  // namespace vorhalt::internal
