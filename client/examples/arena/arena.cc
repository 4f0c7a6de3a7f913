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
    if (settings.vacuum) weapon.projectile.drag_factor = 0;
    projectiles_[troop] = weapon.projectile;
    if (settings.textbook) weapon.projectile.drag_factor = 0;

    const Prey& prey = kTroops[troop].prey;
    for (int i = 0; i < prey.count; ++i) {
      targets_.push_back({troop, {FirstLeg(prey, target_dice_)}});
      Steer(targets_.back());
      physics_.AddTarget(prey.radius);
    }
  }
  for (const Post& post : Deploy(settings.shooters)) {
    gunners_.push_back(
        {post, PickTarget(post.troop), gunner_dice_.Integer(1, kTroops[post.troop].reload_ticks)});
  }
}

BatchAnswers Arena::Tick(Client::Clock::time_point deadline) {
  std::vector<Gunner*> aiming;
  for (std::size_t i = tick_ % aim_every_; i < gunners_.size(); i += aim_every_) {
    aiming.push_back(&gunners_[i]);
  }
  PendingBatch pending = client_.Send(Questions(aiming), deadline);
  Advance();
  BatchAnswers answers = pending.Collect();
  for (std::size_t i = 0; i < aiming.size(); ++i) {
    Gunner& gunner = *aiming[i];
    if (!answers.shots[i].has_aim()) {
      // Its target is behind cover or out of reach.
      gunner.target = PickTarget(gunner.post.troop);
    } else if (tick_ >= gunner.loaded_tick) {
      Fire(gunner, answers.shots[i]);
    }
  }
  return answers;
}

void Arena::LetShotsLand() {
  while (!flying_.empty()) Advance();
}

int Arena::PickTarget(int troop) {
  int first = 0;
  for (int i = 0; i < troop; ++i) first += kTroops[i].prey.count;
  return first + gunner_dice_.Integer(0, kTroops[troop].prey.count - 1);
}

Shooter Arena::ShooterAt(const Post& post) const {
  if (!kTroops[post.troop].aboard) return {.position = post.position};
  const Ship ship(tick_);
  if (!textbook_) return ship.AsShooter(post.position);
  return {.position = FromBullet(ship.PositionOf(post.position)),
          .velocity = FromBullet(ship.VelocityOf({}))};
}

Target Arena::TargetOf(const Mover& mover) const {
  const Prey& prey = kTroops[mover.troop].prey;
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

void Arena::Steer(Mover& mover) {
  const Troop& troop = kTroops[mover.troop];
  // A shot leaves a tick from now.
  const double ticks_ahead = troop.prey.gait == Gait::kPath
                                 ? 1 + troop.weapon.projectile.max_flight_time * kTicksPerSecond
                                 : 0;
  while (mover.legs.back().end_tick <= tick_ + ticks_ahead) {
    mover.legs.push_back(NextLeg(troop.prey, mover.legs.back(), target_dice_));
  }
  while (mover.leg().end_tick <= tick_) ++mover.present;
}

void Arena::Advance() {
  for (int i = 0; i < std::ssize(targets_); ++i) {
    physics_.MoveTarget(i, targets_[i].leg().At(tick_));
  }
  const std::map<int, Contact> contacts = physics_.Step();
  ++tick_;
  for (Mover& mover : targets_) Steer(mover);

  std::erase_if(flying_, [&](int number) {
    Shot& shot = shots_[number];
    const int age = tick_ - shot.launch_tick;
    if (const auto found = contacts.find(number); found != contacts.end()) {
      const Contact& contact = found->second;
      shot.fate = contact.target == kScenery ? Fate::kMissed : Fate::kIntercepted;
      if (contact.target == shot.target) shot.fate = Fate::kHit;
      shot.path.push_back(contact.point);
    } else if (age * kTickTime > projectiles_[shot.troop].max_flight_time) {
      shot.fate = Fate::kMissed;
      shot.path.push_back(physics_.ShotPosition(number));
    } else {
      if (age % kTicksPerSample == 0) shot.path.push_back(physics_.ShotPosition(number));
      return false;
    }
    shot.end_tick = tick_;
    physics_.RemoveShot(number);
    return true;
  });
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
  shots_.push_back({.troop = troop,
                    .target = gunner.target,
                    .course_held = course_held,
                    .launch_tick = tick_,
                    .path = {ToBullet(muzzle)}});
  flying_.push_back(number);
  physics_.AddShot(number, projectiles_[troop], muzzle, velocity);
  gunner.loaded_tick = tick_ + kTroops[troop].reload_ticks;
  gunner.target = PickTarget(troop);
}

}  // namespace vorhalt::arena
