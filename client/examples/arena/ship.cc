#include "client/examples/arena/ship.h"

namespace vorhalt::arena {
namespace {

constexpr Vec3 kCircleCenter = {25, 0, -125};
constexpr btScalar kCircleRadius = 20;
// Both in radians a second. It rolls to and fro five times in a lap.
constexpr btScalar kYawRate = SIMD_2_PI * kTicksPerSecond / kTicksPerLap;
constexpr btScalar kRollFrequency = 5 * kYawRate;
// 10 degrees to each side.
constexpr btScalar kRollAmplitude = 10 * SIMD_RADS_PER_DEG;

}  // namespace

// Twenty along each side, and then the same on a higher deck.
Vec3 PlaceAboard(int n) {
  const int along = n / 2 % 20;
  const int deck = n / 40;
  return {n % 2 == 0 ? -2.5 : 2.5, 4 + 0.5 * deck, along - 10.0};
}

Ship::Ship(int tick) {
  const auto time = static_cast<btScalar>(tick % kTicksPerLap * kTickTime);
  const btVector3 up(0, 1, 0);
  const btQuaternion heading(up, kYawRate * time);
  const btVector3 forward = quatRotate(heading, {0, 0, 1});
  const btVector3 inward = up.cross(forward);
  position_ = ToBullet(kCircleCenter) - inward * kCircleRadius;
  velocity_ = forward * (kYawRate * kCircleRadius);
  acceleration_ = inward * (kYawRate * kYawRate * kCircleRadius);

  const btScalar roll = kRollAmplitude * btSin(kRollFrequency * time);
  const btScalar roll_rate = kRollAmplitude * kRollFrequency * btCos(kRollFrequency * time);
  orientation_ = heading * btQuaternion(btVector3(0, 0, 1), roll);
  angular_velocity_ = up * kYawRate + forward * roll_rate;
}

btVector3 Ship::PositionOf(const Vec3& place) const {
  return position_ + quatRotate(orientation_, ToBullet(place));
}

btVector3 Ship::VelocityOf(const Vec3& place) const {
  return velocity_ + angular_velocity_.cross(quatRotate(orientation_, ToBullet(place)));
}

Shooter Ship::AsShooter(const Vec3& place) const {
  return {
      .position = FromBullet(position_),
      .velocity = FromBullet(velocity_),
      .hull_orientation = {orientation_.x(), orientation_.y(), orientation_.z(), orientation_.w()},
      .acceleration = FromBullet(acceleration_),
      .hull_degrees_per_second = FromBullet(angular_velocity_ * SIMD_DEGS_PER_RAD),
      .mount_offset = place};
}

}  // namespace vorhalt::arena
