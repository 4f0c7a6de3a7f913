#include "solve/varying/wavefront.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "solve/general/shooting.h"
#include "solve/varying/cell.h"
#include "solve/varying/direct_arc.h"
#include "solve/varying/newton.h"

namespace vorhalt::internal {
namespace {

// Aims lie on a grid of this many points to a quarter turn, so that boxes can share their flights.
constexpr int kQuarter = 1 << 28;
constexpr double kDegreesPerPoint = 90.0 / kQuarter;
// An aim right at the pole would have no yaw, and so no backspin.
constexpr double kSteepest = 90 - 1e-9;
// For one box, apart from its flights. With kMaxTrialWork, this bounds their number.
constexpr int kCellWork = 150;
// This bounds the memory.
constexpr std::size_t kMaxFlights = 4000;
// Two arcs whose times differ by less than this share, and aims by fewer radians, are one.
constexpr double kSameArc = 1e-3;
// A target that stays within some distance of one parabola stays within this many times as much of
// the parabola through three of its own points.
constexpr double kStrayFactor = 2.25;
// A shot whose apex grazes a thin layer of air puts a narrow ridge on the wavefront, which samples
// on both sides do not show. So among layers a box needs this share of its size to spare, and
// twice that if it is large beside the path. With less, RocketAccuracy loses planted shots.
constexpr double kLayerDoubt = 0.3;
constexpr double kLargeCell = 0.1;
// Such a ridge can also hide two more arcs beside a known one, in a box above this share of the
// path.
constexpr double kSettledCell = 0.02;

struct Cell {
  // On the grid, by kElevation and kYaw.
  std::array<int, 2> first = {};
  std::array<int, 2> width = {};
  Span times = {};
  CellSamples samples = {};

  double half_time() const { return (times.to - times.from) / 2; }
  int PointAt(int side, int index) const { return first[side] + width[side] / 2 * index; }
};

// The pole of the search's compass goes where the wavefront may be singular, since the first boxes
// then have a sample right on it. With backspin that is the vertical. A motor along the velocity
// bends all shots over, but for the one that leaves straight against gravity.
Vec3 PoleOf(const FlightModel& model, const ArcProblem& problem) {
  const VaryingForces& forces = model.varying;
  if (forces.spin.backspin != 0 || !forces.along_velocity || model.gravity == Vec3{})
    return forces.up;
  const Vec3 zenith = Unit(-model.gravity);
  const Vec3 drift = Across(problem.launcher.inherited, zenith);
  return Unit(zenith * std::sqrt(std::max(0.0, Square(problem.speed) - Dot(drift, drift))) - drift,
              zenith);
}

bool IsSame(const Arc& a, const Arc& b) {
  return std::abs(a.flight_time - b.flight_time) < kSameArc * a.flight_time &&
         Length(a.direction - b.direction) < kSameArc;
}

class WavefrontSearch {
 public:
  // With a `margin` above 0 it looks for no arcs, and is unsure once a shot may come that near.
  WavefrontSearch(const FlightModel& model, const ArcProblem& problem, double margin,
                  std::int64_t& work, const Budget& budget)
      : family_{model, problem, Compass(PoleOf(model, problem)), work, budget},
        margin_(margin),
        // Many arcs lie in the target's own vertical plane, which this keeps off the boxes' faces.
        first_yaw_(family_.compass.AnglesOf(problem.target.start.position).yaw_degrees - 30) {}

  void Add(const Arc& arc) {
    if (std::ranges::any_of(arcs_, [&](const Arc& known) { return IsSame(known, arc); })) return;
    arcs_.insert(std::ranges::upper_bound(arcs_, arc.flight_time, {}, &Arc::flight_time), arc);
  }

