#include "client/cli/request_source.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <cstddef>

#include "client/cli/files.h"
#include "client/cli/json.h"
#include "client/cli/request_flags.h"
#include "proto/wire/message_writer.h"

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
  if (!status.ok() || !options_.history_now) return status;
  if (request->history().empty()) {
    return absl::InvalidArgumentError("--history_now needs --history or --observation");
  }
  for (auto& seen : *request->mutable_history()) {
    seen.set_time(seen.time() - *options_.history_now);
  }
  return status;
}

std::string RequestSource::Hint(const Message& request, absl::string_view error) const {
  absl::string_view rest = error;
  if (std::size_t index = 0; absl::ConsumePrefix(&rest, "history[") &&
                             absl::SimpleAtoi(rest.substr(0, rest.find(']')), &index) &&
                             index < history_.size()) {
    const bool future = history_[index].observation.time > options_.history_now.value_or(0);
    return absl::StrCat(" (line ", history_[index].line, " of ", FileName(options_.history_file),
                        future ? "; --history_now says which time is the present)" : ")");
  }
  const std::string flags = FlagsForError(*invocation_.command, *request.GetDescriptor(), error);
  return flags.empty() ? "" : absl::StrCat(" (set it with ", flags, ")");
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
  absl::StatusOr<std::vector<HistoryRow>> rows = ParseHistory(*text);
  if (!rows.ok()) return InFile(options_.history_file, rows.status());
  history_ = *std::move(rows);
  request->clear_history();
  for (const HistoryRow& row : history_) {
    auto& seen = *request->add_history();
    seen.set_time(row.observation.time);
    wire::Write(row.observation.position, seen.mutable_position());
  }
  return absl::OkStatus();
}

}  // namespace vorhalt::cli
