// Settings, the log, the metrics page and shutdown, against real servers.
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <csignal>
#include <ctime>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "tests/server/connection.h"
#include "tests/support/eventually.h"
#include "tests/support/process.h"
#include "tests/support/read_file.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

using testing::HasSubstr;

TEST(Settings, ComeFromTheEnvironmentAndThenTheCommandLine) {
  const std::string start = "VORHALT_LISTEN=127.0.0.1:0 VORHALT_METRICS_LISTEN= VORHALT_PORT=x ";
  EXPECT_EQ(Process(start + "VORHALT_WORKERS=5 exec vorhalt-server").WaitFor("workers: "), "5");
  EXPECT_EQ(
      Process(start + "VORHALT_WORKERS=5 exec vorhalt-server --workers=3").WaitFor("workers: "),
      "3");
  for (const auto& [command, words] : {
           std::pair("VORHALT_WORKERS=few vorhalt-server", "VORHALT_WORKERS is 'few'"),
           {"VORHALT_DRAIN_DELAY=5 vorhalt-server", "a time such as 500ms or 5s"},
           {"vorhalt-server --workers=-1", "--workers is -1; it must be from 0 to 1024"},
           {"vorhalt-server --max_backlog=0", "--max_backlog is 0; it must be from 1ms to 1h"},
           {"vorhalt-server --shutdown_timeout=inf", "--shutdown_timeout is inf"},
           {"vorhalt-server --stall_timeout=0", "--stall_timeout is 0; it must be from 100ms"},
           {"vorhalt-server --max_batch_work=1ms", "--max_batch_work is 1ms; it must be from 10ms"},
           {"vorhalt-server --capture_max_mib=0", "--capture_max_mib is 0; it must be from 1 to"},
           {"vorhalt-server --log_format=xml", "--log_format is 'xml'"},
           {"vorhalt-server --health_listen=80", "--health_listen is '80'"},
       }) {
    const Finished run = Shell(start + command);
    EXPECT_EQ(run.exit_code, 1) << command;
    EXPECT_THAT(run.output, HasSubstr(words));
  }
}

TEST(Settings, AMisspeltVariableIsNamedWithoutItsValue) {
  Process server(
      "VORHALT_TOKENS_FILE=secret VORHALT_token_file=secret VORHALT_WORKERS=1 "
      "exec vorhalt-server --listen=127.0.0.1:0 --metrics_listen=");
  server.WaitFor("serving gRPC on ");
  const std::string log = server.Wait(SIGINT).output;
  EXPECT_THAT(log, HasSubstr("warning the variable VORHALT_TOKENS_FILE has no effect"));
  EXPECT_THAT(log, HasSubstr("warning the variable VORHALT_token_file has no effect"));
  EXPECT_THAT(log, testing::Not(HasSubstr("VORHALT_WORKERS")));
  EXPECT_THAT(log, testing::Not(HasSubstr("secret")));
}

TEST(Settings, TheOperationsPageHasEveryFlagAndMetric) {
  const std::string page = ReadFile(VORHALT_SOURCE_DIR "/docs/operations.md");
  const ServerProcess server;
  const Finished names =
      Shell("vorhalt-server --help | grep -o '^  --[a-z_]*' && curl -sS --noproxy '*' http://" +
            server.metrics_address() + "/metrics | awk '$2 == \"TYPE\" && !/exposer_/ {print $3}'");
  ASSERT_EQ(names.exit_code, 0) << names.output;
  for (const absl::string_view name :
       absl::StrSplit(names.output, absl::ByAnyChar(" \n"), absl::SkipEmpty())) {
    EXPECT_THAT(page, HasSubstr(absl::StrCat("`", name, "`")));
  }
}

