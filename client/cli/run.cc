#include "client/cli/run.h"

#include <absl/strings/str_cat.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <istream>
#include <ostream>

#include "client/cli/help.h"
#include "client/cli/json.h"
#include "client/cli/report.h"
#include "client/cli/request_flags.h"
#include "vorhalt/version.h"

namespace vorhalt::cli {
namespace {

using google::protobuf::Message;
using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;

// Several times the JSON of the largest request that a server takes.
constexpr std::size_t kMaxFileBytes = 256 << 20;

struct Output {
  std::string text;
  int exit_code = kExitOk;
};

absl::Status ReadRequest(const std::string& path, std::istream& in, Message* request) {
  const std::string name = path == "-" ? "stdin" : path;
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  std::istream& source = path == "-" ? in : file;
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (source.good() && bytes.size() <= kMaxFileBytes) {
    source.read(chunk.data(), chunk.size());
    bytes.append(chunk.data(), source.gcount());
  }
  if (bytes.size() > kMaxFileBytes) {
    return absl::InvalidArgumentError(absl::StrCat(name, " is over ", kMaxFileBytes >> 20, " MiB"));
  }
  if (!source.eof()) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read '", name, "': ", std::strerror(errno)));
  }
  const absl::Status status = ParseJson(bytes, request);
  return status.ok() ? status
                     : absl::InvalidArgumentError(absl::StrCat(name, ": ", status.message()));
}

// Puts a failed call into the command line's terms.
absl::Status Explain(const absl::Status& status, const Invocation& invocation,
                     const Message& request) {
  std::string text(status.message());
  if (absl::IsInvalidArgument(status)) {
    const std::string flags = FlagsForError(*invocation.command, *request.GetDescriptor(), text);
    if (!flags.empty()) absl::StrAppend(&text, " (set it with ", flags, ")");
  } else if (absl::IsUnavailable(status)) {
    text = absl::StrCat("no server answers at ", invocation.server,
                        "; start vorhalt-server, or name one with --server (", text, ")");
  } else if (absl::IsDeadlineExceeded(status)) {
    text = absl::StrCat("no answer from ", invocation.server, " within the --timeout of ",
                        invocation.timeout, " s");
  } else if (absl::IsNotFound(status) && invocation.command->id == kHealth) {
    text = absl::StrCat(invocation.server, " has no such --service");
  } else {
    text = absl::StrCat(invocation.server, " answered ", status.ToString());
  }
  return {status.code(), text};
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
absl::StatusOr<Output> Call(const char* method, const Invocation& invocation,
                            const Transport& transport, std::istream& in) {
  Request request;
  absl::Status status;
  if (invocation.request_file) status = ReadRequest(*invocation.request_file, in, &request);
  if (status.ok()) status = SetFields(invocation.fields, &request);
  if (!status.ok()) return status;

  Response response;
  status = transport(invocation, method, request, &response);
  if (!status.ok()) return Explain(status, invocation, request);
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
