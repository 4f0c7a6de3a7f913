#include "tests/bench/gsl_intercept.h"

#include <gsl/gsl_poly.h>

#include <array>
#include <cstddef>
#include <ctime>
#include <memory>

#include "tests/support/mixed_shots.h"
#include "tests/support/shot_batch.h"
#include "tests/support/vectors.h"

namespace vorhalt::test {

void SolveWithGsl(const Vec3& gravity, const ShotGroup& group, const AimColumns& aims) {
  const std::unique_ptr<gsl_poly_complex_workspace, void (*)(gsl_poly_complex_workspace*)>
      workspace(gsl_poly_complex_workspace_alloc(5), gsl_poly_complex_workspace_free);
  for (std::size_t row = 0; row < group.rows(); ++row) {
    const auto at = [row](std::span<const double> column) { return VectorInColumn(column, row); };
    const double s = group.weapon.muzzle_speed * group.charges[row];
    const Vec3 p = at(group.target_positions) - at(group.shooter_positions);
    const Vec3 v = at(group.target_velocities) -
                   at(group.shooter_velocities) * group.weapon.velocity_inheritance;
    const Vec3 a = at(group.target_accelerations) - gravity;
    const std::array<double, 5> quartic = {Dot(p, p), 2 * Dot(p, v), Dot(v, v) + Dot(p, a) - s * s,
                                           Dot(v, a), Dot(a, a) / 4};
    // Real and imaginary parts in turn. GSL gives a real root an imaginary part of exactly 0.
    std::array<double, 8> roots = {};
    gsl_poly_complex_solve(quartic.data(), quartic.size(), workspace.get(), roots.data());

    double t = 0;
    for (std::size_t i = 0; i < roots.size(); i += 2) {
      const double root = roots[i];
      if (roots[i + 1] == 0 && root > 0 && root <= group.weapon.projectile.max_flight_time &&
          (t == 0 || (root > t) == (group.selection == Selection::kLatest))) {
        t = root;
      }
    }
    const Vec3 direction = t > 0 ? (p + (v + a * (t / 2)) * t) / (s * t) : Vec3{};
    aims.outcomes[row] = t > 0 ? Outcome::kHit : Outcome::kOutOfReach;
    aims.flight_times[row] = t;
    aims.directions[3 * row] = direction.x;
    aims.directions[3 * row + 1] = direction.y;
    aims.directions[3 * row + 2] = direction.z;
  }
}

double SecondsOfGslSolve(int shots) {
  Random random("Vacuum");
  ShotBatch batch(MixedShots(kVacuum, shots, random));
  const std::clock_t start = std::clock();
  SolveWithGsl(kEarthGravity, batch.group(), batch.aims());
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / shots;
}

}  // namespace vorhalt::test
