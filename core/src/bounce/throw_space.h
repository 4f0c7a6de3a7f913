// The throws that a weapon can make: how to cover them all, and how to improve on one.
#ifndef VORHALT_BOUNCE_THROW_SPACE_H_
#define VORHALT_BOUNCE_THROW_SPACE_H_

#include <array>
#include <optional>

#include "bounce/trials.h"

namespace vorhalt::internal {

class ThrowSpace {
 public:
  // `shot` and `trials` must outlive it.
  ThrowSpace(const Shot& shot, const Trials& trials, double min_charge);

  // The number of things that can vary: up to two angles, and the charge.
  int dimensions() const { return (shot_.scene.planar() ? 1 : 2) + (has_charge() ? 1 : 0); }

  // Any first so many of these cover all permitted throws evenly.
  std::optional<Launch> Anywhere(int index) const;
  // The same for those in the upright plane through the target.
  std::optional<Launch> TowardTarget(int index) const;

  // Moves a throw towards its goal by the Levenberg-Marquardt method, for as long as that pays.
  // Returns the nearest hit on the way, or else the nearest miss.
  Trial Refine(Trial start, Budget& budget) const;

  // The launch, turned by so many degrees along two axes across it.
  Launch Scattered(Launch launch, const std::array<double, 2>& degrees) const;

  // From 0 for equal throws: about the radians between them, and the share of their speed.
  double Separation(const Launch& a, const Launch& b) const;

 private:
  // A change of a throw. x and y are radians along AxesAcross, and z is a share of the top speed.
  using Change = Vec3;

  bool has_charge() const { return min_charge_ < shot_.weapon.charge && top_speed_ > 0; }
  // A share of the way from the least charge to the weapon's.
  double SpeedAt(double share) const;
  // Upwards and sideways. In a planar world the second is zero.
  std::array<Vec3, 2> AxesAcross(const Vec3& direction) const;
  std::optional<Launch> Changed(const Launch& launch, const Change& change) const;
  Change ChangeBetween(const Launch& from, const Launch& to) const;
  // Of the miss, by a Change. A column is zero where the throw cannot change that way.
  Matrix JacobianAt(const Trial& trial, Budget& budget) const;

  const Shot& shot_;
  const Trials& trials_;
  double min_charge_;
  double top_speed_;
};

}  // namespace vorhalt::internal

#endif  // VORHALT_BOUNCE_THROW_SPACE_H_
