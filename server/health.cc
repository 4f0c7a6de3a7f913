#include "server/health.h"

#include <atomic>
#include <utility>

#include "grpc/health/v1/health.pb.h"
#include "server/payload.h"

namespace vorhalt::server {
namespace {

using grpc::health::v1::HealthCheckResponse;

constexpr char kHealthCheckPath[] = "/grpc.health.v1.Health/Check";
constexpr char kHealthWatchPath[] = "/grpc.health.v1.Health/Watch";
constexpr int kMaxHealthRequestBytes = 4096;

}  // namespace

// A Check has one reply. A Watch has one at once, one more if the status changes, and lasts until
// it is cancelled.
class Health::Session final : public RawStream, TransferMonitor::Call {
 public:
  Session(Health& owner, grpc::GenericCallbackServerContext& context)
      : owner_(owner), context_(context), watches_(context.method() == kHealthWatchPath) {
    owner_.transfers_.Add(context.peer(), this);
    ReadStarted(/*idle_is_normal=*/false);
    StartRead(&buffer_);
  }

  // Sends the status, if that is news and no write is under way. It needs the owner's lock.
  void Update() {
    if (writing_ || Status() == sent_) return;
    writing_ = true;
    StartWrite(Reply());
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  HealthCheckResponse::ServingStatus Status() const {
    if (!is_known_) return HealthCheckResponse::SERVICE_UNKNOWN;
    return owner_.serving_ ? HealthCheckResponse::SERVING : HealthCheckResponse::NOT_SERVING;
  }

  const grpc::ByteBuffer* Reply() {
    HealthCheckResponse response;
    response.set_status(sent_ = Status());
    const grpc::Slice reply(response.SerializeAsString());
    grpc::ByteBuffer(&reply, 1).Swap(&buffer_);
    return &buffer_;
  }

  void OnReadDone(bool ok) override {
    Payload payload;
    payload.Take(buffer_);
    ReadEnded(payload.size());
    has_request_ = ok;
    grpc::health::v1::HealthCheckRequest request;
    if (!ok || payload.size() > kMaxHealthRequestBytes ||
        !request.ParseFromString(std::string(payload.Join()))) {
      return Finish({grpc::StatusCode::INVALID_ARGUMENT,
                     "the request is not a HealthCheckRequest of at most " +
                         std::to_string(kMaxHealthRequestBytes) + " bytes"});
    }
    is_known_ = request.service().empty() || request.service() == owner_.service_;
    if (!is_known_ && !watches_) return Finish({grpc::StatusCode::NOT_FOUND, "unknown service"});
    Lock lock(owner_.mutex_);
    if (!watches_) {
      const grpc::ByteBuffer* reply = Reply();
      lock.unlock();
      return StartWriteAndFinish(reply, {}, grpc::Status::OK);
    }
    owner_.watchers_.insert(this);
    GoOn(std::move(lock));
  }

  void OnWriteDone(bool ok) override {
    Lock lock(owner_.mutex_);
    writing_ = false;
    cancelled_ = cancelled_ || !ok;
    GoOn(std::move(lock));
  }

  void OnCancel() override {
    Lock lock(owner_.mutex_);
    cancelled_ = true;
    GoOn(std::move(lock));
  }

  // For a watcher, after each event.
  void GoOn(Lock lock) {
    if (writing_ || !owner_.watchers_.contains(this)) return;
    if (!cancelled_) return Update();
    owner_.watchers_.erase(this);
    lock.unlock();
    Finish(grpc::Status::CANCELLED);
  }

  void Evict(TransferMonitor::Fault /*fault*/) override {
    if (!has_request_) context_.TryCancel();
  }

  void OnDone() override {
    owner_.transfers_.Remove(this, has_request_ ? 0 : kMaxRequestBytes);
    delete this;
  }

  Health& owner_;
  grpc::CallbackServerContext& context_;
  const bool watches_;
  grpc::ByteBuffer buffer_;
  std::atomic<bool> has_request_ = false;
  bool is_known_ = false;
  bool writing_ = false;
  bool cancelled_ = false;
  HealthCheckResponse::ServingStatus sent_ = HealthCheckResponse::UNKNOWN;
};

Health::Health(TransferMonitor& transfers, std::string service)
    : transfers_(transfers), service_(std::move(service)) {}

bool Health::Serves(const std::string& path) {
  return path == kHealthCheckPath || path == kHealthWatchPath;
}

RawStream* Health::Serve(grpc::GenericCallbackServerContext* context) {
  return new Session(*this, *context);
}

void Health::ReportNotServing() {
  const std::lock_guard lock(mutex_);
  serving_ = false;
  for (Session* watcher : watchers_) watcher->Update();
}

}  // namespace vorhalt::server
