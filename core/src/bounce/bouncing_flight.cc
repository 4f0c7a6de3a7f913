#include "bounce/bouncing_flight.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "bounce/contact_law.h"
#include "bounce/engine_step.h"
#include "bounce/surroundings.h"
#include "bounce/touches.h"

namespace vorhalt::internal {
namespace {

// The work of answering one contact, or of planning one piece of a slide.
constexpr int kContactWork = 16;
// Radians. A flatter strike is no bounce: the triangles of one wall differ by nearly as much.
constexpr double kGrazing = 1e-3;

class Bouncer {
 public:
  Bouncer(const Shot& shot, const Launch& launch, TargetIs target_is, double until,
          const LegVisitor& visit, Budget& budget)
      : shot_(shot),
        launch_(launch),
        bounce_(*shot.weapon.projectile.bounce),  // NOLINT(bugprone-unchecked-optional-access)
        rule_(shot.model.rule ? &*shot.model.rule : nullptr),
        with_target_(target_is == TargetIs::kSolid && !shot.weapon.projectile.fuse_time),
        until_(until),
        visit_(visit),
        budget_(budget),
        around_(shot, launch, budget),
        flight_(FlightOf(shot, launch, budget)),
        law_(bounce_, flight_),
        tremor_(shot.model.PullAtRest(), law_.settling_time()),
        wide_tremor_(shot.model.PullAtRest(), law_.settling_time(), 4),
        driven_tremor_(shot.model.PullAtRest() + shot.model.varying.thrust, law_.settling_time()),
        ball_{{0, shot.Muzzle(launch), shot.Velocity(launch)}} {}

  BouncedFlight Run() && {
    Start();
    while (!ending_) {
      if (mode_ == Mode::kFlying) {
        Fly(around_.radius(), until_);
      } else if (mode_ == Mode::kSliding) {
        SlideOn();
      } else {
        Lie();
      }
    }
    return {*ending_, ball_, std::move(bounces_)};
  }

 private:
  // kPinned: its motor holds it in a corner.
  enum class Mode { kFlying, kSliding, kResting, kPinned };

  void End(FlightEnd by) { ending_ = {by, ball_.time}; }

  // Ends a leg at the ball's time. False if the flight ends with it.
  bool Report(const Flight& start, bool on_surface, bool touches_target) {
    const bool goes_on =
        !budget_.spent() &&
        (!visit_ || visit_({start, ball_.time, on_surface, static_cast<int>(bounces_.size())}));
    if (touches_target && !budget_.spent()) {
      End(FlightEnd::kTarget);
    } else if (!goes_on) {
      End(FlightEnd::kUnspecified);
    } else if (ball_.time >= until_) {
      End(FlightEnd::kTime);
    }
    return !ending_;
  }

  void MoveTo(const FlightState& state) { static_cast<FlightState&>(ball_) = state; }

  // A shot that the barrel stops, or that reaches the target first, is one that does not bounce.
  void Start() {
    std::optional<Ending> plain;
    if (shot_.weapon.solid_barrel) plain = SweepBarrel(shot_, launch_, ball_.position, budget_);
    if (!plain && with_target_) {
      const Ending direct = Sweep(shot_, launch_, TargetIs::kSolid, until_, budget_);
      if (!direct.impact && !StopsInFlight()) plain = direct;
    }
    if (!plain) return;
    MoveTo(Flight(flight_).SkipTo(plain->time));
    Report(flight_, false, false);
    ending_ = plain;
  }

  // For a muzzle on a surface, or nearer to one than the radius. The ball is as large as fits until
  // its first strike, as docs/cover.md tells, and is moved out to its whole size there.
  // NOLINTNEXTLINE(misc-no-recursion): only the first leg leaves the muzzle.
  void LeaveMuzzle(const Touch& touch) {
    if (!Report(flight_, false, false)) return;
    const double slack = around_.RoundingAt(touch);
    const double skin = around_.SkinAt(touch);
    const Motion muzzle = {ball_.position, ball_.velocity - touch.contact.surface_velocity,
                           shot_.model.gravity};
    const bool is_inside =
        around_.tracer().NearestSurface(muzzle, 0, slack, slack).distance < -slack;
    if (is_inside || !MakeRoom(muzzle, {around_.least_radius(), skin, slack})) {
      ending_ = around_.EndingAt(touch);
    } else if (around_.radius() > around_.least_radius()) {
      Fly(around_.least_radius(), Sweep(shot_, launch_, TargetIs::kAbsent, until_, budget_).time);
      if (!ending_ && !MakeRoom({ball_.position}, {around_.radius(), skin})) {
        ending_ = Sweep(shot_, launch_, TargetIs::kAbsent, until_, budget_);
        ending_->time = ball_.time;
      }
    }
  }