TEST(Metrics, DescribeTheProcess) {
  const ServerProcess server("--workers=3 --max_backlog=2s --max_held_mib=1");
  EXPECT_EQ(server.Metric("vorhalt_workers"), 3);
  EXPECT_EQ(server.Metric("vorhalt_work_limit_seconds"), 6);
  EXPECT_EQ(server.Metric("vorhalt_held_limit_bytes"), 1 << 20);
  EXPECT_GT(server.Metric("process_resident_memory_bytes"), 1e6);
  EXPECT_GT(server.Metric("process_threads"), 3);
  EXPECT_GT(server.Metric("process_open_fds"), 3);
  EXPECT_NEAR(server.Metric("process_start_time_seconds"), std::time(nullptr), 600);
  const double cpu = server.Metric("process_cpu_seconds_total");
  EXPECT_TRUE(Connection(server.address()).Solve(SlowBatch(8)).ok());
  EXPECT_GT(server.Metric("process_cpu_seconds_total"), cpu);
  EXPECT_GT(server.Metric("vorhalt_worker_busy_seconds_total"), 0);
}

TEST(Metrics, HaveBucketsWhereATickEnds) {
  const ServerProcess server;
  const std::string page =
      Shell("curl -sS --noproxy '*' http://" + server.metrics_address() + "/metrics").output;
  const std::string series = "vorhalt_stream_batch_seconds_bucket{le=\"";
  std::vector<double> bounds;
  for (const absl::string_view line : absl::StrSplit(page, '\n')) {
    if (absl::StartsWith(line, series))
      bounds.push_back(std::stod(std::string(line.substr(series.size()))));
  }
  EXPECT_THAT(bounds, testing::IsSupersetOf({0.005, 0.01, 0.0125, 0.0167, 0.02, 0.025, 0.05}));
}

// Makes calls that fail, under a name that tries to pass for the log's own syntax.
void FailAsImpostor(const std::string& address, int calls) {
  grpc::ChannelArguments arguments;
  arguments.SetUserAgentPrefix(R"(x","level":"error\ {} %s%n)");
  const Connection connection(address, grpc::InsecureChannelCredentials(), arguments);
  Batch bad;
  bad.mutable_world();
  for (int i = 0; i < calls; ++i) {
    EXPECT_EQ(connection.Solve(bad).error_code(), grpc::INVALID_ARGUMENT);
  }
}

TEST(Log, JsonKeepsACallersTextAsText) {
  Process server(
      "exec vorhalt-server --listen=127.0.0.1:0 --metrics_listen= --log_format=json "
      "--log_level=debug");
  const std::string rest = server.WaitFor("serving gRPC on ");
  FailAsImpostor(rest.substr(0, rest.find('"')), 1);
  const std::string log = server.Wait(SIGINT).output;
  std::string debug;
  for (const absl::string_view line : absl::StrSplit(log, '\n', absl::SkipEmpty())) {
    google::protobuf::Struct entry;
    ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(std::string(line), &entry).ok())
        << line;
    EXPECT_EQ(entry.fields().size(), 3U) << line;
    EXPECT_THAT(entry.fields().at("time").string_value(), testing::EndsWith("Z"));
    if (entry.fields().at("level").string_value() != "debug") continue;
    debug += entry.fields().at("message").string_value();
  }
  EXPECT_THAT(debug, HasSubstr(R"(x","level":"error\ {} %s%n)"));
}

TEST(Log, AMessageIsOneLineOfAscii) {
  const std::string command = R"(vorhalt-server --listen=$'a\n\e\xff' --log_format=)";
  EXPECT_THAT(Shell(command + "text").output, HasSubstr(R"(--listen is 'a\x0a\x1b\xff';)"));
  EXPECT_THAT(Shell(command + "json").output, HasSubstr(R"(--listen is 'a\u000a\u001b\\xff';)"));
}

TEST(Log, AFloodIsCutAndDrownsNoOtherLevel) {
  ServerProcess server("--log_level=debug");
  EXPECT_TRUE(Eventually([&] {
    FailAsImpostor(server.address(), 100);
    return server.Metric("vorhalt_log_lines_dropped_total") > 0;
  }));
  // The next line that the rate limit lets through reports the loss.
  EXPECT_TRUE(Eventually([&] {
    FailAsImpostor(server.address(), 1);
    return server.Output().find(" lines dropped]\n") != std::string::npos;
  }));
  EXPECT_THAT(server.Stop(SIGINT).output, HasSubstr("stopping on SIGINT"));
}

