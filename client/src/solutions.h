// The answers to a batch while they are gathered, from a reply or from the core.
#ifndef VORHALT_CLIENT_SRC_SOLUTIONS_H_
#define VORHALT_CLIENT_SRC_SOLUTIONS_H_

#include <optional>
#include <variant>
#include <vector>

#include "vorhalt/intercept_batch.h"

namespace vorhalt::internal {

// In the order of BatchCall's alternatives.
using CallAnswer = std::variant<Result<InterceptAnswer>, Result<LobAnswer>, Result<HitChanceAnswer>,
                                Result<Trajectory>, Result<BounceAnswer>>;

struct Solutions {
  // With every shot invalid, and no call answered.
  static Solutions For(const InterceptBatch& batch) {
    return {std::vector<ShotAnswer>(batch.size(), {.outcome = Outcome::kInvalid}),
            std::vector<ShotDetails>(batch.includes_details() ? batch.size() : 0),
            std::vector<std::optional<CallAnswer>>(batch.calls().size())};
  }

  std::vector<ShotAnswer> shots = {};
  std::vector<ShotDetails> details = {};
  // A reply leaves those unset that the service refused.
  std::vector<std::optional<CallAnswer>> calls = {};
};

}  // namespace vorhalt::internal

#endif  // VORHALT_CLIENT_SRC_SOLUTIONS_H_
