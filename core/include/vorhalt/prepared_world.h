// A world that is checked and indexed once, and the options of the calls that take one.
#ifndef VORHALT_PREPARED_WORLD_H_
#define VORHALT_PREPARED_WORLD_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include "vorhalt/result.h"
#include "vorhalt/world.h"

namespace vorhalt {

namespace internal {
class Scene;
}  // namespace internal

// For any number of calls and threads. It keeps no reference to the World that it was made from,
// and copies share their data.
class PreparedWorld {
 public:
  static Result<PreparedWorld> Create(const World& world);

  // For the core's own use.
  const internal::Scene& scene() const { return *scene_; }

 private:
  explicit PreparedWorld(std::shared_ptr<const internal::Scene> scene) : scene_(std::move(scene)) {}

  std::shared_ptr<const internal::Scene> scene_;
};

// For the calls whose names end in "In". What the pointers point to must outlive the call.
struct CallOptions {
  // Any thread may set this to stop the call within milliseconds. The call then returns an Error
  // with `cancelled` set.
  const std::atomic<bool>* cancel = nullptr;
  // The call adds the work of its searches to this: a count of steps and contact tests, which is
  // the same on every machine. A cancelled call adds nothing.
  std::atomic<std::int64_t>* work_done = nullptr;
  // Leaves out the fast kernels. The answer is the same to within the tolerances, and takes many
  // times as long. It is for checking the one against the other.
  bool general_solver_only = false;
};

}  // namespace vorhalt

#endif  // VORHALT_PREPARED_WORLD_H_
