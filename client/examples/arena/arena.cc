#include "client/examples/arena/arena.h"

#include <utility>

#include "vorhalt/level_file.h"

namespace vorhalt::arena {

Arena::Arena(const Settings& settings, Client client)
    : client_(std::move(client)),
      aim_every_(settings.aim_every),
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

InterceptBatch Arena::Questions(const std::vector<Gunner*>& gunners) const {
  InterceptBatch batch(world_);
  for (const Gunner* gunner : gunners) {
    const Troop& troop = kTroops[gunner->post.troop];
    const Leg& leg = targets_[gunner->target].legs.back();
    batch.Add({.position = gunner->post.position}, weapons_[gunner->post.troop],
              {.position = FromBullet(leg.At(tick_)),
               .velocity = FromBullet(leg.velocity),
               .radius = troop.prey.radius},
              troop.arc);
  }
  return batch;
}

void Arena::Advance() {
  for (int i = 0; i < std::ssize(targets_); ++i) {
    physics_.MoveTarget(i, targets_[i].legs.back().At(tick_));
  }
  const std::map<int, Contact> contacts = physics_.Step();
  ++tick_;
  for (auto& [troop, legs] : targets_) {
    if (legs.back().end_tick > tick_) continue;
    legs.push_back(NextLeg(kTroops[troop].prey, legs.back(), target_dice_));
  }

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
  const Leg& leg = targets_[gunner.target].legs.back();
  const bool course_held =
      leg.start_tick < tick_ && leg.end_tick >= tick_ + aim.flight_time / kTickTime;
  shots_.push_back({.troop = troop,
                    .target = gunner.target,
                    .course_held = course_held,
                    .launch_tick = tick_,
                    .path = {ToBullet(aim.launch_position)}});
  flying_.push_back(number);
  physics_.AddShot(number, projectiles_[troop], aim.launch_position, aim.launch_velocity);
  gunner.loaded_tick = tick_ + kTroops[troop].reload_ticks;
  gunner.target = PickTarget(troop);
}

}  // namespace vorhalt::arena
