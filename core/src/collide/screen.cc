#include "collide/screen.h"

#include <algorithm>
#include <optional>

#include "collide/sweep.h"
#include "collide/tracer.h"
#include "dynamics/coarse_flight.h"

namespace vorhalt::internal {
namespace {

using Verdict = Screening::Verdict;

// Of the coarse flight. With larger ones more aims are left unsure, and with smaller ones there are
// more pieces: see `./dev bench level`.
constexpr double kFirstTolerance = 3e-3;
constexpr double kSecondTolerance = 4e-5;

// With any other feature, the target is more than a sphere on a parabola, or the search for an aim
// reads the impacts.
constexpr Features kMayBeBlocked = {
    Feature::kDrag,      Feature::kDamping,     Feature::kSteps,        Feature::kVaryingForces,
    Feature::kAirLayers, Feature::kMovingMount, Feature::kBarrelOffset, Feature::kGround,
    Feature::kObstacles, Feature::kAimLimits,   Feature::kLaterArcs,    Feature::kOwnObstacle,
    Feature::kHullPose};

class Screen {
 public:
  Screen(const Shot& shot, const Launch& launch, double until, const Meshes* meshes, bool may_block,
         Budget& budget)
      : shot_(shot),
        launch_(launch),
        until_(until),
        meshes_(meshes),
        budget_(budget),
        tracer_(shot, launch, budget),
        target_(shot.TargetAt(launch.time).start),
        may_block_(may_block),
        slack_(may_block ? MostShiftByRounding(shot, launch, meshes->scale()) : 0) {}

  // `tolerance` is that of the coarse flight, as a share of the distance to the target.
  Screening Run(double tolerance) && {
    CoarseFlight flight(shot_.model, shot_.LauncherAt(launch_.time), launch_, until_,
                        tolerance * Length(target_.position), budget_);
    while (const std::optional<CoarsePiece> piece = flight.Next()) {
      if (IsBlockedOn(*piece, flight.has_ended()) && !budget_.spent())
        return {Verdict::kBlockedByLevel};
      if (clear_until_ < kInfinity && !may_block_) break;
    }
    if (budget_.spent()) return {};
    if (clear_until_ == kInfinity) return {Verdict::kClear};
    return {Verdict::kUnsure, clear_until_};
  }

 private:
  bool IsBlockedOn(const CoarsePiece& piece, bool is_last) {
    const double radius = shot_.weapon.projectile.radius;
    SweptSphere sphere = tracer_.SphereAround(piece, radius + shot_.weapon.clearance);
    sphere.ground_margin = sphere.radius - radius;
    sphere.meets_meshes = false;
    const std::optional<Contact> other = shot_.scene.FirstContact(sphere, budget_);
    if (other) {
      sphere.duration = other->time;
      clear_until_ = std::min(clear_until_, piece.start + other->time);
    }
    if (meshes_ == nullptr) return false;

    path_ += piece.motion.MostTravel(piece.duration);
    const double error = sphere.radius - radius - shot_.weapon.clearance;
    const double doubt = error + slack_ + 2 * tracer_.MostTolerance(path_, until_);
    std::optional<Meshes::Ball> ball;
    if (may_block_) ball = {radius - error, doubt};
    const Meshes::Encounter met = meshes_->Screen(sphere, ball, budget_);
    clear_until_ = std::min(clear_until_, piece.start + met.near);
    if (!may_block_) return false;
    const bool strikes = met.crosses || (met.strike < kInfinity && HasFreeEnds(doubt));
    if (!strikes && is_last) return false;
    if (MayTouchTarget(piece, strikes ? met.strike : piece.duration, doubt)) may_block_ = false;
    if (strikes && may_block_) return true;
    // Whatever blocks it later may not be the first thing to do so.
    if (other) may_block_ = false;
    return false;
  }

  bool MayTouchTarget(const CoarsePiece& piece, double duration, double doubt) const {
    const double reach = shot_.target.radius + shot_.weapon.projectile.radius + 2 * doubt;
    const Motion apart = piece.motion.RelativeTo(target_.From(piece.start));
    // Most pieces end before they pass the plane that touches the target, across the way to it. On
    // a high arc that way is taken from the piece's end.
    for (const Vec3& way : {apart.position, apart.PositionAt(duration)}) {
      if (apart.Along(way).Minus(reach * SumOfSizes(way)).IsPositiveUntil(duration)) return false;
    }
    return Dot(apart.position, apart.position) <= Square(reach) ||
           FindTimeOfImpact({.radius = reach}, apart, duration, doubt / 16, budget_);
  }

  // Near a surface at the muzzle or the target, the exact sweep lets the ball overlap that.
  bool HasFreeEnds(double doubt) const {
    const auto is_free = [&](const Piece& way) {
      SweptSphere sphere = tracer_.SphereAround({way, 2 * doubt}, shot_.weapon.projectile.radius);
      sphere.ground_margin = 2 * doubt;
      return !shot_.scene.FirstContact(sphere, budget_);
    };
    return is_free({0, until_, target_}) && is_free({0, 0, {shot_.Muzzle(launch_)}});
  }

  const Shot& shot_;
  const Launch& launch_;
  double until_;
  // Null: none.
  const Meshes* meshes_;
  Budget& budget_;
  Tracer tracer_;
  Motion target_;
  // Whether a strike from here on would surely be the shot's end.
  bool may_block_;
  double slack_;
  // No less than the length of the flight so far.
  double path_ = 0;
  double clear_until_ = kInfinity;
};

}  // namespace

Screening ScreenAim(const Shot& shot, const Launch& launch, double until, Budget& budget) {
  if (!shot.scene.has_obstacles() || shot.weapon.solid_barrel ||
      shot.features.Has(Feature::kGeneralSolverOnly)) {
    return {};
  }
  const LevelGeometry* level = shot.scene.level();
  const Meshes* meshes = level != nullptr && !level->meshes().empty() ? &level->meshes() : nullptr;
  const bool may_block =
      meshes != nullptr && !shot.wants_impacts && shot.features.Within(kMayBeBlocked);
  // The exact sweep of one parabola costs little more.
  if (shot.model.is_parabola() && !may_block) return {};
  const auto screen = [&](double tolerance) {
    return Screen(shot, launch, until, meshes, may_block, budget).Run(tolerance);
  };
  const Screening first = screen(kFirstTolerance);
  // Among meshes a closer look settles most grazes, at a tenth of the cost of the exact flight.
  const bool looks_again = first.verdict == Verdict::kUnsure && first.clear_until > 0 &&
                           may_block && CoarseFlight::FollowsTolerance(shot.model);
  return looks_again ? screen(kSecondTolerance) : first;
}

}  // namespace vorhalt::internal
