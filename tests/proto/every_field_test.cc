// Walks the contract itself, so that a field added later is covered too: a fault planted anywhere
// in a request must be refused under its own path. A field that was ignored would let it pass.
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <functional>
#include <limits>
#include <string>

#include "proto/wire/answer.h"
#include "tests/proto/messages.h"

namespace vorhalt::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Returns the part of a request that a path leads to, and makes it if need be.
using Locator = std::function<Message*(Message*)>;
using Visitor = std::function<void(const std::string& prefix, const Locator& locate)>;

void VisitParts(const google::protobuf::Descriptor& type, const std::string& prefix,
                const Locator& locate, const Visitor& visit) {
  visit(prefix, locate);
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    // Each call of a batch is a request that is walked on its own. A fault in one of its paths is
    // that of a row, as BatchPaths shows.
    if (field->full_name() == "vorhalt.v1.SolveInterceptBatchRequest.paths") continue;
    if (field->message_type() == nullptr || field->message_type() == v1::Call::descriptor())
      continue;
    const auto locate_child = [&](Message* root) {
      Message* parent = locate(root);
      const auto& reflection = *parent->GetReflection();
      return field->is_repeated() ? reflection.MutableRepeatedMessage(parent, field, 0)
                                  : reflection.MutableMessage(parent, field);
    };
    VisitParts(*field->message_type(),
               absl::StrCat(prefix, field->name(), field->is_repeated() ? "[0]." : "."),
               locate_child, visit);
  }
}

// A fault in a vector, a rotation or a column may be named without its component or row.
std::string NameFor(const std::string& prefix, const FieldDescriptor& field) {
  const bool component = field.name().size() == 1;
  return component ? prefix.substr(0, prefix.size() - 1) : absl::StrCat(prefix, field.name());
}

// Returns false for a field that has no invalid value.
bool Spoil(Message* part, const FieldDescriptor* field) {
  const auto& reflection = *part->GetReflection();
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      field->is_repeated() ? reflection.SetRepeatedDouble(part, field, 0, kNan)
                           : reflection.SetDouble(part, field, kNan);
      return true;
    case FieldDescriptor::CPPTYPE_INT32:
      field->is_repeated() ? reflection.SetRepeatedInt32(part, field, 0, -7)
                           : reflection.SetInt32(part, field, -7);
      return true;
    case FieldDescriptor::CPPTYPE_ENUM:
      reflection.SetEnumValue(part, field, 99);
      return true;
    default:
      return false;
  }
}

template <typename Response, typename Request>
std::string ErrorOf(const Request& request) {
  Response response;
  const absl::Status status = wire::Answer(request, &response);
  if constexpr (std::is_same_v<Response, v1::SolveInterceptBatchResponse>) {
    if (status.ok()) return response.groups(0).error().message();
  }
  return std::string(status.message());
}

// The valid motion of a hit chance that has the part `prefix`, if it is one of them.
std::string MotionFor(const std::string& prefix) {
  if (prefix.starts_with("random_acceleration.")) return "random_acceleration { max_speed: 5 } ";
  if (prefix.starts_with("steady_turn.")) return "steady_turn { axis { y: 1 } } ";
  if (!prefix.starts_with("weighted_paths.")) return "";
  return "weighted_paths { paths { waypoints { x: 25 } speed: 3 } } ";
}

