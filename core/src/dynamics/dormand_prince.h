// The Runge-Kutta method of continuous trial flights.
#ifndef VORHALT_DYNAMICS_DORMAND_PRINCE_H_
#define VORHALT_DYNAMICS_DORMAND_PRINCE_H_

#include <array>

namespace vorhalt::internal {

// Dormand and Prince's pair of orders 5 and 4. The last row of stages is also the step's weights.
inline constexpr int kStages = 7;
inline constexpr std::array<std::array<double, kStages - 1>, kStages> kStageWeights = {{
    {},
    {1.0 / 5},
    {3.0 / 40, 9.0 / 40},
    {44.0 / 45, -56.0 / 15, 32.0 / 9},
    {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
    {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
    {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
}};
inline constexpr std::array<double, kStages> kErrorWeights = {
    71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40};

}  // namespace vorhalt::internal

#endif  // VORHALT_DYNAMICS_DORMAND_PRINCE_H_
