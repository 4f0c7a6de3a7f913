#include "client/cli/fit/roundness.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

namespace vorhalt::fit {
namespace {

// The power of ten of the first digit.
int FirstPlace(double number) { return static_cast<int>(std::floor(std::log10(std::abs(number)))); }

// Dividing by a whole power gives the double nearest to the decimal number.
double RoundedTo(int place, double number) {
  const double power = std::pow(10.0, std::abs(place));
  return place < 0 ? std::round(number * power) / power : std::round(number / power) * power;
}

// The probability density of the fit's error. `error` is only a bound, so every order of magnitude
// from a twentieth of it upwards is taken as equally likely. The 4 is 1 + ln 20.
double Density(double distance, double error) {
  return distance > error ? 0 : 1 / (2 * 4 * std::max(distance, error / 20));
}

}  // namespace

void Precision::Include(double number) {
  if (number == 0) return;
  // The shortest text that gives this double, as in 1.25e+01.
  std::array<char, 32> text = {};
  std::to_chars(text.data(), &text.back(), std::abs(number), std::chars_format::scientific);
  const char* exponent = std::find(text.begin(), text.end(), 'e');
  const int digits = std::max(1, static_cast<int>(exponent - text.data()) - 1);
  digits_ = std::max(digits_, digits);
  last_place_ =
      std::min(last_place_, static_cast<int>(std::strtol(exponent + 1, nullptr, 10)) + 1 - digits);
}

double Precision::At(double number) const {
  return std::pow(
      10.0, number == 0 ? last_place_ : std::max(last_place_, FirstPlace(number) + 1 - digits_));
}

double RoundnessBits(const Estimate& figure, double size, std::span<const double> usual) {
  const auto& [value, error] = figure;
  // Each term is a prior probability, times the spacing of such numbers, times the density.
  double factor = 0.25 * size * Density(std::abs(value), error);
  for (const double number : usual) {
    factor += 0.5 / usual.size() * std::abs(number) * Density(std::abs(value - number), error);
  }
  if (std::abs(value) > error) {
    double prior = 0.5;
    for (int place = FirstPlace(value); std::pow(10.0, place) > 2 * error; --place, prior /= 2) {
      factor +=
          prior * std::pow(10.0, place) * Density(std::abs(value - RoundedTo(place, value)), error);
    }
  }
  return std::log2((1 + factor) / 2);
}

double Roundest(const Estimate& figure) {
  if (std::abs(figure.value) <= figure.error) return 0;
  for (int place = FirstPlace(figure.value); place > FirstPlace(figure.value) - 15; --place) {
    const double rounded = RoundedTo(place, figure.value);
    if (std::abs(rounded - figure.value) <= figure.error) return rounded;
  }
  return figure.value;
}

}  // namespace vorhalt::fit
