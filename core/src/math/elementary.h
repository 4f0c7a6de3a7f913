// Elementary functions built from + - * / and the square root alone, good to a few units in the
// last place. The C library's give different bits on different processors.
#ifndef VORHALT_MATH_ELEMENTARY_H_
#define VORHALT_MATH_ELEMENTARY_H_

namespace vorhalt::internal {

inline constexpr double kPi = 3.141592653589793;
inline constexpr double kRadiansPerDegree = kPi / 180;

// 0 below -700, and infinite where it overflows.
double Exp(double x);

// For x > 0.
double Log(double x);

// exp(-x) and its first two integrals, free of cancellation as x nears 0.
struct Decay {
  double left = 1;      // exp(-x)
  double first = 1;     // (1 - exp(-x)) / x
  double second = 0.5;  // (exp(-x) - 1 + x) / x^2
};

// For x >= 0.
Decay DecayOver(double x);

struct SinCos {
  double sin = 0;
  double cos = 1;
};

// Exact at multiples of 90, however many turns that is. NaN for an angle that is not finite.
SinCos SinCosDegrees(double degrees);

// The angle of the point (x, y), in (-180, 180]. 0 for the origin.
double Atan2Degrees(double y, double x);

}  // namespace vorhalt::internal

#endif  // VORHALT_MATH_ELEMENTARY_H_
