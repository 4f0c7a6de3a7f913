// gRPC's side of a call: checking the token, reading the request, writing the reply, and counting
// and logging the result. Parsing and solving are in exchange.h.
#ifndef VORHALT_SERVER_CALLS_H_
#define VORHALT_SERVER_CALLS_H_

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "server/capture.h"
#include "server/exchange.h"
#include "server/level_cache.h"
#include "server/memory_budget.h"
#include "server/metrics.h"
#include "server/pool.h"
#include "server/read_limiter.h"
#include "server/tokens.h"
#include "server/transfer_monitor.h"

namespace vorhalt::server {

// HTTP/2's flow-control window: what a call may send before the server reads it. The read limiters
// depend on its being small.
inline constexpr int kWindowBytes = 64 << 10;

// At shutdown, how long a connection stays open after its last reply. gRPC closes the socket as
// soon as the last call has ended, and the reset that can follow takes along what has not been
// read.
inline constexpr std::chrono::milliseconds kLinger(100);

class StreamCall;

// The open StreamIntercepts calls, kept to limit their number and to end them at shutdown.
class Streams {
 public:
  explicit Streams(int limit) : limit_(limit) {}

  // Each stream ends once it has replied to the batches that it has read. New ones end at once.
  // Must be called again until all have ended, since one whose last reply was large lingers.
  void Close();
  bool closed() const { return closed_; }
  int size() const;

 private:
  friend class StreamCall;

  const int limit_;
  std::atomic<bool> closed_ = false;
  mutable std::mutex mutex_;
  std::unordered_map<std::string, std::unordered_set<StreamCall*>> by_caller_;
  int size_ = 0;
};

// What all calls share.
struct Backend {
  const Metrics& metrics;
  // Null: no token is needed.
  const Tokens* tokens;
  // Null: nothing is captured.
  Capture* capture;
  Clock::duration max_batch_work;
  LevelCache levels;
  Pool pool;
  MemoryBudget memory;
  Streams streams;
  TransferMonitor transfers;
  // For SolveInterceptBatch, and for the other unary methods. Nearly all requests to those are
  // small, so a connection may have all its calls waiting.
  ReadLimiter batch_reads{{}};
  ReadLimiter single_reads{{.waiting = 8192}};
  // The calls that have reached a handler and are not done. Shutdown waits for these.
  std::atomic<int> open_calls = 0;
};

// What the calls of one method share.
struct Method {
  Backend& backend;
  // "/package.Service/Name"
  std::string path;
  Exchange::Factory make_exchange;
  CallMetrics metrics;
  const google::protobuf::MethodDescriptor& descriptor;
};

// The handlers take bytes and parse them themselves. If gRPC did the parsing, a malformed request
// would never be counted in the metrics, and on a stream it would look as if the caller had closed
// its side.
using RawStream = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

// Serves a unary call as a stream of one request. The two are the same on the wire, but this way
// the handler runs before the request is read, and can refuse a large one without receiving it.
RawStream* ServeUnary(const Method& method, grpc::CallbackServerContext* context);
// Serves a stream of batches, with one reply to each.
RawStream* ServeStream(const Method& method, grpc::CallbackServerContext* context);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_CALLS_H_
