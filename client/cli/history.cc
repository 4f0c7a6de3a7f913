#include "client/cli/history.h"

#include <vector>

#include "proto/wire/message_writer.h"

namespace vorhalt::cli {
namespace {

absl::StatusOr<table::Table> ReadTimedPositions(const std::string& text) {
  using table::Quantity;
  static constexpr table::Column kColumns[] = {{"time", Quantity::kTime},
                                               {"x", Quantity::kLength},
                                               {"y", Quantity::kLength},
                                               {"z", Quantity::kLength, table::Need::kOptional}};
  return table::Read(text, kColumns);
}

}  // namespace

absl::StatusOr<table::Table> ParseHistory(const std::string& text,
                                          v1::MaximizeHitChanceRequest* request) {
  absl::StatusOr<table::Table> history = ReadTimedPositions(text);
  if (!history.ok()) return history;
  if (history->rows.empty()) return absl::InvalidArgumentError("no line has an observation");
  request->clear_history();
  for (const auto& [line, numbers] : history->rows) {
    auto& seen = *request->add_history();
    seen.set_time(numbers[0]);
    wire::Write(Vec3{numbers[1], numbers[2], numbers[3]}, seen.mutable_position());
  }
  return history;
}

absl::StatusOr<table::Table> ParsePath(const std::string& text, v1::Target* target) {
  absl::StatusOr<table::Table> points = ReadTimedPositions(text);
  if (!points.ok()) return points;
  std::vector<table::Row>& rows = points->rows;
  if (!rows.empty() && rows.front().numbers[0] == 0) {
    const std::vector<double>& now = rows.front().numbers;
    wire::Write(Vec3{now[1], now[2], now[3]}, target->mutable_position());
    rows.erase(rows.begin());
  }
  if (rows.empty()) return absl::InvalidArgumentError("no line has a point after time 0");
  v1::TimedPath& path = *target->mutable_path();
  path.Clear();
  for (const auto& [line, numbers] : rows) {
    path.add_times(numbers[0] / points->time_units_per_second);
    path.mutable_positions()->Add(numbers.begin() + 1, numbers.end());
  }
  return points;
}

}  // namespace vorhalt::cli
