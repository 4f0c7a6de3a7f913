// What a log leaves open: how far the models that explain it differ on shots that are not in it.
#ifndef VORHALT_CLIENT_CLI_FIT_DOUBTS_H_
#define VORHALT_CLIENT_CLI_FIT_DOUBTS_H_

#include <optional>
#include <vector>

#include "client/cli/fit/model.h"

namespace vorhalt::fit {

// Models that differ by less than this share of a shot's path fly alike: 2 cm in 100 m.
inline constexpr double kAlikeShare = 2e-4;

// On the trial shot where it is the largest share of the path.
struct Difference {
  double share = 0;
  double distance = 0;
  Vec3 launch_velocity = {};
  double seconds = 0;

  bool matters() const { return share > kAlikeShare; }
};

// Slower and faster shots than the log's, low and high, in several directions.
class TrialShots {
 public:
  TrialShots(const Model& model, const Log& log);

  // Between the ends of their flights under `other` and under the first model.
  Difference DifferenceTo(const Model& other) const;

 private:
  struct Trial {
    Launch launch;
    Vec3 end;
    double path;
  };

  double seconds_;
  std::vector<Trial> trials_;
};

struct LooseFigures {
  FigureSet figures = {};
  Difference difference = {};
};

// The figures that can change enough to matter and still explain the log, even those that the
// model lacks. Empty if there are none.
std::optional<LooseFigures> FindLooseFigures(const Model& model, const Log& log,
                                             const TrialShots& trials);

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_DOUBTS_H_
