// neighbour KIND 127.0.0.1:PORT SECONDS: a careless caller, for `./dev stress neighbours`. It keeps
// its calls in flight for that long, and then prints as JSON how many ended in which way.
#include <absl/status/status.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/synchronization/mutex.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>
#include <sched.h>

#include <atomic>
#include <chrono>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/load/careless_requests.h"
#include "tests/load/slow_link.h"

namespace vorhalt::test {
namespace {

using Time = std::chrono::system_clock::time_point;

// Between the starts of two streams that never read.
constexpr std::chrono::milliseconds kStagger(8);
// What such a stream sends: 500 kB a second.
constexpr std::chrono::microseconds kPausePerByte(2);

struct Habit {
  std::string method;
  // Serialized. Each call takes the next.
  std::vector<std::string> requests;
  // In flight, on all connections together.
  int calls = 1;
  int connections = 1;
  // Otherwise it writes for as long as it can, and its calls start one after the other.
  bool reads = true;
  // Each call then has a connection of its own.
  bool slow_link = false;
};

std::string Streamed(const v1::SolveInterceptBatchRequest& batch) {
  v1::StreamInterceptsRequest request;
  *request.mutable_batch() = batch;
  return request.SerializeAsString();
}

// Too long for a tick to wait behind it, and too short to look stuck. The steps of `endless` take a
// second each.
v1::SolveLobRequest LobOfAFewTicks() {
  v1::SolveLobRequest lob = LongLob();
  lob.mutable_world()->mutable_stepping()->set_frame_time(2e-3);
  return lob;
}

// One for each of 300 streams. The replies to the first fill the server's memory, and the ever
// smaller ones take what is left, which would otherwise be room enough for a game.
std::vector<std::string> ShrinkingBatches() {
  std::vector<std::string> requests;
  for (const auto& [streams, rows] :
       {std::pair(160, 8192), {30, 2048}, {30, 512}, {40, 128}, {40, 32}}) {
    requests.insert(requests.end(), streams, Streamed(WideBatch(rows)));
  }
  return requests;
}

// Each has another level of 250,000 triangles. Together they are more than the default cache holds,
// so that every call causes a build.
std::vector<std::string> ShotsWithLevels() {
  std::vector<std::string> requests;
  v1::SolveInterceptRequest request = ShotOverTerrain();
  request.mutable_world()->clear_obstacles();
  for (int i = 0; i < 16; ++i) {
    request.mutable_world()->mutable_level()->set_data(GroundLevel(354, -900 - i));
    requests.push_back(request.SerializeAsString());
  }
  return requests;
}

std::optional<Habit> HabitOf(const std::string& kind) {
  const auto only = [](const auto& request) { return std::vector{request.SerializeAsString()}; };
  if (kind == "long") return Habit{"SolveLob", only(LobOfAFewTicks()), 3};
  if (kind == "worlds") return Habit{"SolveInterceptBatch", only(BatchInLargeWorld()), 4};
  if (kind == "terrain") return Habit{"SolveIntercept", only(ShotOverTerrain()), 64};
  if (kind == "streams") return Habit{"StreamIntercepts", {Streamed(BatchInLargeWorld())}, 64};
  if (kind == "unread") return Habit{"StreamIntercepts", ShrinkingBatches(), 300, 300, false};
  if (kind == "slow") return Habit{"SolveIntercept", only(ShotOverTerrain()), 32, 0, true, true};
  if (kind == "endless") return Habit{"SolveInterceptBatch", only(EndlessBatch()), 2};
  if (kind == "levels") return Habit{"SolveIntercept", ShotsWithLevels(), 2};
  return std::nullopt;
}

// One call, which ends at `end` if not before. On the wire a unary call is a stream of one request.
grpc::Status Call(grpc::GenericStub& stub, const Habit& habit, const std::string& message,
                  Time end) {
  grpc::ClientContext context;
  context.set_deadline(end);
  grpc::CompletionQueue queue;
  const auto completed = [&] {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  };
  const auto call = stub.PrepareCall(&context, "/vorhalt.v1.AimingService/" + habit.method, &queue);
  const grpc::Slice bytes(message.data(), message.size(), grpc::Slice::STATIC_SLICE);
  const grpc::ByteBuffer request(&bytes, 1);
  call->StartCall(&queue);
  if (completed() && habit.reads) {
    call->WriteLast(request, {}, &queue);
    completed();
  } else if (!habit.reads) {
    do {
      call->Write(request, &queue);
      std::this_thread::sleep_for(kPausePerByte * message.size());
    } while (completed());
  }
  grpc::ByteBuffer reply;
  do {
    call->Read(&reply, &queue);
  } while (completed());
  grpc::Status status;
  call->Finish(&status, &queue);
  completed();
  return status;
}

std::shared_ptr<grpc::Channel> Connect(const std::string& server) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 200);
  // Otherwise its own buffers would take megabytes of the replies that it does not read.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  return grpc::CreateCustomChannel(server, grpc::InsecureChannelCredentials(), arguments);
}

