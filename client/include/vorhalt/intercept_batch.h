// The shots of one game tick, and their answers.
#ifndef VORHALT_INTERCEPT_BATCH_H_
#define VORHALT_INTERCEPT_BATCH_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "vorhalt/aim.h"
#include "vorhalt/result.h"
#include "vorhalt/shot.h"
#include "vorhalt/world.h"

namespace vorhalt {

namespace internal {

struct BatchRow {
  // Its place in the batch.
  std::size_t shot = 0;
  Shooter shooter = {};
  Target target = {};
  double charge = 1;
  double fire_delay = 0;
};

struct BatchGroup {
  // Its charge and fire delay are the defaults; each row has its own.
  Weapon weapon = {};
  Selection selection = Selection::kEarliest;
  double target_radius = 0;
  std::vector<BatchRow> rows = {};
};

}  // namespace internal

// Shots in one world. Those that share a selection, a target radius and a weapon (but for its
// charge and fire delay) travel and are solved as one group, so few kinds are cheapest.
class InterceptBatch {
 public:
  explicit InterceptBatch(World world) : world_(std::move(world)) {}

  // Returns the index of the shot's answer: 0, then 1, and so on. `selection` is not kAll.
  std::size_t Add(const Shooter& shooter, const Weapon& weapon, const Target& target,
                  Selection selection = Selection::kEarliest);

  std::size_t size() const { return size_; }
  const World& world() const { return world_; }

  // For the client's own use.
  const std::vector<internal::BatchGroup>& groups() const { return groups_; }

 private:
  World world_;
  std::vector<internal::BatchGroup> groups_;
  // For all but the first few groups: from the hash of a kind of shot to its last group.
  std::unordered_map<std::size_t, std::size_t> later_groups_;
  std::size_t size_ = 0;
};

// Who solved a batch. All but kService mean this process, and say why.
enum class Source : std::int32_t {
  kService = 0,
  // The client has no server, or the batch is empty.
  kLocal = 1,
  // No reply had come when the client finished the batch itself, to keep the deadline.
  kLate = 2,
  // No replica answers, or too many batches are waiting for one.
  kUnavailable = 3,
  // The service refused the batch or a whole group, or its reply did not fit the batch.
  kRefused = 4,
};

struct BatchAnswers {
  // One for each shot, in the order of InterceptBatch::Add.
  std::vector<ShotAnswer> shots = {};
  // Why the first kInvalid shot is so. Error::row is that shot's index.
  std::optional<Error> error = {};
  Source source = Source::kLocal;
};

}  // namespace vorhalt

#endif  // VORHALT_INTERCEPT_BATCH_H_
