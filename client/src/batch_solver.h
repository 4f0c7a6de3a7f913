// A batch's groups as the core's columns, and their solution in this process.
#ifndef VORHALT_CLIENT_SRC_BATCH_SOLVER_H_
#define VORHALT_CLIENT_SRC_BATCH_SOLVER_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "vorhalt/batch.h"
#include "vorhalt/intercept_batch.h"

namespace vorhalt::internal {

// Rows of a group in columns. A column that would hold only its default stays empty.
class GroupColumns {
 public:
  GroupColumns(const BatchGroup& group, std::span<const BatchRow> rows);
  // The view points into this object.
  GroupColumns(const GroupColumns&) = delete;
  GroupColumns& operator=(const GroupColumns&) = delete;

  const ShotGroup& view() const { return view_; }

 private:
  std::vector<std::vector<double>> figures_;
  std::vector<std::vector<std::int32_t>> indices_;
  ShotGroup view_;
};

// A group's answers, from the core or from a reply.
struct AnswerColumns {
  std::span<const Outcome> outcomes;
  std::span<const double> directions;
  std::span<const double> launch_positions;
  std::span<const double> launch_velocities;
  std::span<const double> flight_times;
  // Empty where the weapon has no turn rate: each shot then leaves after its fire delay.
  std::span<const double> launch_times;
};

bool HasTurnRate(const Weapon& weapon);

// Puts the answer of each row into its shot's place.
void Scatter(const AnswerColumns& columns, std::span<const BatchRow> rows,
             std::span<ShotAnswer> shots);

// The error of the first kInvalid shot, in the words of a single call, since a caller does not
// know the columns.
std::optional<Error> FirstError(const InterceptBatch& batch, std::span<const ShotAnswer> shots);

// Solves one batch, which must outlive it.
class BatchSolver {
 public:
  explicit BatchSolver(const InterceptBatch& batch);

  // Solves a sixteenth of each group, and tells from its time how long the rest will take. That
  // errs on the long side, since a few rows fill the SIMD lanes and the caches less well than many.
  std::chrono::steady_clock::duration Estimate();

  // Solves some more rows. Returns false when none were left.
  bool Step();

  std::vector<ShotAnswer> TakeShots() { return std::move(shots_); }

 private:
  void Solve(const BatchGroup& group, std::span<const BatchRow> rows);

  const InterceptBatch& batch_;
  const Result<PreparedWorld> world_;
  std::vector<ShotAnswer> shots_;
  // For each group, how many of its first rows are solved.
  std::vector<std::size_t> solved_;
  // The groups before this one are solved.
  std::size_t group_ = 0;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_BATCH_SOLVER_H_
