#include "aim/front.h"

#include <algorithm>
#include <cmath>

#include "math/elementary.h"

namespace vorhalt::internal {
namespace {

double StepLeft(const FlightModel& model, double time) {
  return model.rule && time > 0 ? model.rule->step - ClockAt(*model.rule, time).rest : 0;
}

// The first h at which |position + velocity h| + push h^2 / 2 may reach radius + growth h. Squared,
// the right side less the push is a quartic, whose last two terms are bounded up to a trial limit.
double FirstExit(const Enclosure& e, double growth, double push, double depth, double longest) {
  const double radius = e.radius;
  if (push > 0 || growth < 0) {
    longest = std::min(longest, Parabola{radius, growth, -push / 2}.FirstFall());
  }
  const Parabola room = {depth * (2 * radius - depth),
                         2 * (radius * growth - Dot(e.position, e.velocity)),
                         growth * growth - Dot(e.velocity, e.velocity) - radius * push};
  double best = 0;
  for (int trial = 0; trial < 4 && longest > best; ++trial) {
    const double lost = std::clamp(push * longest / 2, 0.0, std::max(growth, 0.0));
    const Parabola bound = {room.value, room.slope, room.bend - lost * (2 * growth - lost)};
    best = std::max(best, std::min(longest, bound.FirstFall()));
    longest = std::max(longest / 16, std::sqrt(best * longest));
  }
  return best;
}

Enclosure EnclosureOf(const FlightModel& model, const Engagement& engagement,
                      const Sighting& sighting) {
  const Response& response = sighting.response;
  const Vec3 drift =
      engagement.inherited * response.glide_rate + model.gravity * response.fall_rate;
  const Vec3 pull = model.Acceleration(drift);
  const double growth = engagement.speed * response.glide_rate;
  const double braking = model.braking();
  const double own = Length(engagement.target.acceleration);
  const double now = Length(engagement.target.acceleration - pull);
  // Damping wears the centre's acceleration down to nothing.
  return {.position = sighting.position,
          .velocity = sighting.velocity,
          .radius = engagement.barrel + engagement.speed * response.glide,
          .growth = growth,
          .target_push = own,
          .push = braking > 0 ? std::max(own, now) + braking * growth : now,
          .force = Length(model.gravity) + braking * (Length(drift) + growth)};
}

}  // namespace

Face FaceOf(const FlightModel& model, const Motion& target, const Vec3& normal,
            const Vec3& velocity, double time) {
  const Parabola flees = target.Along(normal);
  const Parabola advance = model.MostAdvance(normal, velocity);
  return {.lead = {0, flees.slope - advance.slope, flees.bend - advance.bend},
          .lead_in_step = {0, flees.slope - Dot(normal, velocity), flees.bend},
          .step_left = StepLeft(model, time)};
}

double SafeStepOutside(const Face& face, double lead) {
  const auto step = [&](double value, double dent_bend) {
    const Parabola bent = {value, face.lead.slope,
                           face.lead.bend - dent_bend - face.overtaking_bend};
    if (face.overtaking_bend == 0) return bent.FirstFall();
    const Parabola sloped = {value, face.lead.slope - face.overtaking_slope,
                             face.lead.bend - dent_bend};
    return std::max(bent.FirstFall(), sloped.FirstFall());
  };
  double safe = step(lead, face.dent_bend);
  if (face.dent_bend > 0 && lead > face.dent_depth) {
    safe = std::max(safe, step(lead - face.dent_depth, 0));
  }
  if (safe >= face.step_left) return safe;
  const Parabola in_step = {lead, face.lead_in_step.slope,
                            face.lead_in_step.bend - face.dent_bend - face.overtaking_bend};
  return std::max(safe, std::min(face.step_left, in_step.FirstFall()));
}

double SafeStepInside(const FlightModel& model, const Enclosure& enclosure, double depth,
                      double time) {
  const double jump = model.rule ? enclosure.force * model.rule->cycle_time() : 0;
  const double safe =
      FirstExit(enclosure, enclosure.growth - jump, enclosure.push, depth, 2 * model.max_time);
  const double step_left = StepLeft(model, time);
  if (safe >= step_left) return safe;
  return std::max(safe,
                  FirstExit(enclosure, enclosure.growth, enclosure.target_push, depth, step_left));
}

Sighting Sight(const FlightModel& model, const Engagement& engagement, double time) {
  const Response response = time > 0 ? ResponseAt(model, time) : Response{};
  const Vec3& inherited = engagement.inherited;
  return {engagement.target.PositionAt(time) - inherited * response.glide -
              model.gravity * response.fall,
          engagement.target.VelocityAt(time) - inherited * response.glide_rate -
              model.gravity * response.fall_rate,
          response};
}

// With z = drag u glide, such a shot glides log(1 + z) / z as far as one without drag.
Sighting Estimate(const FlightModel& model, const Engagement& engagement, double time) {
  Sighting sighting = Sight(model, engagement, time);
  if (model.drag == 0) return sighting;
  const Vec3 in_air = engagement.inherited - model.wind;
  const double airspeed = Length(Unit(sighting.position) * engagement.speed + in_air);
  Response& response = sighting.response;
  const double z = std::max(model.drag * airspeed * response.glide, 1e-6);
  const double share = Log(1 + z) / z;
  response.glide *= share;
  response.fall *= 0.5 + (1 - share) / z;
  sighting.position = engagement.target.PositionAt(time) - model.wind * time -
                      in_air * response.glide - model.gravity_in_air() * response.fall;
  return sighting;
}

Reading ReadSphere(const FlightModel& model, const Engagement& engagement, const Inquiry& inquiry) {
  const auto radius_of = [&](const Sighting& sighting) {
    return engagement.barrel + engagement.speed * sighting.response.glide;
  };
  const auto read = [&](const Sighting& sighting, double time) {
    const double distance = Length(sighting.position);
    const Vec3 direction = distance > kTiny ? sighting.position / distance : Vec3{0, 1, 0};
    return Reading{.time = time,
                   .gap = distance - radius_of(sighting),
                   .gap_rate = Dot(direction, sighting.velocity) -
                               engagement.speed * sighting.response.glide_rate,
                   .direction = direction};
  };
  Sighting sighting = Sight(model, engagement, inquiry.time);
  Reading reading = read(sighting, inquiry.time);
  const Vec3 launch_velocity = reading.direction * engagement.speed + engagement.inherited;
  const Vec3 flown =
      launch_velocity * sighting.response.glide + model.gravity * sighting.response.fall;
  const double tolerance =
      inquiry.time > 0 ? kSphereTolerance * Length(flown) + 1e-13 * radius_of(sighting) : 0;

  const bool on_front = inquiry.time > 0 && std::abs(reading.gap) <= tolerance;
  if (on_front && std::abs(reading.gap) < inquiry.leeway * std::abs(reading.gap_rate)) {
    const double time = std::min(inquiry.time - reading.gap / reading.gap_rate, model.max_time);
    const Sighting better = Sight(model, engagement, time);
    const Reading closer = read(better, time);
    if (std::abs(closer.gap) < std::abs(reading.gap) / 16) {
      sighting = better;
      reading = closer;
    }
  }
  reading.tolerance = tolerance;

  const bool outside = on_front ? reading.gap_rate > 0 : reading.gap > 0 || inquiry.time == 0;
  if (outside) {
    const Vec3 velocity = launch_velocity * sighting.response.glide_rate +
                          model.gravity * sighting.response.fall_rate;
    const Face face = FaceOf(model, engagement.target.From(reading.time), reading.direction,
                             velocity, reading.time);
    const double gap = std::max(reading.gap, 1e-16 * engagement.barrel);
    reading.safe_step = SafeStepOutside(face, on_front ? tolerance : SpareLead(gap, inquiry));
  } else {
    reading.safe_step = SafeStepInside(model, EnclosureOf(model, engagement, sighting),
                                       on_front ? tolerance : -reading.gap, reading.time);
  }
  reading.place = outside ? Reading::Place::kOutside : Reading::Place::kInside;
  if (on_front) reading.place = Reading::Place::kOnFront;
  return reading;
}

double SphereLasts(const FlightModel& model, const Engagement& engagement) {
  return model.drag > 0 ? 0 : model.TimeBelowCap(engagement.speed + Length(engagement.inherited));
}

}  // namespace vorhalt::internal
