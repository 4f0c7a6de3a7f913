// TLS and tokens, against real servers.
#include <gmock/gmock.h>

#include <csignal>
#include <ctime>
#include <filesystem>
#include <string>
#include <vector>

#include "tests/server/connection.h"
#include "tests/support/folder.h"
#include "tests/support/process.h"
#include "tests/support/server_process.h"

namespace vorhalt::test {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::Not;

class Security : public testing::Test {
 protected:
  void MakeCertificates() {
    const Finished made = Shell("'" VORHALT_SOURCE_DIR "/tests/server/certificates.sh' " +
                                files_.Path() + " server client foreign");
    ASSERT_EQ(made.exit_code, 0) << made.output;
    Install("server");
    files_.Write("authorities", files_.Read("client-ca.pem"));
  }

  void Install(const std::string& name) {
    files_.Write("cert", files_.Read(name + ".pem"));
    files_.Write("key", files_.Read(name + ".key"));
  }

  std::string TlsFlags() const {
    return " --drain_delay=0 --tls_cert_file=" + files_.Path("cert") +
           " --tls_key_file=" + files_.Path("key");
  }
  std::string MutualFlags() const {
    return TlsFlags() + " --tls_client_ca_file=" + files_.Path("authorities");
  }
  std::string TokenFlags() const {
    return " --drain_delay=0 --token_file=" + files_.Path("tokens");
  }

  // Trusts the authority of `server`, and shows the certificate of `own` if there is one.
  Connection Secure(const ServerProcess& process, const std::string& server,
                    const std::string& own = "") const {
    grpc::SslCredentialsOptions options;
    options.pem_root_certs = files_.Read(server + "-ca.pem");
    if (!own.empty()) {
      options.pem_private_key = files_.Read(own + ".key");
      options.pem_cert_chain = files_.Read(own + ".pem");
    }
    return Connection(process.address(), grpc::SslCredentials(options));
  }

  // The status codes of a call to each method. The requests are empty, so one that gets as far as
  // the service has the code that is here replaced by OK.
  static std::vector<grpc::StatusCode> CallAll(const Connection& connection,
                                               const std::string& authorization = "") {
    using Stub = v1::AimingService::Stub;
    std::vector<grpc::StatusCode> codes = {Stream(connection, authorization).Ask({}).error_code()};
    const auto call = [&]<typename Request, typename Response>(grpc::Status (Stub::*method)(
                          grpc::ClientContext*, const Request&, Response*)) {
      grpc::ClientContext context;
      if (!authorization.empty()) context.AddMetadata("authorization", authorization);
      Response response;
      const grpc::StatusCode code =
          (*connection.stub.*method)(&context, {}, &response).error_code();
      codes.push_back(code == grpc::INVALID_ARGUMENT ? grpc::OK : code);
    };
    call(&Stub::SolveIntercept);
    call(&Stub::SolveInterceptBatch);
    call(&Stub::SimulateTrajectory);
    call(&Stub::SolveLob);
    call(&Stub::SolveBounce);
    call(&Stub::MaximizeHitChance);
    return codes;
  }

  static bool Reloads(const ServerProcess& server, const std::string& file,
                      const std::string& result, int times) {
    return Reaches(server, "vorhalt_reloads_total{file=\"" + file + "\",result=\"" + result + "\"}",
                   times);
  }

