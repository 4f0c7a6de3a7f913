// The functions of vorhalt.h. Every exception ends here.
#include <cstddef>
#include <new>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "c/handles.h"
#include "c/read.h"
#include "c/read_chance.h"
#include "c/read_level_file.h"
#include "c/read_world.h"
#include "c/sized.h"
#include "c/write.h"
#include "vorhalt/version.h"
#include "vorhalt/vorhalt.h"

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

void Require(std::string_view field, const void* pointer, FirstError& check) {
  if (pointer == nullptr) check.Fail(field, "is NULL; it is required");
}

// Makes a world or a level, which `field` names, from what read(check) returns.
template <typename Handle, typename Reader>
vorhalt_status Create(std::string_view field, Handle** handle, vorhalt_error* error,
                      const Reader& read) {
  if (handle != nullptr) *handle = nullptr;
  return Guard(error, [&](FirstError& check) -> std::optional<Error> {
    Require(field, static_cast<const void*>(handle), check);
    const auto plain = read(check);
    if (!check.ok()) return check.Take();
    auto prepared = decltype(Handle::prepared)::Create(plain);
    if (!prepared.ok()) return prepared.error();
    *handle = new Handle{*std::move(prepared)};
    return std::nullopt;
  });
}

// What all single calls have in common. `own` is the struct of just that call.
template <typename Request, typename Answer, typename Own, typename Out>
vorhalt_status Call(Result<Answer> (*solve)(const PreparedWorld&, const Request&,
                                            const CallOptions&),
                    const vorhalt_world* world, const vorhalt_shooter* shooter,
                    const vorhalt_weapon* weapon, const vorhalt_target* target, const Own* own,
                    Out* theirs, vorhalt_error* error) {
  return Guard(error, [&](FirstError& check) -> std::optional<Error> {
    Require("world", world, check);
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
using vorhalt::internal::c::FirstError;

const char* vorhalt_version() { return vorhalt::Version(); }

vorhalt_status vorhalt_level_create(const vorhalt_level_def* def, vorhalt_level** level,
                                    vorhalt_error* error) {
  return c::Create("level", level, error, [&](FirstError& check) { return c::Read(def, check); });
}

vorhalt_status vorhalt_level_create_from_bytes(const void* data, size_t size, vorhalt_level** level,
                                               vorhalt_error* error) {
  return c::Create("level", level, error,
                   [&](FirstError& check) { return c::ReadLevelFile(data, size, check); });
}

void vorhalt_level_destroy(vorhalt_level* level) { delete level; }

vorhalt_status vorhalt_world_create(const vorhalt_world_def* def, vorhalt_world** world,
                                    vorhalt_error* error) {
  return c::Create("world", world, error, [&](FirstError& check) { return c::Read(def, check); });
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
    c::Require("world", world, check);
    std::vector<vorhalt::TimedPath> paths;
    vorhalt::ShotGroup shots = c::Read(group, paths, check);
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

vorhalt_status vorhalt_solve_bounce(const vorhalt_world* world, const vorhalt_shooter* shooter,
                                    const vorhalt_weapon* weapon, const vorhalt_target* target,
                                    const vorhalt_bounce_options* options,
                                    vorhalt_bounce_answer* answer, vorhalt_error* error) {
  return c::Call(vorhalt::SolveBounceIn, world, shooter, weapon, target, options, answer, error);
}

vorhalt_status vorhalt_maximize_hit_chance(const vorhalt_world* world,
                                           const vorhalt_shooter* shooter,
                                           const vorhalt_weapon* weapon,
                                           const vorhalt_target* target,
                                           const vorhalt_chance_options* options,
                                           vorhalt_chance_answer* answer, vorhalt_error* error) {
  return c::Call(vorhalt::MaximizeHitChanceIn, world, shooter, weapon, target, options, answer,
                 error);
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
