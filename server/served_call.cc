#include "server/served_call.h"

#include <absl/strings/str_cat.h>
#include <absl/time/time.h>
#include <spdlog/spdlog.h>

#include "server/refusals.h"

namespace vorhalt::server {

ServedCall::ServedCall(const Method& method, grpc::CallbackServerContext& context)
    : method_(method), backend_(method.backend), context_(context), caller_(context.peer()) {
  ++backend_.open_calls;
}

Clock::time_point ServedCall::Deadline() const {
  const auto left = context_.deadline() - std::chrono::system_clock::now();
  return left > std::chrono::hours(24) ? Clock::time_point::max() : Clock::now() + left;
}

absl::Status ServedCall::CheckToken() const {
  if (backend_.tokens == nullptr) return absl::OkStatus();
  absl::Status status = backend_.tokens->Check(Header("authorization"));
  if (!status.ok()) backend_.metrics.Count(Refusal::kToken);
  return status;
}

absl::Status ServedCall::ForeseeOverload() const {
  const bool fits_memory = !backend_.memory.WouldRefuseAgain(caller_);
  return StatusOf(backend_.metrics, backend_.pool.Foresee(caller_, fits_memory, Deadline()));
}

absl::Status ServedCall::RefuseRead(TransferMonitor::Fault fault) const {
  if (fault == TransferMonitor::Fault::kOverrun) {
    return Overloaded(backend_.metrics, Refusal::kArriving);
  }
  backend_.metrics.Count(Refusal::kStalled);
  return absl::ResourceExhaustedError(absl::StrCat(
      "the request is too slow: it has not arrived within the limit of ",
      absl::FormatDuration(absl::FromChrono(backend_.transfers.limits().stall_timeout)),
      " (--stall_timeout)"));
}

void ServedCall::CancelUnread() {
  backend_.metrics.Count(Refusal::kStalled);
  Log(absl::ResourceExhaustedError("cancelled, since the caller does not read its reply"));
  context_.TryCancel();
}

void ServedCall::Log(const absl::Status& status) const {
  if (status.ok()) return;
  const bool refused = absl::IsResourceExhausted(status) || absl::IsUnauthenticated(status);
  const auto level = refused ? spdlog::level::warn : spdlog::level::debug;
  if (!spdlog::should_log(level)) return;
  spdlog::log(level, "{} from {} ({}): {}", method_.path, caller_,
              Header("user-agent").substr(0, 100), status.ToString());
}

grpc::Status ServedCall::Record(absl::Status status) {
  if (Cancelled() && !absl::IsResourceExhausted(status) && !absl::IsUnimplemented(status)) {
    // gRPC reports an expired deadline as a cancellation too, so the clock has to tell them apart.
    // The caller's timer may fire a little before ours, which started only when the call arrived,
    // and gRPC rounds to milliseconds. Hence the margin.
    status = Deadline() < Clock::now() + std::chrono::milliseconds(2)
                 ? absl::DeadlineExceededError("the deadline passed")
                 : absl::CancelledError("the call was cancelled");
  }
  method_.metrics.Finish(start_, status.code());
  Log(status);
  return ToGrpc(status);
}

std::string_view ServedCall::Header(const char* name) const {
  // gRPC builds the map on first use, without a lock.
  const std::lock_guard lock(header_mutex_);
  const auto& headers = context_.client_metadata();
  const auto header = headers.find(name);
  if (header == headers.end()) return {};
  return {header->second.data(), header->second.size()};
}

}  // namespace vorhalt::server