void Misbehave(const Habit& habit, const std::string& server, int seconds) {
  const std::chrono::milliseconds stagger = habit.reads ? std::chrono::milliseconds(0) : kStagger;
  const Time start = std::chrono::system_clock::now();
  const Time all_started = start + stagger * habit.calls;
  const Time end = all_started + std::chrono::seconds(seconds);
  std::optional<SlowLink> link;
  // Most of the request, so that the server holds it.
  if (habit.slow_link) link.emplace(server, habit.requests[0].size() * 9 / 10);
  std::vector<std::shared_ptr<grpc::Channel>> channels(habit.connections);
  for (auto& channel : channels) channel = Connect(server);

  std::atomic<std::size_t> started = 0;
  std::mutex mutex;
  std::map<std::string, int> endings;
  std::vector<std::jthread> callers(habit.calls);
  for (int i = 0; i < habit.calls; ++i) {
    callers[i] = std::jthread([&, i] {
      std::this_thread::sleep_until(start + stagger * i);
      while (std::chrono::system_clock::now() < end) {
        grpc::GenericStub stub(link ? Connect(link->address()) : channels[i % habit.connections]);
        const grpc::Status status =
            Call(stub, habit, habit.requests[started++ % habit.requests.size()], end);
        const auto code = static_cast<absl::StatusCode>(status.error_code());
        {
          const std::lock_guard lock(mutex);
          ++endings[absl::StrCat("\"", absl::StatusCodeToString(code), "\"")];
        }
        // It is careless, and not a flood: after a failure it tries again in a second.
        if (!status.ok()) {
          std::this_thread::sleep_until(
              std::min(end, std::chrono::system_clock::now() + std::chrono::seconds(1)));
        }
      }
    });
  }
  std::this_thread::sleep_until(all_started);
  std::cout << "Misbehaving\n" << std::flush;
  std::this_thread::sleep_until(end);
  // Nothing else ends a write that is stuck in the link.
  if (link) link->Cut();
  callers.clear();
  std::cout << "{" << absl::StrJoin(endings, ", ", absl::PairFormatter(": ")) << "}\n";
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto habit = words.size() == 3 ? vorhalt::test::HabitOf(words[0]) : std::nullopt;
  int seconds = 0;
  if (!habit || !words[1].starts_with("127.0.0.1:") || !absl::SimpleAtoi(words[2], &seconds)) {
    std::cerr
        << "Usage: neighbour long|worlds|terrain|streams|unread|slow|endless|levels 127.0.0.1:PORT "
           "SECONDS\n";
    return 2;
  }
  // A real neighbour has its own machine, so this one's threads get the scheduler's idle class. A
  // nice value would not do, since hundreds of threads at 19 outweigh a server's few. Its requests
  // are made by now, which would take minutes in that class.
  const sched_param no_priority = {};
  sched_setscheduler(0, SCHED_IDLE, &no_priority);
  vorhalt::test::Misbehave(*habit, words[1], seconds);
}
