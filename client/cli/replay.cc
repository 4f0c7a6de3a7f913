#include "client/cli/replay.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <type_traits>

#include "client/cli/batch_row.h"
#include "client/cli/call.h"
#include "client/cli/printable.h"
#include "proto/wire/answer_batch.h"
#include "vorhalt/limits.h"

namespace vorhalt::cli {
namespace {

constexpr char kCaptureEnding[] = ".binpb";
// Of the rows of a batch that have no aim.
constexpr int kMaxListedRows = 20;

struct ReplayOptions {
  std::vector<std::string> paths;
  int group = 0;
  std::optional<int> row;
  std::string plot_file;
  // A capture takes those whose ids it has.
  std::vector<SerializedLevel> levels;
  bool json = false;
  // Seconds.
  double timeout = 10;
};

// A request that is refused is a result like any other, and no error of the command.
struct Replayed {
  // One line, and the whole answer.
  std::string summary;
  std::string report;
  bool succeeded = false;
};

std::string WithLevelHint(const absl::Status& status) {
  return absl::StrCat(status.message(),
                      absl::IsFailedPrecondition(status) ? " (give the file with --level)" : "");
}

Replayed RefusedAgain(const absl::Status& status) {
  const std::string line = "Refused: " + Printable(WithLevelHint(status));
  return {line, line + "\n"};
}

template <typename Request, typename Response>
absl::StatusOr<Replayed> ReplaySingle(const Request& captured, const ReplayOptions& options) {
  Request request = captured;
  for (const SerializedLevel& level : options.levels) AddLevelData(level, WorldsOf(&request));
  Response response;
  absl::Status status = wire::Answer(request, &response);
  if (!status.ok()) {
    if (options.plot_file.empty() && !options.json) return RefusedAgain(status);
    return absl::InvalidArgumentError(
        absl::StrCat("the request is refused: ", WithLevelHint(status)));
  }
  if (!options.plot_file.empty()) status = Plot(request, response, options.plot_file);
  if (!status.ok()) return status;
  const std::string report = Report(response);
  return Replayed{report.substr(0, report.find('\n')), options.json ? ToJson(response) : report,
                  Succeeded(request, response)};
}

std::string OutcomeWords(int outcome) {
  std::string name =
      absl::AsciiStrToLower(absl::StripPrefix(v1::Outcome_Name(outcome), "OUTCOME_"));
  std::ranges::replace(name, '_', ' ');
  return name;
}

// The first line of the report on one of a batch's calls.
std::string CallSummary(const v1::CallResult& result) {
  if (result.has_error()) return "Refused: " + Printable(result.error().message());
  const std::string report = result.has_intercept()    ? Report(result.intercept())
                             : result.has_lob()        ? Report(result.lob())
                             : result.has_bounce()     ? Report(result.bounce())
                             : result.has_hit_chance() ? Report(result.hit_chance())
                                                       : Report(result.trajectory());
  return report.substr(0, report.find('\n'));
}

Replayed DescribeBatch(const v1::SolveInterceptBatchResponse& response) {
  std::map<int, int> rows_by_outcome;
  std::string details;
  int without_aim = 0;
  int refused_groups = 0;
  for (int index = 0; index < response.groups_size(); ++index) {
    const v1::ShotGroupResult& group = response.groups(index);
    if (group.has_error())
      details += RefusedAgain(absl::UnknownError(group.error().message())).report;
    if (group.has_error() && !group.error().has_row()) ++refused_groups;
    for (int row = 0; row < group.outcomes_size(); ++row) {
      const v1::Outcome outcome = group.outcomes(row);
      ++rows_by_outcome[outcome];
      if (HasAim(outcome)) continue;
      if (++without_aim > kMaxListedRows) continue;
      absl::StrAppend(&details, "--group ", index, " --row ", row, ": ", OutcomeWords(outcome),
                      "\n");
    }
  }
  if (without_aim > kMaxListedRows) {
    absl::StrAppend(&details, "and ", without_aim - kMaxListedRows, " more rows without an aim\n");
  }
  for (int index = 0; index < response.calls_size(); ++index) {
    const v1::CallResult& call = response.calls(index);
    absl::StrAppend(&details, "calls[", index, "]: ", CallSummary(call), "\n");
    without_aim += !call.has_trajectory() && !CallHasAim(call);
  }
  std::string summary = absl::StrCat("Tick ", response.tick());
  for (const auto& [outcome, rows] : rows_by_outcome) {
    absl::StrAppend(&summary, ", ", rows, " ", OutcomeWords(outcome));
  }
  if (response.calls_size() > 0) absl::StrAppend(&summary, ", calls: ", response.calls_size());
  if (refused_groups > 0) absl::StrAppend(&summary, ", groups refused: ", refused_groups);
  return {summary, absl::StrCat(summary, "\n", details), without_aim + refused_groups == 0};
}

absl::StatusOr<Replayed> ReplayStreamed(const v1::StreamInterceptsRequest& captured,
                                        const ReplayOptions& options) {
  if (options.row) {
    const auto request = RowAsRequest(captured.batch(), options.group, *options.row);
    if (!request.ok()) return request.status();
    return ReplaySingle<v1::SolveInterceptRequest, v1::SolveInterceptResponse>(*request, options);
  }
  if (!options.plot_file.empty()) {
    return absl::InvalidArgumentError("a plot shows one shot of a batch; choose it with --row");
  }
  if (absl::Status status = wire::CheckEnvelope(captured); !status.ok())
    return RefusedAgain(status);
  // The caller's time budget was for the server of that moment.
  v1::StreamInterceptsRequest request = captured;
  request.set_time_budget(options.timeout);
  for (const SerializedLevel& level : options.levels) {
    AddLevelData(level, WorldsOf(request.mutable_batch()));
  }
  v1::StreamInterceptsResponse response;
  wire::Answer(request, wire::Clock::now(), &response);
  const absl::Status status(static_cast<absl::StatusCode>(response.error().code()),
                            response.error().message());
  Replayed replayed = status.ok() ? DescribeBatch(response.batch()) : RefusedAgain(status);
  if (absl::IsDeadlineExceeded(status)) {
    replayed.summary = absl::StrCat("Not solved within the --timeout of ", options.timeout, " s");
    replayed.report = replayed.summary + "\n";
  }
  if (options.json) replayed.report = ToJson(response);
  return replayed;
}

absl::StatusOr<Replayed> ReplayBatch(const v1::SolveInterceptBatchRequest& batch,
                                     const ReplayOptions& options) {
  v1::StreamInterceptsRequest request;
  *request.mutable_batch() = batch;
  return ReplayStreamed(request, options);
}

// Sets `result` if the file's name says that it holds a Request.
template <typename Request>
void ReplayAs(absl::StatusOr<Replayed> (*replay)(const Request&, const ReplayOptions&),
              const std::string& path, const ReplayOptions& options,
              absl::StatusOr<Replayed>& result) {
  constexpr bool kIsBatch = std::is_same_v<Request, v1::SolveInterceptBatchRequest> ||
                            std::is_same_v<Request, v1::StreamInterceptsRequest>;
  const std::string type(Request::descriptor()->name());
  if (!path.ends_with(type + kCaptureEnding)) return;
  std::ifstream file(path, std::ios::binary);
  Request request;
  if (!file) {
    result = absl::InvalidArgumentError(absl::StrCat("cannot read '", path, "'"));
  } else if (!request.ParseFromIstream(&file)) {
    result = absl::InvalidArgumentError(absl::StrCat("'", path, "' does not hold a ", type));
  } else if (options.row && !kIsBatch) {
    result = absl::InvalidArgumentError("--row needs a batch, but this is a " + type);
  } else {
    result = replay(request, options);
  }
}

absl::StatusOr<Replayed> ReplayFile(const std::string& path, const ReplayOptions& options) {
  absl::StatusOr<Replayed> result = absl::InvalidArgumentError(absl::StrCat(
      "'", path, "' is no folder, and no capture, whose name ends as in -SolveLobRequest.binpb"));
  ReplayAs(ReplaySingle<v1::SolveInterceptRequest, v1::SolveInterceptResponse>, path, options,
           result);
  ReplayAs(ReplaySingle<v1::SolveLobRequest, v1::SolveLobResponse>, path, options, result);
  ReplayAs(ReplaySingle<v1::SolveBounceRequest, v1::SolveBounceResponse>, path, options, result);
  ReplayAs(ReplaySingle<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>, path,
           options, result);
  ReplayAs(ReplaySingle<v1::MaximizeHitChanceRequest, v1::MaximizeHitChanceResponse>, path, options,
           result);
  ReplayAs(ReplayBatch, path, options, result);
  ReplayAs(ReplayStreamed, path, options, result);
  return result;
}

// A line for each capture. One that cannot be read, as when the server has just deleted it, is a
// warning.
absl::StatusOr<Output> ReplayAll(const ReplayOptions& options) {
  std::vector<std::filesystem::path> files;
  for (const std::string& path : options.paths) {
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
      if (entry.path().extension() == kCaptureEnding) files.push_back(entry.path());
    }
    if (error) files.emplace_back(path);
  }
  if (files.empty())
    return absl::InvalidArgumentError("there is no capture in " + options.paths[0]);
  std::ranges::sort(files);
  Output output;
  for (const std::filesystem::path& file : files) {
    const wire::Clock::time_point start = wire::Clock::now();
    const absl::StatusOr<Replayed> replayed = ReplayFile(file, options);
    const std::chrono::duration<double, std::milli> time = wire::Clock::now() - start;
    if (!replayed.ok()) {
      output.warnings.emplace_back(replayed.status().message());
      output.exit_code = kExitError;
      continue;
    }
    absl::StrAppendFormat(&output.text, "%s  %.1f ms  %s\n", Printable(file.filename().string()),
                          time.count(), replayed->summary);
    if (!replayed->succeeded) output.exit_code = std::max(output.exit_code, kExitNoHit);
  }
  return output;
}

}  // namespace