  // Moves a ball in flight, and leaves it its velocity.
  bool MakeRoom(const Motion& center, const Surroundings::Fit& fit) {
    const std::optional<Vec3> room = around_.RoomNear(center, ball_.time, fit);
    if (!room) return false;
    ball_.position = *room;
    const Vec3 travel = flight_.piece().motion.velocity;
    flight_.Redirect(
        {ball_.time, *room, rule_ != nullptr ? flight_.end_velocity() : ball_.velocity}, travel);
    return true;
  }

  // Seen from above, a game has its floor everywhere.
  bool StopsInFlight() const { return shot_.scene.top_down() && law_.stop_speed() > 0; }

  std::optional<double> TimeOfStopping(Flight flight, double until) const {
    do {
      const Piece& piece = flight.piece();
      const double last = Length(flight.end_velocity());
      if (last > law_.stop_speed() || law_.IsDriven(piece.start)) continue;
      const double first = Length(piece.motion.velocity);
      double time = rule_ != nullptr ? piece.end() : piece.start;
      if (rule_ == nullptr && first > law_.stop_speed()) {
        time += piece.duration * (first - law_.stop_speed()) / (first - last);
      }
      if (time < until && time >= pushed_until_) return time;
    } while (flight.Advance(until));
    return std::nullopt;
  }

  // One leg through the air. A ball of less than its whole radius stops short of its contact.
  // NOLINTNEXTLINE(misc-no-recursion): only the first leg leaves the muzzle.
  void Fly(double radius, double until) {
    const Flight start = flight_;
    const TraceEvent event =
        around_.tracer().Trace(flight_, {radius}, ball_.time, until, with_target_);
    if (std::exchange(is_first_leg_, false) && event.contact) {
      const Touch at_muzzle = {*event.contact, ball_.position, 0};
      const double closed = Dot(at_muzzle.WayTo(event.center, event.time), event.contact->normal);
      if (std::abs(closed) <= around_.RoundingAt(at_muzzle)) {
        flight_ = start;
        return LeaveMuzzle(at_muzzle);
      }
    }
    if (const auto stop = StopsInFlight() ? TimeOfStopping(start, event.time) : std::nullopt) {
      flight_ = start;
      MoveTo(flight_.SkipTo(*stop));
      if (Report(start, false, false)) Rest({});
      return;
    }
    // At the very end of a step, the flight has to stay on it for the bounce.
    MoveTo(event.contact && rule_ != nullptr
               ? FlightState{event.time, event.center, flight_.piece().motion.velocity}
               : flight_.SkipTo(event.time));
    if (Report(start, false, event.touches_target) && event.contact && radius == around_.radius()) {
      Meet(*event.contact, event.time == start.piece().start);
    }
  }

  // One leg along the supports.
  void SlideOn() {
    budget_.Spend(kContactWork);
    const Vec3 force = law_.ForceOn(ball_);
    const Load load = supports_.KeepLoaded(force);
    if (supports_.empty()) {
      mode_ = Mode::kFlying;
      return TakeOff(ball_, force, {}, flight_);
    }
    if (ball_.time >= pushed_until_ && law_.ComesToRest(supports_, ball_)) {
      return Rest(supports_[0].contact.surface_velocity);
    }
    const double longest = std::min(until_ - ball_.time, edges_.LongestPiece(supports_));
    Slide slide = law_.PlanSlide(supports_, load, ball_, longest);
    const std::optional<Contact> contact = around_.FirstContact(slide.piece);
    if (contact) slide.piece.duration = contact->time;
    const std::optional<int> lost = edges_.CutAtEdge(around_, supports_, slide.piece, budget_);
    if (!Follow(slide)) return;
    if (lost) {
      supports_.Remove(*lost);
    } else if (contact) {
      Meet(*contact, contact->time == 0);
    }
  }

