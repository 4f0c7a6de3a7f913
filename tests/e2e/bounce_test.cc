// How a real server places, counts, captures and stops SolveBounce.
#include <gmock/gmock.h>

#include <future>
#include <string>

#include "proto/wire/answer.h"
#include "tests/server/connection.h"
#include "tests/support/folder.h"

namespace vorhalt::test {
namespace {

// At a target in the open, or in the middle of a rock.
v1::SolveBounceRequest Grenade(bool can_hit) {
  auto request = FromText<v1::SolveBounceRequest>(R"(
    world { gravity { y: -9.81 } ground_height: -1.5 obstacles { sphere { center { x: 12 } radius: 3 } } }
    weapon { muzzle_speed: 12 projectile { bounce { restitution: 0.5 friction: 0.2 }
                                           fuse_time: 2 blast_radius: 1 } }
    target { position { x: 12 y: -1 } } min_charge: 0.5 min_bounces: 1)");
  if (can_hit) request.mutable_target()->mutable_position()->set_z(6);
  return request;
}

Batch InABatch(v1::SolveBounceRequest request) {
  Batch batch;
  *batch.mutable_world() = request.world();
  request.clear_world();
  *batch.add_calls()->mutable_bounce() = request;
  return batch;
}

v1::SolveBounceResponse Answered(const Connection& connection,
                                 const v1::SolveBounceRequest& request) {
  grpc::ClientContext context;
  v1::SolveBounceResponse response;
  EXPECT_EQ(connection.stub->SolveBounce(&context, request, &response).error_message(), "");
  return response;
}

TEST(ServedBounce, IsCountedAndSolvedInThePoolWithTheSameBitsEveryWay) {
  const ServerProcess server;
  const Connection connection(server.address());
  Stream stream(connection);
  for (const bool can_hit : {true, false}) {
    const v1::SolveBounceRequest request = Grenade(can_hit);
    v1::SolveBounceResponse local;
    ASSERT_TRUE(wire::Answer(request, &local).ok());
    const std::string bits = local.SerializeAsString();
    EXPECT_EQ(Answered(connection, request).SerializeAsString(), bits);
    const Pending batch(connection, InABatch(request));
    ASSERT_TRUE(batch.Wait().ok());
    EXPECT_EQ(batch.response().calls().at(0).bounce().SerializeAsString(), bits);
    ASSERT_TRUE(stream.Ask(InABatch(request)).ok());
    EXPECT_EQ(stream.reply().batch().calls().at(0).bounce().SerializeAsString(), bits);
  }
  EXPECT_EQ(server.Metric(R"(vorhalt_shots_total{kind="bounce",outcome="hit"})"), 3);
  EXPECT_EQ(server.Metric(R"(vorhalt_shots_total{kind="bounce",outcome="undecided"})"), 3);
  EXPECT_EQ(server.Metric(R"(vorhalt_solve_seconds_count{place="inline"})"), 0);
  EXPECT_EQ(server.Metric(R"(vorhalt_solve_seconds_count{place="pool"})"), 6);
  EXPECT_TRUE(Reaches(server,
                      R"(grpc_server_handled_total{grpc_code="OK",grpc_method="SolveBounce",)"
                      R"(grpc_service="vorhalt.v1.AimingService",grpc_type="unary"})",
                      2));
}

TEST(ServedBounce, IsCapturedWhenUndecidedAloneOrInABatch) {
  const Folder folder;
  const ServerProcess server("--capture_slow=1h --capture_dir=" + folder.Path());
  const Connection connection(server.address());
  for (const bool can_hit : {true, false}) {
    Answered(connection, Grenade(can_hit));
    ASSERT_TRUE(connection.Solve(InABatch(Grenade(can_hit))).ok());
  }
  ASSERT_TRUE(Reaches(server, "vorhalt_captures_total", 2));
  const Finished replay = Shell("vorhalt replay " + folder.Path());
  EXPECT_EQ(replay.exit_code, 1);
  EXPECT_THAT(replay.output,
              testing::MatchesRegex("[^\n]*-undecided-SolveBounceRequest.binpb .* undecided\n"
                                    "[^\n]*-undecided-SolveInterceptBatchRequest.binpb [^\n]*\n"));
}

TEST(ServedBounce, StopsWhenItsCallerGoes) {
  // Drag in so many steps that the search does all the work that it may.
  v1::SolveBounceRequest request = Grenade(false);
  request.MergeFrom(FromText<v1::SolveBounceRequest>(R"(
    world { stepping { integrator: INTEGRATOR_SEMI_IMPLICIT_EULER frame_time: 2e-6 } }
    weapon { projectile { mass: 1 drag_factor: 0.001 max_flight_time: 2 } })"));
  const ServerProcess server;
  const Connection connection(server.address());
  constexpr char kCancelled[] = R"(vorhalt_abandoned_total{reason="cancelled"})";
  // On a busy machine the call may end before its caller has seen it run.
  EXPECT_TRUE(Eventually([&] {
    grpc::ClientContext context;
    v1::SolveBounceResponse response;
    auto call = std::async(std::launch::async, [&] {
      return connection.stub->SolveBounce(&context, request, &response).error_code();
    });
    while (server.Metric("vorhalt_work_in_flight_seconds") <= 0 &&
           call.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    }
    context.TryCancel();
    call.wait();
    return Reaches(server, "vorhalt_work_in_flight_seconds", 0) && server.Metric(kCancelled) > 0;
  }));
  EXPECT_EQ(Answered(connection, Grenade(true)).outcome(), v1::OUTCOME_HIT);
}

}  // namespace
}  // namespace vorhalt::test
