#include "vorhalt/cost.h"

#include <algorithm>
#include <variant>

#include "aim/find_arcs.h"
#include "base/features.h"

namespace vorhalt {
namespace {

using internal::Feature;
using internal::Features;
using internal::FeaturesOf;

// The times in this file are from `./dev bench solver`, `cover` and `chance`, rounded up.
constexpr double kMicrosecond = 1e-6;
// Checking a weapon and building its flight model.
constexpr double kSetupTime = kMicrosecond;
// One shot that no kernel supports.
constexpr double kGeneralSolverTime = 50 * kMicrosecond;
constexpr double kGeneralSolverTimeInVacuum = 2 * kMicrosecond;
// The direct arc under varying forces, and the search for all others.
constexpr double kVaryingTime = 60 * kMicrosecond;
constexpr double kVaryingTimeForAll = 2000 * kMicrosecond;

// With no other features a shot is one quartic and a fixed number of tests.
constexpr Features kBounded = {Feature::kGround,      Feature::kAimLimits, Feature::kLaterArcs,
                               Feature::kOwnObstacle, Feature::kHullPose,  Feature::kMovingMount};
// With no other features a shot is one search for its arcs, and one flight of each.
constexpr Features kWide = kBounded | Features{Feature::kDrag, Feature::kDamping, Feature::kSteps,
                                               Feature::kTargetCurve, Feature::kBarrelOffset};

bool HasTinySteps(const World& world) {
  return world.stepping && (world.stepping->steps_per_frame.value_or(1) > 8 ||
                            world.stepping->frame_time.value_or(1) < 1e-3);
}

// Of as much work as `shots` rows of a batch. `features` leaves out those of the world.
Cost CostOfShots(const World& world, Features features, double shots) {
  features = features | FeaturesOf(world);
  const internal::Kernel* kernel = internal::KernelForRequest(features);
  double time = kernel != nullptr ? kernel->typical_seconds : kGeneralSolverTime;
  const bool in_vacuum = features.Without(internal::kAppliedToArcs)
                             .Within({Feature::kTargetCurve, Feature::kBarrelOffset});
  if (kernel == nullptr && in_vacuum) time = kGeneralSolverTimeInVacuum;
  // Beyond the quartic, the later arcs are left to the general solver.
  if (features.Has(Feature::kLaterArcs) && !features.Within(kBounded)) time *= 4;
  if (features.Has(Feature::kVaryingForces))
    time = features.Has(Feature::kLaterArcs) ? kVaryingTimeForAll : kVaryingTime;
  if (features.Has(Feature::kObstacles)) {
    time = 2 * time + 3 * kMicrosecond;
  } else if (features.Has(Feature::kGround) || features.Has(Feature::kAimLimits)) {
    time = 2 * time + 0.4 * kMicrosecond;
  }
  // Most take a few points, and a hidden target takes dozens.
  if (features.HasAny({Feature::kTargetParts, Feature::kBlast})) time *= 10;
  // The number of launch times that a turret tries.
  if (features.Has(Feature::kTurnRate)) time *= 8;

  Cost cost = {.seconds = kSetupTime + shots * time};
  if (!features.Within(kWide) || HasTinySteps(world)) {
    cost.spread = Cost::Spread::kExtreme;
  } else if (!features.Within(kBounded)) {
    cost.spread = Cost::Spread::kWide;
  }
  return cost;
}

// The same for a single call.
template <typename Request>
Cost CostOfCall(const World& world, const Request& request, Features more, double shots) {
  return CostOfShots(world,
                     FeaturesOf(request.shooter) | FeaturesOf(request.weapon) |
                         FeaturesOf(world.air, request.weapon.projectile) | more,
                     shots);
}

// Of a call that also prepares its world.
template <typename Request>
Cost CostWithWorld(const Request& request) {
  Cost cost = EstimateCost(request.world, request);
  cost.seconds += EstimateCost(request.world).seconds;
  return cost;
}

// For a call that searches further than for its arcs, and so flies many more shots.
Cost Widened(Cost cost) {
  cost.spread =
      cost.spread == Cost::Spread::kBounded ? Cost::Spread::kWide : Cost::Spread::kExtreme;
  return cost;
}

std::int64_t BytesOfBounces(const Bounce& bounce) {
  return std::clamp(bounce.max_bounces.value_or(kMaxBounces), 0, kMaxBounces) *
         static_cast<std::int64_t>(sizeof(Impact));
}

// A number that will be refused counts as none.
std::int64_t SamplesOf(const TrajectoryRequest& request) {
  const auto* count = std::get_if<SampleCount>(&request.sampling);
  const double samples = count != nullptr ? count->count
                                          : request.weapon.projectile.max_flight_time /
                                                std::get<SampleInterval>(request.sampling).seconds;
  return samples >= 0 && samples <= kMaxSamples + 1 ? static_cast<std::int64_t>(samples) : 0;
}

}  // namespace

Cost EstimateCost(const World& world) {
  Cost cost;
  for (const Obstacle& obstacle : world.obstacles) {
    cost.seconds += 0.5 * kMicrosecond;
    cost.answer_bytes += 400;
    if (const auto* field = std::get_if<HeightField>(&obstacle.shape)) {
      cost.seconds += 0.01 * kMicrosecond * static_cast<double>(field->height_count());
      cost.answer_bytes += 11 * std::ssize(field->heights) + 6 * std::ssize(field->float_heights);
    }
  }
  return cost;
}

Cost EstimateCost(const World& world, const InterceptRequest& request) {
  const Cost cost =
      CostOfCall(world, request, FeaturesOf(request.target) | FeaturesOf(request.selection), 4);
  return request.skip_near_miss ? cost : Widened(cost);
}

Cost EstimateCost(const World& world, const LobRequest& request) {
  // Any other shape is a search over the flight times.
  const double shots = std::holds_alternative<LobFlightTime>(request.shape) ? 20 : 1000;
  const Cost cost = CostOfCall(world, request, FeaturesOf(request.target), shots);
  return std::holds_alternative<LobLeastSpeed>(request.shape) ? Widened(cost) : cost;
}

Cost EstimateCost(const World& world, const TrajectoryRequest& request) {
  const std::int64_t samples = SamplesOf(request);
  Cost cost = CostOfCall(world, request, FeaturesOf(request.target.value_or(Target{})), 4);
  if (request.weapon.projectile.bounce) {
    // A dozen legs, each flown twice. A ball that rolls on has no bound but the work limit.
    cost.seconds *= 10;
    cost.spread = Cost::Spread::kExtreme;
  }
  cost.seconds += 0.05 * kMicrosecond * static_cast<double>(samples);
  cost.answer_bytes = samples * static_cast<std::int64_t>(sizeof(FlightState));
  if (const std::optional<Bounce>& bounce = request.weapon.projectile.bounce) {
    cost.answer_bytes += BytesOfBounces(*bounce);
  }
  return cost;
}

Cost EstimateCost(const World& world, const HitChanceRequest& request) {
  const std::int64_t samples = std::clamp(request.sample_count, 0, kMaxChanceSamples);
  Cost cost = CostOfCall(world, request, FeaturesOf(request.target), 100);
  cost.seconds +=
      kMicrosecond * (1000 + 0.5 * static_cast<double>(samples + std::ssize(request.history)));
  cost.working_bytes += 100 * samples;
  // The search keeps the futures that it has to generate (chance/hit_counter.cc).
  if (std::holds_alternative<RandomAcceleration>(request.motion) ||
      std::holds_alternative<SteadyTurn>(request.motion))
    cost.working_bytes += 6'000 * std::clamp<std::int64_t>(samples / 6, 100, 512);
  return Widened(cost);
}

Cost EstimateCost(const World& world, const BounceRequest& request) {
  Cost cost = CostOfCall(world, request, FeaturesOf(request.target), 100);
  const bool has_pieces =
      (FeaturesOf(world) | FeaturesOf(request.weapon.projectile) |
       FeaturesOf(world.air, request.weapon.projectile))
          .HasAny({Feature::kDrag, Feature::kDamping, Feature::kSteps, Feature::kVaryingForces});
  cost.seconds += (has_pieces ? 25'000 : 5'000) * kMicrosecond;
  cost.answer_bytes = BytesOfBounces(request.weapon.projectile.bounce.value_or(Bounce{}));
  cost.spread = Cost::Spread::kExtreme;
  return cost;
}

Cost EstimateCost(const InterceptRequest& request) { return CostWithWorld(request); }
Cost EstimateCost(const LobRequest& request) { return CostWithWorld(request); }
Cost EstimateCost(const BounceRequest& request) { return CostWithWorld(request); }
Cost EstimateCost(const TrajectoryRequest& request) { return CostWithWorld(request); }
Cost EstimateCost(const HitChanceRequest& request) { return CostWithWorld(request); }

Cost EstimateCost(const World& world, const ShotGroup& group) {
  return CostOfShots(world, FeaturesOf(group) | FeaturesOf(world.air, group.weapon.projectile),
                     static_cast<double>(group.rows()));
}

}  // namespace vorhalt
