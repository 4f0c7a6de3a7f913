#include "client/src/channel.h"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/support/channel_arguments.h>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "client/src/secrets.h"
#include "proto/wire/request_limit.h"

namespace vorhalt::internal {
namespace {

namespace experimental = grpc::experimental;

constexpr std::chrono::seconds kRereadPeriod(1);

// A server that stops cancels the calls that it has not begun. The stream has no retry policy,
// since the client itself sends again what is still wanted.
constexpr char kBalancedConfig[] = R"(
{
  "loadBalancingConfig": [{"round_robin": {}}],
  "healthCheckConfig": {"serviceName": "vorhalt.v1.AimingService"},
  "methodConfig": [
    {"name": [{"service": "vorhalt.v1.AimingService", "method": "StreamIntercepts"}]},
    {"name": [{"service": "vorhalt.v1.AimingService"}],
     "retryPolicy": {"maxAttempts": 5, "initialBackoff": "0.005s", "maxBackoff": "0.05s",
                     "backoffMultiplier": 2, "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"]}}
  ]
}
)";

// Whether every address of a gRPC target is on this machine.
bool IsLocal(absl::string_view target) {
  if (absl::StartsWith(target, "unix:") || absl::StartsWith(target, "unix-abstract:")) return true;
  for (const char* scheme : {"dns:///", "ipv4:", "ipv6:"}) absl::ConsumePrefix(&target, scheme);
  const std::vector<absl::string_view> addresses = absl::StrSplit(target, ',');
  return std::ranges::all_of(addresses, [](absl::string_view address) {
    const absl::string_view host = address.substr(0, address.rfind(':'));
    return host == "localhost" || host == "[::1]" ||
           (absl::StartsWith(host, "127.") &&
            host.find_first_not_of("0123456789.") == absl::string_view::npos);
  });
}

// Puts the token on every call. gRPC's call credentials would not go over a local plain connection.
class TokenSource : public experimental::ClientInterceptorFactoryInterface {
 public:
  TokenSource(std::string file, std::string token)
      : file_(std::move(file)), token_(std::move(token)) {}

  experimental::Interceptor* CreateClientInterceptor(experimental::ClientRpcInfo*) override {
    const std::lock_guard lock(mutex_);
    if (const auto now = std::chrono::steady_clock::now(); now >= read_ + kRereadPeriod) {
      read_ = now;
      // While the file is being replaced, the last good token stays.
      if (Result<std::string> token = ReadToken(file_); token.ok()) token_ = *std::move(token);
    }
    return new Stamp("Bearer " + token_);
  }

 private:
  class Stamp : public experimental::Interceptor {
   public:
    explicit Stamp(std::string value) : value_(std::move(value)) {}

    void Intercept(experimental::InterceptorBatchMethods* methods) override {
      if (methods->QueryInterceptionHookPoint(
              experimental::InterceptionHookPoints::PRE_SEND_INITIAL_METADATA)) {
        methods->GetSendInitialMetadata()->emplace("authorization", value_);
      }
      methods->Proceed();
    }

   private:
    const std::string value_;
  };

  const std::string file_;
  std::mutex mutex_;
  std::string token_;
  std::chrono::steady_clock::time_point read_ = std::chrono::steady_clock::now();
};

bool UsesTls(const ClientOptions& options) {
  return options.tls || !options.tls_ca_file.empty() || !options.tls_cert_file.empty() ||
         !options.tls_key_file.empty() || !options.tls_server_name.empty();
}

// A template, since current gRPC deprecates the calls of 1.51, which lacks their successors.
template <typename TlsOptions>
void WatchFiles(const ClientOptions& options, TlsOptions& tls) {
  const auto files = std::make_shared<experimental::FileWatcherCertificateProvider>(
      options.tls_key_file, options.tls_cert_file, options.tls_ca_file, kRereadPeriod.count());
  if constexpr (requires { tls.set_root_certificate_provider(files); }) {
    if (!options.tls_ca_file.empty()) tls.set_root_certificate_provider(files);
    if (!options.tls_cert_file.empty()) tls.set_identity_certificate_provider(files);
  } else {
    tls.set_certificate_provider(files);
    if (!options.tls_ca_file.empty()) tls.watch_root_certs();
    if (!options.tls_cert_file.empty()) tls.watch_identity_key_cert_pairs();
  }
}

std::shared_ptr<grpc::ChannelCredentials> Credentials(const ClientOptions& options) {
  if (!UsesTls(options)) return grpc::InsecureChannelCredentials();
  if (options.tls_ca_file.empty() && options.tls_cert_file.empty()) return grpc::SslCredentials({});
  experimental::TlsChannelCredentialsOptions tls;
  WatchFiles(options, tls);
  return experimental::TlsCredentials(tls);
}

grpc::ChannelArguments Arguments(const ClientOptions& options, Routing routing) {
  grpc::ChannelArguments arguments;
  // gRPC would send even a call to this machine through http_proxy.
  if (IsLocal(options.server)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (!options.tls_server_name.empty()) arguments.SetSslTargetNameOverride(options.tls_server_name);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  // A batch's details and trajectories can take several times gRPC's own 4 MiB, so a
  // reply may be as large as a request.
  arguments.SetMaxReceiveMessageSize(wire::kMaxRequestBytes);
  // gRPC's own backoff grows to 120 s, and it asks for new addresses at most every 30 s.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS,
                   static_cast<int>(options.max_backoff.count()));
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // Closes the connection to a frozen replica, which takes it out of the round and frees what was
  // being written to it.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (routing == Routing::kBalanced) {
    arguments.SetServiceConfigJSON(kBalancedConfig);
    // A larger request is never retried, and gRPC's own 256 KiB are only some 2,000 shots.
    arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, wire::kMaxRequestBytes);
  }
  return arguments;
}

}  // namespace

Result<std::shared_ptr<grpc::Channel>> MakeChannel(const ClientOptions& options, Routing routing) {
  if (options.server.empty()) return Error{"server", "is empty; it must be HOST:PORT"};
  if (std::optional<Error> error = CheckTlsFiles(options)) return *std::move(error);
  if (UsesTls(options) && options.tls_server_name.empty() &&
      absl::StrContains(options.server, ',')) {
    return Error{"tls_server_name", "is required where server is a list of addresses"};
  }
  std::vector<std::unique_ptr<experimental::ClientInterceptorFactoryInterface>> interceptors;
  if (!options.token_file.empty()) {
    if (!UsesTls(options) && !IsLocal(options.server)) {
      return Error{"token_file", "needs tls, since \"" + options.server +
                                     "\" is not a loopback address or a Unix socket"};
    }
    Result<std::string> token = ReadToken(options.token_file);
    if (!token.ok()) return token.error();
    interceptors.push_back(std::make_unique<TokenSource>(options.token_file, *std::move(token)));
  }
  return experimental::CreateCustomChannelWithInterceptors(
      options.server, Credentials(options), Arguments(options, routing), std::move(interceptors));
}

}  // namespace vorhalt::internal
