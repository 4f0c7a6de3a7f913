#include "chance/hit_counter.h"

#include <algorithm>
#include <cmath>

#include "collide/sweep.h"
#include "collide/time_of_impact.h"
#include "dynamics/landmarks.h"

namespace vorhalt::internal {
namespace {

// A contact counts as a hit even if cover was struck earlier by this fraction of the flight time.
// So a target that lies on a surface can be hit despite rounding.
constexpr double kTieTolerance = 1e-5;
// The budget charged for drawing a sample, and for one step of FirstContact. The Costly cases of
// `./dev bench chance` take longer if these are too low.
constexpr int kSampleWork = 6;
constexpr int kContactStepWork = 8;
// The least room that is assumed about a point near the target's edge, as a fraction of the contact
// radius. With all of that radius, the search leaves a sliver that shows (the AnyPart test).
constexpr double kMinInnerRadius = 0.25;
// The pieces of a target's turn stay within this fraction of the contact radius of it.
constexpr double kCourseTolerance = 1e-3;
// The interpolated flight of a scattered shot stays within about this fraction of the contact
// radius of the true one.
constexpr double kFlightShare = 0.01;
// The draws of an aim error, after which a shot that keeps endangering its shooter has none.
constexpr int kMostErrorDraws = 8;
// A contact after the shot has gone through cover counts only as blocked. The estimate has no use
// for that, and a confined trajectory is costly, so those look only until this multiple of the time
// at which the shot has both arrived and gone through. See With/Body in `./dev bench chance`.
constexpr double kHorizonFactorAfterImpact = 1.05;
// The search's samples that are kept, and the most generated pieces of each. EstimateCost allows
// for them.
constexpr int kMaxKeptSamples = 512;
constexpr std::size_t kMaxPiecesOfKeptSample = 64;

}  // namespace

// The contact radius includes the solver's position tolerance, so that an exact aim hits a target
// whose radius is zero.
HitCounter::HitCounter(const Shot& shot, const Forecast& forecast, Confinement* confinement,
                       Budget& budget, std::int64_t seed, double lead_time)
    : shot_(shot),
      forecast_(forecast),
      confinement_(confinement),
      budget_(budget),
      seed_(seed),
      mount_(shot, shot.weapon.fire_delay),
      radius_(shot.target.radius + shot.weapon.projectile.radius + 1e-30) {
  const double fastest = MuzzleSpeedOf(shot.weapon) +
                         Length(shot.LauncherAt(shot.weapon.fire_delay).inherited) +
                         (Length(shot.model.gravity) + shot.model.varying.thrust) * lead_time;
  radius_ += (shot.model.is_parabola() ? 1e-9 : kFlightTolerance) * fastest * lead_time;
  parts_.push_back({{}, radius_});
  reach_ = radius_;
  for (const Vec3& offset : shot.target.aim_points) {
    if (offset == Vec3{} || Length(offset) < shot.target.radius) continue;
    parts_.push_back({offset, RadiusAt(offset)});
    reach_ = std::max(reach_, Length(offset) + parts_.back().radius);
  }
}

double HitCounter::RadiusAt(const Vec3& offset) const {
  const double own = shot_.target.radius;
  if (offset == Vec3{} || Length(offset) < own) {
    return std::max(radius_ - Length(offset), kMinInnerRadius * radius_);
  }
  return std::max(radius_ - own, 1e-30);
}

// The search has few samples, so it selects mixture components by a low-discrepancy sequence, which
// represents each in proportion to its probability. The other streams draw independently, as the
// formula for the standard error assumes.
Random HitCounter::Draw(Stream stream, int sample, SampledTrajectory& trajectory) const {
  Random random(seed_, stream, sample);
  const bool for_search = stream == Stream::kSearch;
  const MixtureDraw draw = {for_search ? Random::LowDiscrepancy(seed_, sample) : random.Uniform(),
                            for_search};
  forecast_.Draw(draw, random.Fork(), trajectory);
  trajectory.course_tolerance = kCourseTolerance * radius_;
  if (confinement_ != nullptr) {
    trajectory.confinement = confinement_;
    trajectory.walk = confinement_->WalkOf(stream, sample);
  }
  return random;
}

Piece HitCounter::TargetPieceAt(SampledTrajectory& trajectory, double launch_time,
                                double flight_time) const {
  Piece piece = trajectory.From(launch_time + flight_time, budget_);
  piece.motion.position = (shot_.target.position - shot_.shooter.position) -
                          shot_.PivotAt(launch_time).position + piece.motion.position;
  return piece;
}

Vec3 HitCounter::TargetPositionAt(double launch_time, double flight_time) {
  return (shot_.target.position - shot_.shooter.position) - shot_.PivotAt(launch_time).position +
         trajectory_->PositionAt(launch_time + flight_time, budget_);
}

Target HitCounter::TargetThrough(const Motion& at_hit, double launch_time,
                                 double flight_time) const {
  return {.position = shot_.InWorld(at_hit.position, launch_time) -
                      at_hit.velocity * (launch_time + flight_time),
          .velocity = at_hit.velocity,
          .radius = radius_ - shot_.weapon.projectile.radius,
          .own_obstacle = shot_.target.own_obstacle,
          .aim_points = shot_.target.aim_points};
}

std::optional<Burst> HitCounter::BurstOf(const Launch& launch, double until) const {
  if (!shot_.features.Has(Feature::kBlast)) return std::nullopt;
  const bool fuse_ends = shot_.model.ends_by_fuse && until >= shot_.model.max_time;
  if (!fuse_ends && !shot_.scene.has_cover()) return std::nullopt;
  const Ending ending = Sweep(shot_, launch, TargetIs::kAbsent, until, budget_);
  if (ending.impact ? Bounces(shot_.weapon.projectile) : !fuse_ends) return std::nullopt;
  return BurstAt(shot_, launch, ending, budget_);
}

bool HitCounter::SparesShooter(const Launch& launch, double flight_time) const {
  if (!shot_.features.Has(Feature::kBlast)) return true;
  const std::optional<Burst> burst =
      BurstOf(launch, std::min(kHorizonFactor * flight_time, shot_.model.max_time));
  if (burst && ReachesShooter(shot_, *burst)) return false;
  return (burst && burst->time <= flight_time) ||
         !ReachesShooter(shot_, BurstAt(shot_, launch, {.time = flight_time}, budget_));
}

bool HitCounter::MayFire(const Launch& launch, double flight_time) const {
  if (!SparesShooter(launch, flight_time)) return false;
  if (shot_.weapon.clearance == 0 || !shot_.scene.has_cover()) return true;
  const Vec3 end = FlightOf(shot_, launch, budget_).SkipTo(flight_time).position;
  Target target = TargetThrough({end}, launch.time, flight_time);
  target.aim_points.clear();
  return !SweepAim(shot_.At(target), launch, flight_time, budget_).impact;
}

Launch HitCounter::WithAimError(const CandidateAim& candidate, double error_degrees,
                                Random& random) const {
  const Launch& launch = candidate.launch;
  for (int draw = 0; error_degrees > 0 && draw < kMostErrorDraws; ++draw) {
    const std::optional<Launch> erring = mount_.LaunchToward(
        {PerturbDirection(launch.direction, error_degrees, random), launch.speed, launch.time});
    if (!erring || SparesShooter(*erring, candidate.flight_time)) return erring.value_or(launch);
  }
  return launch;
}

Vec3 HitCounter::PerturbDirection(const Vec3& direction, double degrees, Random& random) const {
  if (degrees == 0) return direction;
  auto [x, y] = random.Normals();
  if (shot_.scene.planar()) y = 0;
  // For the usual few degrees, short series give the sine and cosine to 1e-11.
  const double radians = degrees * kRadiansPerDegree;
  if (const double square = Square(radians) * (x * x + y * y); square < 0.02) {
    const double scale =
        radians * (1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040))));
    const double cos = 1 - square * (0.5 - square * (1.0 / 24 - square * (1.0 / 720)));
    return AxesAbout(direction).Times({x * scale, y * scale, cos});
  }
  const double norm = std::sqrt(x * x + y * y);
  const SinCos angle = SinCosDegrees(degrees * norm);
  const double scale = angle.sin / (norm + kTiny);
  return AxesAbout(direction).Times({x * scale, y * scale, angle.cos});
}

