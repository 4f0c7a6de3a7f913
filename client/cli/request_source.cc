#include "client/cli/request_source.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <cstddef>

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

}  // namespace

absl::Status RequestSource::Fill(Message* request) const {
  const absl::Status status = ReadRequest(request);
  return status.ok() ? SetFields(invocation_.fields, request) : status;
}

absl::Status RequestSource::Fill(v1::MaximizeHitChanceRequest* request) {
  absl::Status status = ReadRequest(request);
  if (status.ok()) status = ReadHistory(request);
  if (status.ok()) status = SetFields(invocation_.fields, request);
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
  absl::string_view rest = error;
  if (std::size_t index = 0; absl::ConsumePrefix(&rest, "history[") &&
                             absl::SimpleAtoi(rest.substr(0, rest.find(']')), &index) &&
                             index < history_.rows.size()) {
    const bool future = history_.rows[index].numbers[0] > options_.history_now.value_or(0);
    return absl::StrCat(" (line ", history_.rows[index].line, " of ",
                        FileName(options_.history_file),
                        future ? "; --history_now says which time is the present)" : ")");
  }
  const std::string flags = FlagsForError(*invocation_.command, *request.GetDescriptor(), error);
  return flags.empty() ? "" : absl::StrCat(" (set it with ", flags, ")");
}

std::vector<std::string> RequestSource::Warnings() const {
  if (history_.warning.empty()) return {};
  return {absl::StrCat(FileName(options_.history_file), ": ", history_.warning)};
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

}  // namespace vorhalt::cli