  // Takes the flight times in stretches that double.
  Arcs::Rest Run(Wanted wanted) {
    const double horizon = family_.model.max_time;
    for (Span times = {0, SoonestMeeting(family_.model, family_.problem)};;
         times = {times.to, std::min(2 * times.to, horizon)}) {
      for (int i = 0; i < 8; ++i) {
        Cell cell = {{i % 2 * -kQuarter, i / 2 * kQuarter}, {kQuarter, kQuarter}, times};
        CellSamples::ForEach([&](const CellSamples::Index& index) { Sample(cell, index); });
        Search(cell);
      }
      if (gave_up()) {
        std::erase_if(arcs_, [&](const Arc& arc) { return arc.flight_time > times.from; });
        return Arcs::Rest::kUnknown;
      }
      if (wanted == Wanted::kFirst && !arcs_.empty() && arcs_.front().flight_time <= times.to)
        return Arcs::Rest::kUnwanted;
      if (std::ssize(arcs_) > Arcs::kCapacity) return Arcs::Rest::kUnknown;
      if (times.to >= horizon || HaveAllFallenAway(times.to)) return Arcs::Rest::kNone;
    }
  }

  // By flight time.
  const std::vector<Arc>& arcs() const { return arcs_; }

 private:
  bool gave_up() const { return unsure_ || family_.exhausted() || flights_.size() > kMaxFlights; }

  Angles AnglesAt(double elevation_point, double yaw_point) const {
    return {std::clamp(elevation_point * kDegreesPerPoint, -kSteepest, kSteepest),
            first_yaw_ + yaw_point * kDegreesPerPoint};
  }

  DenseFlight& FlightAt(int elevation, int yaw) {
    const bool at_pole = std::abs(elevation) == kQuarter &&
                         family_.model.varying.spin.backspin == 0 &&
                         !family_.problem.launcher.has_offset();
    const std::pair key(elevation, at_pole ? 0 : yaw % (4 * kQuarter));
    const auto known = flights_.find(key);
    if (known != flights_.end()) return known->second;
    return flights_.emplace(key, family_.Fly(AnglesAt(key.first, key.second))).first->second;
  }

  void Sample(Cell& cell, const CellSamples::Index& index) {
    const double time = cell.times.from + cell.half_time() * index[kTime];
    DenseFlight& flight =
        FlightAt(cell.PointAt(kElevation, index[kElevation]), cell.PointAt(kYaw, index[kYaw]));
    cell.samples[index] = flight.At(time).position - family_.problem.target.PositionAt(time);
  }

  // Whether the samples show the target's way to within `distance`.
  bool IsTargetResolved(const Cell& cell, double distance) const {
    const double width = cell.times.to - cell.times.from;
    return family_.problem.target.TimeWithin(cell.times.from, distance / kStrayFactor, width) >=
           width;
  }

  // NOLINTNEXTLINE(misc-no-recursion): each level halves a side, down to the grid or the tolerance.
  void Search(const Cell& cell) {
    family_.work += kCellWork;
    if (gave_up()) return;
    const CellShape shape(cell.samples);
    DenseFlight& middle = FlightAt(cell.PointAt(kElevation, 1), cell.PointAt(kYaw, 1));
    const FlightState state = middle.At(cell.times.from + cell.half_time());
    const double path = middle.PathTo(state);
    const double doubt = shape.size() > kLargeCell * path ? 2 * kLayerDoubt : kLayerDoubt;
    const double unseen = family_.model.varying.layers.size() > 1 ? doubt * shape.size() : 0;
    const double clearance = shape.Clearance() - margin_ - DenseFlight::kError * path - unseen;
    if (clearance > 0 && IsTargetResolved(cell, clearance)) return;

    int side = shape.SideToHalve();
    if (!IsTargetResolved(cell, clearance > shape.size() / 8 ? clearance : shape.size() / 4)) {
      side = kTime;
    } else if (margin_ > 0) {
      unsure_ = shape.size() < margin_ / 2 || Length(cell.samples.middle()) < margin_;
    } else if (const auto zero = shape.FindLinearZero()) {
      if (!IsTargetResolved(cell, zero->slack)) {
        side = kTime;
      } else if ((unseen == 0 || shape.size() <= kSettledCell * path) &&
                 Settle(cell, zero->place)) {
        return;
      }
    }
    // So ends the search about a graze, a corner of the target's way, or the pole.
    const double miss = Length(cell.samples.middle());
    if (margin_ == 0 && shape.size() <= kSameArc * path / 8 && miss <= kShootingTolerance * path) {
      return Add({state.time, middle.direction(), family_.problem.speed});
    }
    if (margin_ == 0 && IsPartOfKnownArc(cell)) return;
    if (side == kTime ? cell.half_time() < 1e-12 * cell.times.to : cell.width[side] == 2) {
      unsure_ = true;
      return;
    }
    for (const int half : {0, 1}) Search(HalfOf(cell, side, half));
  }

