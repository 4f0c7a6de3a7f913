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

#include <chrono>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "tests/load/careless_requests.h"
#include "tests/load/slow_link.h"

namespace vorhalt::test {
namespace {

using Time = std::chrono::system_clock::time_point;

struct Habit {
  std::string method;
  // Serialized.
  std::string request;
  // In flight, on all connections together.
  int calls = 1;
  int connections = 1;
  // Otherwise it writes for as long as it can.
  bool reads = true;
  // Each call then has a connection of its own.
  bool slow_link = false;
};

std::string Streamed(const v1::SolveInterceptBatchRequest& batch) {
  v1::StreamInterceptsRequest request;
  *request.mutable_batch() = batch;
  return request.SerializeAsString();
}

std::optional<Habit> HabitOf(const std::string& kind) {
  if (kind == "long") return Habit{"SolveLob", LongLob().SerializeAsString(), 3};
  if (kind == "worlds")
    return Habit{"SolveInterceptBatch", BatchInLargeWorld().SerializeAsString(), 4};
  if (kind == "terrain") return Habit{"SolveIntercept", ShotOverTerrain().SerializeAsString(), 64};
  if (kind == "streams") return Habit{"StreamIntercepts", Streamed(BatchInLargeWorld()), 64};
  if (kind == "unread")
    return Habit{"StreamIntercepts", Streamed(WideBatch(8192)), 300, 100, false};
  if (kind == "slow") {
    return Habit{"SolveIntercept", ShotOverTerrain().SerializeAsString(), 32, 0, true, true};
  }
  if (kind == "endless") return Habit{"SolveInterceptBatch", EndlessBatch().SerializeAsString(), 2};
  return std::nullopt;
}

// One call, which ends at `end` if not before. On the wire a unary call is a stream of one request.
grpc::Status Call(grpc::GenericStub& stub, const Habit& habit, Time end) {
  grpc::ClientContext context;
  context.set_deadline(end);
  grpc::CompletionQueue queue;
  const auto completed = [&] {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  };
  const auto call = stub.PrepareCall(&context, "/vorhalt.v1.AimingService/" + habit.method, &queue);
  const grpc::Slice bytes(habit.request.data(), habit.request.size(), grpc::Slice::STATIC_SLICE);
  const grpc::ByteBuffer request(&bytes, 1);
  call->StartCall(&queue);
  if (completed() && habit.reads) {
    call->WriteLast(request, {}, &queue);
    completed();
  } else if (!habit.reads) {
    do {
      call->Write(request, &queue);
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
  const Time end = std::chrono::system_clock::now() + std::chrono::seconds(seconds);
  std::optional<SlowLink> link;
  // Most of the request, so that the server holds it.
  if (habit.slow_link) link.emplace(server, habit.request.size() * 9 / 10);
  std::vector<std::shared_ptr<grpc::Channel>> channels(habit.connections);
  for (auto& channel : channels) channel = Connect(server);

  std::mutex mutex;
  std::map<std::string, int> endings;
  std::vector<std::jthread> callers(habit.calls);
  for (int i = 0; i < habit.calls; ++i) {
    callers[i] = std::jthread([&, i] {
      while (std::chrono::system_clock::now() < end) {
        grpc::GenericStub stub(link ? Connect(link->address()) : channels[i % habit.connections]);
        const grpc::Status status = Call(stub, habit, end);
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
    std::cerr << "Usage: neighbour long|worlds|terrain|streams|unread|slow|endless 127.0.0.1:PORT "
                 "SECONDS\n";
    return 2;
  }
  vorhalt::test::Misbehave(*habit, words[1], seconds);
}