  // Takes the ball along a piece that is clear of cover. False if the flight ends on it.
  bool Follow(const Slide& slide) {
    const Piece& piece = slide.piece;
    flight_.Redirect(piece);
    const std::optional<double> touch =
        with_target_ ? around_.tracer().TouchOfTarget(flight_, piece.start, piece.end())
                     : std::nullopt;
    const bool is_last = !touch && piece.duration >= until_ - piece.start;
    ball_ = slide.BallAfter(ball_, touch ? *touch - piece.start : piece.duration);
    if (is_last) ball_.time = until_;
    return Report(flight_, true, touch.has_value());
  }

  void Rest(const Vec3& floor_velocity) {
    ball_.velocity = floor_velocity;
    ball_.spin = {};
    mode_ = Mode::kResting;
    if (!shot_.weapon.projectile.fuse_time) End(FlightEnd::kRest);
  }

  // One leg at rest on a floor, which may move, until something strikes the ball or the motor that
  // pins it burns out.
  void Lie() {
    const double end =
        mode_ == Mode::kPinned ? std::min(until_, shot_.model.varying.burn_time) : until_;
    Slide slide = {{ball_.time, end - ball_.time, {ball_.position, ball_.velocity}}};
    const std::optional<Contact> contact =
        is_wedged_ ? std::nullopt : around_.FirstContact(slide.piece);
    if (contact) slide.piece.duration = contact->time;
    if (!Follow(slide)) return;
    if (contact) return Meet(*contact, contact->time == 0);
    ball_.time = end;
    supports_.Clear();
    mode_ = Mode::kFlying;
    TakeOff(ball_, law_.ForceOn(ball_), {}, flight_);
  }

  // Notes the contact. A motor may yet work a ball free, so then it takes more to tell.
  bool OnlyTrembles(const Touch& touch) {
    if (law_.IsDriven(ball_.time)) {
      driven_tremor_.Note(touch, ball_.velocity);
      return driven_tremor_.is_trapped();
    }
    tremor_.Note(touch, ball_.velocity);
    wide_tremor_.Note(touch, ball_.velocity);
    return tremor_.has_lasted() || wide_tremor_.has_lasted();
  }

  // Answers a contact. `at_once`: it came at the start of a leg, so the ball may overlap something.
  void Meet(const Contact& contact, bool at_once) {
    budget_.Spend(kContactWork);
    Touch touch = {contact, ball_.position, ball_.time};
    const bool has_normal = around_.TurnIntoPlane(touch.contact);
    if (with_target_ && around_.IsAtTarget(touch, flight_)) return End(FlightEnd::kTarget);
    const Ending ending = around_.EndingAt(touch);
    const std::optional<Vec3> room =
        at_once ? around_.RoomNear({ball_.position}, ball_.time,
                                   {around_.radius(), around_.SkinAt(touch)})
                : ball_.position;
    touch.center = ball_.position = room.value_or(ball_.position);
    if (room && OnlyTrembles(touch)) {
      ball_.position = around_.ClearOf(Touches::Of(touch), {}, true, ball_.position, ball_.time);
      if (!law_.IsDriven(ball_.time)) return Rest(contact.surface_velocity);
      ball_.velocity = contact.surface_velocity;
      mode_ = Mode::kPinned;
      return;
    }
    // Only cover that moves can crush it.
    if (history_.IsJammedAt(ball_.time) || (!room && !shot_.scene.has_moving_cover())) {
      is_wedged_ = true;
      return Rest({});
    }
    if (!has_normal || !room || !Respond(touch, ending)) ending_ = ending;
  }

