// The generated client against a real server process.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <csignal>
#include <memory>
#include <string>
#include <vector>

#include "proto/wire/answer.h"
#include "proto/wire/pad.h"
#include "tests/proto/messages.h"
#include "tests/support/eventually.h"
#include "tests/support/read_file.h"
#include "tests/support/server_process.h"
#include "vorhalt/limits.h"
#include "vorhalt/v1/aiming.grpc.pb.h"

namespace vorhalt::test {
namespace {

using google::protobuf::Struct;
using testing::StartsWith;

// A line of tests/data/intercepts.jsonl.
struct Case {
  std::string name;
  v1::SolveInterceptRequest request;
  Struct expected;
};

std::vector<Case> ReadCases() {
  namespace json = google::protobuf::util;
  const std::string text = ReadFile(VORHALT_SOURCE_DIR "/tests/data/intercepts.jsonl");
  std::vector<Case> cases;
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    Struct entry;
    std::string request;
    Case& added = cases.emplace_back();
    EXPECT_TRUE(json::JsonStringToMessage(std::string(line), &entry).ok() &&
                json::MessageToJsonString(entry.fields().at("request"), &request).ok() &&
                json::JsonStringToMessage(request, &added.request).ok())
        << line;
    added.name = entry.fields().at("name").string_value();
    added.expected = entry.fields().at("expected").struct_value();
  }
  EXPECT_GE(cases.size(), 33U);
  return cases;
}

void Append(const v1::Vec3& v, google::protobuf::RepeatedField<double>* column) {
  for (const double figure : {v.x(), v.y(), v.z()}) column->Add(figure);
}

// The labels of a method's series, in the order in which /metrics writes them.
std::string Labels(const std::string& method, const std::string& code = "") {
  return absl::StrCat("{", code.empty() ? "" : "grpc_code=\"" + code + "\",", "grpc_method=\"",
                      method, R"(",grpc_service="vorhalt.v1.AimingService",grpc_type=")",
                      method == "StreamIntercepts" ? "bidi_stream" : "unary", "\"}");
}

// Makes a message whose field 1, a message in every request, holds bytes that are none.
template <typename M>
M Malformed() {
  M message;
  M::GetReflection()->MutableUnknownFields(&message)->AddLengthDelimited(1, "\xFF\xFF\xFF");
  return message;
}

class Rpc : public testing::Test {
 protected:
  using Stub = v1::AimingService::Stub;

  Rpc() {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    stub_ = v1::AimingService::NewStub(grpc::CreateCustomChannel(
        server_.address(), grpc::InsecureChannelCredentials(), arguments));
  }

  // Leaves the status in status_, and expects it to have this code.
  template <typename Request, typename Response>
  Response Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request, grpc::StatusCode code = grpc::OK) {
    grpc::ClientContext context;
    Response response;
    status_ = (*stub_.*method)(&context, request, &response);
    EXPECT_EQ(status_.error_code(), code) << status_.error_message();
    return response;
  }

  // The server counts a stream only after the caller has seen its end.
  bool OneStreamEnds(const std::string& code) const {
    const std::string series = "grpc_server_handled_total" + Labels("StreamIntercepts", code);
    return Eventually([&] { return server_.Metric(series) == 1; });
  }

  ServerProcess server_;
  std::unique_ptr<Stub> stub_;
  grpc::Status status_;
};

TEST_F(Rpc, AnswersEveryKnownCase) {
  for (const Case& known : ReadCases()) {
    SCOPED_TRACE(known.name);
    const v1::SolveInterceptResponse response = Call(&Stub::SolveIntercept, known.request);
    EXPECT_EQ(v1::Outcome_Name(response.outcome()),
              known.expected.fields().at("outcome").string_value());
    const auto& aims = known.expected.fields().at("aims").list_value().values();
    EXPECT_EQ(response.aims_size(), aims.size());
    for (int i = 0; i < std::min(aims.size(), response.aims_size()); ++i) {
      const auto& expected = aims[i].struct_value().fields();
      const auto& direction = expected.at("direction").list_value().values();
      const v1::Aim& aim = response.aims(i);
      EXPECT_NEAR(aim.flight_time(), expected.at("flightTime").number_value(), 5e-3);
      EXPECT_NEAR(aim.direction().x(), direction[0].number_value(), 5e-4);
      EXPECT_NEAR(aim.direction().y(), direction[1].number_value(), 5e-4);
      EXPECT_NEAR(aim.direction().z(), direction[2].number_value(), 5e-4);
    }
    v1::SolveInterceptResponse in_process;
    EXPECT_EQ(wire::Answer(known.request, &in_process), absl::OkStatus());
    EXPECT_EQ(response.DebugString(), in_process.DebugString());
  }
}

