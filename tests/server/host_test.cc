// Faults of the host: too few files, a log that nobody reads, and an exposed port.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <grpcpp/version_info.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <vector>

#include "tests/load/slow_link.h"
#include "tests/server/connection.h"
#include "tests/support/folder.h"

namespace vorhalt::test {
namespace {

using testing::HasSubstr;

constexpr char kOnFreePorts[] =
    "exec vorhalt-server --listen=127.0.0.1:0 --metrics_listen=127.0.0.1:0 --drain_delay=0";

bool Answers(const std::string& address) { return Connection(address).Solve(CannonBatch(1)).ok(); }

TEST(Host, TheSoftLimitOnFilesIsRaisedAndConnectionsStayBelowIt) {
  Process server(std::string("ulimit -Sn 100 && ulimit -Hn 150 && ") + kOnFreePorts);
  const std::string address = server.WaitFor("serving gRPC on ");
  const Connection game(address);
  ASSERT_TRUE(game.Solve(CannonBatch(1)).ok());
  std::vector<int> sockets(200);
  for (int& socket : sockets) socket = ConnectOnLoopback(address);
  EXPECT_EQ(server.WaitFor("too near the limit of "), "150 open files");
  EXPECT_TRUE(game.Solve(CannonBatch(1)).ok());
  EXPECT_THAT(Shell("curl -sS --noproxy '*' " + server.WaitFor("serving metrics on ")).output,
              testing::ContainsRegex("vorhalt_refusals_total.reason=\"connections\". [1-9]"));
  for (const int socket : sockets) close(socket);
  EXPECT_TRUE(Eventually([&] { return Answers(address); }));
  EXPECT_EQ(server.Wait(SIGTERM).exit_code, 0);
}

TEST(Host, ThePortOutlivesAFailedAccept) {
  Process server(std::string("echo \"pid $$\" && ") + kOnFreePorts);
  const std::string address = server.WaitFor("serving gRPC on ");
  const pid_t pid = std::stoi(server.WaitFor("pid "));
  rlimit usual = {};
  ASSERT_EQ(prlimit(pid, RLIMIT_NOFILE, nullptr, &usual), 0);
  const rlimit none_left = {3, usual.rlim_max};
  ASSERT_EQ(prlimit(pid, RLIMIT_NOFILE, &none_left, nullptr), 0);
  const int socket = ConnectOnLoopback(address);
  EXPECT_EQ(server.WaitFor("cannot accept a connection for now: "), "Too many open files");
  close(socket);
  ASSERT_EQ(prlimit(pid, RLIMIT_NOFILE, &usual, nullptr), 0);
  EXPECT_TRUE(Answers(address));
  EXPECT_EQ(server.Wait(SIGTERM).exit_code, 0);
}

TEST(Host, ALogThatNobodyReadsHoldsUpNoCallAndNoStop) {
  const Folder folder;
  ASSERT_EQ(mkfifo(folder.Path("log").c_str(), 0600), 0);
  const int pipe = open(folder.Path("log").c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  Process server(std::string(kOnFreePorts) + " --log_level=debug 2>" + folder.Path("log"));
  std::string log;
  ASSERT_TRUE(Eventually([&] {
    for (char byte = 0; read(pipe, &byte, 1) == 1;) log += byte;
    return log.find("serving gRPC on ") != std::string::npos;
  }));
  const auto after = [&](const std::string& words) {
    const std::size_t start = log.find(words) + words.size();
    return log.substr(start, log.find('\n', start) - start);
  };
  while (write(pipe, "x", 1) == 1) {
  }

  const Connection connection(after("serving gRPC on "));
  Batch bad;
  bad.mutable_world();
  for (int i = 0; i < 200; ++i)
    ASSERT_EQ(connection.Solve(bad).error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_TRUE(connection.Solve(DragBatch(10)).ok());
  EXPECT_THAT(Shell("curl -sS --noproxy '*' " + after("serving metrics on ")).output,
              testing::ContainsRegex("\nvorhalt_log_lines_dropped_total [1-9]"));
  EXPECT_EQ(server.Wait(SIGTERM).exit_code, 0);
  close(pipe);
}

TEST(Host, AnOldGrpcWarnsBeyondLoopback) {
  constexpr char kWarning[] = "is open beyond loopback";
  EXPECT_THAT(ServerProcess().Output(), testing::Not(HasSubstr(kWarning)));
  // In a network of its own, which nothing can reach.
  const std::string isolated = "unshare --net --map-root-user ";
  if (Shell(isolated + "true").exit_code != 0) GTEST_SKIP() << "this host allows no namespaces";
  const Process server("exec " + isolated + "vorhalt-server --listen=0.0.0.0:0 --metrics_listen=");
  server.WaitFor("serving gRPC on ");
  EXPECT_EQ(server.Output().find(kWarning) != std::string::npos, GRPC_CPP_VERSION_MINOR < 60);
}

}  // namespace
}  // namespace vorhalt::test
