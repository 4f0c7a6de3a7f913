// An authoritative game server's loop. Arena::Tick is the part to copy into your own.
#ifndef VORHALT_CLIENT_EXAMPLES_ARENA_ARENA_H_
#define VORHALT_CLIENT_EXAMPLES_ARENA_ARENA_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <future>
#include <map>
#include <optional>
#include <vector>

#include "client/examples/arena/grenade.h"
#include "client/examples/arena/physics.h"
#include "client/examples/arena/scene.h"
#include "client/examples/dice.h"
#include "vorhalt/client.h"

namespace vorhalt::arena {

struct Settings {
  int shooters = 1000;
  // Each shooter aims in every so many ticks, whether or not it has reloaded.
  int aim_every = 6;
  // The targets' ways depend on this alone.
  std::uint32_t seed = 1;
  // No drag, and so no wind.
  bool vacuum = false;
  // Aims by the exact lead on a parabola. It minds the town, but not the air or Bullet's steps, nor
  // a path's corners, a jump's landing or the ship's roll. It takes a rocket for a shell, and lobs
  // a grenade so that it arrives as its fuse ends.
  bool textbook = false;
};

enum class Fate { kFlying, kHit, kMissed, kIntercepted };

// A shot's path holds every so many ticks, and its end.
inline constexpr int kTicksPerSample = 15;

struct Shot {
  int troop = 0;
  int target = 0;
  // Whether the target keeps its course for as long as the aim says that the shot flies. A path's
  // corners and a jump's landing are part of the course.
  bool course_held = false;
  int launch_tick = 0;
  int end_tick = 0;
  // kIntercepted: it struck another target first. The town or the ground makes it kMissed. Either
  // way it is kHit if its blast reaches its target.
  Fate fate = Fate::kFlying;
  std::vector<btVector3> path = {};
  int bounces = 0;
};

struct Mover {
  // Of those who shoot at it.
  int troop = 0;
  Prey prey = {};
  // Those after the present one are its planned path.
  std::vector<Leg> legs = {};
  std::size_t present = 0;

  const Leg& leg() const { return legs[present]; }
};

class Arena {
 public:
  Arena(const Settings& settings, Client client);

  // Aims for those whose turn it is while the physics takes a step. Those who have reloaded fire.
  BatchAnswers Tick(Client::Clock::time_point deadline);
  // Goes on without aiming until no shot is in the air.
  void LetShotsLand();

  const std::vector<Shot>& shots() const { return shots_; }
  const std::vector<Mover>& targets() const { return targets_; }

 private:
  struct Gunner {
    Post post;
    int target = 0;
    int loaded_tick = 0;
    // Valid while a grenadier winds up. He lets go in loaded_tick.
    std::future<std::optional<Aim>> coming_throw = {};
  };

  int PickTarget(const Post& post);
  // What the aim is told.
  Shooter ShooterAt(const Post& post) const;
  Target TargetOf(const Mover& mover) const;
  InterceptBatch Questions(const std::vector<Gunner*>& gunners) const;
  // The search for a throw can take longer than a tick. So it is a blocking call on a thread of its
  // own, whose answer is due only after the wind-up.
  void WindUp(Gunner& gunner) const;
  // Brings its legs up to the present, and plans a path for as long as a shot can fly.
  void Steer(Mover& mover);
  void Advance();
  // Unset while the shot flies on.
  std::optional<Contact> EndOf(int number, const std::map<int, Contact>& contacts) const;
  Fate FateOf(const Shot& shot, const Contact& end) const;
  void Fire(Gunner& gunner, const ShotAnswer& aim);
  void Throw(Gunner& gunner);

  const Client client_;
  const int aim_every_;
  const bool textbook_;
  World world_;
  // As they fly, and as the aim takes them to fly.
  std::array<Projectile, kTroops.size()> projectiles_;
  std::array<Weapon, kTroops.size()> weapons_;
  examples::Dice target_dice_;
  examples::Dice gunner_dice_;
  Physics physics_;
  int tick_ = 0;
  std::vector<Gunner> gunners_;
  std::vector<Mover> targets_;
  std::vector<Shot> shots_;
  // Indices into shots_.
  std::vector<int> flying_;
  std::map<int, Grenade> grenades_;
};

}  // namespace vorhalt::arena

#endif  // VORHALT_CLIENT_EXAMPLES_ARENA_ARENA_H_