  Cell HalfOf(const Cell& cell, int side, int half) {
    Cell part = cell;
    if (side == kTime) {
      (half == 0 ? part.times.to : part.times.from) = cell.times.from + cell.half_time();
    } else {
      part.width[side] /= 2;
      part.first[side] += half * part.width[side];
    }
    CellSamples::ForEach([&](const CellSamples::Index& index) {
      if (index[side] != 1) return;
      CellSamples::Index end = index;
      end[side] = 2 - 2 * half;
      part.samples[end] = part.samples[index];
      Sample(part, index);
    });
    return part;
  }

  // For a box in which the miss is nearly linear. Returns whether its arc, if any, is now known.
  bool Settle(const Cell& cell, const Vec3& place) {
    if (std::max({std::abs(place.x), std::abs(place.y), std::abs(place.z)}) > 1.6) return true;
    const auto is_near = [&](const Arc& arc) { return IsNear(cell, arc); };
    if (std::ranges::any_of(arcs_, is_near)) return true;
    const auto point = [&](int side, double share) {
      return cell.first[side] + cell.width[side] * (1 + share) / 2;
    };
    NewtonSolver newton(
        family_, AnglesAt(point(kElevation, place.x), point(kYaw, place.y)),
        {cell.width[kElevation] * kDegreesPerPoint / 2, cell.width[kYaw] * kDegreesPerPoint / 2});
    const double time = cell.times.from + cell.half_time() * (1 + place.z);
    const std::optional<Arc> arc =
        newton.Solve(std::clamp(time, cell.half_time() / 4, family_.model.max_time));
    if (arc) Add(*arc);
    return arc && is_near(*arc);
  }

  // Whether it is in the box, or out by no more than a fifth of a side.
  bool IsNear(const Cell& cell, const Arc& arc) const {
    constexpr double kNear = 0.7;
    const Angles middle = AnglesAt(cell.PointAt(kElevation, 1), cell.PointAt(kYaw, 1));
    const Angles angles = family_.compass.AnglesOf(arc.direction);
    return std::abs(arc.flight_time - cell.times.from - cell.half_time()) <
               2 * kNear * cell.half_time() &&
           std::abs(angles.elevation_degrees - middle.elevation_degrees) <
               kNear * kDegreesPerPoint * cell.width[kElevation] &&
           std::abs(std::remainder(angles.yaw_degrees - middle.yaw_degrees, 360)) <
               kNear * kDegreesPerPoint * cell.width[kYaw];
  }

  // Whether any arc in the box would count as a known one.
  bool IsPartOfKnownArc(const Cell& cell) {
    return std::ranges::any_of(arcs_, [&](const Arc& arc) {
      for (int i = 0; i < 8; ++i) {
        const Vec3& direction =
            FlightAt(cell.PointAt(kElevation, i & 2), cell.PointAt(kYaw, 2 * (i & 1))).direction();
        if (!IsSame(arc, {i < 4 ? cell.times.from : cell.times.to, direction})) return false;
      }
      return true;
    });
  }

