// A batch's solution in this process.
#ifndef VORHALT_CLIENT_SRC_BATCH_SOLVER_H_
#define VORHALT_CLIENT_SRC_BATCH_SOLVER_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "client/src/solutions.h"
#include "vorhalt/batch.h"
#include "vorhalt/intercept_batch.h"

namespace vorhalt::internal {

// A group's answers, from the core or from a reply.
struct AnswerColumns {
  std::span<const Outcome> outcomes;
  std::span<const double> directions;
  std::span<const double> launch_positions;
  std::span<const double> launch_velocities;
  std::span<const double> flight_times;
  // Empty where the weapon has no turn rate: each shot then leaves after its fire delay.
  std::span<const double> launch_times;
  // Empty without details.
  std::span<const double> hull_angles;
  std::span<const double> hit_positions;
  std::span<const Hindrance> hindrances;
  // Empty where the group's targets have none.
  std::span<const std::int32_t> aim_points;
};

// Refuses a level that the service could not be told of. It does so with or without a server, so
// that the fault shows while a game is being written.
std::optional<Error> CheckLevelId(const World& world);

bool HasTurnRate(const Weapon& weapon);

// Puts the answer of each row from `first` on into its shot's place.
void Scatter(const AnswerColumns& columns, const BatchRows& rows, std::size_t first,
             Solutions& solutions);

// The error of the first kInvalid shot, in the words of a single call, since a caller does not
// know the columns.
std::optional<Error> FirstError(const InterceptBatch& batch, std::span<const ShotAnswer> shots);

// Solves one batch, which must outlive it.
class BatchSolver {
 public:
  explicit BatchSolver(const InterceptBatch& batch);

  // Solves about a sixteenth of the batch, and tells from its time how long the rest will take.
  // That errs on the long side, since a few rows fill the SIMD lanes and the caches less well than
  // many. Once only, and before any Step.
  std::chrono::steady_clock::duration Estimate();

  // Solves some more rows, or one call. Returns false when nothing was left.
  bool Step();

  CallAnswer Solve(const BatchCall& call) const;

  const Solutions& solutions() const { return solutions_; }
  Solutions Take() { return std::move(solutions_); }

 private:
  // In seconds.
  double EstimateRows();
  double EstimateCalls();

  void Solve(const BatchGroup& group, std::size_t first, std::size_t count);

  const InterceptBatch& batch_;
  const Result<PreparedWorld> world_;
  Solutions solutions_;
  // For each group, how many of its first rows are solved.
  std::vector<std::size_t> solved_;
  // The groups and the calls before these are solved.
  std::size_t group_ = 0;
  std::size_t call_ = 0;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_BATCH_SOLVER_H_
