// How round a number is. People type round settings, and only the right model gets them back.
#ifndef VORHALT_CLIENT_CLI_FIT_ROUNDNESS_H_
#define VORHALT_CLIENT_CLI_FIT_ROUNDNESS_H_

#include <span>

namespace vorhalt::fit {

// How finely a set of numbers is printed: to so many decimals, or to so many digits.
class Precision {
 public:
  void Include(double number);
  // The step from `number` to the next that could be printed.
  double At(double number) const;

 private:
  // The power of ten of the finest digit.
  int last_place_ = 0;
  int digits_ = 1;
};

// A fitted figure, which is off by `error` at the most.
struct Estimate {
  double value = 0;
  double error = 0;
};

// The evidence that the figure is a typed one, in bits: the logarithm of a Bayes factor against a
// figure drawn at random. It is -1 if the figure is near nothing round. `size` is how large such
// figures are, which says how unlikely a zero is. Being one of `usual` counts like being round.
double RoundnessBits(const Estimate& figure, double size, std::span<const double> usual = {});

// The number with the fewest digits within the error, which must be above 0.
double Roundest(const Estimate& figure);

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_ROUNDNESS_H_
