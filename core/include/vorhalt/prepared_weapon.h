// Intercepts one at a time, for a game that aims inside its own loop over shooters.
#ifndef VORHALT_PREPARED_WEAPON_H_
#define VORHALT_PREPARED_WEAPON_H_

#include <memory>
#include <utility>

#include "vorhalt/aim.h"
#include "vorhalt/batch.h"
#include "vorhalt/result.h"
#include "vorhalt/shot.h"

namespace vorhalt {

// A weapon in a world, checked once for any number of shots and threads. It keeps the world alive,
// and copies share their data.
class PreparedWeapon {
 public:
  // `selection` is not kAll.
  static Result<PreparedWeapon> Create(const PreparedWorld& world, const Weapon& weapon,
                                       Selection selection = Selection::kEarliest);

  // Gives the bits and the errors of SolveIntercept, but no angles, near miss or aims ruled out.
  Result<ShotAnswer> Solve(const Shooter& shooter, const Target& target) const;

 private:
  struct Parts;

  explicit PreparedWeapon(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

}  // namespace vorhalt

#endif  // VORHALT_PREPARED_WEAPON_H_