  const Folder files_;
};

TEST_F(Security, OnlyAListedTokenIsAccepted) {
  files_.Write("tokens",
               "\xEF\xBB\xBF"
               "first-secret\r\n\n#comment\n  second-secret  ");
  ServerProcess server(TokenFlags() + " --log_level=debug");
  const Connection connection(server.address());
  EXPECT_THAT(CallAll(connection, "Bearer first-secret"), Each(grpc::OK));
  EXPECT_THAT(CallAll(connection, "bearer second-secret"), Each(grpc::OK));
  for (const char* wrong :
       {"", "Bearer", "Bearer wrong-secret", "Bearer first-secre", "first-secret",
        "Bearer first-secrets", "Basic first-secret", "Bearer #comment"}) {
    EXPECT_THAT(CallAll(connection, wrong), Each(grpc::UNAUTHENTICATED)) << wrong;
  }
  EXPECT_EQ(server.Metric(R"(vorhalt_refusals_total{reason="token"})"), 8 * 7);
  EXPECT_EQ(Shell("vorhalt health --server " + server.address()).exit_code, 0);
  const std::string log = server.Stop(SIGTERM).output;
  EXPECT_THAT(log, HasSubstr("the token is not accepted"));
  EXPECT_THAT(log, Not(HasSubstr("secre")));
}

TEST_F(Security, TokensAreReloadedAndHoldForOpenStreams) {
  files_.Write("tokens", "old\nkept\n");
  const ServerProcess server(TokenFlags());
  const Connection connection(server.address());
  Stream withdrawn(connection, "Bearer old");
  Stream kept(connection, "Bearer kept");
  EXPECT_TRUE(withdrawn.Ask({}).ok() && kept.Ask({}).ok());

  files_.Write("tokens", "kept\nnew\n");
  ASSERT_TRUE(Reloads(server, "tokens", "ok", 1));
  EXPECT_EQ(withdrawn.Ask({}).error_code(), grpc::UNAUTHENTICATED);
  EXPECT_TRUE(kept.Ask({}).ok());
  EXPECT_THAT(CallAll(connection, "Bearer old"), Each(grpc::UNAUTHENTICATED));

  std::filesystem::remove(files_.Path("tokens"));
  ASSERT_TRUE(Reloads(server, "tokens", "failed", 1));
  EXPECT_THAT(CallAll(connection, "Bearer new"), Each(grpc::OK));
  EXPECT_THAT(CallAll(connection), Each(grpc::UNAUTHENTICATED));

  files_.Write("tokens", "");
  ASSERT_TRUE(Reloads(server, "tokens", "ok", 2));
  EXPECT_THAT(CallAll(connection, "Bearer new"), Each(grpc::UNAUTHENTICATED));
}

TEST_F(Security, ATlsPortRefusesPlaintext) {
  MakeCertificates();
  const ServerProcess server(TlsFlags());
  EXPECT_THAT(CallAll(Secure(server, "server")), Each(grpc::OK));
  EXPECT_THAT(CallAll(Connection(server.address())), Each(grpc::UNAVAILABLE));
  EXPECT_THAT(CallAll(Secure(server, "foreign")), Each(grpc::UNAVAILABLE));
  EXPECT_NEAR(server.Metric("vorhalt_tls_certificate_expiry_timestamp_seconds"),
              std::time(nullptr) + 2 * 86'400, 600);
}

TEST_F(Security, MutualTlsRefusesAMissingOrForeignCertificate) {
  MakeCertificates();
  files_.Write("tokens", "t");
  const ServerProcess server(MutualFlags() + TokenFlags());
  EXPECT_THAT(CallAll(Secure(server, "server", "client"), "Bearer t"), Each(grpc::OK));
  EXPECT_THAT(CallAll(Secure(server, "server", "client")), Each(grpc::UNAUTHENTICATED));
  for (const char* own : {"", "foreign", "server"}) {
    EXPECT_THAT(CallAll(Secure(server, "server", own), "Bearer t"), Each(grpc::UNAVAILABLE)) << own;
  }
}

TEST_F(Security, TheHealthPortNeedsNothingAndServesNothingElse) {
  MakeCertificates();
  Process server("exec vorhalt-server --listen=127.0.0.1:0 --metrics_listen= " + MutualFlags() +
                 " --health_listen=127.0.0.1:0 --drain_delay=1h");
  const std::string address = server.WaitFor("serving health on ");
  server.WaitFor("serving gRPC on ");
  const std::string health = "vorhalt health --server " + address;
  EXPECT_EQ(Shell(health).exit_code, 0);
  EXPECT_EQ(Shell(health + " --service vorhalt.v1.AimingService").exit_code, 0);
  EXPECT_THAT(CallAll(Connection(address)), Each(grpc::UNIMPLEMENTED));
  server.Signal(SIGTERM);
  server.WaitFor("stopping on");
  EXPECT_THAT(Shell(health).output, HasSubstr("NOT_SERVING"));
  EXPECT_EQ(server.Wait(SIGTERM).exit_code, 0);
}

TEST_F(Security, CertificatesAreReloadedAndBadOnesPassedOver) {
  MakeCertificates();
  const ServerProcess server(MutualFlags());
  const Connection open = Secure(server, "server", "client");
  Stream stream(open);
  ASSERT_TRUE(stream.Ask({}).ok());

  files_.Write("cert", files_.Read("foreign.pem"));
  ASSERT_TRUE(Reloads(server, "tls", "failed", 1));
  EXPECT_THAT(CallAll(Secure(server, "server", "client")), Each(grpc::OK));

  files_.Write("key", files_.Read("foreign.key"));
  ASSERT_TRUE(Reloads(server, "tls", "ok", 1));
  EXPECT_THAT(CallAll(Secure(server, "foreign", "client")), Each(grpc::OK));
  EXPECT_THAT(CallAll(Secure(server, "server", "client")), Each(grpc::UNAVAILABLE));

  files_.Write("authorities", files_.Read("server-ca.pem"));
  ASSERT_TRUE(Reloads(server, "tls", "ok", 2));
  EXPECT_THAT(CallAll(Secure(server, "foreign", "server")), Each(grpc::OK));
  EXPECT_THAT(CallAll(Secure(server, "foreign", "client")), Each(grpc::UNAVAILABLE));
  EXPECT_TRUE(stream.Ask({}).ok());
}

TEST_F(Security, BadFilesStopTheStart) {
  MakeCertificates();
  const auto expect_refusal = [](const std::string& flags, const char* words) {
    const Finished run = Shell("vorhalt-server --listen=127.0.0.1:0 --metrics_listen= " + flags);
    EXPECT_EQ(run.exit_code, 1) << flags;
    EXPECT_THAT(run.output, HasSubstr(words));
    EXPECT_THAT(run.output, Not(HasSubstr("secret")));
  };
  expect_refusal("--tls_cert_file=a", "--tls_cert_file and --tls_key_file need each other");
  expect_refusal("--tls_client_ca_file=a", "--tls_client_ca_file needs");
  expect_refusal(TokenFlags(), "tokens': No such file");
  expect_refusal("--token_file=" + files_.Path(), "is not a regular file");
  files_.Write("tokens", "# none\n");
  expect_refusal(TokenFlags(), "--token_file holds no token");
  files_.Write("tokens", "a\nmy secret\n");
  expect_refusal(TokenFlags(), "line 2 of --token_file is no token");
  files_.Write("authorities", "");
  expect_refusal(MutualFlags(), "--tls_client_ca_file must hold whole PEM certificates");
  files_.Write("key", files_.Read("foreign.key"));
  expect_refusal(TlsFlags(), "--tls_key_file is not the key");
  files_.Write("key", "secret");
  expect_refusal(TlsFlags(), "--tls_key_file must hold a PEM private key");
  files_.Write("cert", files_.Read("server.pem") + files_.Read("server-ca.pem").substr(0, 200));
  expect_refusal(TlsFlags(), "--tls_cert_file must hold whole PEM certificates");
}

}  // namespace
}  // namespace vorhalt::test
