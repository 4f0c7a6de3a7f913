// What a real vorhalt-server costs over loopback, against the baselines in process and against a
// gRPC server that reads and writes the same messages and does nothing else.
#include <absl/synchronization/mutex.h>
#include <benchmark/benchmark.h>
#include <google/protobuf/arena.h>
#include <grpcpp/server_builder.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "proto/wire/request_writer.h"
#include "tests/bench/medians.h"
#include "tests/bench/served.h"
#include "tests/bench/workloads.h"
#include "vorhalt/v1/aiming.grpc.pb.h"

namespace vorhalt::test {
namespace {

using grpc::ByteBuffer;

constexpr int kLargeRows = 4096;
constexpr int kTickRows = 256;

v1::SolveInterceptBatchRequest BatchOf(const std::string& workload, int groups, int rows) {
  const std::vector<InterceptRequest> shots = WorkloadNamed(workload).Shots(groups * rows);
  v1::SolveInterceptBatchRequest request;
  wire::Write(shots.front().world, request.mutable_world());
  for (std::size_t first = 0; first < shots.size(); first += rows) {
    ShotBatch batch({&shots[first], static_cast<std::size_t>(rows)});
    ShotGroup group = batch.group();
    group.selection = shots.front().selection;
    group.charges = group.fire_delays = {};
    wire::Write(group, request.add_groups());
  }
  return request;
}

SingleExchange Single() {
  v1::SolveInterceptRequest request;
  Random random("single");
  wire::Write(MixedShots(kVacuum, 1, random, 100, 200).front(), &request);
  return Answered<v1::SolveInterceptRequest, v1::SolveInterceptResponse>(request);
}

// A gun whose target is out of reach over level ground, with default settings.
struct NearMissRow {
  const char* name;
  std::optional<Stepping> stepping;
  Projectile projectile;
  double muzzle_speed = 30;
  double distance = 150;
  // Whether any speed that the engine allows would hit.
  bool has_required_speed = true;
  double max_elevation_degrees = 90;
};

constexpr Projectile kStrongDrag = {.mass = 1, .drag_factor = 0.01};
// Four steps a frame, and a cap of 400.
constexpr Stepping kRapier = {Integrator::kRapier};
// Its cap is 120.
constexpr Stepping kBox2d = {Integrator::kBox2dV2};
constexpr std::array kNearMissRows = {
    NearMissRow{"Drag", {}, kDrag.projectile},
    NearMissRow{"Stepped", kStepped.stepping, kStepped.projectile},
    NearMissRow{"SteppedDrag", kSteppedDrag.stepping, kDrag.projectile},
    NearMissRow{"SteppedDragLimited", kSteppedDrag.stepping, kDrag.projectile, 30, 150, true, 80},
    NearMissRow{"RapierDrag", kRapier, kDrag.projectile},
    NearMissRow{"StrongDrag80", {}, kStrongDrag, 80, 250},
    NearMissRow{"SteppedStrongDrag80", kSteppedDrag.stepping, kStrongDrag, 80, 250},
    NearMissRow{"Rapier80", kRapier, {}, 80, 1000},
    NearMissRow{"RapierDrag80", kRapier, kDrag.projectile, 80, 800},
    NearMissRow{"RapierStrongDrag80", kRapier, kStrongDrag, 80, 350, false},
    NearMissRow{"Box2dNearCap", kBox2d, {}, 115, 2100, false},
    NearMissRow{"Box2dDragNearCap", kBox2d, kDrag.projectile, 115, 1350, false}};

SingleExchange OutOfReach(const NearMissRow& row) {
  InterceptRequest shot = Gun({row.name, row.stepping, row.projectile});
  shot.world.ground_height = 0;
  shot.shooter.position.y = 1.7;
  shot.weapon.muzzle_speed = row.muzzle_speed;
  shot.weapon.max_elevation_degrees = row.max_elevation_degrees;
  shot.target = {.position = {0.8 * row.distance, 1, 0.6 * row.distance}, .velocity = {3, 0, -2}};
  shot.skip_near_miss = false;
  v1::SolveInterceptRequest request;
  wire::Write(shot, &request);
  SingleExchange exchange =
      Answered<v1::SolveInterceptRequest, v1::SolveInterceptResponse>(request);
  if (!exchange.response.has_near_miss() ||
      exchange.response.near_miss().has_required_muzzle_speed() != row.has_required_speed) {
    std::abort();
  }
  return exchange;
}

BatchExchange Batch(const std::string& workload, int groups, int rows) {
  return Answered<v1::SolveInterceptBatchRequest, v1::SolveInterceptBatchResponse>(
      BatchOf(workload, groups, rows));
}

TickExchange Tick(int groups) {
  const BatchExchange batch = Batch("Vacuum", groups, kTickRows / groups);
  TickExchange tick;
  *tick.request.mutable_batch() = batch.request;
  *tick.response.mutable_batch() = batch.response;
  return tick;
}

// The no-op server's whole work: parse on an arena, and write out an answer that it already has.
template <class Request, class Pick>
void Echo(ByteBuffer in, ByteBuffer* out, const Pick& pick) {
  using Traits = grpc::SerializationTraits<google::protobuf::Message>;
  google::protobuf::Arena arena;
  Request* request = Request::default_instance().New(&arena);
  bool owned = false;
  out->Clear();
  if (Traits::Deserialize(&in, request).ok()) Traits::Serialize(pick(*request), out, &owned);
}

class NoOpService final
    : public Generated::WithRawCallbackMethod_SolveIntercept<
          Generated::WithRawCallbackMethod_SolveInterceptBatch<
              Generated::WithRawCallbackMethod_StreamIntercepts<Generated::Service>>> {
 public:
  grpc::ServerUnaryReactor* SolveIntercept(grpc::CallbackServerContext* context,
                                           const ByteBuffer* in, ByteBuffer* out) override {
    return Reply(single_, context, *in, out);
  }

  grpc::ServerUnaryReactor* SolveInterceptBatch(grpc::CallbackServerContext* context,
                                                const ByteBuffer* in, ByteBuffer* out) override {
    return Reply(batch_, context, *in, out);
  }

  grpc::ServerBidiReactor<ByteBuffer, ByteBuffer>* StreamIntercepts(
      grpc::CallbackServerContext* /*context*/) override {
    return new Stream(*this);
  }

 private:
  class Stream final : public grpc::ServerBidiReactor<ByteBuffer, ByteBuffer> {
   public:
    explicit Stream(const NoOpService& service) : service_(service) { StartRead(&in_); }

    void OnReadDone(bool ok) override {
      if (!ok) return Finish(grpc::Status::OK);
      Echo<v1::StreamInterceptsRequest>(
          in_, &out_, [&](const auto& request) -> const auto& {
            return (request.batch().groups_size() == 1 ? service_.tick_ : service_.groups_)
                .response;
          });
      StartWrite(&out_);
    }
    void OnWriteDone(bool ok) override { ok ? StartRead(&in_) : Finish(grpc::Status::CANCELLED); }
    void OnDone() override { delete this; }

   private:
    const NoOpService& service_;
    ByteBuffer in_;
    ByteBuffer out_;
  };

  template <class Request, class Response>
  static grpc::ServerUnaryReactor* Reply(const Exchange<Request, Response>& known,
                                         grpc::CallbackServerContext* context, const ByteBuffer& in,
                                         ByteBuffer* out) {
    Echo<Request>(in, out, [&](const Request&) -> const Response& { return known.response; });
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

  SingleExchange single_ = Single();
  BatchExchange batch_ = Batch("Vacuum", 1, kLargeRows);
  TickExchange tick_ = Tick(1);
  TickExchange groups_ = Tick(64);
};

constexpr std::string_view kNoOpFlag = "--serve_no_op";

void ServeNoOp() {
  NoOpService service;
  int port = 0;
  const std::unique_ptr<grpc::Server> server =
      grpc::ServerBuilder()
          .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
          .RegisterService(&service)
          .BuildAndStart();
  std::fprintf(stderr, "%s127.0.0.1:%d\n", kAnnouncement, port);
  server->Wait();
}

void RegisterBatch(const std::string& name, Server& server, const std::string& workload, int rows,
                   int calls) {
  benchmark::RegisterBenchmark(name.c_str(), [&server, batch = Batch(workload, 1, rows)](
                                                 benchmark::State& state) {
    server.Call(state, batch, &Generated::Stub::SolveInterceptBatch);
  })->Iterations(calls);
}

void RegisterBaseline(const std::string& workload) {
  benchmark::RegisterBenchmark((workload + "/Baseline").c_str(),
                               [shots = WorkloadNamed(workload).Shots(kLargeRows),
                                tolerance = 0.0](benchmark::State& state) mutable {
                                 if (tolerance == 0) tolerance = LoosestTolerance(shots);
                                 Answers answers(shots);
                                 for ([[maybe_unused]] const auto& iteration : state)
                                   answers.SolveByBaseline(tolerance);
                               })
      ->Iterations(2);
}

void RegisterCalls(const std::string& name, Server& server) {
  RegisterBatch("Vacuum/" + name, server, "Vacuum", kLargeRows, 40);
  benchmark::RegisterBenchmark(("Unary/" + name).c_str(), [&server, single = Single()](
                                                              benchmark::State& state) {
    server.Call(state, single, &Generated::Stub::SolveIntercept);
  })->Iterations(500);
  for (const int groups : {1, 64}) {
    benchmark::RegisterBenchmark(
        ((groups == 1 ? "Tick/" : "Groups/") + name).c_str(),
        [&server, tick = Tick(groups)](benchmark::State& state) { server.Stream(state, tick); })
        ->Iterations(500);
  }
}

void Print(const Medians& medians) {
  const auto row = [](const char* work, double ours, const char* against, double theirs) {
    std::printf("%-44s %9.1f %9.1f %-9s %6.3f\n", work, ours / 1e3, theirs / 1e3, against,
                ours / theirs);
  };
  const auto no_op = [&](const char* work, const std::string& name, const char* counter) {
    row(work, medians.Of(name + "/Server", counter), "no-op", medians.Of(name + "/NoOp", counter));
  };
  std::printf("%-44s %9s %9s %-9s %6s\n", "Microseconds, medians", "Server", "Against", "",
              "Ratio");
  row("CPU, 4,096 vacuum shots", medians.Of("Vacuum/Server", "cpu"), "baseline",
      medians.Of("Vacuum/Baseline"));
  no_op("", "Vacuum", "cpu");
  row("CPU, 4,096 low-arc drag shots", medians.Of("DragLowArc/Server", "cpu"), "baseline",
      medians.Of("DragLowArc/Baseline"));
  no_op("Round trip, 256 vacuum shots on a stream: p50", "Tick", "p50");
  no_op("  p99", "Tick", "p99");
  no_op("  as 64 groups of 4: p50", "Groups", "p50");
  no_op("CPU, one SolveIntercept", "Unary", "cpu");
  row("Round trip, 16,384 high-arc drag shots", medians.Of("DragHighArc/Server", "p50"), "its CPU",
      medians.Of("DragHighArc/Server", "cpu"));
  std::printf("\n%-44s %9s %9s\n", "CPU, a near miss over level ground", "Server", "In GSL solves");
  for (const NearMissRow& miss : kNearMissRows) {
    const double cpu = medians.Of("NearMiss/" + std::string(miss.name), "cpu");
    std::printf("  %-42s %9.1f %9.0f\n", miss.name, cpu / 1e3,
                cpu / (medians.Of("Vacuum/Baseline") / kLargeRows));
  }
}

bool Run(int argc, char** argv) {
  Server real(kRealServer);
  // To the shell that runs the command, this program is the parent.
  Server no_op("/proc/$PPID/exe " + std::string(kNoOpFlag));
  RegisterCalls("Server", real);
  RegisterCalls("NoOp", no_op);
  RegisterBatch("DragLowArc/Server", real, "DragLowArc", kLargeRows, 20);
  RegisterBatch("DragHighArc/Server", real, "DragHighArc", 16'384, 2);
  for (const NearMissRow& miss : kNearMissRows) {
    benchmark::RegisterBenchmark(("NearMiss/" + std::string(miss.name)).c_str(),
                                 [&real, exchange = OutOfReach(miss)](benchmark::State& state) {
                                   real.Call(state, exchange, &Generated::Stub::SolveIntercept);
                                 })
        ->Iterations(20);
  }
  RegisterBaseline("Vacuum");
  RegisterBaseline("DragLowArc");
  Medians medians;
  const bool well = medians.RunAll(argc, argv, {"--benchmark_repetitions=21"});
  if (!medians.empty()) Print(medians);
  return well;
}

}  // namespace
}  // namespace vorhalt::test

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure should abort.
  // As the real server does.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  if (argc == 2 && argv[1] == vorhalt::test::kNoOpFlag) vorhalt::test::ServeNoOp();
  return vorhalt::test::Run(argc, argv) ? 0 : 1;
}
