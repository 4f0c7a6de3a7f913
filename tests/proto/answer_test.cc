// The single calls. The expected figures are from closed forms.
#include "proto/wire/answer.h"

#include <gmock/gmock.h>

#include <cmath>
#include <string>

#include "tests/proto/messages.h"

namespace vorhalt::test {
namespace {

using testing::StartsWith;

template <typename Request, typename Response>
Response Answered(const std::string& text) {
  Response response;
  EXPECT_EQ(wire::Answer(FromText<Request>(text), &response), absl::OkStatus());
  return response;
}

template <typename Request, typename Response>
std::string Refused(const std::string& text) {
  Response response;
  const absl::Status status = wire::Answer(FromText<Request>(text), &response);
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << text;
  return std::string(status.message());
}

constexpr auto kSolve = Answered<v1::SolveInterceptRequest, v1::SolveInterceptResponse>;
constexpr auto kSimulate = Answered<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>;
constexpr auto kLob = Answered<v1::SolveLobRequest, v1::SolveLobResponse>;

void ExpectNear(const v1::Vec3& actual, double x, double y, double z) {
  EXPECT_LT(std::hypot(actual.x() - x, actual.y() - y, actual.z() - z), 1e-3)
      << actual.ShortDebugString();
}

TEST(Answer, NamesWhatIsMissing) {
  const auto solve = Refused<v1::SolveInterceptRequest, v1::SolveInterceptResponse>;
  EXPECT_EQ(solve(kCannon), "target is missing; give at least its position");
  EXPECT_THAT(solve("weapon { muzzle_speed: 1 } target {}"), StartsWith("world.gravity "));
  EXPECT_THAT(solve("world { gravity {} } target {}"), StartsWith("weapon.muzzle_speed "));
  const auto simulate = Refused<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>;
  EXPECT_THAT(simulate(kCannon), StartsWith("launch "));
  const auto lob = Refused<v1::SolveLobRequest, v1::SolveLobResponse>;
  EXPECT_EQ(lob("world { gravity {} } flight_time: 1"),
            "target is missing; give at least its position");
  EXPECT_THAT(lob("world { gravity {} } target {}"), StartsWith("shape "));
}

TEST(Answer, NamesAFieldThatWasSentAsAnotherType) {
  auto request = FromText<v1::SolveInterceptRequest>(std::string(kCannon) + "target {}");
  v1::Weapon::GetReflection()->MutableUnknownFields(request.mutable_weapon())->AddFixed32(3, 0);
  v1::SolveInterceptResponse response;
  EXPECT_EQ(wire::Answer(request, &response).message(),
            "weapon.charge was sent as another type; it must be a double");
}

TEST(Answer, HoldsTheWholeAim) {
  // The hull is turned by 90 degrees about +Y, so it faces the target.
  const v1::SolveInterceptResponse response = kSolve(R"(
    world { gravity {} } target { position { x: 102 y: 5 } }
    shooter { position { y: 5 } hull_orientation { y: 0.7071067811865476 w: 0.7071067811865476 } }
    weapon { muzzle_speed: 25 charge: 2 barrel_length: 2 fire_delay: 0.5 })");
  EXPECT_EQ(response.outcome(), v1::OUTCOME_HIT);
  ASSERT_EQ(response.aims_size(), 1);
  const v1::Aim& aim = response.aims(0);
  ExpectNear(aim.direction(), 1, 0, 0);
  ExpectNear(aim.launch_position(), 2, 5, 0);
  ExpectNear(aim.launch_velocity(), 50, 0, 0);
  ExpectNear(aim.hit_position(), 102, 5, 0);
  EXPECT_NEAR(aim.angles().yaw_degrees(), 90, 1e-9);
  EXPECT_TRUE(aim.has_hull_angles());
  EXPECT_NEAR(aim.hull_angles().yaw_degrees(), 0, 1e-9);
  EXPECT_NEAR(aim.flight_time(), 2, 1e-9);
  EXPECT_EQ(aim.muzzle_speed(), 50);
  EXPECT_EQ(aim.launch_time(), 0.5);
}

TEST(Answer, HoldsTheNearMissUnlessItIsSkipped) {
  const std::string request = std::string(kCannon) + "target { position { x: 100 } } ";
  const v1::SolveInterceptResponse response = kSolve(request);
  EXPECT_EQ(response.outcome(), v1::OUTCOME_OUT_OF_REACH);
  EXPECT_NEAR(response.near_miss().distance(), 5.90, 0.005);
  EXPECT_NEAR(response.near_miss().required_muzzle_speed(), std::sqrt(9.81 * 100), 0.005);
  EXPECT_EQ(response.near_miss().aim().muzzle_speed(), 30);
  EXPECT_FALSE(kSolve(request + "skip_near_miss: true").has_near_miss());
}

TEST(Answer, HoldsTheAimsThatWereRuledOut) {
  const v1::SolveInterceptResponse response = kSolve(R"(
    world { gravity { y: -9.81 }
            obstacles { box { center { x: 30 } half_extents { x: 1 y: 10 z: 5 } } } }
    weapon { muzzle_speed: 30 max_elevation_degrees: 60 } target { position { x: 60 } })");
  EXPECT_EQ(response.outcome(), v1::OUTCOME_BLOCKED);
  ASSERT_EQ(response.ruled_out_size(), 2);
  const v1::RuledOutAim& low = response.ruled_out(0);
  EXPECT_EQ(low.hindrance(), v1::HINDRANCE_OBSTACLE);
  EXPECT_TRUE(low.impact().has_obstacle());
  EXPECT_NEAR(low.impact().point().x(), 29, 1e-3);
  EXPECT_NEAR(low.impact().time(), 29 / low.aim().launch_velocity().x(), 1e-3);
  ExpectNear(low.impact().normal(), -1, 0, 0);
  EXPECT_EQ(response.ruled_out(1).hindrance(), v1::HINDRANCE_MAX_ELEVATION);
  EXPECT_FALSE(response.ruled_out(1).has_impact());
}

TEST(Answer, HoldsTheWholeTrajectory) {
  const v1::SimulateTrajectoryResponse response = kSimulate(R"(
    world { gravity { y: -10 } ground_height: 0 } target { position { x: 10 y: 7 } }
    launch_velocity { x: 10 y: 10 } sample_count: 3)");
  EXPECT_EQ(response.ended_by(), v1::FLIGHT_END_GROUND);
  ASSERT_EQ(response.samples_size(), 3);
  ExpectNear(response.samples(1).position(), 10, 5, 0);
  ExpectNear(response.apex().position(), 10, 5, 0);
  ExpectNear(response.end().velocity(), 10, -10, 0);
  EXPECT_NEAR(response.end().time(), 2, 1e-6);
  EXPECT_NEAR(response.closest_approach().distance(), 2, 1e-6);
  ExpectNear(response.closest_approach().projectile().position(), 10, 5, 0);
  ExpectNear(response.closest_approach().target_position(), 10, 7, 0);
  ExpectNear(response.impact().point(), 20, 0, 0);
  EXPECT_FALSE(response.impact().has_obstacle());
}

TEST(Answer, HoldsALobOrWhatRuledItOut) {
  const std::string request =
      "world { gravity { y: -10 } } target { position { x: 20 } } apex_height: 5 ";
  ExpectNear(kLob(request).aim().launch_velocity(), 10, 10, 0);
  const v1::SolveLobResponse limited = kLob(request + "weapon { max_elevation_degrees: 30 }");
  EXPECT_EQ(limited.outcome(), v1::OUTCOME_OUTSIDE_LIMITS);
  EXPECT_FALSE(limited.has_aim());
  ASSERT_EQ(limited.ruled_out_size(), 1);
  EXPECT_NEAR(limited.ruled_out(0).aim().angles().elevation_degrees(), 45, 1e-3);
}

}  // namespace
}  // namespace vorhalt::test
