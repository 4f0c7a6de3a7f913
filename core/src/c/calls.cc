// The functions of vorhalt.h. Every exception ends here.
#include <cstddef>
#include <new>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "c/read.h"
#include "c/sized.h"
#include "c/write.h"
#include "vorhalt/version.h"
#include "vorhalt/vorhalt.h"

// NOLINTNEXTLINE(readability-identifier-naming): a C name.
struct vorhalt_world {
  vorhalt::PreparedWorld prepared;
};

namespace vorhalt::internal::c {
namespace {

template <std::size_t kSize>
void SetText(char (&out)[kSize], std::string_view text) {
  out[text.copy(out, kSize - 1)] = '\0';
}

// Allocates nothing, so it also works when memory has run out.
vorhalt_status Report(vorhalt_status status, std::string_view message, vorhalt_error* error,
                      std::string_view field = "", int row = -1) {
  if (error != nullptr) {
    error->row = row;
    SetText(error->field, field);
    SetText(error->message, message);
  }
  return status;
}

// `call` takes a FirstError and returns the core's error, if any.
template <typename Call>
vorhalt_status Guard(vorhalt_error* error, const Call& call) noexcept {
  try {
    FirstError check;
    const std::optional<Error> refusal = call(check);
    if (!refusal) return Report(VORHALT_OK, "", error);
    return Report(refusal->row ? VORHALT_INVALID_ROWS : VORHALT_INVALID_ARGUMENT,
                  refusal->Message(), error, refusal->field, refusal->row.value_or(-1));
  } catch (const std::bad_alloc&) {
    return Report(VORHALT_OUT_OF_MEMORY, "out of memory", error);
  } catch (...) {
    return Report(VORHALT_INTERNAL_ERROR, "a fault in vorhalt", error);
  }
}

void CheckWorld(const void* world, FirstError& check) {
  if (world == nullptr) check.Fail("world", "is NULL; it is required");
}

// What intercepts, lobs and simulations have in common. `own` is the struct of just that call.
template <typename Request, typename Answer, typename Own, typename Out>
vorhalt_status Call(Result<Answer> (*solve)(const PreparedWorld&, const Request&,
                                            const CallOptions&),
                    const vorhalt_world* world, const vorhalt_shooter* shooter,
                    const vorhalt_weapon* weapon, const vorhalt_target* target, const Own* own,
                    Out* theirs, vorhalt_error* error) {
  return Guard(error, [&](FirstError& check) -> std::optional<Error> {
    CheckWorld(world, check);
    Request request = {.shooter = Read(shooter, check), .weapon = Read(weapon, check)};
    if (target != nullptr || !std::is_same_v<Request, TrajectoryRequest>) {
      request.target = Read(target, check);
    }
    Read(own, request, check);
    Out ours = Open(theirs, check);
    if (!check.ok()) return check.Take();

    const auto answer = solve(world->prepared, request, {});
    if (!answer.ok()) return answer.error();
    Write(*answer, ours);
    Store(ours, theirs);
    return std::nullopt;
  });
}

}  // namespace
}  // namespace vorhalt::internal::c

namespace c = vorhalt::internal::c;
using vorhalt::Error;
using vorhalt::internal::c::FirstError;

const char* vorhalt_version() { return vorhalt::Version(); }

vorhalt_status vorhalt_world_create(const vorhalt_world_def* def, vorhalt_world** world,
                                    vorhalt_error* error) {
  if (world != nullptr) *world = nullptr;
  return c::Guard(error, [&](FirstError& check) -> std::optional<Error> {
    c::CheckWorld(static_cast<const void*>(world), check);
    const vorhalt::World plain = c::Read(def, check);
    if (!check.ok()) return check.Take();
    auto prepared = vorhalt::PreparedWorld::Create(plain);
    if (!prepared.ok()) return prepared.error();
    *world = new vorhalt_world{*std::move(prepared)};
    return std::nullopt;
  });
}

void vorhalt_world_destroy(vorhalt_world* world) { delete world; }

vorhalt_status vorhalt_solve_intercept(const vorhalt_world* world, const vorhalt_shooter* shooter,
                                       const vorhalt_weapon* weapon, const vorhalt_target* target,
                                       const vorhalt_intercept_options* options,
                                       vorhalt_answer* answer, vorhalt_error* error) {
  return c::Call(vorhalt::SolveInterceptIn, world, shooter, weapon, target, options, answer, error);
}

vorhalt_status vorhalt_solve_intercept_batch(const vorhalt_world* world,
                                             const vorhalt_weapon* weapon,
                                             const vorhalt_shot_group* group,
                                             const vorhalt_aim_columns* aims,
                                             vorhalt_error* error) {
  return c::Guard(error, [&](FirstError& check) {
    c::CheckWorld(world, check);
    vorhalt::ShotGroup shots = c::Read(group, check);
    shots.weapon = c::Read(weapon, check);
    const vorhalt::AimColumns columns = c::Read(aims, shots.rows(), check);
    return check.ok() ? vorhalt::SolveShotGroup(world->prepared, shots, columns) : check.Take();
  });
}

vorhalt_status vorhalt_solve_lob(const vorhalt_world* world, const vorhalt_shooter* shooter,
                                 const vorhalt_weapon* weapon, const vorhalt_target* target,
                                 const vorhalt_lob* lob, vorhalt_answer* answer,
                                 vorhalt_error* error) {
  return c::Call(vorhalt::SolveLobIn, world, shooter, weapon, target, lob, answer, error);
}

vorhalt_status vorhalt_simulate_trajectory(const vorhalt_world* world,
                                           const vorhalt_shooter* shooter,
                                           const vorhalt_weapon* weapon,
                                           const vorhalt_target* target,
                                           const vorhalt_simulation* simulation,
                                           vorhalt_trajectory* trajectory, vorhalt_error* error) {
  return c::Call(vorhalt::SimulateTrajectoryIn, world, shooter, weapon, target, simulation,
                 trajectory, error);
}
