#include "client/cli/run.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include <ostream>
#include <type_traits>

#include "client/cli/files.h"
#include "client/cli/help.h"
#include "client/cli/history.h"
#include "client/cli/json.h"
#include "client/cli/plot/svg.h"
#include "client/cli/report.h"
#include "client/cli/request_flags.h"
#include "proto/wire/answer.h"
#include "proto/wire/message_reader.h"
#include "proto/wire/message_writer.h"
#include "proto/wire/response_reader.h"
#include "vorhalt/version.h"

namespace vorhalt::cli {
namespace {

using google::protobuf::Message;
using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;

struct Output {
  std::string text;
  int exit_code = kExitOk;
};

absl::Status InFile(const std::string& path, const absl::Status& status) {
  return status.ok()
             ? status
             : absl::InvalidArgumentError(absl::StrCat(FileName(path), ": ", status.message()));
}

// Gathers a request from the files and then the flags, and knows where its fields came from.
class RequestSource {
 public:
  RequestSource(const Invocation& invocation, std::istream& in)
      : invocation_(invocation), in_(in) {}

  absl::Status Fill(Message* request) const {
    const absl::Status status = ReadRequest(request);
    return status.ok() ? SetFields(invocation_.fields, request) : status;
  }

  absl::Status Fill(v1::MaximizeHitChanceRequest* request) {
    absl::Status status = ReadRequest(request);
    if (status.ok()) status = ReadHistory(request);
    if (status.ok()) status = SetFields(invocation_.fields, request);
    if (!status.ok() || !invocation_.history_now) return status;
    if (request->history().empty()) {
      return absl::InvalidArgumentError("--history_now needs --history or --observation");
    }
    for (auto& seen : *request->mutable_history()) {
      seen.set_time(seen.time() - *invocation_.history_now);
    }
    return status;
  }

  // Where to mend the field with which `error` begins, in brackets. May be empty.
  std::string Hint(const Message& request, absl::string_view error) const {
    absl::string_view rest = error;
    if (std::size_t index = 0; absl::ConsumePrefix(&rest, "history[") &&
                               absl::SimpleAtoi(rest.substr(0, rest.find(']')), &index) &&
                               index < history_.size()) {
      const bool future = history_[index].observation.time > invocation_.history_now.value_or(0);
      return absl::StrCat(" (line ", history_[index].line, " of ",
                          FileName(invocation_.history_file),
                          future ? "; --history_now says which time is the present)" : ")");
    }
    const std::string flags = FlagsForError(*invocation_.command, *request.GetDescriptor(), error);
    return flags.empty() ? "" : absl::StrCat(" (set it with ", flags, ")");
  }

 private:
  absl::Status ReadRequest(Message* request) const {
    if (invocation_.request_file.empty()) return absl::OkStatus();
    const absl::StatusOr<std::string> text = ReadText(invocation_.request_file, in_);
    return text.ok() ? InFile(invocation_.request_file, ParseJson(*text, request)) : text.status();
  }

  absl::Status ReadHistory(v1::MaximizeHitChanceRequest* request) {
    if (invocation_.history_file.empty()) return absl::OkStatus();
    const absl::StatusOr<std::string> text = ReadText(invocation_.history_file, in_);
    if (!text.ok()) return text.status();
    absl::StatusOr<std::vector<HistoryRow>> rows = ParseHistory(*text);
    if (!rows.ok()) return InFile(invocation_.history_file, rows.status());
    history_ = *std::move(rows);
    request->clear_history();
    for (const HistoryRow& row : history_) {
      auto& seen = *request->add_history();
      seen.set_time(row.observation.time);
      wire::Write(row.observation.position, seen.mutable_position());
    }
    return absl::OkStatus();
  }

