#include "tests/support/shot_batch.h"

#include <bit>
#include <limits>

namespace vorhalt::test {
namespace {

void Append(const Vec3& vector, std::vector<double>& column) {
  column.insert(column.end(), {vector.x, vector.y, vector.z});
}

void Append(double value, std::vector<double>& column) { column.push_back(value); }

}  // namespace

std::array<std::uint64_t, 12> RowAnswer::Bits() const {
  return std::bit_cast<std::array<std::uint64_t, 12>>(
      std::array{static_cast<double>(outcome), direction.x, direction.y, direction.z, flight_time,
                 launch_position.x, launch_position.y, launch_position.z, launch_velocity.x,
                 launch_velocity.y, launch_velocity.z, launch_time});
}

RowAnswer AsRow(const InterceptAnswer& answer) {
  const Aim aim = answer.aims.empty() ? Aim{} : answer.aims.front();
  return {answer.outcome,      aim.direction,       aim.flight_time,
          aim.launch_position, aim.launch_velocity, aim.launch_time};
}

RowAnswer AsRow(const ShotAnswer& answer) {
  return {answer.outcome,         answer.direction,       answer.flight_time,
          answer.launch_position, answer.launch_velocity, answer.launch_time};
}

Vec3 VectorInColumn(std::span<const double> column, std::size_t row) {
  return {column[3 * row], column[3 * row + 1], column[3 * row + 2]};
}

ShotBatch::ShotBatch(std::span<const InterceptRequest> shots)
    : world_(*PreparedWorld::Create(shots.front().world)), outcomes_(shots.size()) {
  // A vector keeps its memory when it is moved, so the spans outlive the growth of columns_.
  const auto input = [&](auto part, auto field) -> std::span<const double> {
    std::vector<double>& column = columns_.emplace_back();
    for (const InterceptRequest& shot : shots) Append(shot.*part.*field, column);
    return column;
  };
  const auto output = [&](std::size_t width) -> std::span<double> {
    return columns_.emplace_back(width * shots.size(), std::numeric_limits<double>::quiet_NaN());
  };
  group_ = {.weapon = shots.front().weapon,
            .shooter_positions = input(&InterceptRequest::shooter, &Shooter::position),
            .shooter_velocities = input(&InterceptRequest::shooter, &Shooter::velocity),
            .target_positions = input(&InterceptRequest::target, &Target::position),
            .target_velocities = input(&InterceptRequest::target, &Target::velocity),
            .target_accelerations = input(&InterceptRequest::target, &Target::acceleration),
            .charges = input(&InterceptRequest::weapon, &Weapon::charge),
            .fire_delays = input(&InterceptRequest::weapon, &Weapon::fire_delay),
            .target_radius = shots.front().target.radius};
  aims_ = {.outcomes = outcomes_,
           .directions = output(3),
           .flight_times = output(1),
           .launch_positions = output(3),
           .launch_velocities = output(3),
           .launch_times = output(1)};
}

std::optional<Error> ShotBatch::Solve(Selection selection) {
  group_.selection = selection;
  return SolveShotGroup(world_, group_, aims_);
}

RowAnswer ShotBatch::Row(std::size_t row) const {
  RowAnswer answer = {outcomes_[row], VectorInColumn(aims_.directions, row),
                      aims_.flight_times[row]};
  if (!aims_.launch_positions.empty()) {
    answer.launch_position = VectorInColumn(aims_.launch_positions, row);
  }
  if (!aims_.launch_velocities.empty()) {
    answer.launch_velocity = VectorInColumn(aims_.launch_velocities, row);
  }
  if (!aims_.launch_times.empty()) answer.launch_time = aims_.launch_times[row];
  return answer;
}

}  // namespace vorhalt::test