std::optional<double> HitCounter::FirstContact(double launch_time, Span span) {
  std::optional<double> first;
  for (const Part& part : parts_) {
    if (const auto contact = FirstContactWith(part, launch_time, span)) first = span.to = *contact;
  }
  return first;
}

// Conservative advancement. Bounds on both motions give a step within which the gap cannot close.
// If that step ends before either quadratic piece does, the time of impact is solved for on the two
// pieces.
std::optional<double> HitCounter::FirstContactWith(const Part& part, double launch_time,
                                                   const Span& span) {
  const double until = span.to;
  for (double time = span.from; time <= until && !budget_.spent();) {
    budget_.Spend(kContactStepWork);
    const Piece& piece = flight_->At(time);
    const Motion projectile = piece.motion.From(time - piece.start);
    const Piece target = TargetPieceAt(*trajectory_, launch_time, time);
    Motion separation = projectile.RelativeTo(target.motion);
    separation.position = separation.position - part.offset;
    const double distance = Length(separation.position);
    if (distance <= part.radius) return time;

    const Vec3 toward = separation.position * (-1 / distance);
    const Parabola approach = flight_->MostAdvance(toward, projectile);
    const Parabola target_drift = trajectory_->drift.From(launch_time + time).Along(toward);
    const double safe_step =
        Parabola{distance - part.radius,
                 target_drift.slope - trajectory_->max_speed() - approach.slope,
                 target_drift.bend - approach.bend}
            .FirstFall();
    const double piece_time_left = std::min({piece.end() - time, target.duration, until - time});
    if (safe_step < piece_time_left) {
      if (const auto impact = FindTimeOfImpact({.radius = part.radius}, separation, piece_time_left,
                                               1e-14 * distance, budget_)) {
        return time + impact->time;
      }
    }
    // The small extra step ensures that rounding cannot leave `time` before the end of a piece.
    time += std::max(safe_step, piece_time_left) +
            1e-13 * (until + launch_time + trajectory_->time_shift);
  }
  return std::nullopt;
}

