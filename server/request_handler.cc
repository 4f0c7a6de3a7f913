#include "server/request_handler.h"

#include <grpc/slice.h>

#include <tuple>
#include <utility>

namespace vorhalt::server {

void RequestHandler::Begin(grpc::ByteBuffer& request, absl::Status verdict,
                           std::function<void()> admission_done) {
  Backend& backend = method_.backend;
  exchange_ = method_.make_exchange({call_, memory_, backend.pool, backend.levels, backend.metrics,
                                     backend.capture, backend.max_batch_work});
  exchange_->Begin(request, std::move(verdict), std::move(admission_done));
}

absl::Status RequestHandler::TakeReply(grpc::ByteBuffer& reply, bool also_if_refused) {
  absl::Status status = exchange_->status();
  std::size_t size = 0;
  if (status.ok() || also_if_refused) {
    size = exchange_->response().ByteSizeLong();
    grpc_slice bytes = grpc_slice_malloc(size);
    std::ignore =
        exchange_->response().SerializeWithCachedSizesToArray(GRPC_SLICE_START_PTR(bytes));
    const grpc::Slice owned(bytes, grpc::Slice::STEAL_REF);
    grpc::ByteBuffer(&owned, 1).Swap(&reply);
  }
  exchange_.reset();
  memory_.ShrinkTo(static_cast<std::int64_t>(size));
  return status;
}

bool RequestHandler::CountAsWaiting(const grpc::ByteBuffer& reply) {
  constexpr int kOverheadBytes = 512;
  return memory_.Grow(call_.Caller(),
                      kOverheadBytes + static_cast<std::int64_t>(reply.Length()) - memory_.bytes());
}

}  // namespace vorhalt::server
