#include "client/cli/request_source.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <cstddef>
#include <optional>

#include "client/cli/files.h"
#include "client/cli/history.h"
#include "client/cli/json.h"
#include "client/cli/request_flags.h"

namespace vorhalt::cli {
namespace {

using google::protobuf::Message;

absl::Status InFile(const std::string& path, const absl::Status& status) {
  return status.ok()
             ? status
             : absl::InvalidArgumentError(absl::StrCat(FileName(path), ": ", status.message()));
}

// The index of an error that begins as in "history[3]", where `list` is "history".
std::optional<std::size_t> IndexIn(absl::string_view list, absl::string_view error) {
  std::size_t index = 0;
  if (!absl::ConsumePrefix(&error, list) || !absl::ConsumePrefix(&error, "[") ||
      !absl::SimpleAtoi(error.substr(0, error.find(']')), &index)) {
    return std::nullopt;
  }
  return index;
}

// The point of the path with which an error begins.
std::optional<std::size_t> PathPointIn(absl::string_view error) {
  if (const auto figure = IndexIn("target.path.positions", error)) return *figure / 3;
  return IndexIn("target.path.times", error);
}

// The request must be one of a single shot.
v1::Target* TargetOf(Message* request) {
  return static_cast<v1::Target*>(request->GetReflection()->MutableMessage(
      request, request->GetDescriptor()->FindFieldByName("target")));
}

}  // namespace

absl::Status RequestSource::Fill(Message* request) {
  absl::Status status = ReadRequest(request);
  if (status.ok()) status = ReadPath(request);
  if (status.ok()) status = SetFields(invocation_.fields, request);
  if (status.ok()) status = RequirePathStart(request);
  return status;
}

absl::Status RequestSource::Fill(v1::MaximizeHitChanceRequest* request) {
  absl::Status status = ReadRequest(request);
  if (status.ok()) status = ReadHistory(request);
  if (status.ok()) status = ReadPath(request);
  if (status.ok()) status = SetFields(invocation_.fields, request);
  if (status.ok()) status = RequirePathStart(request);
  if (!status.ok()) return status;
  if (options_.history_now && request->history().empty()) {
    return absl::InvalidArgumentError("--history_now needs --history or --observation");
  }
  // --history_now and --observation are on the clock of the file, in its unit.
  for (auto& seen : *request->mutable_history()) {
    seen.set_time((seen.time() - options_.history_now.value_or(0)) /
                  history_.time_units_per_second);
  }
  return status;
}

std::string RequestSource::Hint(const Message& request, absl::string_view error) const {
  if (const auto point = PathPointIn(error); point && *point < path_.rows.size()) {
    return absl::StrCat(" (line ", path_.rows[*point].line, " of ", FileName(options_.path_file),
                        ")");
  }
  if (const auto index = IndexIn("history", error); index && *index < history_.rows.size()) {
    const bool future = history_.rows[*index].numbers[0] > options_.history_now.value_or(0);
    return absl::StrCat(" (line ", history_.rows[*index].line, " of ",
                        FileName(options_.history_file),
                        future ? "; --history_now says which time is the present)" : ")");
  }
  const std::string flags = FlagsForError(*invocation_.command, *request.GetDescriptor(), error);
  return flags.empty() ? "" : absl::StrCat(" (set it with ", flags, ")");
}

std::vector<std::string> RequestSource::Warnings() const {
  std::vector<std::string> warnings;
  const auto add = [&](const std::string& file, const table::Table& table) {
    if (!table.warning.empty())
      warnings.push_back(absl::StrCat(FileName(file), ": ", table.warning));
  };
  add(options_.history_file, history_);
  add(options_.path_file, path_);
  return warnings;
}

absl::Status RequestSource::ReadRequest(Message* request) const {
  if (options_.request_file.empty()) return absl::OkStatus();
  const absl::StatusOr<std::string> text = ReadText(options_.request_file, in_);
  return text.ok() ? InFile(options_.request_file, ParseJson(*text, request)) : text.status();
}

absl::Status RequestSource::ReadHistory(v1::MaximizeHitChanceRequest* request) {
  if (options_.history_file.empty()) return absl::OkStatus();
  const absl::StatusOr<std::string> text = ReadText(options_.history_file, in_);
  if (!text.ok()) return text.status();
  absl::StatusOr<table::Table> history = ParseHistory(*text, request);
  if (!history.ok()) return InFile(options_.history_file, history.status());
  history_ = *std::move(history);
  return absl::OkStatus();
}

absl::Status RequestSource::ReadPath(Message* request) {
  if (options_.path_file.empty()) return absl::OkStatus();
  const absl::StatusOr<std::string> text = ReadText(options_.path_file, in_);
  if (!text.ok()) return text.status();
  absl::StatusOr<table::Table> path = ParsePath(*text, TargetOf(request));
  if (!path.ok()) return InFile(options_.path_file, path.status());
  path_ = *std::move(path);
  return absl::OkStatus();
}

absl::Status RequestSource::RequirePathStart(Message* request) const {
  if (options_.path_file.empty() || TargetOf(request)->has_position()) return absl::OkStatus();
  return absl::InvalidArgumentError("--target_path needs --target, or a first row at time 0");
}

}  // namespace vorhalt::cli
