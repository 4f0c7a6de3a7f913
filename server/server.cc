#include "server/server.h"

#include <grpc/grpc.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/version_info.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <cstdlib>
#include <future>
#include <thread>
#include <utility>

#include "server/level_folder.h"
#include "server/log.h"
#include "server/process_metrics.h"

namespace vorhalt::server {
namespace {

// Current gRPC keeps an incomplete frame until the rest arrives, also of a call that has ended. So
// a slow connection holds this much, whatever the transfer monitor does.
constexpr int kMaxFrameBytes = 64 << 10;
constexpr int kMaxCallsPerConnection = 2048;
// For requests that gRPC has not yet handed over. One caller's share holds the largest.
constexpr int kArrivingBytes = kMaxRequestBytes / 2 * 3;
constexpr std::chrono::milliseconds kTransferCheckPeriod(20);
// gRPC's own quota. Beyond it gRPC resets calls at random, so it is a last resort, well above what
// the transfer monitor lets arrive between two checks. At half of this, gRPC 1.83 resets a game's
// streams in `./dev stress soak`.
constexpr int kTransportBytes = 512 << 20;
// Files that the gRPC port leaves to the rest. The health port may use half of them, and the others
// are for scrapes, reloads and captures.
constexpr int kSpareFiles = 64;
// The first release with fixes for all the advisories in the warning below.
constexpr bool kGrpcHasFixes = GRPC_CPP_VERSION_MAJOR > 1 || GRPC_CPP_VERSION_MINOR >= 60;

// At shutdown, how long cancelled calls get to stop before the process exits without them.
constexpr std::chrono::milliseconds kCancelTimeout(500);

int Milliseconds(std::chrono::nanoseconds time) {
  return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(time).count());
}

// The settings that the gRPC port and the health port share.
void SetTransport(grpc::ServerBuilder& builder, int max_request_bytes) {
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);

  builder.SetMaxReceiveMessageSize(max_request_bytes);
  // Nothing is decompressed, because gRPC 1.51 applies that limit first, so a small message could
  // take any amount of memory. Little is lost: columns of doubles hardly compress. The handlers
  // refuse such a request. If gRPC did, they would see it as cancelled.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  // gRPC's bandwidth probe would widen the window to megabytes.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kWindowBytes);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, kMaxFrameBytes);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kMaxCallsPerConnection);
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(kTransportBytes));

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

// Starts a server for the connections that a bound listener accepts. Null if it cannot.
std::unique_ptr<grpc::Server> StartOn(Listener& listener, grpc::ServerBuilder& builder,
                                      std::shared_ptr<grpc::ServerCredentials> credentials,
                                      Service& service) {
  using Acceptor = grpc::experimental::ExternalConnectionAcceptor;
  const std::shared_ptr<Acceptor> acceptor = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
      std::move(credentials));
  builder.RegisterCallbackGenericService(&service);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) return nullptr;
  listener.Start([acceptor](int listening_socket, int socket) {
    Acceptor::NewConnectionParameters connection;
    connection.listener_fd = listening_socket;
    connection.fd = socket;
    acceptor->HandleNewConnection(&connection);
  });
  return server;
}

void WarnIfExposed(const Listener& listener, const Address& address) {
  if (kGrpcHasFixes || listener.loopback_only()) return;
  spdlog::warn(
      "{} is open beyond loopback, and gRPC {} has known faults that let a peer stop or exhaust "
      "the server, such as CVE-2023-44487; use the container image, or build on a current gRPC",
      address.ToString(), grpc::Version());
}

}  // namespace

Server::Server(const Options& options)
    : options_(options),
      security_(options),
      capture_(options.capture_dir.empty() ? nullptr : std::make_unique<Capture>(options)),
      listener_(metrics_, kSpareFiles),
      health_listener_(metrics_, kSpareFiles / 2),
      backend_{.metrics = metrics_,
               .tokens = security_.tokens(),
               .capture = capture_.get(),
               .max_batch_work = options.max_batch_work,
               .levels = LevelCache(options.level_cache_bytes, metrics_),
               .pool = Pool(options.workers, options.max_backlog),
               .memory = MemoryBudget(options.max_held_bytes),
               .streams = Streams(options.max_streams),
               .transfers = TransferMonitor({.arriving_bytes = kArrivingBytes,
                                             .unsent_bytes = options.max_held_bytes / 2,
                                             .stall_timeout = options.stall_timeout},
                                            std::bind_front(&Listener::BytesReceived, &listener_))},
      service_(backend_, metrics_),
      health_service_(backend_.transfers),
      transfer_thread_(std::bind_front(&Server::MonitorTransfers, this)) {
  WatchProcess(metrics_);
  WatchLoad();
  WatchLevels();
}

Server::~Server() {
  backend_.levels.CancelBuilds();
  listener_.Stop();
  health_listener_.Stop();
  metrics_.StopWatching();
}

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
  metrics_.Watch("vorhalt_arriving_bytes", "Estimated memory of requests that are still arriving.",
                 [this] { return backend_.transfers.arriving_bytes(); });
  metrics_.Watch("vorhalt_background_threads", "Threads that finish long work at a low priority.",
                 [&] { return pool.background_turns(); });
  metrics_.Watch("vorhalt_captures_total", "Requests written to --capture_dir.",
                 [this] { return capture_ ? capture_->written() : 0; });
  metrics_.Watch("vorhalt_captures_dropped_total",
                 "Requests left out by a limit or a failed write.",
                 [this] { return capture_ ? capture_->dropped() : 0; });
  metrics_.Watch("vorhalt_open_streams", "Open StreamIntercepts calls.",
                 [this] { return backend_.streams.size(); });
  metrics_.Watch("vorhalt_tls_certificate_expiry_timestamp_seconds",
                 "When the server's certificate expires, in seconds since 1970. 0 without TLS.",
                 [this] { return security_.CertificateExpiry(); });
  metrics_.Watch("vorhalt_log_lines_dropped_total",
                 "Log lines dropped by the rate limit or a full stderr.", DroppedLogLines);
}

