// The seeded shots of the benchmarks, their baselines, and the check of their answers.
#ifndef VORHALT_TESTS_BENCH_WORKLOADS_H_
#define VORHALT_TESTS_BENCH_WORKLOADS_H_

#include <span>
#include <string>
#include <vector>

#include "tests/support/mixed_shots.h"
#include "tests/support/shot_batch.h"
#include "vorhalt/prepared_weapon.h"

namespace vorhalt::test {

struct Workload {
  enum class Kind { kPlain, kEdgeOfRange, kTailWind };

  std::string name;
  FlightModel model;
  // The targets' distances.
  double nearest = 10;
  double farthest = 600;
  // The share of hits that the core must find.
  double least_hits = 0.3;
  double most_hits = 0.9;
  Selection selection = Selection::kEarliest;
  Kind kind = Kind::kPlain;

  bool vacuum() const { return model.name == kVacuum.name; }
  bool has_baseline() const { return vacuum() || model.projectile.drag_factor > 0; }

  std::vector<InterceptRequest> Shots(int count) const;
};

std::vector<Workload> Workloads();
Workload WorkloadNamed(const std::string& name);

// A batch that asks for what a reply holds by default, which is all that a baseline works out.
class Answers {
 public:
  explicit Answers(std::span<const InterceptRequest> shots);

  void SolveAsBatch();
  // With a PreparedWeapon, and with SolveIntercept.
  void SolveSingly();
  void SolveInFull();
  // `tolerance` is the integrator's, where there is one.
  void SolveByBaseline(double tolerance);

  double hit_share() const;
  // Whether each aim hits in the reference's flight, and in vacuum each verdict is right too.
  bool AreRight() const;
  // Whether no aim that the baseline finds is overlooked, or should have been selected instead.
  bool CoverTheBaselines() const;

 private:
  void Keep(std::size_t row, const Vec3& direction, double flight_time);

  std::span<const InterceptRequest> shots_;
  PreparedWeapon weapon_;
  ShotBatch batch_;
};

// The loosest of 1, 0.3, 0.1, 0.03 and so on at which the baseline's aims keep the core's promise.
double LoosestTolerance(std::span<const InterceptRequest> shots);

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_BENCH_WORKLOADS_H_