std::optional<Impact> HitCounter::FirstImpact(const Launch& launch, double until) {
  if (!shot_.scene.has_cover()) return std::nullopt;
  return Sweep(shot_, launch, TargetIs::kAbsent, until, budget_).impact;
}

bool HitCounter::BarrelIsBlocked(const Launch& launch) {
  const Vec3 center = TargetPositionAt(launch.time, 0);
  const Vec3 muzzle = shot_.Muzzle(launch);
  // The barrel has entered the target by the point that is nearest its centre.
  const Vec3 along = Unit(muzzle);
  const double half_chord =
      std::sqrt(std::max(0.0, Square(radius_) - Square(Length(Across(center, along)))));
  const double length = std::clamp(0.999 * Dot(center, along) - half_chord, 0.0, Length(muzzle));
  return SweepBarrel(shot_, launch, along * length, budget_).has_value();
}

double HitCounter::LevelOfNoReturn(const Impact& impact, const Launch& launch) const {
  if (shot_.scene.has_moving_cover()) return -kInfinity;
  const Vec3 point = impact.point - shot_.InWorld({}, launch.time);
  const double rounding = 1e-4 * (SumOfSizes(impact.point) + SumOfSizes(point));
  return Dot(point, impact.normal) - shot_.weapon.projectile.radius - kFlightShare * radius_ -
         rounding;
}

bool HitCounter::IsExcused(const Impact& impact, const Launch& launch, double time) {
  const Motion at_hit = TargetPieceAt(*trajectory_, launch.time, time).motion;
  // This spares the sweep for a target that is plainly off that surface, even if the surface moves
  // with it.
  const Vec3 from_impact = shot_.InWorld(at_hit.position, launch.time) - impact.point;
  const double rounding = 1e-4 * (SumOfSizes(impact.point) + SumOfSizes(at_hit.position));
  const double carried = std::abs(Dot(at_hit.velocity, impact.normal)) * (time - impact.time);
  if (std::abs(Dot(from_impact, impact.normal)) > reach_ + rounding + carried) return false;
  const Piece& piece = flight_->At(time);
  if (Dot(piece.motion.PositionAt(time - piece.start), impact.normal) <
      LevelOfNoReturn(impact, launch))
    return false;
  const Target target = TargetThrough(at_hit, launch.time, time);
  const double until = std::min(shot_.model.max_time, 1.01 * time);
  const Ending ending = Sweep(shot_.At(target), launch, TargetIs::kSolid, until, budget_);
  return ending.by == FlightEnd::kTarget && ending.time >= impact.time;
}

