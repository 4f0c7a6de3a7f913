#include "server/refusals.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

namespace vorhalt::server {
namespace {

// Callers may rely on this prefix, so it must not change.
constexpr char kOverloaded[] = "the server is overloaded: ";

const char* WhyOverloaded(Refusal reason) {
  switch (reason) {
    case Refusal::kDeadline:
      return "the work ahead would outlast this request's deadline";
    case Refusal::kMemory:
      return "this connection has its share of the memory for requests and unread replies";
    case Refusal::kBurst:
      return "too many requests have arrived at once";
    case Refusal::kArriving:
      return "this connection has sent more than its share of the requests still arriving";
    case Refusal::kBuilds:
      return "other levels have taken the memory for builds (--level_cache_mib)";
    case Refusal::kStreams:
      return "this connection has its share of the open streams";
    default:
      return "this connection has its share of the queued work";
  }
}

}  // namespace

absl::Status Overloaded(const Metrics& metrics, Refusal reason) {
  metrics.Count(reason);
  return absl::ResourceExhaustedError(
      absl::StrCat(kOverloaded, WhyOverloaded(reason), "; try again later or elsewhere"));
}

absl::Status StatusOf(const Metrics& metrics, Pool::Verdict verdict) {
  if (verdict == Pool::Verdict::kAdmitted) return absl::OkStatus();
  if (verdict == Pool::Verdict::kNoMemory) return Overloaded(metrics, Refusal::kMemory);
  return Overloaded(metrics,
                    verdict == Pool::Verdict::kTooLate ? Refusal::kDeadline : Refusal::kWork);
}

bool IsOverload(const absl::Status& status) {
  return absl::StartsWith(status.message(), kOverloaded);
}

absl::Status TooLarge(const Metrics& metrics, const std::string& why) {
  metrics.Count(Refusal::kTooLarge);
  return absl::ResourceExhaustedError("the request is too large: " + why);
}

}  // namespace vorhalt::server