  // Whether every shot is below the target for good. Without a motor or an updraught, a shot rises
  // no higher than its speed carries it: its upward speed, or with lift all of it. The spread of
  // the sampled shots allows for those between them.
  bool HaveAllFallenAway(double time) {
    const FlightModel& model = family_.model;
    const VaryingForces& forces = model.varying;
    const double pull = Length(model.gravity);
    const Vec3 zenith = Unit(-model.gravity);
    const auto lifts = [&](const AirLayer& layer) {
      return Dot(model.wind + layer.wind, zenith) > 1e-9 * forces.most_wind;
    };
    const double cycle = model.rule ? model.rule->cycle_time() : 0;
    if (pull == 0 || time < forces.burn_time + cycle || lifts({}) ||
        std::ranges::any_of(forces.layers, lifts))
      return false;
    Span ceilings = {kInfinity, -kInfinity};
    for (int i = 0; i < 40; ++i) {
      const FlightState state =
          FlightAt((i % 5 - 2) * (kQuarter / 2), i / 5 * (kQuarter / 2)).At(time);
      const double speed = forces.most_turn > 0 ? Length(state.velocity) + 2 * forces.most_wind
                                                : std::max(0.0, Dot(state.velocity, zenith));
      const double ceiling = Dot(state.position, zenith) + speed * (speed / (2 * pull) + cycle);
      ceilings = {std::min(ceilings.from, ceiling), std::max(ceilings.to, ceiling)};
    }
    const TargetTrack& target = family_.problem.target;
    const Parabola height = target.From(time).Along(zenith).Minus(
        ceilings.to + (ceilings.to - ceilings.from) / 16 + margin_);
    const double left = model.max_time - time;
    if (height.value <= 0 || height.Minus(height.value / 2).FirstFall() < left) return false;
    return target.TimeWithin(time, height.value / 2, left) >= left;
  }

  ShotFamily family_;
  double margin_;
  double first_yaw_;
  std::map<std::pair<int, int>, DenseFlight> flights_;
  std::vector<Arc> arcs_;
  bool unsure_ = false;
};

// The search is in space, so it leaves an arc of a planar world a hair off the plane. By symmetry,
// dropping that hair only takes from the miss. An arc that is farther off is none of the game's.
void AddTo(Arcs& arcs, Arc arc, const FlightModel& model) {
  if (model.varying.planar) {
    if (std::abs(arc.direction.z) > kSameArc) return;
    arc.direction = Unit({arc.direction.x, arc.direction.y, 0});
  }
  arcs.Add(arc);
}

}  // namespace

Arcs FindVaryingArcs(const FlightModel& model, const ArcProblem& problem, Wanted wanted,
                     const Budget& budget) {
  Arcs arcs;
  const std::optional<Arc> direct = FindDirectArc(model, problem, arcs.work, budget);
  if (direct && wanted == Wanted::kFirst) {
    AddTo(arcs, *direct, model);
    arcs.rest = Arcs::Rest::kUnwanted;
    return arcs;
  }
  WavefrontSearch search(model, problem, 0, arcs.work, budget);
  if (direct) search.Add(*direct);
  // In a planar world the first arc in space may not count.
  arcs.rest = search.Run(model.varying.planar ? Wanted::kAll : wanted);
  for (const Arc& arc : search.arcs()) AddTo(arcs, arc, model);
  if (direct && arcs.count == 0) AddTo(arcs, *direct, model);
  if (arcs.rest == Arcs::Rest::kUnwanted) arcs.count = 1;
  return arcs;
}

bool MayComeWithin(const FlightModel& model, const ArcProblem& problem, double distance,
                   Budget& budget) {
  std::int64_t work = 0;
  const Arcs::Rest rest =
      WavefrontSearch(model, problem, distance + kTiny, work, budget).Run(Wanted::kAll);
  budget.Spend(work);
  return rest != Arcs::Rest::kNone;
}

}  // namespace vorhalt::internal
