#include "client/cli/batch_report.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "client/cli/printable.h"
#include "client/cli/report.h"
#include "client/cli/text.h"
#include "client/cli/verdict.h"

namespace vorhalt::cli {
namespace {

// Empty if the column was not asked for.
std::string Cell(const google::protobuf::RepeatedField<double>& column, int row, int width,
                 int decimals = kDecimals) {
  std::string text;
  for (int i = row * width; i < std::min((row + 1) * width, column.size()); ++i) {
    absl::StrAppend(&text, text.empty() ? "" : ",", Number(column[i], decimals));
  }
  return text;
}

std::string Refused(const v1::Refusal& refusal) {
  return absl::StrCat("  Refused: ", Printable(refusal.message()), "\n");
}

// Only the columns that have something in them.
std::string FilledColumns(std::vector<Row> rows) {
  for (std::size_t column = rows[0].size(); column-- > 0;) {
    const auto is_empty = [&](const Row& row) { return row[column].empty(); };
    if (!std::all_of(rows.begin() + 1, rows.end(), is_empty)) continue;
    for (Row& row : rows) row.erase(row.begin() + column);
  }
  return Table(rows);
}

std::string GroupReport(const v1::ShotGroupResult& group) {
  std::vector<Row> rows = {{"row", "outcome", "direction", "elevation,yaw", "flight time",
                            "hit position", "launch time", "launch position", "launch velocity",
                            "aim point", "ruled out by"}};
  for (int i = 0; i < group.outcomes_size(); ++i) {
    Row row = {absl::StrCat(i), Words(group.outcomes(i))};
    if (HasAim(group.outcomes(i))) {
      const bool has_point = i < group.aim_points_size() && group.aim_points(i) >= 0;
      row.insert(row.end(),
                 {Cell(group.directions(), i, 3, kDirectionDecimals),
                  Cell(group.hull_angles(), i, 2), Cell(group.flight_times(), i, 1),
                  Cell(group.hit_positions(), i, 3), Cell(group.launch_times(), i, 1),
                  Cell(group.launch_positions(), i, 3), Cell(group.launch_velocities(), i, 3),
                  has_point ? absl::StrCat(group.aim_points(i)) : ""});
    }
    row.resize(rows[0].size());
    if (i < group.hindrances_size() && group.hindrances(i) != v1::HINDRANCE_UNSPECIFIED) {
      row.back() = Words(group.hindrances(i));
    }
    rows.push_back(std::move(row));
  }
  return absl::StrCat(rows.size() > 1 ? FilledColumns(rows) : "",
                      group.has_error() ? Refused(group.error()) : "");
}

std::string CallReport(const v1::CallResult& call) {
  const auto indented = [](const char* kind, const auto& response) {
    std::string text = absl::StrCat(": ", kind, "\n");
    for (const absl::string_view line : absl::StrSplit(Report(response), '\n', absl::SkipEmpty())) {
      absl::StrAppend(&text, "  ", line, "\n");
    }
    return text;
  };
  if (call.has_intercept()) return indented("intercept", call.intercept());
  if (call.has_lob()) return indented("lob", call.lob());
  if (call.has_bounce()) return indented("bounce", call.bounce());
  if (call.has_hit_chance()) return indented("hit chance", call.hit_chance());
  if (call.has_trajectory()) return indented("trajectory", call.trajectory());
  return "\n" + Refused(call.error());
}

}  // namespace

std::string Report(const v1::SolveInterceptBatchResponse& response) {
  int rows = 0;
  int aims = 0;
  std::string text;
  for (int i = 0; i < response.groups_size(); ++i) {
    const v1::ShotGroupResult& group = response.groups(i);
    rows += group.outcomes_size();
    aims += std::ranges::count_if(group.outcomes(), HasAim);
    absl::StrAppend(&text, "\nGroup ", i, "\n", GroupReport(group));
  }
  for (int i = 0; i < response.calls_size(); ++i) {
    absl::StrAppend(&text, "\nCall ", i, CallReport(response.calls(i)));
  }
  return absl::StrCat("Tick ", response.tick(),
                      rows > 0 ? absl::StrCat(": an aim for ", aims, " of ", rows, " rows") : "",
                      "\n", text);
}

}  // namespace vorhalt::cli
