#include "server/cost.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>

#include "proto/wire/answer_batch.h"
#include "vorhalt/limits.h"

namespace vorhalt::server {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::internal::WireFormatLite;
using std::chrono::nanoseconds;
using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

// About what handing work to a worker and back would add to its latency under load.
constexpr nanoseconds kMaxSmallTime = 500us;
// Reading and checking a weapon and its world.
constexpr nanoseconds kSetupTime = 1us;

bool HasLimits(const v1::Weapon& weapon) {
  return weapon.has_min_elevation_degrees() || weapon.has_max_elevation_degrees() ||
         weapon.has_min_yaw_degrees() || weapon.has_max_yaw_degrees();
}

// One row of a batch.
nanoseconds ShotTime(const v1::World& world, const v1::Weapon& weapon) {
  nanoseconds time = 40ns;
  if (weapon.projectile().drag_factor() != 0) {
    time = world.has_stepping() ? 5us : 1500ns;
  } else if (world.has_stepping() || weapon.projectile().linear_damping() != 0) {
    time = 150ns;
  }
  if (!world.obstacles().empty()) {
    time = 2 * time + 3us;
  } else if (world.has_ground_height() || HasLimits(weapon)) {
    time = 2 * time + 400ns;
  }
  return wire::HasTurnRate(weapon) ? 8 * time : time;
}

// Checking and indexing.
nanoseconds WorldTime(const v1::World& world) {
  nanoseconds time = {};
  for (const v1::Obstacle& obstacle : world.obstacles()) {
    time += 500ns + 10ns * obstacle.height_field().heights_size();
  }
  return time;
}

// A single call that takes as long as `shots` rows of a batch.
template <typename Request>
Cost CostOfShots(const Request& request, int shots) {
  return {
      kSetupTime + WorldTime(request.world()) + shots * ShotTime(request.world(), request.weapon()),
      wire::HasClosedForm(request.world(), request.weapon())};
}

std::int64_t SamplesOf(const v1::SimulateTrajectoryRequest& request) {
  double samples = kDefaultSamples;
  if (request.has_sample_count()) samples = request.sample_count();
  if (request.has_sample_interval()) {
    const v1::Projectile& projectile = request.weapon().projectile();
    samples =
        (projectile.has_max_flight_time() ? projectile.max_flight_time() : kDefaultMaxFlightTime) /
        request.sample_interval();
  }
  // Anything else is refused at no cost.
  return samples >= 0 && samples <= kMaxSamples + 1 ? static_cast<std::int64_t>(samples) : 0;
}

// Adds to `size` what the fields up to the stream's limit take beyond their bytes on the wire.
bool AddOverhead(google::protobuf::io::CodedInputStream& input, const Descriptor& type,
                 std::int64_t limit, std::int64_t& size) {
  // A string, with its entry in a vector that doubles.
  constexpr int kUnknownFieldBytes = 64;
  size += 32 + 12 * type.field_count();
  while (const std::uint32_t tag = input.ReadTag()) {
    if (size > limit) return false;
    const FieldDescriptor* field = type.FindFieldByNumber(WireFormatLite::GetTagFieldNumber(tag));
    const WireFormatLite::WireType sent_as = WireFormatLite::GetTagWireType(tag);
    const bool delimited = sent_as == WireFormatLite::WIRETYPE_LENGTH_DELIMITED;
    if (field != nullptr && field->message_type() != nullptr && delimited) {
      int length = 0;
      if (!input.ReadVarintSizeAsInt(&length)) return false;
      const auto outer = input.PushLimit(length);
      if (!AddOverhead(input, *field->message_type(), limit, size)) return false;
      input.PopLimit(outer);
      continue;
    }
    const int start = input.CurrentPosition();
    if (!WireFormatLite::SkipField(&input, tag)) return false;
    const std::int64_t length = input.CurrentPosition() - start;
    const bool known =
        field != nullptr && ((delimited && field->is_repeated()) ||
                             sent_as == WireFormatLite::WireTypeForFieldType(
                                            static_cast<WireFormatLite::FieldType>(field->type())));
    if (!known) {
      // A group may hold a further field in every second byte.
      size += kUnknownFieldBytes * (sent_as == WireFormatLite::WIRETYPE_START_GROUP ? length : 1);
    } else if (field->is_repeated() && field->type() != FieldDescriptor::TYPE_DOUBLE) {
      // Each byte may be a whole int, in an array that doubles.
      size += 8 * length;
    } else if (field->is_repeated() && !delimited) {
      size += 2 * length;
    }
  }
  return true;
}

}  // namespace

Cost CostOf(const v1::SolveInterceptRequest& request) { return CostOfShots(request, 4); }

Cost CostOf(const v1::SimulateTrajectoryRequest& request) {
  const std::int64_t samples = SamplesOf(request);
  Cost cost = CostOfShots(request, 4);
  cost.time += samples * 500ns;
  cost.surely_small &= cost.time <= kMaxSmallTime / 4;
  // In the core's form, as a message, and serialized.
  cost.bytes = samples * 300;
  return cost;
}

Cost CostOf(const v1::SolveLobRequest& request) {
  // Any other shape is a search over the flight times.
  Cost cost = CostOfShots(request, request.has_flight_time() ? 20 : 1000);
  cost.surely_small &= !request.has_least_speed();
  return cost;
}

Cost CostOf(const v1::MaximizeHitChanceRequest& request) {
  const std::int64_t samples = request.has_sample_count()
                                   ? std::clamp(request.sample_count(), 0, kMaxChanceSamples)
                                   : kDefaultChanceSamples;
  return {.time = CostOfShots(request, 100).time + 1ms + (samples + request.history_size()) * 500ns,
          .bytes = samples * 100};
}

Cost CostOf(const v1::SolveInterceptBatchRequest& request) {
  Cost cost = {.time = WorldTime(request.world()),
               .surely_small = request.world().obstacles().empty()};
  std::int64_t all_rows = 0;
  for (const v1::ShotGroup& group : request.groups()) {
    const v1::World& world = wire::WorldOf(group, request);
    const std::int64_t rows = group.target_positions_size() / 3;
    all_rows += rows;
    cost.time += kSetupTime + WorldTime(group.world()) + rows * ShotTime(world, group.weapon());
    cost.surely_small &= wire::HasClosedForm(world, group.weapon());
    cost.bytes += 300 + rows * (group.include_launch_state() ? 96 : 48);
  }
  // These are refused before any work, and must not be mistaken for overload.
  if (all_rows > kMaxRows || request.groups_size() > kMaxGroups) return {.surely_small = true};
  cost.surely_small &= cost.time <= kMaxSmallTime;
  return cost;
}

std::int64_t ParsedSize(std::string_view bytes, const Descriptor& type, std::int64_t limit) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  std::int64_t size = std::ssize(bytes);
  AddOverhead(input, type, limit, size);
  return size;
}

}  // namespace vorhalt::server
