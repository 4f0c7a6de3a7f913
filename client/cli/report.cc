#include "client/cli/report.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <vector>

#include "client/cli/text.h"

namespace vorhalt::cli {
namespace {

std::string Degrees(const v1::Angles& angles) {
  return absl::StrCat("elevation ", Number(angles.elevation_degrees()), ", yaw ",
                      Number(angles.yaw_degrees()));
}

std::string WhatWasStruck(const v1::Impact& impact) {
  if (impact.has_obstacle()) return absl::StrCat("obstacle ", impact.obstacle());
  if (impact.has_level_obstacle()) return absl::StrCat("level obstacle ", impact.level_obstacle());
  if (!impact.has_level_mesh()) return "the ground";
  return absl::StrCat("level mesh ", impact.level_mesh(), ", triangle ", impact.triangle());
}

std::string Struck(const v1::Impact& impact) {
  return absl::StrCat(WhatWasStruck(impact), " at ", Vector(impact.point()), " after ",
                      Seconds(impact.time()), ", normal ", Vector(impact.normal()));
}

std::vector<Row> AimRows(const v1::Aim& aim, const char* arrival = "hit position") {
  std::vector<Row> rows = {{"direction", Vector(aim.direction(), kDirectionDecimals)},
                           {"angles", Degrees(aim.angles())}};
  if (Degrees(aim.hull_angles()) != Degrees(aim.angles())) {
    rows.push_back({"on the hull", Degrees(aim.hull_angles())});
  }
  rows.insert(rows.end(), {{"muzzle speed", Number(aim.muzzle_speed())},
                           {"launch time", Seconds(aim.launch_time())},
                           {"launch position", Vector(aim.launch_position())},
                           {"launch velocity", Vector(aim.launch_velocity())},
                           {"flight time", Seconds(aim.flight_time())},
                           {aim.has_blast_distance() ? "burst position" : arrival,
                            Vector(aim.hit_position())}});
  if (aim.has_blast_distance()) {
    rows.push_back({"blast distance", Number(aim.blast_distance())});
  }
  if (aim.has_aim_point()) rows.push_back({"aim point", absl::StrCat(aim.aim_point())});
  return rows;
}

std::string Bounces(const google::protobuf::RepeatedPtrField<v1::Impact>& bounces) {
  if (bounces.empty()) return "";
  std::vector<Row> rows = {{"time", "point", "normal", "off"}};
  for (const v1::Impact& bounce : bounces) {
    rows.push_back({Seconds(bounce.time()), Vector(bounce.point()), Vector(bounce.normal()),
                    WhatWasStruck(bounce)});
  }
  return "\nBounces\n" + Table(rows);
}

std::string Reason(const v1::RuledOutAim& entry) {
  if (entry.hindrance() == v1::HINDRANCE_OWN_BLAST) {
    return absl::StrCat("its own blast, from ", Vector(entry.aim().hit_position()));
  }
  return entry.has_impact() ? Struck(entry.impact()) : Words(entry.hindrance());
}

std::string RuledOut(const google::protobuf::RepeatedPtrField<v1::RuledOutAim>& aims) {
  if (aims.empty()) return "";
  std::vector<Row> rows = {{"elevation", "yaw", "flight time", "by"}};
  for (const v1::RuledOutAim& entry : aims) {
    const v1::Angles& angles = entry.aim().angles();
    rows.push_back({Number(angles.elevation_degrees()), Number(angles.yaw_degrees()),
                    Seconds(entry.aim().flight_time()), Reason(entry)});
  }
  return "\nRuled out\n" + Table(rows);
}

std::string NearMiss(const v1::SolveInterceptResponse::NearMiss& miss) {
  std::vector<Row> rows = AimRows(miss.aim(), "closest position");
  rows.insert(rows.begin(), {{"misses by", Number(miss.distance())},
                             {"speed needed", miss.has_required_muzzle_speed()
                                                  ? Number(miss.required_muzzle_speed())
                                                  : "none was found"}});
  return "\nNear miss\n" + Table(rows);
}

std::string Moment(const v1::FlightState& state) {
  return absl::StrCat(Vector(state.position()), " after ", Seconds(state.time()));
}

}  // namespace

std::string Report(const v1::SolveInterceptResponse& response) {
  std::string text = absl::StrCat("Outcome: ", Words(response.outcome()), "\n");
  const int count = response.aims_size();
  for (int i = 0; i < count; ++i) {
    absl::StrAppend(&text, "\nAim", count > 1 ? absl::StrCat(" ", i + 1, " of ", count) : "", "\n",
                    Table(AimRows(response.aims(i))));
  }
  if (response.incomplete()) text += "\nThe work limit ran out, so there may be more aims.\n";
  if (response.has_near_miss()) text += NearMiss(response.near_miss());
  return text + RuledOut(response.ruled_out());
}

std::string Report(const v1::SimulateTrajectoryResponse& response) {
  std::vector<Row> summary = {{"end", Moment(response.end())}, {"apex", Moment(response.apex())}};
  if (response.has_impact()) summary.push_back({"strikes", Struck(response.impact())});
  if (response.has_closest_approach()) {
    const v1::ClosestApproach& approach = response.closest_approach();
    std::string distance = Number(approach.distance());
    const bool by_a_hair = distance == "0" && response.ended_by() != v1::FLIGHT_END_TARGET;
    if (by_a_hair) distance = absl::StrFormat("%.1e", approach.distance());
    summary.push_back({"closest approach", absl::StrCat(distance, " from the target's centre, at ",
                                                        Moment(approach.projectile()))});
    if (by_a_hair) {
      summary.push_back({"", "A rounded aim hits only a target that has a --target_radius."});
    }
  }
  std::vector<Row> samples = {{"time", "x", "y", "z", "vx", "vy", "vz"}};
  for (const v1::FlightState& sample : response.samples()) {
    const v1::Vec3& p = sample.position();
    const v1::Vec3& v = sample.velocity();
    samples.push_back({Fixed(sample.time()), Fixed(p.x()), Fixed(p.y()), Fixed(p.z()), Fixed(v.x()),
                       Fixed(v.y()), Fixed(v.z())});
  }
  return absl::StrCat("Ended by: ", Words(response.ended_by()), "\n", Table(summary),
                      Bounces(response.bounces()), "\nSamples\n", Table(samples, /*figures=*/true));
}

std::string Report(const v1::SolveLobResponse& response) {
  const bool too_far = response.outcome() == v1::OUTCOME_OUT_OF_REACH;
  return absl::StrCat("Outcome: ", Words(response.outcome()), "\n",
                      too_far ? "No throw of this shape has a muzzle speed up to " +
                                    Number(response.max_muzzle_speed()) + ".\n"
                              : "",
                      response.has_aim() ? "\nAim\n" + Table(AimRows(response.aim())) : "",
                      RuledOut(response.ruled_out()));
}

std::string Report(const v1::SolveBounceResponse& response) {
  std::string text = absl::StrCat("Outcome: ", Words(response.outcome()), "\n");
  if (response.has_aim()) {
    absl::StrAppend(&text, Table({{"hit chance", Number(response.hit_chance())}}), "\nAim\n",
                    Table(AimRows(response.aim())), Bounces(response.bounces()));
  }
  if (response.outcome() == v1::OUTCOME_UNDECIDED) {
    text += "The search found no throw that hits, but there may be one.\n";
  }
  if (!response.has_closest()) return text;
  std::vector<Row> rows = AimRows(response.closest(), "closest position");
  rows.insert(rows.begin(), {"misses by", Number(response.closest_distance())});
  return absl::StrCat(text, "\nClosest throw\n", Table(rows));
}

std::string Report(const v1::MaximizeHitChanceResponse& response) {
  std::string text = absl::StrCat("Outcome: ", Words(response.outcome()), "\n");
  if (!response.has_aim()) return text;
  std::vector<Row> rows = {{"hit chance", Number(response.hit_chance())},
                           {"standard error", Number(response.standard_error())},
                           {"with a plain lead", Number(response.intercept_hit_chance())},
                           {"motion", Words(response.motion_basis())}};
  const bool errs = response.aim_error_degrees() > 0;
  if (errs) {
    rows.insert(rows.end(), {{"aim error", Number(response.aim_error_degrees()) + " degrees"},
                             {"with the best aim", Number(response.best_hit_chance())}});
  }
  absl::StrAppend(&text, Table(rows), "\nAim\n", Table(AimRows(response.aim())));
  return errs ? absl::StrCat(text, "\nBest aim\n", Table(AimRows(response.best_aim()))) : text;
}

std::string Report(const grpc::health::v1::HealthCheckResponse& response) {
  return grpc::health::v1::HealthCheckResponse::ServingStatus_Name(response.status()) + "\n";
}

}  // namespace vorhalt::cli
