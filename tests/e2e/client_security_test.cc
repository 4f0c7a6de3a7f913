// The C++ client and the command line against real servers that ask for TLS, a certificate or a
// token.
#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <thread>

#include "tests/e2e/client_fixture.h"
#include "tests/support/eventually.h"
#include "tests/support/folder.h"
#include "tests/support/process.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

using testing::HasSubstr;

class ClientSecurity : public testing::Test {
 protected:
  ClientSecurity() {
    const Finished made = Shell("'" VORHALT_SOURCE_DIR "/tests/server/certificates.sh' " +
                                folder_.Path() + " server game stranger");
    EXPECT_EQ(made.exit_code, 0) << made.output;
    folder_.Write("tokens", "old-secret\nnew-secret\n");
    folder_.Write("token", "\xEF\xBB\xBF# of this game\r\n\r\n new-secret\r\n");
    folder_.Write("wrong", "wrong-secret");
  }

  std::string File(const std::string& name) const { return folder_.Path(name); }
  std::string Tls() const {
    return " --tls_cert_file=" + File("server.pem") + " --tls_key_file=" + File("server.key");
  }
  std::string Mutual() const { return Tls() + " --tls_client_ca_file=" + File("game-ca.pem"); }
  std::string Tokens() const { return " --token_file=" + File("tokens"); }

  static Client Create(ClientOptions options) {
    options.call_timeout = options.stall_timeout = kPatience;
    options.max_backoff = std::chrono::milliseconds(100);
    return *Client::Create(options);
  }

  // Makes a call and streams a batch, and returns how many of the two the service answered.
  int Served(const Client& client) const {
    InterceptRequest shot = Gun(kVacuum);
    shot.target.position = {100, 0, 0};
    const std::int64_t before = client.stats().calls.service;
    EXPECT_EQ(client.SolveIntercept(shot)->outcome, Outcome::kHit);
    return (client.stats().calls.service > before) + (volley_.Fire(client) == Source::kService);
  }

  void ExpectShutOut(const ClientOptions& options, const std::string& reason) const {
    const Client client = Create(options);
    EXPECT_EQ(Served(client), 0);
    EXPECT_THAT(client.stats().last_failure, HasSubstr(reason));
    EXPECT_THAT(client.stats().last_failure, testing::Not(HasSubstr("secret")));
  }

  const Folder folder_;
  const Volley volley_ = Volley::Of(20);
};

TEST_F(ClientSecurity, TlsTrustsOnlyTheRightAuthorityAndName) {
  const ServerProcess server(Tls());
  const std::string& address = server.address();
  const std::string authority = File("server-ca.pem");
  EXPECT_EQ(Served(Create({.server = address, .tls_ca_file = authority})), 2);
  EXPECT_EQ(Served(Create({.server = "ipv4:" + address + "," + address,
                           .tls_ca_file = authority,
                           .tls_server_name = "localhost"})),
            2);
  ExpectShutOut({.server = address}, "UNAVAILABLE");
  ExpectShutOut({.server = address, .tls = true}, "UNAVAILABLE");
  ExpectShutOut({.server = address, .tls_ca_file = File("stranger-ca.pem")}, "UNAVAILABLE");
  ExpectShutOut({.server = address, .tls_ca_file = authority, .tls_server_name = "other.invalid"},
                "UNAVAILABLE");
  // Without an authority of its own, a client with a certificate does not trust just anyone.
  ExpectShutOut(
      {.server = address, .tls_cert_file = File("game.pem"), .tls_key_file = File("game.key")},
      "UNAVAILABLE");
}

TEST_F(ClientSecurity, TlsNeverFallsBackToPlaintext) {
  const ServerProcess server;
  ExpectShutOut({.server = server.address(), .tls_ca_file = File("server-ca.pem")}, "UNAVAILABLE");
}

TEST_F(ClientSecurity, MutualTlsWithATokenNeedsBoth) {
  const ServerProcess server(Mutual() + Tokens());
  const auto options = [&](const std::string& name, const std::string& token) -> ClientOptions {
    return {.server = server.address(),
            .tls_ca_file = File("server-ca.pem"),
            .tls_cert_file = name.empty() ? "" : File(name + ".pem"),
            .tls_key_file = name.empty() ? "" : File(name + ".key"),
            .token_file = token.empty() ? "" : File(token)};
  };
  EXPECT_EQ(Served(Create(options("game", "token"))), 2);
  ExpectShutOut(options("", "token"), "UNAVAILABLE");
  ExpectShutOut(options("stranger", "token"), "UNAVAILABLE");
  ExpectShutOut(options("game", ""), "UNAUTHENTICATED");
  ExpectShutOut(options("game", "wrong"), "UNAUTHENTICATED");
}

