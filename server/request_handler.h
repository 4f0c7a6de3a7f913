// Takes one request through an Exchange to its serialized reply, and charges the memory of both to
// the caller's share of the budget.
#ifndef VORHALT_SERVER_REQUEST_HANDLER_H_
#define VORHALT_SERVER_REQUEST_HANDLER_H_

#include <absl/status/status.h>
#include <grpcpp/support/byte_buffer.h>

#include <functional>
#include <memory>

#include "server/calls.h"
#include "server/exchange.h"

namespace vorhalt::server {

class RequestHandler {
 public:
  // `method` and `call` must outlive the handler.
  RequestHandler(const Method& method, Call& call) : method_(method), call_(call) {}

  // As Exchange::Begin.
  void Begin(grpc::ByteBuffer& request, absl::Status verdict, std::function<void()> admission_done);

  // From Call::Answered until TakeReply.
  bool solved_inline() const { return exchange_->solved_inline(); }

  // Serializes the response into `reply` and destroys the exchange, which must have ended. From
  // here on only the reply's bytes are charged. `also_if_refused` is for streams, where a refusal
  // is a message and not the call's status.
  absl::Status TakeReply(grpc::ByteBuffer& reply, bool also_if_refused = false);

  // Charges a reply that has to wait behind earlier ones on a stream. Refusals and small replies
  // are otherwise not charged, and could pile up without limit. Returns false if the budget is used
  // up.
  bool CountAsWaiting(const grpc::ByteBuffer& reply);

  std::int64_t charged_bytes() const { return memory_.bytes(); }

 private:
  const Method& method_;
  Call& call_;
  MemoryBudget::Share memory_{method_.backend.memory};
  std::unique_ptr<Exchange> exchange_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_REQUEST_HANDLER_H_
