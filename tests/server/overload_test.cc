// Admission, fairness and memory, against real servers.
#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <deque>
#include <string>
#include <thread>
#include <vector>

#include "proto/wire/message_reader.h"
#include "proto/wire/pad.h"
#include "tests/server/connection.h"
#include "tests/support/eventually.h"
#include "tests/support/process.h"
#include "tests/support/server_process.h"
#include "vorhalt/batch.h"

namespace vorhalt::test {
namespace {

using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::StartsWith;

constexpr char kOverloadWords[] = "the server is overloaded: ";
constexpr char kInlineSolves[] = R"(vorhalt_solve_seconds_count{place="inline"})";
constexpr char kPoolSolves[] = R"(vorhalt_solve_seconds_count{place="pool"})";

void ExpectOverload(const grpc::Status& status, const char* words) {
  EXPECT_EQ(status.error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(status.error_message(), StartsWith(kOverloadWords));
  EXPECT_THAT(status.error_message(), HasSubstr(words));
}

void ExpectIdle(const ServerProcess& server) {
  EXPECT_TRUE(Reaches(server, "vorhalt_work_in_flight_seconds", 0));
  EXPECT_TRUE(Reaches(server, "vorhalt_held_bytes", 0));
}

TEST(Placement, OnlyWhatIsSurelySmallRunsInline) {
  const ServerProcess server;
  const Connection connection(server.address());
  const auto solve = [&](const char* rest) {
    grpc::ClientContext context;
    v1::SolveInterceptResponse response;
    const auto request = FromText<v1::SolveInterceptRequest>(absl::StrCat(kCannon, rest));
    EXPECT_TRUE(connection.stub->SolveIntercept(&context, request, &response).ok());
    return response;
  };
  EXPECT_EQ(solve("target { position { x: 60 } }").outcome(), v1::OUTCOME_HIT);
  EXPECT_FALSE(solve("target { position { x: 600 } } skip_near_miss: true").has_near_miss());
  EXPECT_EQ(server.Metric(kInlineSolves), 2);
  EXPECT_EQ(server.Metric(kPoolSolves), 0);

  EXPECT_TRUE(solve("target { position { x: 600 } }").has_near_miss());
  EXPECT_TRUE(connection.Solve(DragBatch(1)).ok());
  grpc::ClientContext context;
  v1::MaximizeHitChanceResponse chance;
  const auto request = FromText<v1::MaximizeHitChanceRequest>(
      absl::StrCat(kCannon, "target { position { x: 60 } radius: 1 } sample_count: 100"));
  EXPECT_TRUE(connection.stub->MaximizeHitChance(&context, request, &chance).ok());
  EXPECT_EQ(chance.hit_chance(), 1);
  EXPECT_EQ(server.Metric(R"(vorhalt_shots_total{kind="chance",outcome="hit"})"), 1);
  EXPECT_EQ(server.Metric(kInlineSolves), 2);
  EXPECT_EQ(server.Metric(kPoolSolves), 3);
  EXPECT_EQ(server.Metric("vorhalt_queue_wait_seconds_count"), 3);
  ExpectIdle(server);
}

TEST(Placement, ASharedBatchHasTheBitsAndErrorsOfAnUnsplitOne) {
  Batch batch = DragBatch(3001);
  batch.mutable_groups(0)->set_include_launch_state(true);
  for (const int row : {2900, 1234, 1300}) {
    batch.mutable_groups(0)->set_target_positions(3 * row + 1, NAN);
  }
  *batch.add_groups() = CannonBatch(5000).groups(0);
  batch.mutable_groups(1)->set_target_positions(3 * 4999, 1e99);
  *batch.add_groups() = DragBatch(500).groups(0);
  wire::Pad(batch.mutable_groups(2)->mutable_charges(), 499, 1);
  *batch.add_groups() = DragBatch(0).groups(0);
  *batch.add_groups() = SlowBatch(9).groups(0);

  const ServerProcess server("--workers=4");
  const Connection connection(server.address());
  const Pending call(connection, batch);
  ASSERT_TRUE(call.Wait().ok());
  const PreparedWorld world = *PreparedWorld::Create(*wire::Read(batch.world()));
  for (int i = 0; i < batch.groups_size(); ++i) {
    const ShotGroup group = *wire::Read(batch.groups(i));
    std::vector<Outcome> outcomes(group.rows());
    std::vector<double> times(group.rows());
    std::vector<double> directions(3 * group.rows());
    std::vector<double> velocities(i == 0 ? 3 * group.rows() : 0);
    const auto error = SolveShotGroup(world, group, {outcomes, directions, times, {}, velocities});
    const v1::ShotGroupResult& result = call.response().groups().at(i);
    EXPECT_EQ(result.error().message(),
              error ? absl::StrCat("groups[", i, "].", error->Message()) : "");
    if (error && !error->row) {
      EXPECT_EQ(result.outcomes_size() + result.directions_size(), 0);
      continue;
    }
    EXPECT_EQ(result.error().row(), error ? *error->row : 0);
    EXPECT_TRUE(std::ranges::equal(result.outcomes(), outcomes, {}, {},
                                   [](Outcome outcome) { return static_cast<int>(outcome); }));
    EXPECT_THAT(result.flight_times(), ElementsAreArray(times));
    EXPECT_THAT(result.directions(), ElementsAreArray(directions));
    EXPECT_THAT(result.launch_velocities(), ElementsAreArray(velocities));
  }
  EXPECT_EQ(call.response().groups(0).error().row(), 1234);
}

TEST(Overload, AnIdleServerAdmitsAnyTwoLargeDragBatches) {
  Batch batch = SlowBatch(8192);
  batch.mutable_groups(0)->set_include_launch_state(true);
  batch.mutable_groups(0)->mutable_weapon()->set_yaw_degrees_per_second(90);
  v1::Obstacle* terrain = batch.mutable_world()->add_obstacles();
  *terrain = FromText<v1::Obstacle>(
      "height_field { origin { x: 9000 } column_step { x: 1 } row_step { z: 1 } columns: 1025 }");
  wire::Pad(terrain->mutable_height_field()->mutable_heights(), kMaxHeights, -900);
  const auto box = FromText<v1::Obstacle>(R"(velocity { x: 1e-9 }
    box { center { y: -900 } half_extents { x: 1 y: 1 z: 1 } rotation { w: 1 } })");
  for (int i = 1; i < kMaxObstacles; ++i) *batch.mutable_world()->add_obstacles() = box;

  const ServerProcess server("--workers=1");
  const Connection connection(server.address());
  {
    const Pending first(connection, batch);
    const Pending second(connection, batch);
    // Each counts as a third of the limit.
    EXPECT_TRUE(Eventually([&] { return server.Metric("vorhalt_work_in_flight_seconds") > 0.16; }));
  }
  EXPECT_TRUE(Reaches(server, R"(vorhalt_abandoned_total{reason="cancelled"})", 2));
  ExpectIdle(server);
}

TEST(Overload, AHeavyCallerIsRefusedAndALightOneServed) {
  const ServerProcess server("--workers=1 --max_backlog=30ms");
  const Connection heavy(server.address());
  Pending first(heavy, SlowBatch());
  Pending second(heavy, SlowBatch());
  ASSERT_TRUE(Reaches(server, "vorhalt_work_in_flight_seconds", 0.02));

  grpc::ClientContext context;
  v1::SolveInterceptBatchResponse response;
  ExpectOverload(heavy.stub->SolveInterceptBatch(&context, DragBatch(8192), &response),
                 "queued work");
  EXPECT_EQ(context.GetServerTrailingMetadata().count("grpc-retry-pushback-ms"), 1);
  Stream stream(heavy);
  Batch ticked = DragBatch(8192);
  ticked.set_tick(7);
  ASSERT_TRUE(stream.Ask(ticked).ok());
  EXPECT_EQ(stream.reply().error().code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(stream.reply().error().message(), StartsWith(kOverloadWords));
  EXPECT_EQ(stream.reply().batch().tick(), 7);
  EXPECT_EQ(server.Metric(R"(vorhalt_refusals_total{reason="work"})"), 2);

  EXPECT_TRUE(Connection(server.address()).Solve(DragBatch(1000)).ok());
  EXPECT_TRUE(heavy.Solve(DragBatch(1)).ok());
  EXPECT_EQ(Shell("vorhalt health --server " + server.address()).exit_code, 0);

  first.Cancel();
  second.Cancel();
  ExpectIdle(server);
  ASSERT_TRUE(stream.Ask(ticked).ok());
  EXPECT_FALSE(stream.reply().has_error());
}

TEST(Overload, AFloodIsRefusedUnread) {
  const ServerProcess server("--workers=1 --max_backlog=30ms");
  const Connection heavy(server.address());
  const Pending first(heavy, SlowBatch());
  const Pending second(heavy, SlowBatch());
  ASSERT_TRUE(Reaches(server, "vorhalt_work_in_flight_seconds", 0.02));
  // Only a server that has read it can tell what is wrong with it.
  const Batch too_long = CannonBatch(kMaxRows + 1);
  EXPECT_EQ(heavy.Solve(too_long).error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_TRUE(Eventually([&] {
    ExpectOverload(heavy.Solve(DragBatch(8192)), "queued work");
    return heavy.Solve(too_long).error_code() == grpc::RESOURCE_EXHAUSTED;
  }));
  EXPECT_EQ(Connection(server.address()).Solve(too_long).error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_TRUE(Eventually([&] { return heavy.Solve(CannonBatch(1)).ok(); }));
}

TEST(Overload, AFloodThatFillsTheMemoryIsRefusedUnread) {
  const ServerProcess server("--workers=1 --max_held_mib=1 --max_backlog=1h");
  const Connection heavy(server.address());
  // Once it is read, this is answered on the spot and takes no memory.
  Batch invalid = CannonBatch(1);
  invalid.mutable_world()->mutable_gravity()->set_y(NAN);
  EXPECT_EQ(heavy.Solve(invalid).error_code(), grpc::INVALID_ARGUMENT);
  std::deque<Pending> flood;
  EXPECT_TRUE(Eventually([&] {
    for (int i = 0; i < 3; ++i) flood.emplace_back(heavy, SlowBatch(1000));
    const grpc::Status status = heavy.Solve(invalid);
    return status.error_message().find("share of the memory") != std::string::npos;
  }));
  EXPECT_EQ(Connection(server.address()).Solve(invalid).error_code(), grpc::INVALID_ARGUMENT);
  flood.clear();
  EXPECT_TRUE(Eventually([&] { return heavy.Solve(CannonBatch(1)).ok(); }));
}

TEST(Overload, AStreamsFloodIsRefusedUnparsedAndItsSmallBatchesAreServed) {
  const ServerProcess server("--workers=1 --max_backlog=30ms");
  const Connection heavy(server.address());
  const Pending first(heavy, SlowBatch());
  const Pending second(heavy, SlowBatch());
  ASSERT_TRUE(Reaches(server, "vorhalt_work_in_flight_seconds", 0.02));
  Stream stream(heavy);
  const auto code_of = [&](const Batch& batch) {
    EXPECT_TRUE(stream.Ask(batch).ok());
    EXPECT_EQ(stream.reply().batch().tick(), batch.tick());
    return stream.reply().error().code();
  };
  Batch too_long = CannonBatch(kMaxRows + 1);
  too_long.set_tick(7);
  EXPECT_EQ(code_of(too_long), grpc::INVALID_ARGUMENT);
  EXPECT_TRUE(Eventually([&] {
    EXPECT_EQ(code_of(DragBatch(8192)), grpc::RESOURCE_EXHAUSTED);
    return code_of(too_long) == grpc::RESOURCE_EXHAUSTED;
  }));
  EXPECT_EQ(code_of(CannonBatch(1)), grpc::OK);
}

TEST(Overload, AStreamsBudgetRunsWhileItsBatchWaitsBehindAnother) {
  const ServerProcess server("--workers=1 --max_backlog=1h");
  const Connection connection(server.address());
  Stream stream(connection);
  std::vector<Batch> batches = {SlowBatch(), DragBatch(1000), CannonBatch(1), DragBatch(1000)};
  const std::vector<double> budgets = {0.6, 0.1, 0, 0};
  for (int tick = 0; tick < 4; ++tick) {
    batches[tick].set_tick(tick);
    ASSERT_TRUE(stream.Write(batches[tick], budgets[tick]));
  }
  for (int tick = 0; tick < 4; ++tick) {
    ASSERT_TRUE(stream.Read());
    EXPECT_EQ(stream.reply().batch().tick(), tick);
    EXPECT_EQ(stream.reply().error().code(), tick < 2 ? grpc::DEADLINE_EXCEEDED : grpc::OK);
  }
  ExpectIdle(server);
}

TEST(Overload, RepliesThatWaitBehindASlowBatchCountAsMemory) {
  const ServerProcess server("--workers=1 --max_held_mib=2");
  const Connection connection(server.address());
  Stream stream(connection);
  ASSERT_TRUE(stream.Write(SlowBatch(12'000)));
  for (int i = 0; i < 2000; ++i) ASSERT_TRUE(stream.Write({}));
  constexpr double kShare = 2.0 / 3 * (2 << 20);
  EXPECT_TRUE(Eventually([&] { return server.Metric("vorhalt_held_bytes") > kShare - 1000; }));
  // That the server reads no further is no event to wait for, so it is given the time to do wrong.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  EXPECT_LE(server.Metric("vorhalt_held_bytes"), kShare);
  EXPECT_LT(server.Metric(R"(vorhalt_stream_batches_total{grpc_code="OK"})"), 1500);
  stream.Cancel();
  EXPECT_TRUE(Reaches(server, "vorhalt_open_streams", 0));
  ExpectIdle(server);
}

TEST(Overload, ExpiredWorkStops) {
  const ServerProcess server;
  const Connection connection(server.address());
  Stream stream(connection);
  ASSERT_TRUE(stream.Ask(SlowBatch(), 0.05).ok());
  EXPECT_EQ(stream.reply().error().code(), grpc::DEADLINE_EXCEEDED);
  EXPECT_THAT(stream.reply().error().message(), StartsWith("time_budget ran out"));
  EXPECT_EQ(stream.reply().batch().groups_size(), 0);
  EXPECT_EQ(server.Metric(R"(vorhalt_abandoned_total{reason="expired"})"), 1);

  const Batch batch = SlowBatch();
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::milliseconds(200));
  v1::SolveInterceptBatchResponse response;
  EXPECT_EQ(connection.stub->SolveInterceptBatch(&context, batch, &response).error_code(),
            grpc::DEADLINE_EXCEEDED);
  ExpectIdle(server);
  EXPECT_EQ(server.Metric("vorhalt_batch_rows_count"), 0);
}

TEST(Overload, BytesCountToo) {
  const ServerProcess server("--workers=1 --max_held_mib=4 --max_backlog=1h");
  const Connection connection(server.address());
  const Pending held(connection, SlowBatch());
  ASSERT_TRUE(HasWork(server));
  ExpectOverload(connection.Solve(CannonBatch(kMaxRows)), "memory");
  EXPECT_EQ(server.Metric(R"(vorhalt_refusals_total{reason="memory"})"), 1);
  EXPECT_TRUE(Connection(server.address()).Solve(CannonBatch(1000)).ok());
}

TEST(Overload, ARequestThatWouldSwellIsTooLargeAndNotOverload) {
  const ServerProcess server;
  Batch batch;
  // A million empty groups, in 2 MB.
  auto* fields = Batch::GetReflection()->MutableUnknownFields(&batch);
  for (int i = 0; i < 1'000'000; ++i) fields->AddLengthDelimited(Batch::kGroupsFieldNumber, "");
  const grpc::Status status = Connection(server.address()).Solve(batch);
  EXPECT_EQ(status.error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(status.error_message(), StartsWith("the request is too large"));
  EXPECT_EQ(server.Metric(R"(vorhalt_refusals_total{reason="too_large"})"), 1);
}

TEST(Overload, CompressedRequestsAreRefusedAndCountedSo) {
  const ServerProcess server;
  const Connection connection(server.address());
  for (const auto algorithm : {GRPC_COMPRESS_GZIP, GRPC_COMPRESS_DEFLATE}) {
    grpc::ClientContext context;
    context.set_compression_algorithm(algorithm);
    v1::SolveInterceptBatchResponse response;
    EXPECT_EQ(
        connection.stub->SolveInterceptBatch(&context, CannonBatch(999), &response).error_code(),
        grpc::UNIMPLEMENTED);
  }
  const std::string handled =
      R"(grpc_server_handled_total{grpc_code="Unimplemented",grpc_method=")";
  const std::string type = R"(",grpc_service="vorhalt.v1.AimingService",grpc_type=")";
  EXPECT_EQ(server.Metric(handled + "SolveInterceptBatch" + type + "unary\"}"), 2);

  grpc::ChannelArguments arguments;
  arguments.SetCompressionAlgorithm(GRPC_COMPRESS_GZIP);
  const Connection compressing(server.address(), grpc::InsecureChannelCredentials(), arguments);
  Stream stream(compressing);
  ASSERT_TRUE(stream.Ask(CannonBatch(999)).ok());
  EXPECT_EQ(stream.reply().error().code(), grpc::UNIMPLEMENTED);
  EXPECT_EQ(stream.Finish().error_code(), grpc::UNIMPLEMENTED);
  EXPECT_TRUE(Reaches(server, handled + "StreamIntercepts" + type + "bidi_stream\"}", 1));
}

TEST(Overload, EveryCallOfABurstIsAnsweredOrRefused) {
  const ServerProcess server("--max_backlog=20ms");
  const Connection connection(server.address());
  const auto batch = std::make_shared<const Batch>(DragBatch(4096));
  std::deque<Pending> calls;
  for (int i = 0; i < 100; ++i) calls.emplace_back(connection, batch);
  int answered = 0;
  for (const Pending& call : calls) {
    if (call.Wait().ok()) {
      ++answered;
      EXPECT_EQ(call.response().groups().at(0).outcomes_size(), 4096);
    } else {
      ExpectOverload(call.Wait(), "");
    }
  }
  // An idle server admits any two. Which two arrive first, and how many follow, is up to the
  // threads.
  EXPECT_GE(answered, 2);
  ExpectIdle(server);
}

TEST(Overload, StreamsAreLimitedAndShared) {
  const ServerProcess server("--max_streams=6");
  const Connection greedy(server.address());
  std::deque<Stream> streams;
  for (int i = 0; i < 4; ++i) ASSERT_TRUE(streams.emplace_back(greedy).Ask({}).ok());
  ExpectOverload(Stream(greedy).Ask({}), "open streams");
  EXPECT_EQ(server.Metric("vorhalt_open_streams"), 4);
  const Connection other(server.address());
  EXPECT_TRUE(Stream(other).Ask({}).ok());
  streams.clear();
  EXPECT_TRUE(Reaches(server, "vorhalt_open_streams", 0));
}

TEST(Overload, AStreamThatNeverReadsIsHeldBack) {
  const ServerProcess server;
  // Otherwise the client's own buffers would take the first megabytes of replies.
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 65536);
  const Connection connection(server.address(), grpc::InsecureChannelCredentials(), arguments);
  Stream stream(connection);
  const Batch batch = CannonBatch(8192);
  constexpr char kAnswered[] = R"(vorhalt_stream_batches_total{grpc_code="OK"})";
  ASSERT_TRUE(stream.Write(batch));
  ASSERT_TRUE(Reaches(server, kAnswered, 1));
  std::atomic<int> written = 1;
  std::thread writer([&] {
    while (written < 1000 && stream.Write(batch)) ++written;
  });
  // That the writer is blocked is no event to wait for, so it is given the time to get too far.
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  // The server may have asked for a second batch before the first was solved.
  EXPECT_LE(written, 2);
  EXPECT_LE(server.Metric(kAnswered), 2);
  // Their replies: 33 bytes a row.
  EXPECT_TRUE(Eventually(
      [&] { return std::abs(server.Metric("vorhalt_held_bytes") - written * 33 * 8192) < 1000; }));
  EXPECT_TRUE(Connection(server.address()).Solve(DragBatch(100)).ok());
  stream.Cancel();
  writer.join();
  ExpectIdle(server);
}

}  // namespace
}  // namespace vorhalt::test