void Server::WatchLevels() {
  using Statistics = LevelCache::Statistics;
  const auto watch = [this](const char* name, const char* help, std::int64_t Statistics::*figure) {
    metrics_.Watch(name, help, [this, figure] { return backend_.levels.statistics().*figure; });
  };
  watch("vorhalt_level_hits_total", "Levels that a request found ready.", &Statistics::hits);
  watch("vorhalt_level_misses_total", "Levels that a request did not find ready.",
        &Statistics::misses);
  watch("vorhalt_level_builds_total", "Builds of levels that callers sent.", &Statistics::builds);
  watch("vorhalt_level_evictions_total", "Levels dropped to make room.", &Statistics::evictions);
  watch("vorhalt_levels", "Levels that are ready, cached or preloaded.", &Statistics::levels);
  watch("vorhalt_level_cache_bytes", "Memory of the cached levels.", &Statistics::cached_bytes);
  watch("vorhalt_level_preloaded_bytes", "Memory of the levels of --level_dir.",
        &Statistics::preloaded_bytes);
  watch("vorhalt_level_build_bytes", "Estimated peak memory of the builds under way.",
        &Statistics::build_bytes);
  metrics_.Watch("vorhalt_level_cache_limit_bytes", "The limit on the cached levels.",
                 [this] { return backend_.levels.limit(); });
}

absl::Status Server::Start() {
  if (absl::Status status = security_.Load(); !status.ok()) return status;
  if (capture_) {
    if (absl::Status status = capture_->Open(); !status.ok()) return status;
  }
  if (!options_.level_dir.empty()) {
    absl::Status status = PreloadLevels(options_.level_dir, backend_.levels);
    if (!status.ok()) return status;
  }
  if (options_.metrics_listen) {
    const absl::StatusOr<Address> address = metrics_.Serve(*options_.metrics_listen);
    if (!address.ok()) return address.status();
    spdlog::info("serving metrics on http://{}/metrics", address->ToString());
  }

  Address bound = options_.listen;
  if (!listener_.Bind(bound)) return CannotListen("--listen", options_.listen);
  WarnIfExposed(listener_, bound);
  grpc::ServerBuilder builder;
  SetTransport(builder, kMaxRequestBytes);
  if (options_.max_connection_age.count() > 0) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               Milliseconds(options_.max_connection_age));
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_GRACE_MS, 120'000);
  }
  server_ = StartOn(listener_, builder, security_.MakeCredentials(), service_);
  if (!server_) return CannotListen("--listen", options_.listen);

  if (options_.health_listen) {
    if (absl::Status status = StartHealth(*options_.health_listen); !status.ok()) return status;
  }
  spdlog::info("serving gRPC on {}", bound.ToString());
  return absl::OkStatus();
}

absl::Status Server::StartHealth(Address address) {
  if (!health_listener_.Bind(address)) return CannotListen("--health_listen", address);
  WarnIfExposed(health_listener_, address);
  grpc::ServerBuilder builder;
  SetTransport(builder, kWindowBytes);
  health_server_ =
      StartOn(health_listener_, builder, grpc::InsecureServerCredentials(), health_service_);
  if (!health_server_) return CannotListen("--health_listen", address);
  spdlog::info("serving health on {}", address.ToString());
  return absl::OkStatus();
}

void Server::MonitorTransfers(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(kTransferCheckPeriod);
    const Clock::time_point now = Clock::now();
    backend_.transfers.Check(now);
    backend_.levels.ResumeAbandoned(now);
    backend_.batch_reads.ExpirePermits(now);
    backend_.single_reads.ExpirePermits(now);
  }
}

void Server::RunPeriodicTasks() { security_.Reload(metrics_); }

void Server::ReportNotServing() {
  service_.health().ReportNotServing();
  health_service_.health().ReportNotServing();
}

void Server::Stop() {
  const Clock::time_point timeout = Clock::now() + options_.shutdown_timeout;
  listener_.Stop();
  std::future<void> shutdown = std::async(std::launch::async, [this] { server_->Shutdown(); });
  backend_.streams.Close();
  while (backend_.open_calls > 0 && Clock::now() < timeout) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    backend_.streams.Close();
  }
  if (const int open = backend_.open_calls; open > 0) {
    spdlog::warn("--shutdown_timeout has passed; calls to be cancelled: {}", open);
  }
  // Shutdown waits for every call, and a Health.Watch call never ends by itself. Cancel what is
  // left.
  if (shutdown.wait_for(kLinger) != std::future_status::ready) {
    // No stream lingers any more.
    backend_.streams.Close();
    grpc_server_cancel_all_calls(server_->c_server());
  }
  if (shutdown.wait_for(kCancelTimeout) != std::future_status::ready) {
    spdlog::warn("exiting without waiting for the rest");
    FlushLog();
    std::_Exit(0);
  }
  health_listener_.Stop();
  if (health_server_) health_server_->Shutdown(std::chrono::system_clock::now());
}

}  // namespace vorhalt::server
