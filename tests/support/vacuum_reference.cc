#include "tests/support/vacuum_reference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>

namespace vorhalt::test {
namespace {

std::array<double, 3> Components(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

// Finds roots the slow and certain way: those of the derivative cut the range into monotonic
// pieces, and bisection searches each piece whose ends differ in sign.
class VacuumReference::Polynomial {
 public:
  // From the constant term up.
  explicit Polynomial(const std::array<Wide, 5>& coefficients) : wide_(coefficients) {
    for (std::size_t i = 0; i < wide_.size(); ++i) narrow_[i] = static_cast<double>(wide_[i]);
  }

  Wide At(double t) const {
    return (((wide_[4] * t + wide_[3]) * t + wide_[2]) * t + wide_[1]) * t + wide_[0];
  }

  Polynomial Derivative() const {
    return Polynomial({wide_[1], 2 * wide_[2], 3 * wide_[3], 4 * wide_[4], 0});
  }

  // `cuts` holds both ends of the range, and between them the roots of the derivative.
  std::vector<Root> Roots(const std::vector<double>& cuts) const {
    std::vector<Root> roots;
    for (std::size_t i = 1; i < cuts.size(); ++i) {
      if (IsPositive(cuts[i - 1]) != IsPositive(cuts[i])) {
        roots.push_back({Bisect(cuts[i - 1], cuts[i]), cuts[i - 1], cuts[i]});
      }
    }
    return roots;
  }

  // The cuts for this polynomial from 0 to `end`.
  std::vector<double> Cuts(double end) const {
    const Polynomial first = Derivative();
    const Polynomial second = first.Derivative();
    std::vector<double> cuts = {0, end};
    for (const Polynomial& slope : {second.Derivative(), second, first}) {
      const std::vector<Root> turns = slope.Roots(cuts);
      cuts = {0};
      for (const Root& turn : turns) cuts.push_back(turn.time);
      cuts.push_back(end);
    }
    return cuts;
  }

 private:
  // Doubles decide where their rounding error cannot change the sign.
  bool IsPositive(double t) const {
    double value = 0;
    double size = 0;
    for (std::size_t i = narrow_.size(); i-- > 0;) {
      value = value * t + narrow_[i];
      size = size * t + std::abs(narrow_[i]);
    }
    return std::abs(value) > 1e-14 * size + 1e-250 ? value > 0 : At(t) > 0;
  }

  // Doubles from 0 up are ordered like their bits, so this ends on neighbouring doubles.
  double Bisect(double from, double to) const {
    const bool starts_positive = IsPositive(from);
    auto low = std::bit_cast<std::uint64_t>(from);
    auto high = std::bit_cast<std::uint64_t>(to);
    while (high - low > 1) {
      const std::uint64_t middle = std::midpoint(low, high);
      (IsPositive(std::bit_cast<double>(middle)) == starts_positive ? low : high) = middle;
    }
    return std::bit_cast<double>(high);
  }

  std::array<Wide, 5> wide_;
  std::array<double, 5> narrow_ = {};
};

VacuumReference::VacuumReference(const InterceptRequest& request)
    : speed_(static_cast<Wide>(request.weapon.muzzle_speed) * request.weapon.charge),
      barrel_(request.weapon.barrel_length) {
  const Wide delay = request.weapon.fire_delay;
  // |p + v t + a t^2 / 2|^2 - (L + s t)^2
  std::array<Wide, 5> terms = {-barrel_ * barrel_, -2 * barrel_ * speed_, -speed_ * speed_, 0, 0};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto part = [axis](const Vec3& vector) -> Wide { return Components(vector)[axis]; };
    const Target& target = request.target;
    const Shooter& shooter = request.shooter;
    const Wide p = position_[axis] = part(target.position) - part(shooter.position) +
                                     (part(target.velocity) - part(shooter.velocity)) * delay +
                                     part(target.acceleration) * delay * delay / 2;
    const Wide v = velocity_[axis] = part(target.velocity) + part(target.acceleration) * delay -
                                     part(shooter.velocity) * request.weapon.velocity_inheritance;
    const Wide a = acceleration_[axis] =
        part(target.acceleration) - part(request.world.gravity.value_or(Vec3{}));
    terms[0] += p * p;
    terms[1] += 2 * p * v;
    terms[2] += v * v + p * a;
    terms[3] += v * a;
    terms[4] += a * a / 4;
  }
  distance_ = std::sqrt(static_cast<double>(terms[0] + barrel_ * barrel_));
  point_blank_ = terms[0] <= 0;

  const Polynomial quartic(terms);
  const std::vector<double> cuts = quartic.Cuts(request.weapon.projectile.max_flight_time);
  if (!point_blank_) roots_ = quartic.Roots(cuts);
  for (const double time : cuts) {
    // The quartic is (range - reach) (range + reach), and the margin is the first factor.
    const auto value = static_cast<double>(quartic.At(time));
    const auto reach = static_cast<double>(Reach(time));
    const double range = std::sqrt(std::max(0.0, value + reach * reach));
    margin_ = std::min(margin_, std::abs(value) / (range + reach) / std::max(distance_, reach));
  }
}

Outcome VacuumReference::outcome() const {
  if (point_blank_) return Outcome::kPointBlank;
  return roots_.empty() ? Outcome::kOutOfReach : Outcome::kHit;
}

double VacuumReference::RelativeMiss(const Vec3& direction, double flight_time) const {
  const Wide t = flight_time;
  const Wide reach = Reach(flight_time);
  Wide squared = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Wide miss = position_[axis] + (velocity_[axis] + acceleration_[axis] * t / 2) * t -
                      reach * Components(direction)[axis];
    squared += miss * miss;
  }
  return std::sqrt(static_cast<double>(squared)) / std::max(distance_, static_cast<double>(reach));
}

}  // namespace vorhalt::test