  // Bounces, or gives way, and sets out on the next leg. False if the flight ends here.
  bool Respond(const Touch& touch, const Ending& ending) {
    const Contact& contact = touch.contact;
    std::optional<InterruptedStep> step;
    if (rule_ != nullptr && mode_ == Mode::kFlying) {
      ball_.velocity = step.emplace(flight_, ball_.time, ball_.time < waits_until_).velocity();
    }
    const Touches touches = history_.TouchesWith(touch, supports_, 8 * around_.HoverAt(touch));
    const Vec3 force = law_.ForceOn(ball_);
    const Vec3 relative = ball_.velocity - contact.surface_velocity;
    const double approach = -Dot(relative, contact.normal);
    const double pressure = supports_.empty() ? -Dot(force, contact.normal) : Length(force);
    const double softest = std::max(pressure * law_.settling_time(), kGrazing * Length(relative));
    const bool is_bounce = approach > softest && !history_.Rattles();
    bool flies_off = false;
    if (is_bounce) {
      if (std::ssize(bounces_) == bounce_.max_bounces.value_or(kMaxBounces)) return false;
      bounces_.push_back(ending.impact.value_or(Impact{}));
      law_.Rebound(contact, ball_);
      const double rebound = bounce_.restitution * approach;
      const bool is_no_lower = history_.StrikesAsHardAgain(contact, approach);
      flies_off = rebound > softest && !(is_no_lower && law_.StepsCanMakeUp(approach, pressure));
      if (!flies_off) ball_.velocity = ball_.velocity - contact.normal * rebound;
    }

    const Vec3 bounced = ball_.velocity;
    supports_.Clear();
    const bool rests = is_bounce && law_.ComesToRest(touches, ball_);
    if (rests) {
      supports_ = touches;
      supports_.KeepLoaded(force);
    } else if (!flies_off || !step) {
      if (step) ball_.velocity = step->ContinuousVelocity(bounced, force);
      if (!flies_off && !law_.Absorb(touches, contact, ball_)) return false;
      if (!flies_off || touches.size() > 1) supports_ = law_.Settle(touches, force, ball_);
    }
    ball_.position = around_.ClearOf(touches, supports_, !flies_off, ball_.position, ball_.time);

    const Vec3 floor_velocity = supports_.empty() ? Vec3{} : supports_[0].contact.surface_velocity;
    if (contact.surface_velocity != floor_velocity) {
      pushed_until_ = ball_.time + law_.settling_time();
    }
    mode_ = supports_.empty() ? Mode::kFlying : Mode::kSliding;
    if (rests) {
      Rest(touches[0].contact.surface_velocity);
    } else if (mode_ == Mode::kSliding) {
      edges_ = {};
    } else if (step && is_bounce) {
      ball_.velocity = bounced;
      step->Finish(ball_, contact, bounce_.drop_rest_of_step, flight_);
      if (bounce_.drop_rest_of_step) waits_until_ = flight_.piece().end();
    } else {
      TakeOff(ball_, force, flies_off ? Touches{} : touches, flight_);
    }
    return true;
  }

  const Shot& shot_;
  const Launch& launch_;
  const Bounce& bounce_;
  // Null: none.
  const StepRule* rule_;
  bool with_target_;
  double until_;
  const LegVisitor& visit_;
  Budget& budget_;
  Surroundings around_;
  Flight flight_;
  ContactLaw law_;
  Tremor tremor_;
  // Without friction a ball can swing along a crease for ever, a little beyond the first one's
  // place.
  Tremor wide_tremor_;
  Tremor driven_tremor_;

  Ball ball_;
  Mode mode_ = Mode::kFlying;
  // What it slides or lies on.
  Touches supports_;
  EdgeFinder edges_;
  ContactHistory history_;
  bool is_first_leg_ = true;
  // It has driven itself into a gap that narrows, and stays there for good.
  bool is_wedged_ = false;
  // The end of a step whose rest it has dropped.
  double waits_until_ = 0;
  // A ball that something pushes along slowly does not come to rest between two touches.
  double pushed_until_ = 0;
  std::vector<Impact> bounces_;
  std::optional<Ending> ending_;
};

}  // namespace

BouncedFlight FlyBouncing(const Shot& shot, const Launch& launch, TargetIs target_is, double until,
                          const LegVisitor& visit, Budget& budget) {
  return Bouncer(shot, launch, target_is, until, visit, budget).Run();
}

}  // namespace vorhalt::internal
