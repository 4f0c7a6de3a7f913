// gRPC's side of a call: the token, reading the request, writing the reply, and the record of it.
#ifndef VORHALT_SERVER_CALLS_H_
#define VORHALT_SERVER_CALLS_H_

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <atomic>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "server/exchange.h"
#include "server/memory_budget.h"
#include "server/metrics.h"
#include "server/pool.h"
#include "server/read_limiter.h"
#include "server/tokens.h"

namespace vorhalt::server {

class StreamCall;

// The open streams: to limit their number, and to end them.
class Streams {
 public:
  explicit Streams(int limit) : limit_(limit) {}

  // Each stream ends after the replies that it owes, and no new one opens.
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
  Pool pool;
  MemoryBudget memory;
  Streams streams;
  ReadLimiter read_limiter{{}};
  // The calls that have reached a handler and are not done.
  std::atomic<int> open_calls = 0;
};

// What the calls of one method share.
struct Method {
  Backend& backend;
  // "/package.Service/Name"
  std::string path;
  Exchange::Factory make_exchange;
  CallMetrics metrics;
};

// The handlers take bytes. Where gRPC does the parsing, a malformed request never reaches the
// metrics, and on a stream it looks like the caller's orderly end.
using RawStream = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

// A unary call whose request gRPC has read. This is the leanest way.
grpc::ServerUnaryReactor* ServeSingle(const Method& method, grpc::CallbackServerContext* context,
                                      const grpc::ByteBuffer* request, grpc::ByteBuffer* reply);
// A unary call served as a stream of one request, which can be refused before it is read.
RawStream* ServeBatch(const Method& method, grpc::CallbackServerContext* context);
RawStream* ServeStream(const Method& method, grpc::CallbackServerContext* context);

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_CALLS_H_