// If the relative velocity along the axis stays in [slowest, fastest] and is positive, the axial
// gap changes monotonically. Contact needs |gap| <= reach, which bounds its time on both sides.
Span HitCounter::ContactWindow(const CandidateAim& candidate, const AxialSpeedBounds& bounds,
                               const Vec3& separation) const {
  const Parabola drift = trajectory_->drift.Along(bounds.axis).From(candidate.launch.time);
  const auto [least, most] = std::minmax({drift.slope, drift.SlopeAt(candidate.horizon)});
  const double slowest = bounds.slowest - most - trajectory_->max_speed();
  const double fastest = bounds.fastest - least + trajectory_->max_speed();
  if (!(slowest > 0)) return {0, candidate.horizon};
  const double gap = -Dot(separation, bounds.axis);
  const double first = (gap - reach_) / (gap > reach_ ? fastest : slowest);
  const double last = (gap + reach_) / (gap > -reach_ ? slowest : fastest);
  return {std::max(0.0, candidate.flight_time + first),
          std::min(candidate.horizon, candidate.flight_time + last)};
}

// The axis is the projectile's direction at the intended arrival. In a vacuum, the lateral
// separation therefore changes within a time t of the arrival by at most
//   (target's speed bound) t + |gravity - drift acceleration| t^2 / 2.
// Any other flight adds its own bound on the lateral speed, in place of gravity.
bool HitCounter::MissesLaterally(const CandidateAim& candidate, const AxialSpeedBounds& bounds,
                                 const Vec3& separation, const Span& span) const {
  const bool parabola = shot_.model.is_parabola();
  const double time = std::max(candidate.flight_time - span.from, span.to - candidate.flight_time);
  const Motion& drift = trajectory_->drift;
  const double speed = (parabola ? 0 : bounds.across) + trajectory_->max_speed() +
                       Length(drift.VelocityAt(candidate.launch.time + candidate.flight_time));
  const double bend =
      SumOfSizes((parabola ? shot_.model.gravity : Vec3{}) - drift.acceleration) / 2;
  const Vec3 lateral = Across(separation, bounds.axis);
  return Dot(lateral, lateral) > Square(reach_ + (speed + bend * time) * time);
}

HitCounter::Verdict HitCounter::StrikeOf(const CandidateAim& fired,
                                         const std::optional<Impact>* shared) {
  const Launch& launch = fired.launch;
  std::optional<Impact> own;
  const std::optional<Impact>& impact = shared != nullptr ? *shared : own;
  const auto is_clear = [&](double time) {
    if (shared == nullptr) own = FirstImpact(launch, time);
    if (impact && time == 0 && shot_.weapon.solid_barrel) return !BarrelIsBlocked(launch);
    return !impact || time <= impact->time * (1 + kTieTolerance);
  };
  const auto position_at = [&](double time) {
    const Piece& piece = flight_->At(time);
    return piece.motion.PositionAt(time - piece.start);
  };
  const auto hit_at = [&](double time) {
    const bool backfires = shot_.features.Has(Feature::kBlast) &&
                           ReachesShooter(shot_, {launch, time, position_at(time)});
    return backfires ? Verdict::kMiss : Verdict::kHit;
  };

  // The separation at the intended arrival detects most hits at once. For the other samples it
  // narrows the interval to search, or rules a contact out.
  Span span = {0, fired.horizon};
  if (trajectory_->course != nullptr || confinement_ != nullptr) {
    trajectory_->BoundSpeedUntil(launch.time + fired.horizon, budget_);
  }
  if (const AxialSpeedBounds& bounds = flight_->bounds(); bounds.slowest > 0) {
    const double arrival = fired.flight_time;
    const Vec3 separation = position_at(arrival) - TargetPositionAt(launch.time, arrival);
    if (Dot(separation, separation) <= Square(radius_) && is_clear(arrival)) return hit_at(arrival);
    span = ContactWindow(fired, bounds, separation);
    if (MissesLaterally(fired, bounds, separation, span)) return Verdict::kMiss;
  }
  const std::optional<double> contact = FirstContact(launch.time, span);
  if (!contact) return Verdict::kMiss;
  const bool counts = is_clear(*contact) || (impact && IsExcused(*impact, launch, *contact));
  return counts ? hit_at(*contact) : Verdict::kBlocked;
}

