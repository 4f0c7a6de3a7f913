#include "bounce/touches.h"

#include <algorithm>
#include <utility>

namespace vorhalt::internal {

void Touches::Add(const Touch& touch) {
  for (int i = count_ - 1; i >= 0; --i) {
    if (touches_[i].IsLike(touch.contact)) Remove(i);
  }
  if (count_ == kCapacity) Remove(0);
  touches_[count_++] = touch;
}

void Touches::Remove(int index) {
  for (--count_; index < count_; ++index) touches_[index] = touches_[index + 1];
}

HalfSpaces Touches::Velocities() const {
  HalfSpaces spaces;
  for (const Touch& touch : *this) {
    spaces.Add(touch.contact.normal, Dot(touch.contact.normal, touch.contact.surface_velocity));
  }
  return spaces;
}

HalfSpaces Touches::Directions() const {
  HalfSpaces spaces;
  for (const Touch& touch : *this) spaces.Add(touch.contact.normal, 0);
  return spaces;
}

Load Touches::KeepLoaded(const Vec3& force) {
  const HalfSpaces::Projection borne =
      Directions().Nearest(force).value_or(HalfSpaces::Projection{force});
  Load load = {borne.point};
  int kept = 0;
  double most = 0;
  for (int i = 0; i < count_; ++i) {
    const double pressure = borne.multipliers[i];
    if (pressure <= 0) continue;
    load.pressure += pressure;
    touches_[kept] = touches_[i];
    if (pressure > most && kept > 0) std::swap(touches_[0], touches_[kept]);
    most = std::max(most, pressure);
    ++kept;
  }
  count_ = kept;
  return load;
}

Vec3 Touches::Along(const Vec3& vector) const {
  if (count_ == 1) return Across(vector, touches_[0].contact.normal);
  if (count_ == 3) return {};
  const Vec3 crease = Unit(Cross(touches_[0].contact.normal, touches_[1].contact.normal));
  return crease * Dot(vector, crease);
}

Vec3 Touches::Lever() const {
  Vec3 sum;
  for (const Touch& touch : *this) sum = sum + touch.contact.normal;
  return sum / count_;
}

Touches ContactHistory::TouchesWith(const Touch& touch, Touches supports, double near) {
  // The ball was moved off the last surface by that one's gap, which may be far wider than this
  // one's.
  const double reach = std::max(near, std::exchange(last_near_, near));
  for (int i = recent_.size() - 1; i >= 0; --i) {
    if (Length(recent_[i].WayTo(touch.center, touch.time)) > reach) recent_.Remove(i);
  }
  // Seconds. A ball that hops on one spot takes longer to come back.
  constexpr double kRattleTime = 2e-3;
  // No two bounces of a game are this close in time, wherever they are.
  constexpr double kInstant = 1e-5;
  const bool is_rattle =
      touch.time - std::exchange(last_time_, touch.time) < kInstant ||
      (!recent_.empty() && touch.time - recent_[recent_.size() - 1].time < kRattleTime);
  rattles_ = is_rattle ? rattles_ + 1 : 0;
  recent_.Add(touch);
  for (const Touch& other : recent_) supports.Add(other);
  return supports;
}

bool ContactHistory::IsJammedAt(double time) {
  constexpr int kContacts = 256;
  constexpr double kSeconds = 1e-5;
  return ++contacts_ % kContacts == 0 && time - std::exchange(counted_since_, time) < kSeconds;
}

bool ContactHistory::StrikesAsHardAgain(const Contact& contact, double approach) {
  const bool again = last_bounce_.IsLike(contact) && approach >= last_approach_ * (1 - 1e-3);
  last_bounce_.contact = contact;
  last_approach_ = approach;
  return again;
}

void Tremor::Note(const Touch& touch, const Vec3& velocity) {
  const Vec3& surface_velocity = touch.contact.surface_velocity;
  if (contacts_ == 0 || surface_velocity != first_.contact.surface_velocity ||
      !(Length(first_.WayTo(touch.center, touch.time)) < size_) ||
      Length(velocity - surface_velocity) > speed_) {
    first_ = touch;
    contacts_ = 0;
  }
  ++contacts_;
  stay_ = touch.time - first_.time;
}

}  // namespace vorhalt::internal
