#include "client/cli/history.h"

#include "proto/wire/message_writer.h"

namespace vorhalt::cli {

absl::StatusOr<table::Table> ParseHistory(const std::string& text,
                                          v1::MaximizeHitChanceRequest* request) {
  using table::Quantity;
  static constexpr table::Column kColumns[] = {{"time", Quantity::kTime},
                                               {"x", Quantity::kLength},
                                               {"y", Quantity::kLength},
                                               {"z", Quantity::kLength, /*optional=*/true}};
  absl::StatusOr<table::Table> history = table::Read(text, kColumns);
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

}  // namespace vorhalt::cli