bool HitCounter::IsCaughtBy(const std::optional<Burst>& burst) {
  if (!burst || ReachesShooter(shot_, *burst)) return false;
  const Vec3 center = TargetPositionAt(burst->launch.time, burst->time);
  return BlastDistance(shot_, *burst, center, budget_).has_value();
}

HitCounter::Series HitCounter::SeriesOf(const CandidateAim& candidate, double error_degrees,
                                        Stream stream) {
  const double scatter = std::sqrt(Square(shot_.weapon.spread_degrees) + Square(error_degrees));
  CandidateAim fired = candidate;
  std::optional<Impact> impact;
  std::optional<Burst> burst;
  if (scatter == 0) {
    impact = FirstImpact(candidate.launch, candidate.horizon);
    burst = BurstOf(candidate.launch, candidate.horizon);
  }
  if (impact && (confinement_ != nullptr || stream != Stream::kSearch)) {
    Flight flight = FlightOf(shot_, candidate.launch, budget_);
    const double level = LevelOfNoReturn(*impact, candidate.launch);
    const double through = level > -kInfinity ? TimeOfFall(flight, impact->normal, level,
                                                           {impact->time, fired.horizon})
                                              : fired.horizon;
    budget_.Spend(flight.work());
    fired.horizon = std::min(fired.horizon,
                             kHorizonFactorAfterImpact * std::max(candidate.flight_time, through));
  }
  return {candidate,   error_degrees,
          scatter > 0, FiredFlight(shot_, fired, scatter, kFlightShare * radius_, budget_),
          fired,       impact,
          burst};
}

Random HitCounter::Select(Stream stream, int sample) {
  const bool keeps = stream == Stream::kSearch && sample < kMaxKeptSamples;
  if (keeps && sample < std::ssize(kept_)) {
    trajectory_ = &kept_[sample].trajectory;
    return kept_[sample].random;
  }
  const Random random = Draw(stream, sample, latest_);
  trajectory_ = &latest_;
  if (keeps && sample == std::ssize(kept_) && latest_.generator != nullptr) {
    kept_.reserve(kMaxKeptSamples);
    trajectory_ = &kept_.emplace_back(KeptSample{latest_, random}).trajectory;
  }
  return random;
}

void HitCounter::FireAtSample(Series& series, Random random) {
  budget_.Spend(kSampleWork);
  Launch& launch = series.fired.launch;
  if (series.scatters) {
    Random for_spread = random.Fork();
    launch = WithAimError(series.candidate, series.error_degrees, random);
    launch.direction = PerturbDirection(launch.direction, shot_.weapon.spread_degrees, for_spread);
  }
  flight_ = &series.flight;
  flight_->Fire(launch);
  const Verdict verdict = StrikeOf(series.fired, series.scatters ? nullptr : &series.impact);
  if (verdict != Verdict::kHit && series.scatters)
    series.burst = BurstOf(launch, series.fired.horizon);
  if (verdict == Verdict::kHit || IsCaughtBy(series.burst)) {
    ++series.count.hits;
  } else if (verdict == Verdict::kBlocked) {
    ++series.count.blocked;
  }
}

void HitCounter::RunAll(std::span<Series> all, Stream stream, int count) {
  for (Series& series : all) series.count.shots = count;
  for (int sample = 0; sample < count && !budget_.spent(); ++sample) {
    const Random random = Select(stream, sample);
    for (Series& series : all) FireAtSample(series, random);
    if (trajectory_ != &latest_ && trajectory_->generated.pieces.size() > kMaxPiecesOfKeptSample) {
      *trajectory_ = {};
      Draw(stream, sample, *trajectory_);
    }
  }
}

HitCount HitCounter::Run(const CandidateAim& candidate, double error_degrees, Stream stream,
                         int count) {
  Series series = SeriesOf(candidate, error_degrees, stream);
  RunAll({&series, 1}, stream, count);
  return series.count;
}

std::array<HitCount, 2> HitCounter::RunBoth(const CandidateAim& first, const CandidateAim& second,
                                            Stream stream, int count) {
  std::array both = {SeriesOf(first, 0, stream), SeriesOf(second, 0, stream)};
  RunAll(both, stream, count);
  return {both[0].count, both[1].count};
}

}  // namespace vorhalt::internal