TEST_F(ClientSecurity, TheCommandLineUsesAllThreeAndSaysWhatIsMissing) {
  const ServerProcess server(Mutual() + Tokens());
  const auto expect = [&](const std::string& flags, int exit_code, const std::string& output) {
    const Finished run =
        Shell("vorhalt solve --gravity 0,-10,0 --muzzle_speed 25 --target 60,0,0 --server " +
              server.address() + flags);
    EXPECT_EQ(run.exit_code, exit_code) << flags;
    EXPECT_THAT(run.output, HasSubstr(output)) << flags;
    EXPECT_THAT(run.output, testing::StartsWith(exit_code == 0 ? "Outcome: " : "vorhalt: "));
    EXPECT_THAT(run.output, testing::Not(HasSubstr("secret")));
  };
  const std::string tls = " --tls_ca_file " + File("server-ca.pem");
  const std::string mutual =
      tls + " --tls_cert_file " + File("game.pem") + " --tls_key_file " + File("game.key");
  const std::string token = " --token_file " + File("token");
  expect(mutual + token, 0, "launch velocity  20,15,0\n");
  expect(mutual + token + " --tls_server_name localhost", 0, "Outcome: hit");
  expect(mutual + token + " --tls_server_name other.invalid", 2, "the --tls flags");
  expect(token, 2, "the --tls flags");
  expect(tls + token, 2, "the --tls flags");
  expect(mutual, 2, "wants a --token_file");
  expect(mutual + " --token_file " + File("wrong"), 2, "wants a --token_file");
  expect(" --tls_ca_file " + File("none"), 2, "--tls_ca_file is");
}

TEST_F(ClientSecurity, ANewTokenIsTakenUpAndALostFileKeepsTheLastOne) {
  const ServerProcess server(Tokens());
  const Client client = Create({.server = server.address(), .token_file = File("wrong")});
  EXPECT_EQ(Served(client), 0);
  folder_.Write("wrong", "new-secret");
  EXPECT_TRUE(Eventually([&] { return Served(client) == 2; }));
  std::filesystem::remove(File("wrong"));
  // The time itself is needed: the client reads the file again at its first call after a second.
  std::this_thread::sleep_for(std::chrono::milliseconds(1100));
  EXPECT_EQ(Served(client), 2);
}

TEST_F(ClientSecurity, NewCertificatesAreTakenUp) {
  const ServerProcess server(Mutual());
  const Client client = Create({.server = server.address(),
                                .tls_ca_file = File("stranger-ca.pem"),
                                .tls_cert_file = File("stranger.pem"),
                                .tls_key_file = File("stranger.key")});
  EXPECT_EQ(Served(client), 0);
  folder_.Write("stranger-ca.pem", folder_.Read("server-ca.pem"));
  folder_.Write("stranger.pem", folder_.Read("game.pem"));
  folder_.Write("stranger.key", folder_.Read("game.key"));
  EXPECT_TRUE(Eventually([&] { return Served(client) == 2; })) << client.stats().last_failure;
}

// Each is refused before any connection is tried.
TEST_F(ClientSecurity, ABadOptionOrFileIsNamed) {
  const auto expect = [&](ClientOptions options, const char* field, const char* problem) {
    if (options.server.empty()) options.server = "unix:" + File("socket");
    const Result<Client> client = Client::Create(options);
    ASSERT_FALSE(client.ok()) << field << " " << problem;
    EXPECT_EQ(client.error().field, field);
    EXPECT_THAT(client.error().problem, HasSubstr(problem));
    EXPECT_THAT(client.error().problem, testing::Not(HasSubstr("secret")));
  };
  const std::string certificate = File("game.pem");
  const std::string key = File("game.key");
  expect({.tls_ca_file = File("none")}, "tls_ca_file", "cannot be read: No such file");
  expect({.tls_ca_file = File("")}, "tls_ca_file", "is no regular file");
  expect({.tls_ca_file = key}, "tls_ca_file", "holds no PEM certificate");
  expect({.tls_cert_file = certificate}, "tls_key_file", "is required");
  expect({.tls_key_file = key}, "tls_cert_file", "is required");
  expect({.tls_cert_file = key, .tls_key_file = certificate}, "tls_cert_file", "holds no PEM");
  expect({.tls_cert_file = certificate, .tls_key_file = File("stranger.key")}, "tls_key_file",
         "is not the key of");
  const std::string locked = File("locked.key");
  ASSERT_EQ(
      Shell("openssl pkey -aes128 -passout pass:word -in " + key + " -out " + locked).exit_code, 0);
  expect({.tls_cert_file = certificate, .tls_key_file = locked}, "tls_key_file",
         "without a password");
  expect({.server = "unix:" + File("a,b"), .tls = true}, "tls_server_name", "is required");

  folder_.Write("empty", "# none yet\n");
  folder_.Write("spaced", "two secrets\n");
  expect({.token_file = File("none")}, "token_file", "cannot be read");
  expect({.token_file = File("empty")}, "token_file", "holds no token");
  expect({.token_file = File("spaced")}, "token_file", "without a space");
  // With a file that does not exist, so that these are refused one way or another.
  for (const char* remote : {"game.invalid:1", "127.invalid:1", "ipv4:127.0.0.1:1,x"}) {
    expect({.server = remote, .token_file = File("none")}, "token_file", "needs tls");
  }
}

}  // namespace
}  // namespace vorhalt::test