absl::StatusOr<Output> Replay(const std::vector<std::string>& words) {
  ReplayOptions options;
  CLI::App app(kReplaySummary, "vorhalt replay");
  app.add_option("PATH", options.paths,
                 "One capture for its whole answer, or folders and captures for a line each")
      ->required();
  CLI::Option* row = app.add_option("--row", options.row,
                                    "Solve this row of a batch as a single shot. Counts from 0");
  app.add_option("--group", options.group, "That row's group. Default 0")->needs(row);
  std::vector<std::string> level_files;
  app.add_option("--level", level_files, "For captures that have just its id. May be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_option("--plot", options.plot_file, "Draw the shot")->type_name("FILE.svg");
  app.add_flag("--json", options.json, "Print the response as JSON");
  app.add_option("--timeout", options.timeout, "Seconds for a batch. Default 10");
  app.footer(
      "Example:\n  vorhalt replay captures\n\nThe exit code is 0 if every shot has an aim, and 1 "
      "if "
      "not. An error gives 2.");
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
    return Output{app.help()};
  }
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(
        absl::StrCat(error.what(), "; 'vorhalt replay --help' lists its flags"));
  }
  if (!(options.timeout > 0 && options.timeout <= kMaxTime)) {
    return absl::InvalidArgumentError(absl::StrCat("--timeout is ", options.timeout,
                                                   "; it must be above 0 and at most ", kMaxTime));
  }
  const bool plots = app.count("--plot") > 0;
  if (plots && !absl::EndsWithIgnoreCase(options.plot_file, ".svg")) {
    return absl::InvalidArgumentError(
        absl::StrCat("--plot is '", options.plot_file, "'; it must be FILE.svg"));
  }
  for (const std::string& path : level_files) {
    absl::StatusOr<LevelFile> file = ReadLevelFile(path);
    if (!file.ok()) return file.status();
    options.levels.push_back(std::move(file->serialized));
  }
  std::error_code ignored;
  if (options.paths.size() > 1 || std::filesystem::is_directory(options.paths[0], ignored)) {
    if (!options.row && !plots && !options.json) return ReplayAll(options);
    return absl::InvalidArgumentError("--row, --plot and --json need one capture, and no folder");
  }
  const absl::StatusOr<Replayed> replayed = ReplayFile(options.paths[0], options);
  if (!replayed.ok()) return replayed.status();
  return Output{replayed->report, replayed->succeeded ? kExitOk : kExitNoHit};
}

}  // namespace vorhalt::cli
