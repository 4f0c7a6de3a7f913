// What the module exports, to src/engine.ts. A job is a request's bytes on their way to a reply's.
#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "batch.h"
#include "fields.h"
#include "levels.h"
#include "single.h"

namespace vorhalt::wasm {

struct Job {
  std::string request = {};
  Decoding decoding = {};
  // Does a piece of the work, and returns whether any is left. Empty: none is.
  std::function<bool()> step = {};
  // The core's estimate of the time that is left, for a batch.
  double seconds_left = 0;
  // A gRPC status code. `reply` is the response if it is 0, and the status's message if not.
  int code = 0;
  std::string reply = {};

  void Refuse(const Refusal& refusal) {
    code = refusal.code;
    reply = refusal.message;
  }

  template <typename Message>
  bool Read(Message& message) {
    Decoder(request, decoding).ReadMessage(message);
    if (!decoding.ok()) Refuse(RefusalOf(decoding.error.value_or(Error{"request", "is damaged"})));
    return decoding.ok();
  }

  template <typename Message>
  void Write(const Message& message) {
    Encoder encoder;
    WriteFields(encoder, message);
    reply = std::move(encoder).Finish();
  }
};

namespace {

Levels& KnownLevels() {
  static Levels levels;
  return levels;
}

template <typename Request>
void StartSingle(Job& job) {
  const auto message = std::make_shared<Single<Request>>();
  if (!job.Read(*message)) return;
  const std::array worlds = {message->world ? &*message->world : &message->world.emplace()};
  if (const auto refusal = KnownLevels().Resolve(worlds)) return job.Refuse(*refusal);
  job.step = [&job, message] {
    const auto answer = Answer(*message, nullptr);
    answer.ok() ? job.Write(*answer) : job.Refuse(RefusalOf(answer.error()));
    return false;
  };
}

void StartBatch(Job& job) {
  const auto batch = std::make_shared<Batch>();
  if (!job.Read(batch->request())) return;
  if (const auto refusal = batch->Start(KnownLevels())) return job.Refuse(*refusal);
  job.seconds_left = batch->seconds_left();
  job.step = [&job, batch] {
    const bool solved_some = batch->SolvePiece();
    job.seconds_left = batch->seconds_left();
    if (!solved_some) job.Write(batch->response());
    return solved_some;
  };
}

}  // namespace

extern "C" {

// The caller copies `size` bytes to RequestData, and then calls Start, AddLevel or RemoveLevel.
Job* NewJob(std::size_t size) { return new Job{.request = std::string(size, '\0')}; }
char* RequestData(Job* job) { return job->request.data(); }
void DeleteJob(Job* job) { delete job; }

void Start(Job* job, Method method) {
  switch (method) {
    case Method::kSolveIntercept:
      return StartSingle<InterceptRequest>(*job);
    case Method::kSimulateTrajectory:
      return StartSingle<TrajectoryRequest>(*job);
    case Method::kSolveLob:
      return StartSingle<LobRequest>(*job);
    case Method::kMaximizeHitChance:
      return StartSingle<HitChanceRequest>(*job);
    case Method::kSolveBounce:
      return StartSingle<BounceRequest>(*job);
    case Method::kSolveInterceptBatch:
      return StartBatch(*job);
  }
}

// The request is a .level file, and the reply its id.
void AddLevel(Job* job) {
  const Result<std::string> id = KnownLevels().Add(job->request);
  if (!id.ok()) return job->Refuse(RefusalOf(id.error()));
  job->reply = *id;
}

// The request is an id.
void RemoveLevel(Job* job) { KnownLevels().Remove(job->request); }

// Returns whether work is left.
bool Step(Job* job) {
  if (job->step && !job->step()) job->step = nullptr;
  return job->step != nullptr;
}

double SecondsLeft(const Job* job) { return job->seconds_left; }
int Code(const Job* job) { return job->code; }
const char* ReplyData(const Job* job) { return job->reply.data(); }
std::size_t ReplySize(const Job* job) { return job->reply.size(); }

}  // extern "C"

}  // namespace vorhalt::wasm