  const Invocation& invocation_;
  std::istream& in_;
  std::vector<HistoryRow> history_;
};

// Puts a call that failed on its way into the command line's terms.
std::string Explain(const absl::Status& status, const Invocation& invocation) {
  const std::string& server = invocation.connection.server;
  const bool health = invocation.command->id == kHealth;
  switch (status.code()) {
    case absl::StatusCode::kUnavailable:
      return absl::StrCat("no server answers at ", server, " (", status.message(),
                          "); start vorhalt-server, or check --server and the --tls flags",
                          health ? "" : ", or solve with --local");
    case absl::StatusCode::kDeadlineExceeded:
      return absl::StrCat("no answer from ", server, " within the --timeout of ",
                          invocation.timeout, " s");
    case absl::StatusCode::kUnauthenticated:
      return absl::StrCat(server, " wants a --token_file with one of its tokens (",
                          status.message(), ")");
    default:
      if (health && absl::IsNotFound(status)) return server + " has no such --service";
      return absl::StrCat(invocation.local ? "the solver" : server, " answered ",
                          status.ToString());
  }
}

template <typename Request, typename Response>
bool Succeeded(const Request&, const Response& response) {
  return response.outcome() == v1::OUTCOME_HIT || response.outcome() == v1::OUTCOME_POINT_BLANK;
}

bool Succeeded(const v1::SimulateTrajectoryRequest& request,
               const v1::SimulateTrajectoryResponse& response) {
  return !request.has_target() || response.ended_by() == v1::FLIGHT_END_TARGET;
}

bool Succeeded(const HealthCheckRequest&, const HealthCheckResponse& response) {
  return response.status() == HealthCheckResponse::SERVING;
}

template <typename Request, typename Response>
absl::Status Plot(const Request& message, const Response& response, const std::string& path) {
  const auto request = wire::Read(message);
  const Result<plot::Scene> scene =
      request.ok() ? plot::MakeScene(*request, wire::Read(response)) : request.error();
  if (!scene.ok()) return absl::InternalError("cannot plot: " + scene.error().Message());
  std::string title = Report(response);
  title.erase(title.find('\n'));
  if constexpr (std::is_same_v<Response, v1::MaximizeHitChanceResponse>) {
    if (response.has_aim()) title = absl::StrFormat("Hit chance: %.2f", response.hit_chance());
  }
  return WriteText(path, plot::Svg(*scene, title));
}

template <typename Request, typename Response>
absl::StatusOr<Output> Call(const char* method, const Invocation& invocation,
                            const Transport& transport, std::istream& in) {
  constexpr bool kAims = !std::is_same_v<Request, HealthCheckRequest>;
  Request request;
  RequestSource source(invocation, in);
  absl::Status status = source.Fill(&request);
  if (!status.ok()) return status;

  Response response;
  if (!invocation.local) {
    status = transport(invocation, method, request, &response);
  } else if constexpr (kAims) {
    status = wire::Answer(request, &response);
  }
  if (absl::IsInvalidArgument(status)) {
    return absl::InvalidArgumentError(
        absl::StrCat(status.message(), source.Hint(request, status.message())));
  }
  if (!status.ok()) return absl::Status(status.code(), Explain(status, invocation));

  if constexpr (kAims) {
    if (!invocation.plot_file.empty()) status = Plot(request, response, invocation.plot_file);
    if (!status.ok()) return status;
  }
  return Output{invocation.json ? ToJson(response) : Report(response),
                Succeeded(request, response) ? kExitOk : kExitNoHit};
}

absl::StatusOr<Output> Execute(const std::vector<std::string>& words, const Transport& transport,
                               std::istream& in) {
  const absl::StatusOr<Invocation> invocation = ParseArguments(words);
  if (!invocation.ok()) return invocation.status();
  const Command* command = invocation->command;
  if (invocation->help) return Output{command != nullptr ? CommandHelp(*command) : ProgramHelp()};
  if (invocation->version) return Output{absl::StrCat("vorhalt ", Version(), "\n")};

  switch (command->id) {
    case kSolve:
      return Call<v1::SolveInterceptRequest, v1::SolveInterceptResponse>(
          "/vorhalt.v1.AimingService/SolveIntercept", *invocation, transport, in);
    case kSimulate:
      return Call<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>(
          "/vorhalt.v1.AimingService/SimulateTrajectory", *invocation, transport, in);
    case kLob:
      return Call<v1::SolveLobRequest, v1::SolveLobResponse>("/vorhalt.v1.AimingService/SolveLob",
                                                             *invocation, transport, in);
    case kChance:
      return Call<v1::MaximizeHitChanceRequest, v1::MaximizeHitChanceResponse>(
          "/vorhalt.v1.AimingService/MaximizeHitChance", *invocation, transport, in);
    case kHealth:
      break;
  }
  return Call<HealthCheckRequest, HealthCheckResponse>("/grpc.health.v1.Health/Check", *invocation,
                                                       transport, in);
}

}  // namespace

int Run(const std::vector<std::string>& words, const Transport& transport, std::istream& in,
        std::ostream& out, std::ostream& errors) {
  const absl::StatusOr<Output> output = Execute(words, transport, in);
  if (output.ok() && out << output->text << std::flush) return output->exit_code;
  errors << "vorhalt: " << (output.ok() ? "cannot write the output" : output.status().message())
         << "\n";
  return kExitError;
}

}  // namespace vorhalt::cli