TEST_F(Rpc, EveryAimOfTheKnownCasesHitsWhenFlown) {
  for (const Case& known : ReadCases()) {
    v1::SimulateTrajectoryRequest flight;
    *flight.mutable_world() = known.request.world();
    *flight.mutable_shooter() = known.request.shooter();
    *flight.mutable_weapon() = known.request.weapon();
    *flight.mutable_target() = known.request.target();
    const v1::SolveInterceptResponse response = Call(&Stub::SolveIntercept, known.request);
    for (const v1::Aim& aim : response.aims()) {
      *flight.mutable_direction() = aim.direction();
      EXPECT_EQ(Call(&Stub::SimulateTrajectory, flight).ended_by(), v1::FLIGHT_END_TARGET)
          << known.name;
    }
  }
}

TEST_F(Rpc, ABatchGivesTheBitsOfSingleCalls) {
  for (const v1::Selection selection : {v1::SELECTION_EARLIEST, v1::SELECTION_LATEST}) {
    v1::SolveInterceptBatchRequest batch;
    v1::SolveInterceptBatchResponse expected;
    for (Case& known : ReadCases()) {
      v1::SolveInterceptRequest& request = known.request;
      request.set_selection(selection);
      v1::ShotGroup* group = batch.add_groups();
      *group->mutable_world() = request.world();
      *group->mutable_weapon() = request.weapon();
      group->set_selection(selection);
      Append(request.shooter().velocity(), group->mutable_shooter_velocities());
      Append(request.target().position(), group->mutable_target_positions());
      Append(request.target().velocity(), group->mutable_target_velocities());
      Append(request.target().acceleration(), group->mutable_target_accelerations());

      const v1::SolveInterceptResponse single = Call(&Stub::SolveIntercept, request);
      const v1::Aim aim = single.aims().empty() ? v1::Aim() : single.aims(0);
      v1::ShotGroupResult* result = expected.add_groups();
      result->add_outcomes(single.outcome());
      result->add_flight_times(aim.flight_time());
      Append(aim.direction(), result->mutable_directions());
    }
    EXPECT_EQ(Call(&Stub::SolveInterceptBatch, batch).DebugString(), expected.DebugString());
  }
}

