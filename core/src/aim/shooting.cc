// Outside the front, trials are fired at full speed and steered to the point of the front that is
// nearest the target. The speed that would hit grows exponentially with distance there, and is
// never asked for. Inside, Newton's method follows the lesser muzzle velocity that hits at each
// time, and the target leaves when that reaches the weapon's speed.
#include "aim/shooting.h"

#include <algorithm>
#include <cmath>

namespace vorhalt::internal {

// The front about a full-speed trial, to first order in a turn of the muzzle velocity.
class Front::Tangent {
 public:
  Tangent(const Matrix& spread, const Vec3& direction, double speed)
      : axes_(AxesAbout(direction)),
        first_(spread.Times(axes_.x)),
        second_(spread.Times(axes_.y)),
        speed_(speed) {
    const Vec3 area = Cross(first_, second_);
    const double size = Length(area) + kTiny;
    normal_ = area / size;
    scale_ = std::sqrt(size);
    roundness_ = std::max(scale_, Dot(normal_, spread.Times(direction))) / speed;
  }

  const Vec3& direction() const { return axes_.z; }
  const Vec3& normal() const { return normal_; }
  // How far the end moves for each unit of sideways muzzle velocity.
  double scale() const { return scale_; }

  // The sideways muzzle velocity that brings the end nearest to `miss`. The front curves away from
  // a target that is `gap` ahead of it, so a distant one asks for less.
  Vec3 TurnToward(const Vec3& miss, double gap) const {
    const double stiffness = std::max(gap, 0.0) * roundness_;
    const double a = Dot(first_, first_) + stiffness;
    const double b = Dot(first_, second_);
    const double c = Dot(second_, second_) + stiffness;
    const double p = Dot(first_, miss);
    const double q = Dot(second_, miss);
    return (axes_.x * (c * p - b * q) + axes_.y * (a * q - b * p)) / (a * c - b * b + kTiny);
  }

  Vec3 Turned(const Vec3& turn) const { return Unit(axes_.z * speed_ + turn); }

