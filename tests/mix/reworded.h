// A scene put in other words that mean the same: what stands still goes into a level, boxes become
// triangles, heights become floats, and gravity is split between the world and the projectile. The
// references judge the answers in the original words.
#ifndef VORHALT_TESTS_MIX_REWORDED_H_
#define VORHALT_TESTS_MIX_REWORDED_H_

#include <vector>

#include "tests/level/scenes.h"
#include "tests/mix/mixed_scenes.h"

namespace vorhalt::test {

class Reworded {
 public:
  // `original` is the scene of `mixed`, or one made from it. Unless mixed.reworded is set, only a
  // body's path is replaced, by that body.
  Reworded(const Scene& original, const MixedScene& mixed);

  const Scene& scene() const { return scene_; }

  // These name the original's obstacles in their impacts.
  InterceptAnswer Solve() const;
  LobAnswer Lob(const LobShape& shape) const;

 private:
  void Restore(std::vector<RuledOutAim>& ruled_out) const;

  Scene scene_;
  // The original index of each of the world's obstacles, the level's obstacles and the meshes.
  std::vector<int> obstacles_;
  std::vector<int> level_obstacles_;
  std::vector<int> meshes_;
};

}  // namespace vorhalt::test

#endif  // VORHALT_TESTS_MIX_REWORDED_H_