TEST_F(Rpc, FailedCallsAreNamedCountedAndHarmless) {
  const auto good =
      FromText<v1::SolveInterceptRequest>(absl::StrCat(kCannon, "target { position { x: 60 } }"));
  v1::SolveInterceptRequest bad = good;
  bad.mutable_weapon()->set_muzzle_speed(-1);
  Call(&Stub::SolveIntercept, bad, grpc::INVALID_ARGUMENT);
  EXPECT_THAT(status_.error_message(), StartsWith("weapon.muzzle_speed is -1"));
  bad = good;
  v1::Target::GetReflection()->MutableUnknownFields(bad.mutable_target())->AddVarint(99, 1);
  Call(&Stub::SolveIntercept, bad, grpc::INVALID_ARGUMENT);
  EXPECT_THAT(status_.error_message(),
              StartsWith("target.#99 is not a field of vorhalt.v1.Target"));
  Call(&Stub::SolveIntercept, Malformed<v1::SolveInterceptRequest>(), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(status_.error_message(),
            "the request's bytes are not a vorhalt.v1.SolveInterceptRequest");
  EXPECT_EQ(Call(&Stub::SolveIntercept, good).outcome(), v1::OUTCOME_HIT);

  const char* method = "SolveIntercept";
  EXPECT_EQ(server_.Metric("grpc_server_started_total" + Labels(method)), 4);
  EXPECT_EQ(server_.Metric("grpc_server_handled_total" + Labels(method, "OK")), 1);
  EXPECT_EQ(server_.Metric("grpc_server_handled_total" + Labels(method, "InvalidArgument")), 3);
  EXPECT_EQ(server_.Metric("grpc_server_handling_seconds_count" + Labels(method)), 4);
  EXPECT_GT(server_.Metric("grpc_server_handling_seconds_sum" + Labels(method)), 0);
  EXPECT_EQ(server_.Metric("grpc_server_started_total" + Labels("SolveLob")), 0);
}

TEST_F(Rpc, CountsShotsByOutcome) {
  Call(&Stub::SolveIntercept,
       FromText<v1::SolveInterceptRequest>(absl::StrCat(kCannon, "target {}")));
  Call(&Stub::SolveLob, FromText<v1::SolveLobRequest>(
                            absl::StrCat(kCannon, "target { position { x: 9 } } flight_time: 1")));
  v1::SolveInterceptBatchRequest batch = CannonBatch(10);
  batch.mutable_groups(0)->set_target_positions(0, 500);
  batch.mutable_groups(0)->set_target_positions(3, 1e99);
  batch.add_groups();
  Call(&Stub::SolveInterceptBatch, batch);
  EXPECT_EQ(server_.Metric(R"(vorhalt_shots_total{kind="intercept",outcome="point_blank"})"), 1);
  EXPECT_EQ(server_.Metric(R"(vorhalt_shots_total{kind="lob",outcome="hit"})"), 1);
  EXPECT_EQ(server_.Metric(R"(vorhalt_shots_total{kind="batch",outcome="hit"})"), 8);
  EXPECT_EQ(server_.Metric(R"(vorhalt_shots_total{kind="batch",outcome="out_of_reach"})"), 1);
  EXPECT_EQ(server_.Metric(R"(vorhalt_shots_total{kind="batch",outcome="invalid"})"), 1);
  EXPECT_EQ(server_.Metric("vorhalt_refused_groups_total"), 1);
  EXPECT_EQ(server_.Metric("vorhalt_batch_rows_sum"), 10);
  EXPECT_EQ(server_.Metric("vorhalt_batch_rows_count"), 1);
}

TEST_F(Rpc, TheLargestRequestAndRepliesFit) {
  v1::SolveInterceptBatchRequest batch = CannonBatch(kMaxRows);
  // Far below the shots, so that they cost little to solve.
  const auto box = FromText<v1::Obstacle>(R"(
    box { center { x: 1 y: -900 z: 1 } half_extents { x: 1 y: 1 z: 1 }
          rotation { x: 0.5 y: 0.5 z: 0.5 w: 0.5 } } velocity { x: 1e-9 y: 1e-9 z: 1e-9 })");
  auto terrain = FromText<v1::Obstacle>(
      "height_field { origin { x: 9000 } column_step { x: 1 } row_step { z: 1 } columns: 1025 }");
  wire::Pad(terrain.mutable_height_field()->mutable_heights(), kMaxHeights, -900);
  *batch.mutable_world()->add_obstacles() = terrain;
  for (int i = 1; i < kMaxObstacles; ++i) *batch.mutable_world()->add_obstacles() = box;
  v1::ShotGroup* group = batch.mutable_groups(0);
  group->set_include_launch_state(true);
  group->mutable_weapon()->set_yaw_degrees_per_second(1e6);
  for (auto* column : {group->mutable_shooter_positions(), group->mutable_shooter_velocities(),
                       group->mutable_target_velocities(), group->mutable_target_accelerations()}) {
    wire::Pad(column, 3 * kMaxRows, 0);
  }
  wire::Pad(group->mutable_charges(), kMaxRows, 1);
  wire::Pad(group->mutable_fire_delays(), kMaxRows, 0);
  wire::Pad(group->mutable_shooter_own_obstacles(), kMaxRows, kMaxObstacles - 1);
  wire::Pad(group->mutable_target_own_obstacles(), kMaxRows, kMaxObstacles - 1);
  wire::Pad(group->mutable_hull_orientations(), 4 * kMaxRows, 0.5);
  wire::Pad(group->mutable_present_aims(), 2 * kMaxRows, 0);
  const v1::ShotGroupResult result = Call(&Stub::SolveInterceptBatch, batch).groups().at(0);
  EXPECT_EQ(result.error().message(), "");
  EXPECT_EQ(result.launch_times_size(), kMaxRows);

  const auto flight = FromText<v1::SimulateTrajectoryRequest>(
      absl::StrCat(kCannon, "direction { x: 1 y: 1 z: 1 } sample_count: ", kMaxSamples));
  EXPECT_EQ(Call(&Stub::SimulateTrajectory, flight).samples_size(), kMaxSamples);
}

TEST_F(Rpc, AnOversizedRequestIsRefusedAndHarmless) {
  v1::SolveInterceptBatchRequest batch = CannonBatch(1);
  wire::Pad(batch.mutable_groups(0)->mutable_charges(), (64 << 20) / 8, 1);
  Call(&Stub::SolveInterceptBatch, batch, grpc::RESOURCE_EXHAUSTED);

  grpc::ClientContext context;
  const auto stream = stub_->StreamIntercepts(&context);
  v1::StreamInterceptsRequest request;
  request.mutable_batch()->Swap(&batch);
  stream->Write(request);
  EXPECT_EQ(stream->Finish().error_code(), grpc::RESOURCE_EXHAUSTED);
  // It is past gRPC's limit, and past the server's on arriving bytes. Either may notice first.
  const auto ended = [&](const std::string& code) {
    return server_.Metric("grpc_server_handled_total" + Labels("StreamIntercepts", code)) == 1;
  };
  EXPECT_TRUE(Eventually([&] { return ended("Canceled") || ended("ResourceExhausted"); }));
  EXPECT_EQ(Call(&Stub::SolveInterceptBatch, CannonBatch(1)).groups_size(), 1);
}

TEST_F(Rpc, AStreamAnswersInOrderAndOutlivesBadBatches) {
  std::vector<v1::StreamInterceptsRequest> requests(6);
  for (int tick = 0; tick < 6; ++tick) {
    *requests[tick].mutable_batch() = CannonBatch(tick + 1);
    requests[tick].mutable_batch()->set_tick(tick);
  }
  requests[0] = Malformed<v1::StreamInterceptsRequest>();
  requests[2].mutable_batch()->mutable_world()->clear_gravity();
  requests[4].set_time_budget(1e-12);
  const std::vector<int> codes = {grpc::INVALID_ARGUMENT,  grpc::OK,
                                  grpc::INVALID_ARGUMENT,  grpc::OK,
                                  grpc::DEADLINE_EXCEEDED, grpc::OK};

  grpc::ClientContext context;
  const auto stream = stub_->StreamIntercepts(&context);
  for (const auto& request : requests) ASSERT_TRUE(stream->Write(request));
  stream->WritesDone();
  v1::StreamInterceptsResponse reply;
  for (int tick = 0; tick < 6; ++tick) {
    ASSERT_TRUE(stream->Read(&reply));
    EXPECT_EQ(reply.batch().tick(), tick);
    EXPECT_EQ(reply.error().code(), codes[tick]) << tick;
    if (codes[tick] != grpc::OK) continue;
    EXPECT_EQ(reply.batch().DebugString(),
              Call(&Stub::SolveInterceptBatch, requests[tick].batch()).DebugString());
  }
  EXPECT_FALSE(stream->Read(&reply));
  EXPECT_TRUE(stream->Finish().ok());

  EXPECT_TRUE(OneStreamEnds("OK"));
  EXPECT_EQ(server_.Metric(R"(vorhalt_stream_batches_total{grpc_code="OK"})"), 3);
  EXPECT_EQ(server_.Metric(R"(vorhalt_stream_batches_total{grpc_code="InvalidArgument"})"), 2);
  EXPECT_EQ(server_.Metric(R"(vorhalt_stream_batches_total{grpc_code="DeadlineExceeded"})"), 1);
  EXPECT_EQ(server_.Metric("vorhalt_stream_batch_seconds_count"), 6);
}

TEST_F(Rpc, StreamsThatAreCancelledOrLeftOpenDoNotHoldTheServer) {
  grpc::ClientContext contexts[2];
  const auto cancelled = stub_->StreamIntercepts(&contexts[0]);
  const auto open = stub_->StreamIntercepts(&contexts[1]);
  v1::StreamInterceptsResponse reply;
  ASSERT_TRUE(cancelled->Write({}) && cancelled->Read(&reply));
  contexts[0].TryCancel();
  EXPECT_EQ(cancelled->Finish().error_code(), grpc::CANCELLED);
  ASSERT_TRUE(open->Write({}) && open->Read(&reply));
  EXPECT_TRUE(OneStreamEnds("Canceled"));

  EXPECT_EQ(server_.Stop(SIGTERM).exit_code, 0);
  EXPECT_FALSE(open->Read(&reply));
  EXPECT_FALSE(open->Finish().ok());
}

}  // namespace
}  // namespace vorhalt::test