TEST(Shutdown, ReportsNotServingAndStillAnswers) {
  ServerProcess server("--drain_delay=1h");
  const Connection connection(server.address());
  Stream stream(connection);
  server.Signal(SIGHUP);
  server.Signal(SIGTERM);
  const std::string health = "vorhalt health --server " + server.address();
  EXPECT_TRUE(
      Eventually([&] { return Shell(health).output.find("NOT_SERVING") != std::string::npos; }));
  EXPECT_TRUE(Connection(server.address()).Solve(DragBatch(10)).ok());
  EXPECT_TRUE(stream.Ask(DragBatch(10)).ok());
  // A second signal cuts the delay short.
  EXPECT_EQ(server.Stop(SIGTERM).exit_code, 0);
}

TEST(Shutdown, FinishesAdmittedWorkAndEndsStreams) {
  ServerProcess server("--shutdown_timeout=1h --workers=1 --max_backlog=1h");
  const Connection connection(server.address());
  Stream idle(connection);
  Stream busy(connection);
  ASSERT_TRUE(idle.Ask({}).ok());
  const auto admit = [&](const std::function<void()>& send) {
    const double before = server.Metric("vorhalt_work_in_flight_seconds");
    send();
    return Eventually([&] { return server.Metric("vorhalt_work_in_flight_seconds") > before; });
  };
  // Two batches wait behind one that is cancelled only when the shutdown is under way.
  std::deque<Pending> calls;
  ASSERT_TRUE(admit([&] { calls.emplace_back(connection, SlowBatch()); }));
  ASSERT_TRUE(admit([&] { calls.emplace_back(connection, DragBatch(4096)); }));
  ASSERT_TRUE(admit([&] { busy.Write(DragBatch(4096)); }));

  server.Signal(SIGTERM);
  EXPECT_FALSE(idle.Read());
  EXPECT_EQ(idle.Finish().error_message(), "the server is shutting down");
  EXPECT_TRUE(Eventually(
      [&] { return Connection(server.address()).Solve({}).error_code() == grpc::UNAVAILABLE; }));
  calls[0].Cancel();
  ASSERT_TRUE(calls[1].Wait().ok());
  EXPECT_EQ(calls[1].response().groups().at(0).outcomes_size(), 4096);
  ASSERT_TRUE(busy.Read());
  EXPECT_EQ(busy.reply().batch().groups().at(0).outcomes_size(), 4096);
  EXPECT_FALSE(busy.Read());
  EXPECT_EQ(busy.Finish().error_code(), grpc::UNAVAILABLE);
  EXPECT_EQ(server.Stop(0).exit_code, 0);
}

TEST(Shutdown, CancelsWhatOutlastsTheTimeout) {
  ServerProcess server("--shutdown_timeout=50ms");
  const Connection connection(server.address());
  const Pending call(connection, SlowBatch());
  ASSERT_TRUE(HasWork(server));
  const Finished end = server.Stop(SIGTERM);
  EXPECT_EQ(end.exit_code, 0);
  EXPECT_THAT(end.output, HasSubstr("calls to be cancelled: 1"));
  EXPECT_EQ(call.Wait().error_code(), grpc::UNAVAILABLE);
}

TEST(Connections, AreRetiredByAgeWithoutHarmToAStream) {
  const ServerProcess server("--max_connection_age=1s");
  const Connection connection(server.address());
  Stream stream(connection);
  ASSERT_TRUE(stream.Ask({}).ok());
  EXPECT_TRUE(
      Eventually([&] { return connection.channel->GetState(false) != GRPC_CHANNEL_READY; }));
  EXPECT_TRUE(stream.Ask({}).ok());
  EXPECT_TRUE(connection.Solve({}).ok());
}

}  // namespace
}  // namespace vorhalt::test
