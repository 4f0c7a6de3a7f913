#include "server/server.h"

#include <grpc/grpc.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <cstdlib>
#include <future>
#include <thread>

#include "server/log.h"
#include "server/process_metrics.h"

namespace vorhalt::server {
namespace {

// HTTP/2's flow-control window: what a call may send before the server reads it. The read limiter
// depends on its being small. gRPC's bandwidth probe would widen it to megabytes, and is turned
// off.
constexpr int kWindowBytes = 64 << 10;
constexpr int kMaxFrameBytes = 1 << 20;
constexpr int kMaxCallsPerConnection = 2048;
// gRPC's memory for requests that it has not yet handed over. Beyond this it cancels calls, so it
// is a last resort behind the read limiter.
constexpr int kTransportBytes = 96 << 20;
// Caps gRPC's threads for synchronous calls. Only the reflection service has such calls.
constexpr int kMaxReflectionThreads = 16;

// At shutdown, how long connections stay open after the last call, so that its reply gets through.
constexpr std::chrono::milliseconds kLinger(100);
// How long cancelled calls then get to stop before the process exits without them.
constexpr std::chrono::milliseconds kCancelTimeout(500);

int Milliseconds(std::chrono::nanoseconds time) {
  return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(time).count());
}

// The settings that the gRPC port and the health port share.
void SetTransport(grpc::ServerBuilder& builder, int max_request_bytes) {
  // With SO_REUSEPORT, gRPC's default, a second server on a taken port would silently share it.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);

  builder.SetMaxReceiveMessageSize(max_request_bytes);
  // Compression is off because gRPC applies that limit before decompressing, so a small message
  // could take any amount of memory. Little is lost: columns of doubles hardly compress.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kWindowBytes);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, kMaxFrameBytes);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kMaxCallsPerConnection);
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(kTransportBytes).SetMaxThreads(kMaxReflectionThreads));

  // The C++ client sends a keepalive ping every 10 s, also while it has no calls. By default gRPC
  // takes that for abuse and closes the connection.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  // The server pings too, to find connections whose caller has vanished and free their streams and
  // memory.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 20'000);
}

}  // namespace

Server::Server(const Options& options)
    : options_(options),
      security_(options),
      backend_{.metrics = metrics_,
               .tokens = security_.tokens(),
               .pool = Pool(options.workers, options.max_backlog),
               .memory = MemoryBudget(options.max_held_bytes),
               .streams = Streams(options.max_streams)},
      service_(backend_, metrics_) {
  WatchProcess(metrics_);
  WatchLoad();
}

Server::~Server() { metrics_.StopWatching(); }

void Server::WatchLoad() {
  const Pool& pool = backend_.pool;
  const MemoryBudget& memory = backend_.memory;
  metrics_.Watch("vorhalt_workers", "Threads that solve.", [&] { return pool.workers(); });
  metrics_.Watch("vorhalt_worker_busy_seconds_total", "Time that the workers have spent solving.",
                 [&] { return Seconds(pool.busy()); });
  metrics_.Watch("vorhalt_work_in_flight_seconds", "Estimated work, admitted and not finished.",
                 [&] { return Seconds(pool.in_flight()); });
  metrics_.Watch("vorhalt_work_limit_seconds", "The limit on the work in flight.",
                 [&] { return Seconds(pool.limit()); });
  metrics_.Watch("vorhalt_held_bytes", "Estimated memory of admitted requests and unsent replies.",
                 [&] { return memory.held(); });
  metrics_.Watch("vorhalt_held_limit_bytes", "The limit on the held bytes.",
                 [&] { return memory.limit(); });
  metrics_.Watch("vorhalt_open_streams", "Open StreamIntercepts calls.",
                 [this] { return backend_.streams.size(); });
  metrics_.Watch("vorhalt_tls_certificate_expiry_timestamp_seconds",
                 "When the server's certificate expires, in seconds since 1970. 0 without TLS.",
                 [this] { return security_.CertificateExpiry(); });
  metrics_.Watch("vorhalt_log_lines_dropped_total", "Log lines dropped by the rate limit.",
                 DroppedLogLines);
}

absl::Status Server::Start() {
  if (absl::Status status = security_.Load(); !status.ok()) return status;
  if (options_.metrics_listen) {
    const absl::StatusOr<Address> address = metrics_.Serve(*options_.metrics_listen);
    if (!address.ok()) return address.status();
    spdlog::info("serving metrics on http://{}/metrics", address->ToString());
  }
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  Address bound = options_.listen;
  grpc::ServerBuilder builder;
  SetTransport(builder, kMaxRequestBytes);
  if (options_.max_connection_age.count() > 0) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               Milliseconds(options_.max_connection_age));
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_GRACE_MS, 120'000);
  }
  builder.AddListeningPort(bound.ToString(), security_.MakeCredentials(), &bound.port);
  builder.RegisterService(&service_);
  server_ = builder.BuildAndStart();
  if (!server_) return CannotListen("--listen", options_.listen);
  server_->GetHealthCheckService()->SetServingStatus(kServiceName, true);

  if (options_.health_listen) {
    if (absl::Status status = StartHealth(*options_.health_listen); !status.ok()) return status;
  }
  spdlog::info("serving gRPC on {}", bound.ToString());
  return absl::OkStatus();
}

absl::Status Server::StartHealth(const Address& address) {
  Address bound = address;
  grpc::ServerBuilder builder;
  SetTransport(builder, kWindowBytes);
  builder.AddListeningPort(address.ToString(), grpc::InsecureServerCredentials(), &bound.port);
  health_server_ = builder.BuildAndStart();
  if (!health_server_) return CannotListen("--health_listen", address);
  health_server_->GetHealthCheckService()->SetServingStatus(kServiceName, true);
  spdlog::info("serving health on {}", bound.ToString());
  return absl::OkStatus();
}

void Server::RunPeriodicTasks() {
  backend_.read_limiter.ExpirePermits(Clock::now());
  security_.Reload(metrics_);
}

void Server::ReportNotServing() {
  server_->GetHealthCheckService()->Shutdown();
  if (health_server_) health_server_->GetHealthCheckService()->Shutdown();
}

void Server::Stop() {
  const Clock::time_point timeout = Clock::now() + options_.shutdown_timeout;
  std::future<void> shutdown = std::async(std::launch::async, [this] { server_->Shutdown(); });
  backend_.streams.Close();
  while (backend_.open_calls > 0 && Clock::now() < timeout) {
    backend_.read_limiter.ExpirePermits(Clock::now());
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  if (const int open = backend_.open_calls; open > 0) {
    spdlog::warn("--shutdown_timeout has passed; calls to be cancelled: {}", open);
  }
  // Shutdown waits for every call, and a Health.Watch call never ends by itself. Cancel what is
  // left.
  if (shutdown.wait_for(kLinger) != std::future_status::ready) {
    grpc_server_cancel_all_calls(server_->c_server());
  }
  if (shutdown.wait_for(kCancelTimeout) != std::future_status::ready) {
    spdlog::warn("exiting without waiting for the rest");
    std::_Exit(0);
  }
  if (health_server_) health_server_->Shutdown(std::chrono::system_clock::now());
}

}  // namespace vorhalt::server