template <typename Request, typename Response>
void ExpectEveryFaultNamed(
    const std::function<std::string(const std::string& prefix, const std::string& world)>& text,
    const std::string& refused_part = "none") {
  const auto valid_for = [&](const std::string& prefix) {
    std::string shape = "sphere { center { y: -9 } radius: 1 }";
    if (absl::StrContains(prefix, ".box.")) shape = "box { center { y: -9 } rotation { w: 1 } }";
    if (absl::StrContains(prefix, ".capsule.")) shape = "capsule { start { y: -9 } end { y: -8 } }";
    if (absl::StrContains(prefix, ".height_field.")) {
      shape =
          "height_field { column_step { x: 1 } row_step { z: 1 } columns: 2 heights: [-1, -1, -1, "
          "-1] }";
    }
    return FromText<Request>(
        text(prefix, absl::StrCat("world { gravity { y: -9.81 } stepping { integrator: "
                                  "INTEGRATOR_PHYSX } air {} obstacles { ",
                                  shape, " } } ", MotionFor(prefix))));
  };
  const auto visit = [&](const std::string& prefix, const Locator& locate) {
    if (prefix == refused_part) return;
    const Request valid = valid_for(prefix);
    ASSERT_EQ(ErrorOf<Response>(valid), "") << prefix;
    Request request = valid;
    Message* part = locate(&request);
    const google::protobuf::Descriptor& type = *part->GetDescriptor();
    part->GetReflection()->MutableUnknownFields(part)->AddVarint(99, 1);
    EXPECT_THAT(ErrorOf<Response>(request), testing::StartsWith(prefix + "#99 is not a field"));
    for (int i = 0; i < type.field_count(); ++i) {
      request = valid;
      if (!Spoil(locate(&request), type.field(i))) continue;
      EXPECT_THAT(ErrorOf<Response>(request), testing::StartsWith(NameFor(prefix, *type.field(i))));
    }
  };
  VisitParts(
      *Request::descriptor(), "", [](Message* root) { return root; }, visit);
}

constexpr char kPath[] = "{ times: 1 positions: [21, 0, 0] accelerations: [0, 0, 0] } ";

// Every part of a projectile, each of which is valid only when it is whole.
constexpr char kWeapon[] = R"(weapon { muzzle_speed: 30 projectile {
    motor { acceleration: 1 } drag_curve { airspeeds: 1 factors: 1 } bounce {} fuse_time: 3
    blast_radius: 1 } } )";

// A path rules out some other fields, so it is there only when it has its turn.
std::string ShotFor(const std::string& prefix) {
  return absl::StrCat(kWeapon, "shooter { hull_orientation { w: 1 } } ",
                      "target { position { x: 20 } aim_points {} ",
                      prefix == "target.path." ? absl::StrCat("path ", kPath) : "", "} ");
}

TEST(EveryField, OfAnIntercept) {
  ExpectEveryFaultNamed<v1::SolveInterceptRequest, v1::SolveInterceptResponse>(
      [](const std::string& prefix, const std::string& world) { return world + ShotFor(prefix); });
}

TEST(EveryField, OfASimulation) {
  ExpectEveryFaultNamed<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>(
      [](const std::string& prefix, const std::string& world) {
        return world + ShotFor(prefix) + "direction { x: 1 }";
      });
}

TEST(EveryField, OfALob) {
  ExpectEveryFaultNamed<v1::SolveLobRequest, v1::SolveLobResponse>(
      [](const std::string& prefix, const std::string& world) {
        return world + absl::StrReplaceAll(ShotFor(prefix), {{"motor { acceleration: 1 }", ""}}) +
               "flight_time: 2";
      },
      "weapon.projectile.motor.");
}

TEST(EveryField, OfAHitChance) {
  ExpectEveryFaultNamed<v1::MaximizeHitChanceRequest, v1::MaximizeHitChanceResponse>(
      [](const std::string& prefix, const std::string& world) {
        return world + ShotFor(prefix) + "history { time: -1 } sample_count: 100";
      });
}

TEST(EveryField, OfABounce) {
  ExpectEveryFaultNamed<v1::SolveBounceRequest, v1::SolveBounceResponse>(
      [](const std::string& prefix, const std::string& world) { return world + ShotFor(prefix); });
}

TEST(EveryField, OfABatch) {
  ExpectEveryFaultNamed<v1::SolveInterceptBatchRequest, v1::SolveInterceptBatchResponse>(
      [](const std::string& /*prefix*/, const std::string& world) {
        return world + "groups { " + world + kWeapon + R"(
          shooter_positions: [0, 0, 0] shooter_velocities: [0, 0, 0]
          target_positions: [20, 0, 0] target_velocities: [0, 0, 0] target_accelerations: [0, 0, 0]
          charges: 1 fire_delays: 0 shooter_own_obstacles: -1 target_own_obstacles: -1
          hull_orientations: [0, 0, 0, 1] present_aims: [0, 0] target_paths: -1 target_turns: [0, 0, 0]
          target_aim_points {} shooter_accelerations: [0, 0, 0] hull_turns: [0, 0, 0]
          mount_offsets: [0, 0, 0] })";
      });
}

}  // namespace
}  // namespace vorhalt::test