 private:
  Matrix axes_;
  Vec3 first_;
  Vec3 second_;
  double speed_;
  Vec3 normal_;
  double scale_;
  double roundness_;
};

namespace {

// A change of the muzzle velocity, cut to the range in which a trial says anything about it.
Vec3 Trusted(const Vec3& change, double nonlinearity) {
  return change / std::max(1.0, Length(change) * nonlinearity / 0.7);
}

// The dent that is allowed for where the cap has acted.
constexpr double kCapDent = 0.1;

bool MayReachCap(const FlightModel& model, const Engagement& engagement) {
  if (model.cap() == 0) return false;
  const double airspeed = engagement.speed + Length(engagement.inherited - model.wind);
  return model.drag == 0 ||
         std::max(airspeed, model.terminal_airspeed) + Length(model.wind) > 0.9 * model.cap();
}

}  // namespace

Probe* Front::Prepare(double time, bool hasty) {
  if (time <= sphere_lasts_) return nullptr;
  if (time == latest_.time) {
    AimFrom(Trial(latest_), time);
  } else if (sure_.time > 0) {
    AimFrom(sure_, time);
  } else if (suggested_ && latest_.time == 0) {
    latest_.full_speed = true;
    latest_.muzzle_velocity = *suggested_ * engagement_->speed;
  } else {
    const Sighting sighting = Estimate(*model_, *engagement_, time);
    const double radius = engagement_->barrel + engagement_->speed * sighting.response.glide;
    const double share = Length(sighting.position) / radius;
    latest_.full_speed = model_->drag > 0 || share > 0.9;
    latest_.muzzle_velocity =
        Unit(sighting.position) * (engagement_->speed * (latest_.full_speed ? 1 : share));
  }
  probe_.rough = hasty && !model_->rule && latest_.time > 0 && time > 1.04 * latest_.time;
  latest_.time = time;
  probe_.time = time;
  probe_.launch_velocity = latest_.muzzle_velocity + engagement_->inherited;
  return &probe_;
}

// Carries `known` on to `time`, with an acceleration that drag wears down, and corrects its miss.
void Front::AimFrom(const Trial& known, double time) {
  const double speed = engagement_->speed;
  const double h = time - known.time;
  const double wear =
      (model_->braking() + 1.5 * model_->drag * Length(known.velocity - model_->wind)) *
      std::abs(h);
  const Vec3 miss = known.miss + engagement_->target.PositionAt(time) -
                    engagement_->target.PositionAt(known.time) -
                    (known.velocity + known.acceleration * (h / (2 + wear * 2 / 3))) * h;
  const Matrix spread = h < 0 ? Matrix{{}, {}, {}}.Plus(known.spread, time / known.time)
                              : known.spread.Plus(known.spread_rate, h / (1 + wear / 2));
  // Within these shares of `range` below the front, a trial is still fired at full speed.
  const double range = speed / std::max(1.0, speed * known.nonlinearity);
  if (known.full_speed) {
    const Tangent tangent(spread, known.muzzle_velocity / speed, speed);
    const double gap = Dot(tangent.normal(), miss);
    if (gap > -0.02 * range * tangent.scale()) {
      const Vec3 turn = Trusted(tangent.TurnToward(miss, gap), known.nonlinearity);
      latest_.muzzle_velocity = tangent.Turned(turn) * speed;
      latest_.full_speed = true;
      return;
    }
  }
  const Vec3 change = InverseOf(known, spread).TransposedTimes(miss);
  const Vec3& inherited = engagement_->inherited;
  const double cap = model_->cap() > 0 ? model_->cap() : kInfinity;
  Vec3 next = known.muzzle_velocity;
  if (Length(next + inherited) > cap) next = Unit(next + inherited) * cap - inherited;
  next = next + Trusted(change, known.nonlinearity);

  const bool at_cap = Length(next + inherited) > cap - 0.005 * range;
  latest_.full_speed = at_cap || !(Length(next) < speed - 0.005 * range);
  if (at_cap) {
    // All launches along one line that are above the cap fly alike, so take the full-speed one.
    const Vec3 line = Unit(next + inherited);
    const double aside = Length(Across(inherited, line));
    const double forward = std::sqrt(std::max(0.0, speed * speed - aside * aside));
    next = line * (Dot(inherited, line) + forward) - inherited;
  }
  latest_.muzzle_velocity = latest_.full_speed ? Unit(next) * speed : next;
}

// Its TransposedTimes turns a miss into a change of the muzzle velocity. Where the cap has taken
// away the effect of the speed, the front is given the depth of a sphere's.
Matrix Front::InverseOf(const Trial& trial, Matrix spread) const {
  if (trial.capped && trial.full_speed) {
    const Vec3 d = trial.muzzle_velocity / engagement_->speed;
    const Tangent tangent(spread, d, engagement_->speed);
    const Vec3 mend = tangent.normal() * tangent.scale() - spread.Times(d);
    spread = spread.Plus({mend * d.x, mend * d.y, mend * d.z}, 1);
  }
  return Invertible(spread).InverseTransposed();
}

Reading Front::Read(const Inquiry& inquiry) {
  if (inquiry.time <= sphere_lasts_) {
    Reading reading = ReadSphere(*model_, *engagement_, inquiry);
    // From inside, a sphere's safe step knows nothing of the cap.
    if (model_->rule && (reading.place == Reading::Place::kInside ||
                         (reading.place == Reading::Place::kOnFront && reading.gap_rate <= 0))) {
      reading.safe_step =
          std::min(reading.safe_step, sphere_lasts_ - reading.time + model_->rule->step);
    }
    return reading;
  }
  work_ += probe_.work;
  Reading reading = {.time = inquiry.time, .tolerance = kProbeTolerance * probe_.reach};
  if (probe_.work > kMaxProbeWork) return reading;

  const double speed = engagement_->speed;
  const double barrel_time = engagement_->barrel / speed;
  const Motion target = engagement_->target.From(inquiry.time);
  Trial& trial = latest_;
  trial.miss = target.position - probe_.position - trial.muzzle_velocity * barrel_time;
  trial.velocity = probe_.velocity;
  trial.acceleration = model_->Acceleration(probe_.velocity);
  if (probe_.capped && Length(trial.velocity) > 0.999 * model_->cap()) {
    trial.acceleration = Across(trial.acceleration, Unit(trial.velocity));
  }
  trial.spread = probe_.spread.Plus({}, barrel_time);
  trial.spread_rate = probe_.spread_rate;
  trial.capped = probe_.capped;
  trial.nonlinearity = Nonlinearity(*model_, probe_);
  if (trial.capped && !trial.full_speed) {
    // The effect of the speed fades as the launch nears the cap.
    const double faded = std::max(0.0, 1 - Roundness(probe_.spread));
    trial.nonlinearity += faded / (1.1 * model_->cap() - Length(probe_.launch_velocity));
  }

  if (trial.full_speed) {
    const Tangent tangent(trial.spread, trial.muzzle_velocity / speed, speed);
    reading.gap = Dot(tangent.normal(), trial.miss);
    reading.gap_rate = Dot(tangent.normal(), target.velocity - trial.velocity);
    reading.direction = tangent.direction();
    if (Settle(tangent, inquiry, reading)) {
      reading.place = Reading::Place::kOnFront;
      if (reading.gap_rate > 0) {
        reading.safe_step = SafeStepOutside(FaceAt(tangent), reading.tolerance);
      }
    } else if (reading.gap > 0) {
      const Face face = FaceAt(tangent);
      const double turn = Length(tangent.TurnToward(trial.miss, reading.gap));
      const double doubt =
          std::min(face.dent_depth, Square(turn) * face.dent_depth / Square(speed) * 4);
      reading.direction_error = turn / speed;
      if (reading.gap > 2 * doubt + reading.tolerance / 2) {
        reading.place = Reading::Place::kOutside;
        reading.safe_step = SafeStepOutside(face, SpareLead(reading.gap - doubt, inquiry));
      }
    }
  }
  const bool entering = reading.place == Reading::Place::kOnFront && reading.gap_rate <= 0;
  if (entering || (reading.place == Reading::Place::kUnsure && reading.gap <= 0)) {
    ReadFromInside(reading);
  }
  if (probe_.rough && (reading.place == Reading::Place::kOnFront ||
                       std::abs(reading.gap) < 30 * kRoughProbe * probe_.reach)) {
    reading.place = Reading::Place::kUnsure;
  }
  if (reading.place != Reading::Place::kUnsure) sure_ = trial;
  return reading;
}

// Says whether the trial, or one Newton step from it, hits. The step needs no further flight where
// all that it neglects is well below the tolerance.
bool Front::Settle(const Tangent& tangent, const Inquiry& inquiry, Reading& reading) const {
  const Trial& trial = latest_;
  const double miss = Length(trial.miss);
  const bool hits = miss <= reading.tolerance;
  if (probe_.capped || !(std::abs(reading.gap) < inquiry.leeway * std::abs(reading.gap_rate))) {
    return hits;
  }
  const double wait = -reading.gap / reading.gap_rate;
  const double time = trial.time + wait;
  const Motion& target = engagement_->target;
  double lag = std::abs(wait) / 2;
  if (model_->rule &&
      ClockAt(*model_->rule, time).steps != ClockAt(*model_->rule, trial.time).steps) {
    lag += model_->rule->cycle_time();
  }
  const double push = Length(target.acceleration) + Length(model_->gravity) +
                      Length(trial.acceleration - model_->gravity);
  const double allowed = hits ? miss / 4 : reading.tolerance / 4;
  double neglected = push * std::abs(wait) * lag;
  if (time > model_->max_time || neglected > allowed) return hits;

  const Vec3 closing = target.VelocityAt(trial.time) - trial.velocity;
  const Vec3 turn = tangent.TurnToward(trial.miss + closing * wait, 0);
  neglected +=
      Length(trial.spread_rate.Times(turn)) * std::abs(wait) +
      tangent.scale() * Dot(turn, turn) * (1 / engagement_->speed + 2 * trial.nonlinearity);
  if (!(neglected <= allowed)) return hits;
  reading.time = time;
  reading.direction = tangent.Turned(turn);
  return true;
}

// The nearest shot is the farthest along the normal, so its neighbours are behind it by the square
// of their turn, and may gain on it in proportion to their turn. Both bounds on that are doubled.
// A wind can dent the front, on the side where the shots are slowest through the air, if the drag
// bends it more there than its own roundness makes up for. A cap creases it between the shots that
// it clips in one step and those that it clips in the next.
Face Front::FaceAt(const Tangent& tangent) const {
  const Trial& trial = latest_;
  const double speed = engagement_->speed;
  const Motion target = engagement_->target.From(trial.time);
  Face face = FaceOf(*model_, target, tangent.normal(), trial.velocity, trial.time);
  const Vec3 gain = trial.spread_rate.TransposedTimes(tangent.normal());
  const Vec3 sideways_gain = Across(gain, tangent.direction());
  face.overtaking_bend = 2 * Dot(sideways_gain, sideways_gain) * speed / tangent.scale();
  face.overtaking_slope = 2 * speed * (Length(gain) - Dot(gain, tangent.direction()));

  const double offset = Length(engagement_->inherited - model_->wind);
  const double bending = DragNonlinearity(*model_, std::abs(offset - speed), trial.time);
  const double dent =
      std::max(0.0, bending * std::min(speed, 2 * offset) - Roundness(trial.spread) / 2) +
      (trial.capped ? kCapDent : 0);
  const double size = tangent.scale() * speed;
  const Vec3 sliding = Across(target.velocity - trial.velocity, tangent.normal());
  face.dent_bend = dent * Dot(sliding, sliding) / size;
  face.dent_depth = std::min(dent, 1.0) * size / 2;
  return face;
}

// In terms of the muzzle velocity u that hits, the front is the sphere |u| = speed. Multiplied by
// the front's mean growth, u moves much as the target does in vacuum.
void Front::ReadFromInside(Reading& reading) const {
  const Trial& trial = latest_;
  const double speed = engagement_->speed;
  const Motion target = engagement_->target.From(trial.time);
  const Matrix inverse = InverseOf(trial, trial.spread);
  const auto undo = [&](const Vec3& v) { return inverse.TransposedTimes(v); };
  const bool on_front = reading.place == Reading::Place::kOnFront;
  const Vec3 change = on_front ? Vec3{} : undo(trial.miss);
  const Vec3 needed = trial.muzzle_velocity + change;
  const Vec3 drift = undo(target.velocity - trial.velocity);
  const Vec3 outward = Unit(needed);
  // Muzzle speed for each unit of gap.
  const double exchange = Length(inverse.Times(outward));

  // No launch gets past the cap either, which is a second sphere.
  const bool below_cap = model_->cap() > 0 && !trial.full_speed;
  const Vec3 launch = needed + engagement_->inherited;
  const double cap_spare = below_cap ? model_->cap() - Length(launch) : kInfinity;
  // A cap that clips the shot's fall can take all effect from a faster launch, which this trial's
  // derivatives do not show. Only a trial that almost hits proves anything then.
  const double doubt = Dot(change, change) * trial.nonlinearity +
                       (below_cap && MayReachCap(*model_, *engagement_) ? 2 * Length(change) : 0);
  double depth = reading.tolerance * exchange;
  if (!on_front) {
    const double spare = speed - Length(needed);
    const bool sure = std::min(spare, cap_spare) > 2 * doubt + depth / 4;
    if (!sure || Length(change) * trial.nonlinearity > 0.5) return;
    depth = spare - doubt;
    reading.place = Reading::Place::kInside;
    reading.gap = -spare / exchange;
    reading.gap_rate = Dot(outward, drift) / exchange;
  }

  const Matrix& rate = trial.spread_rate;
  const double growth = (undo(rate.x).x + undo(rate.y).y + undo(rate.z).z) / 3;
  const double own = Length(undo(target.acceleration)) +
                     2 * Length(drift * growth - undo(rate.Times(drift))) +
                     Dot(drift, drift) * trial.nonlinearity;
  // Other shots than this one fly at up to twice speed * growth more, and are slowed differently.
  const double slowing = model_->braking() + model_->drag * Length(trial.velocity - model_->wind);
  const double pull = Length(undo(trial.acceleration)) + 2 * slowing * speed * std::abs(growth);
  Enclosure enclosure = {.position = needed,
                         .velocity = drift + needed * growth,
                         .radius = speed,
                         .growth = speed * growth,
                         .target_push = own,
                         .push = own + pull,
                         .force = model_->rule && model_->rule->cycle_steps > 1
                                      ? pull + Length(undo(model_->gravity))
                                      : pull};
  reading.safe_step = SafeStepInside(*model_, enclosure, depth, trial.time);
  if (below_cap) {
    enclosure.position = launch;
    enclosure.velocity = drift + launch * growth;
    enclosure.radius = model_->cap();
    enclosure.growth = model_->cap() * growth;
    reading.safe_step = std::min(reading.safe_step,
                                 SafeStepInside(*model_, enclosure, cap_spare - doubt, trial.time));
  }
}

}  // namespace vorhalt::internal
