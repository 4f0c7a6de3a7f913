// The two programs as a person at a shell meets them.
#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <string>
#include <utility>

#include "tests/support/process.h"
#include "tests/support/server_process.h"
#include "vorhalt/version.h"

namespace vorhalt::test {
namespace {

using testing::HasSubstr;

void ExpectRun(const std::string& command, int exit_code, const std::string& output) {
  const Finished run = Shell(command);
  EXPECT_EQ(run.exit_code, exit_code) << command << "\n" << run.output;
  EXPECT_THAT(run.output, HasSubstr(output)) << command;
}

TEST(Programs, TellTheirVersionAndFlags) {
  ExpectRun("vorhalt-server --version", 0, std::string("vorhalt-server ") + Version() + "\n");
  ExpectRun("vorhalt --version", 0, std::string("vorhalt ") + Version() + "\n");
  ExpectRun("vorhalt-server --help", 0, "--metrics_listen");
  ExpectRun("vorhalt --help", 0, "simulate");
  ExpectRun("vorhalt help lob", 0, "--apex_height");
  ExpectRun("vorhalt help load", 0, "--rate");
}

TEST(Programs, TheServerRefusesBadFlags) {
  const std::string server = "vorhalt-server --listen=127.0.0.1:0 --metrics_listen= ";
  ExpectRun(server + "--listen=127.0.0.1", 1, "--listen is '127.0.0.1'; it must be HOST:PORT");
  ExpectRun(server + "--listen=127.0.0.1:65536", 1, "a port from 0 to 65535");
  ExpectRun(server + "--metrics_listen=9464", 1, "--metrics_listen is '9464'");
  ExpectRun(server + "--log_level=loud", 1, "--log_level is 'loud'");
  ExpectRun(server + "--port=1", 1, "'port'");
  ExpectRun(server + "start", 1, "'start' is not a flag");
}

TEST(Programs, ATakenPortIsAClearFailure) {
  const ServerProcess first;
  ExpectRun("vorhalt-server --metrics_listen= --listen=" + first.address(), 1,
            "cannot listen on " + first.address());
  ExpectRun("vorhalt-server --listen=127.0.0.1:0 --metrics_listen=" + first.metrics_address(), 1,
            "cannot listen on " + first.metrics_address());
  ExpectRun("vorhalt health --server " + first.address(), 0, "SERVING");
}

TEST(Programs, HealthFollowsTheServer) {
  ServerProcess server;
  const std::string health = "vorhalt health --server " + server.address();
  ExpectRun(health + " --service vorhalt.v1.AimingService --json", 0, "\"status\": \"SERVING\"");
  ExpectRun(health + " --service other", 2, "has no such --service");
  // The proxy is the server's own metrics port, which would refuse to be one.
  ExpectRun("http_proxy=http://" + server.metrics_address() + " no_proxy= " + health, 0, "SERVING");
  const Finished end = server.Stop(SIGINT);
  EXPECT_EQ(end.exit_code, 0);
  EXPECT_THAT(end.output, HasSubstr("stopping on SIGINT"));
  ExpectRun(health, 2, "no server answers at " + server.address());
}

TEST(Programs, TheCommandLineAimsAndFlies) {
  ServerProcess server("--log_level=debug");
  const std::string scene = " --server " + server.address() + " --gravity 0,-10,0 ";
  const std::string solve = "vorhalt solve" + scene + "--muzzle_speed 25 ";
  // A throw at 15,20,0 comes down after 4 s, 60 away.
  ExpectRun(solve + "--target 60,0,0 --selection latest", 0, "launch velocity  15,20,0\n");
  ExpectRun("echo '{\"target\": {\"position\": {\"x\": 63}}}' | " + solve + "--request - --json", 1,
            "\"outcome\": \"OUTCOME_OUT_OF_REACH\"");
  ExpectRun(solve + "--target 60,0,0 --mass -1", 2, "(set it with --mass)");
  ExpectRun(solve + "--target 60,0,0 >/dev/full", 2, "cannot write the output");
  const std::string simulate = "vorhalt simulate" + scene + "--muzzle_speed 25 --direction 3,4,0 ";
  ExpectRun(simulate + "--target 60,0,0 --target_radius 0.1", 0, "Ended by: target");
  ExpectRun(simulate + "--target 30,25,0 --ground_height 0", 1,
            "the ground at 60,0,0 after 4 s, normal 0,1,0");
  ExpectRun("vorhalt lob" + scene + "--target 60,0,0 --flight_time 4", 0,
            "launch velocity  15,20,0\n");
  EXPECT_THAT(server.Stop(SIGTERM).output, HasSubstr("INVALID_ARGUMENT: weapon.projectile.mass"));
}

TEST(Programs, LocalAnswersHaveTheServersBits) {
  const ServerProcess server;
  const std::string scene =
      " --json --gravity 0,-9.81,0 --wind 0,0,5 --mass 1 --drag_factor 0.002 --muzzle_speed 40 "
      "--target 50,1,0 --target_velocity 0,0,4 --target_radius 0.5 ";
  // The simulated shot does not lead the target, and a miss has the exit code 1.
  for (const auto& [command, exit_code] :
       {std::pair("solve", 0),
        {"lob --apex_height 9", 0},
        {"simulate --angles 20,90 --ground_height 0", 1},
        {"chance --spread_degrees 0.5 --turn_degrees_per_second 40 --seed 3", 0}}) {
    const std::string line = absl::StrCat("vorhalt ", command, scene);
    const Finished local = Shell(line + "--local");
    const Finished remote = Shell(line + "--server " + server.address());
    EXPECT_EQ(local.exit_code, exit_code) << local.output;
    EXPECT_EQ(local.exit_code, remote.exit_code) << command;
    EXPECT_EQ(local.output, remote.output);
  }
}

class Grpcurl : public testing::Test {
 protected:
  void SetUp() override {
    if (Shell("command -v grpcurl").exit_code == 0) return;
    const char* ci = std::getenv("CI");
    ASSERT_FALSE(ci != nullptr && std::string(ci) == "true") << "CI needs grpcurl";
    GTEST_SKIP() << "grpcurl is not on the PATH";
  }

  ServerProcess server_;
};

TEST_F(Grpcurl, FindsEverythingByReflection) {
  const std::string target = " -plaintext " + server_.address();
  ExpectRun("grpcurl" + target + " list", 0, "vorhalt.v1.AimingService");
  ExpectRun("grpcurl" + target + " describe", 0, "rpc StreamIntercepts");
  const std::string check = target + " grpc.health.v1.Health/Check";
  ExpectRun("grpcurl" + check, 0, "\"SERVING\"");
  ExpectRun(R"(grpcurl -d '{"service": "vorhalt.v1.AimingService"}')" + check, 0, "\"SERVING\"");
}

TEST_F(Grpcurl, AHealthWatchSeesTheServerStop) {
  Process watch("exec grpcurl -plaintext " + server_.address() + " grpc.health.v1.Health/Watch");
  watch.WaitFor("\"SERVING");
  EXPECT_EQ(server_.Stop(SIGTERM).exit_code, 0);
  EXPECT_THAT(watch.Wait().output, HasSubstr("NOT_SERVING"));
}

}  // namespace
}  // namespace vorhalt::test
