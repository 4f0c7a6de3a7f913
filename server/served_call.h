// What a unary call and a stream have in common: the caller, the deadline, the token check, the
// metrics and the log.
#ifndef VORHALT_SERVER_SERVED_CALL_H_
#define VORHALT_SERVER_SERVED_CALL_H_

#include <absl/status/status.h>
#include <grpcpp/server_context.h>

#include <mutex>
#include <string>
#include <string_view>

#include "server/calls.h"

namespace vorhalt::server {

inline grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

class ServedCall : protected TransferMonitor::Call {
 public:
  ServedCall(const Method& method, grpc::CallbackServerContext& context);
  ServedCall(const ServedCall&) = delete;
  ServedCall& operator=(const ServedCall&) = delete;

 protected:
  ~ServedCall() { --backend_.open_calls; }

  Clock::time_point Deadline() const;
  bool Cancelled() const { return context_.IsCancelled(); }
  absl::Status CheckToken() const;
  // The refusal that a batch is sure to get, since its caller keeps having such batches refused.
  absl::Status ForeseeOverload() const;

  // Counts an eviction for kOverrun or kSlowRequest, and returns the status to end the call with.
  absl::Status RefuseRead(TransferMonitor::Fault fault) const;
  // Cancels the call, since a status would wait behind the reply that is not being read.
  void CancelUnread();

  void Log(const absl::Status& status) const;
  // Counts and logs the end of the call, and returns the status to send.
  grpc::Status Record(absl::Status status);

  const Method& method_;
  Backend& backend_;
  grpc::CallbackServerContext& context_;
  const std::string caller_;

 private:
  std::string_view Header(const char* name) const;

  mutable std::mutex header_mutex_;
  const Clock::time_point start_ = method_.metrics.Start();
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_SERVED_CALL_H_
