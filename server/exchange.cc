#include "server/exchange.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "server/parsed_size.h"
#include "server/refusals.h"

namespace vorhalt::server {
namespace {

// Up to this size a request, and the reply if it is solved on the spot, are not worth counting.
constexpr int kUncountedBytes = 2048;
// What gRPC and the exchange hold for a call that waits.
constexpr int kWaitingCallBytes = 24 << 10;
// A larger request is parsed in the pool, since long work on one of gRPC's threads stalls every
// call that shares it. This is over a thousand rows, or about a millisecond's worth of obstacles.
constexpr int kMaxInlineParseBytes = 128 << 10;

// Parsing a request of this size takes several milliseconds, and so does indexing its world. The
// `terrain` run of `./dev stress neighbours` shows what a worker that is held so long costs a game.
constexpr int kLongRequestBytes = 4 << 20;

// Work up to this long is done on the thread of the call. Handing it to a worker and back would add
// about as much to its latency under load.
constexpr double kMaxInlineSeconds = 500e-6;

}  // namespace

Exchange::Exchange(const Setting& setting, const google::protobuf::Message& request_type,
                   const google::protobuf::Message& response_type)
    : setting_(setting),
      request_(request_type.New(&arena_)),
      response_(response_type.New(&arena_)) {}

void Exchange::Begin(grpc::ByteBuffer& request, absl::Status verdict,
                     std::function<void()> admission_done) {
  payload_.Take(request);
  request_bytes_ = payload_.size();
  admission_done_ = std::move(admission_done);
  const bool large = payload_.size() > kMaxInlineParseBytes;
  status_ = verdict.ok() && large ? Hold(payload_.size()) : std::move(verdict);
  if (!status_.ok()) {
    Skim(payload_);
  } else if (large) {
    return preparation_.Resume();
  } else {
    Prepare();
  }
  Admit();
}

void Exchange::Preparation::Resume() {
  exchange_.setting_.pool.SubmitExempt(this, exchange_.setting_.call.Caller(), exchange_.deadline_);
}

bool Exchange::Preparation::Step() {
  exchange_.Prepare();
  return false;
}

void Exchange::Preparation::Finish(const Report& report) {
  if (report.ending != Ending::kDone) {
    exchange_.setting_.metrics.Count(report);
    exchange_.status_ = exchange_.StatusAfter(report.ending);
  }
  exchange_.Admit();
}

void Exchange::Prepare() {
  if (!parsed_) {
    status_ = Parse();
    payload_.Clear();
    if (status_.ok()) lookup_.Start(Inspect());
  }
  if (status_.ok()) status_ = lookup_.Advance(setting_.call.Caller());
  if (status_.ok() && !lookup_.awaited()) cost_ = Plan(lookup_.levels());
}

absl::Status Exchange::Parse() {
  // Now, since Join keeps no pieces to skim if the request is refused below.
  if (payload_.size() > kMaxInlineParseBytes) Skim(payload_);
  const std::string_view bytes = payload_.Join();
  absl::Status room;
  if (request_bytes_ > kUncountedBytes) {
    const std::int64_t size = ParsedSize(bytes, *request_->GetDescriptor(), kMaxParsedBytes);
    if (size > kMaxParsedBytes) {
      return TooLarge(setting_.metrics,
                      absl::StrCat("its parts would take more than the limit of ",
                                   kMaxParsedBytes >> 20, " MiB in memory; split it"));
    }
    room = Hold(size - setting_.memory.bytes());
    // A small one is parsed all the same, so that it can be captured.
    if (!room.ok() && request_bytes_ > kMaxInlineParseBytes) return room;
  }
  parsed_ = request_->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  if (parsed_) return room;
  request_->Clear();
  if (LooksCompressed(bytes)) {
    return absl::UnimplementedError("the request is compressed; send it without compression");
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the request's bytes are not a ", request_->GetDescriptor()->full_name()));
}

void Exchange::Admit() {
  // Either way on, the exchange may be destroyed before this returns.
  const std::function<void()> admission_done = std::exchange(admission_done_, [] {});
  payload_.Clear();
  if (!status_.ok() || !(lookup_.awaited() ? Park() : SolveOrSubmit())) End();
  admission_done();
}

bool Exchange::Park() {
  if (!std::exchange(waited_, true)) status_ = Hold(kWaitingCallBytes);
  if (!status_.ok()) return false;
  // A copy, since the exchange may be gone before Wait returns.
  const std::shared_ptr<LevelCache::Build> build = lookup_.awaited();
  setting_.levels.Wait(*build, &preparation_);
  return true;
}

bool Exchange::SolveOrSubmit() {
  const std::int64_t needed_bytes = cost_.answer_bytes + cost_.working_bytes;
  const bool quick = cost_.spread == Cost::Spread::kBounded && cost_.seconds <= kMaxInlineSeconds;
  if (quick) {
    if (request_bytes_ > kUncountedBytes) status_ = Hold(needed_bytes);
    if (!status_.ok()) return false;
    const Clock::time_point start = Clock::now();
    solved_inline_ = SolveInline();
    if (solved_inline_) {
      setting_.metrics.CountInline(Clock::now() - start);
      return false;
    }
  }
  status_ = Hold(kWaitingCallBytes + (quick ? 0 : needed_bytes));
  if (!status_.ok()) return false;
  const auto estimate =
      std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(cost_.seconds));
  const Pool::Verdict verdict =
      setting_.pool.Submit(this, setting_.call.Caller(), estimate, deadline_);
  if (verdict == Pool::Verdict::kAdmitted) return true;
  status_ = StatusOf(setting_.metrics, verdict);
  return false;
}

bool Exchange::StartsLong() const { return request_bytes_ >= kLongRequestBytes; }

absl::Status Exchange::Hold(std::int64_t bytes) {
  if (setting_.memory.Grow(setting_.call.Caller(), bytes)) return absl::OkStatus();
  setting_.pool.NoteNoMemory(setting_.call.Caller());
  return Overloaded(setting_.metrics, Refusal::kMemory);
}

absl::Status Exchange::StatusAfter(Ending ending) const {
  if (ending == Ending::kOverLimit) return OverLimit();
  if (ending == Ending::kCancelled) return absl::CancelledError("the call was cancelled");
  return absl::DeadlineExceededError("the deadline passed before the request was solved");
}

void Exchange::Finish(const Report& report) {
  setting_.metrics.Count(report);
  if (report.ending != Ending::kDone) status_ = StatusAfter(report.ending);
  End();
}

void Exchange::End() {
  Conclude();
  if (setting_.capture != nullptr && parsed_) {
    if (const auto reason = WhyCapture()) setting_.capture->Keep(*request_, *reason);
  }
  setting_.call.Answered();
}

std::optional<Capture::Reason> Exchange::WhyCapture() const {
  if (status_.ok()) {
    if (const auto flaw = Flaw()) return flaw;
  } else if (absl::IsDeadlineExceeded(status_)) {
    return Capture::Reason::kSlow;
  } else if (absl::IsFailedPrecondition(status_)) {
    // Asking for a level is routine.
    return std::nullopt;
  } else if (!absl::IsCancelled(status_)) {
    return Capture::Reason::kRefused;
  }
  if (Clock::now() - arrival_ > setting_.capture->slow()) return Capture::Reason::kSlow;
  return std::nullopt;
}

}  // namespace vorhalt::server
