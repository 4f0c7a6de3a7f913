#include "client/examples/arena/arena.h"

#include <utility>

#include "client/examples/arena/ship.h"
#include "vorhalt/level_file.h"

namespace vorhalt::arena {
namespace {

TimedPath PathOf(const Mover& mover, int tick) {
  TimedPath path;
  for (std::size_t i = mover.present; i < mover.legs.size(); ++i) {
    const Leg& leg = mover.legs[i];
    const Vec3 corner = FromBullet(leg.At(leg.end_tick));
    path.times.push_back((leg.end_tick - tick) * kTickTime);
    path.positions.insert(path.positions.end(), {corner.x, corner.y, corner.z});
  }
  return path;
}

// The request is the game's own, so an error would be a fault, and dereferencing it throws.
std::optional<Aim> BouncingThrow(const Client& client, const BounceRequest& request) {
  return client.SolveBounce(request)->aim;
}

std::optional<Aim> TimedLob(const Client& client, const BounceRequest& request, double fuse_time) {
  const LobAnswer lob = *client.SolveLob(
      {request.world, request.shooter, request.weapon, request.target, LobFlightTime{fuse_time}});
  // Where cover is in the way, the grenade may still bounce in.
  return lob.aim || lob.ruled_out.empty() ? lob.aim : lob.ruled_out[0].aim;
}

}  // namespace

Arena::Arena(const Settings& settings, Client client)
    : client_(std::move(client)),
      aim_every_(settings.aim_every),
      textbook_(settings.textbook),
      world_({.gravity = kGravity, .ground_height = 0}),
      target_dice_(settings.seed),
      gunner_dice_(~settings.seed) {
  // The client sends the level once, and after that only its id.
  world_.level = *PrepareLevel(TheLevel());
  if (!settings.textbook) {
    world_.wind = kWind;
    world_.stepping = {Integrator::kBullet, kTickTime};
  }
  for (int troop = 0; troop < std::ssize(kTroops); ++troop) {
    Weapon& weapon = weapons_[troop] = kTroops[troop].weapon;
    // An aim is used one step after the state that it was asked for.
    weapon.fire_delay = kTickTime;
    // Bullet counts a shot that passes an edge by a few millimetres as touching it.
    if (!weapon.projectile.bounce) weapon.clearance = 0.01;
    if (settings.vacuum) weapon.projectile.drag_factor = 0;
    projectiles_[troop] = weapon.projectile;
    if (settings.textbook) {
      weapon.projectile.drag_factor = 0;
      weapon.projectile.blast_radius = 0;
      weapon.projectile.bounce.reset();
      weapon.projectile.fuse_time.reset();
      if (weapon.projectile.motor) weapon.muzzle_speed = kTroops[troop].textbook_speed;
      weapon.projectile.motor.reset();
    }

    for (int i = 0; i < kTroops[troop].prey.count; ++i) {
      const Prey prey = OneOf(kTroops[troop].prey, i);
      targets_.push_back({troop, prey, {FirstLeg(prey, target_dice_)}});
      Steer(targets_.back());
      physics_.AddTarget(prey.radius);
    }
  }
  for (const Post& post : Deploy(settings.shooters)) {
    gunners_.push_back(
        {post, PickTarget(post), gunner_dice_.Integer(1, kTroops[post.troop].reload_ticks)});
  }
}

BatchAnswers Arena::Tick(Client::Clock::time_point deadline) {
  std::vector<Gunner*> aiming;
  for (std::size_t i = tick_ % aim_every_; i < gunners_.size(); i += aim_every_) {
    Gunner& gunner = gunners_[i];
    if (!projectiles_[gunner.post.troop].bounce) {
      aiming.push_back(&gunner);
    } else if (tick_ >= gunner.loaded_tick) {
      WindUp(gunner);
    }
  }
  PendingBatch pending = client_.Send(Questions(aiming), deadline);
  Advance();
  BatchAnswers answers = pending.Collect();
  for (std::size_t i = 0; i < aiming.size(); ++i) {
    Gunner& gunner = *aiming[i];
    if (!answers.shots[i].has_aim()) {
      // Its target is behind cover or out of reach.
      gunner.target = PickTarget(gunner.post);
    } else if (tick_ >= gunner.loaded_tick) {
      Fire(gunner, answers.shots[i]);
    }
  }
  for (Gunner& gunner : gunners_) {
    if (gunner.coming_throw.valid() && tick_ == gunner.loaded_tick) Throw(gunner);
  }
  return answers;
}

void Arena::LetShotsLand() {
  while (!flying_.empty()) Advance();
}

int Arena::PickTarget(const Post& post) {
  int first = 0;
  for (int i = 0; i < post.troop; ++i) first += kTroops[i].prey.count;
  const Prey& prey = kTroops[post.troop].prey;
  return first + (prey.indoors ? post.structure : gunner_dice_.Integer(0, prey.count - 1));
}

Shooter Arena::ShooterAt(const Post& post) const {
  if (!kTroops[post.troop].aboard) return {.position = post.position};
  const Ship ship(tick_);
  if (!textbook_) return ship.AsShooter(post.position);
  return {.position = FromBullet(ship.PositionOf(post.position)),
          .velocity = FromBullet(ship.VelocityOf({}))};
}

Target Arena::TargetOf(const Mover& mover) const {
  const Prey& prey = mover.prey;
  const Leg& leg = mover.leg();
  Target target = {.position = FromBullet(leg.At(tick_)),
                   .velocity = FromBullet(leg.VelocityAt(tick_)),
                   .radius = prey.radius};
  if (textbook_) {
    if (leg.IsAirborne(tick_)) target.acceleration = kGravity;
  } else if (prey.gait == Gait::kPath) {
    target.path = PathOf(mover, tick_);
  } else if (prey.gait == Gait::kJumping) {
    target.standing_height = prey.y.low;
  }
  return target;
}

InterceptBatch Arena::Questions(const std::vector<Gunner*>& gunners) const {
  InterceptBatch batch(world_);
  for (const Gunner* gunner : gunners) {
    const int troop = gunner->post.troop;
    batch.Add(ShooterAt(gunner->post), weapons_[troop], TargetOf(targets_[gunner->target]),
              kTroops[troop].arc);
  }
  return batch;
}

void Arena::WindUp(Gunner& gunner) const {
  const int troop = gunner.post.troop;
  BounceRequest request = {world_, ShooterAt(gunner.post), weapons_[troop],
                           TargetOf(targets_[gunner.target]), kLeastCharge};
  request.weapon.fire_delay = kWindUpTicks * kTickTime;
  gunner.loaded_tick = tick_ + kWindUpTicks;
  gunner.coming_throw =
      textbook_ ? std::async(std::launch::async, TimedLob, client_, std::move(request),
                             *projectiles_[troop].fuse_time)
                : std::async(std::launch::async, BouncingThrow, client_, std::move(request));
}

void Arena::Steer(Mover& mover) {
  const Troop& troop = kTroops[mover.troop];
  // A shot leaves a tick from now.
  const double ticks_ahead = troop.prey.gait == Gait::kPath
                                 ? 1 + troop.weapon.projectile.max_flight_time * kTicksPerSecond
                                 : 0;
  while (mover.legs.back().end_tick <= tick_ + ticks_ahead) {
    mover.legs.push_back(NextLeg(mover.prey, mover.legs.back(), target_dice_));
  }
  while (mover.leg().end_tick <= tick_) ++mover.present;
}

void Arena::Advance() {
  for (int i = 0; i < std::ssize(targets_); ++i) {
    physics_.MoveTarget(i, targets_[i].leg().At(tick_));
  }
  const std::map<int, Contact> contacts = physics_.Step();
  for (auto& [number, grenade] : grenades_) grenade.Step(physics_);
  ++tick_;
  for (Mover& mover : targets_) Steer(mover);

  std::erase_if(flying_, [&](int number) {
    Shot& shot = shots_[number];
    const std::optional<Contact> end = EndOf(number, contacts);
    const auto grenade = grenades_.find(number);
    const bool is_grenade = grenade != grenades_.end();
    if (!end) {
      if ((tick_ - shot.launch_tick) % kTicksPerSample != 0) return false;
      shot.path.push_back(is_grenade ? grenade->second.position() : physics_.ShotPosition(number));
      return false;
    }
    shot.fate = FateOf(shot, *end);
    shot.path.push_back(end->point);
    shot.end_tick = tick_;
    if (is_grenade) {
      shot.bounces = grenade->second.bounces();
      grenades_.erase(grenade);
    } else {
      physics_.RemoveShot(number);
    }
    return true;
  });
}

std::optional<Contact> Arena::EndOf(int number, const std::map<int, Contact>& contacts) const {
  const Shot& shot = shots_[number];
  const Projectile& projectile = projectiles_[shot.troop];
  const int age = tick_ - shot.launch_tick;
  if (const auto grenade = grenades_.find(number); grenade != grenades_.end()) {
    if (age < *projectile.fuse_time * kTicksPerSecond) return std::nullopt;
    return Contact{kScenery, grenade->second.position()};
  }
  if (const auto found = contacts.find(number); found != contacts.end()) return found->second;
  if (age * kTickTime <= projectile.max_flight_time) return std::nullopt;
  return Contact{kScenery, physics_.ShotPosition(number)};
}

Fate Arena::FateOf(const Shot& shot, const Contact& end) const {
  if (end.target == shot.target) return Fate::kHit;
  const Mover& target = targets_[shot.target];
  const btVector3 center = target.leg().At(tick_);
  const double blast_radius = projectiles_[shot.troop].blast_radius;
  if (blast_radius > 0 && center.distance(end.point) <= target.prey.radius + blast_radius &&
      physics_.IsInSight(end.point, center)) {
    return Fate::kHit;
  }
  return end.target == kScenery ? Fate::kMissed : Fate::kIntercepted;
}

void Arena::Throw(Gunner& gunner) {
  const std::optional<Aim> aim = gunner.coming_throw.get();
  if (!aim) {
    gunner.loaded_tick = tick_ + kTicksPerSecond;
    return;
  }
  Fire(gunner, {.direction = aim->direction,
                .launch_position = aim->launch_position,
                .launch_velocity = aim->launch_velocity,
                .flight_time = aim->flight_time});
}

void Arena::Fire(Gunner& gunner, const ShotAnswer& aim) {
  const int troop = gunner.post.troop;
  const int number = static_cast<int>(shots_.size());
  const Leg& leg = targets_[gunner.target].leg();
  const bool course_held =
      kTroops[troop].prey.gait == Gait::kPath ||
      (leg.start_tick < tick_ && leg.end_tick >= tick_ + aim.flight_time / kTickTime);
  Vec3 muzzle = aim.launch_position;
  Vec3 velocity = aim.launch_velocity;
  if (kTroops[troop].aboard) {
    // The shot leaves from where the gun really is, whatever the aim was told.
    const Ship ship(tick_);
    const Weapon& weapon = weapons_[troop];
    const btVector3 direction = ToBullet(aim.direction);
    muzzle = FromBullet(ship.PositionOf(gunner.post.position) +
                        direction * static_cast<btScalar>(weapon.barrel_length));
    velocity = FromBullet(ship.VelocityOf(gunner.post.position) +
                          direction * static_cast<btScalar>(weapon.muzzle_speed));
  }
  if (projectiles_[troop].motor) {
    // A rocket leaves at its own speed, whatever the aim took it for.
    velocity = FromBullet(ToBullet(aim.direction) *
                          static_cast<btScalar>(kTroops[troop].weapon.muzzle_speed));
  }
  shots_.push_back({.troop = troop,
                    .target = gunner.target,
                    .course_held = course_held,
                    .launch_tick = tick_,
                    .path = {ToBullet(muzzle)}});
  flying_.push_back(number);
  if (projectiles_[troop].bounce) {
    grenades_.try_emplace(number, projectiles_[troop], muzzle, velocity);
  } else {
    physics_.AddShot(number, projectiles_[troop], muzzle, velocity, aim.direction);
  }
  gunner.loaded_tick = tick_ + kTroops[troop].reload_ticks;
  gunner.target = PickTarget(gunner.post);
}

}  // namespace vorhalt::arena
