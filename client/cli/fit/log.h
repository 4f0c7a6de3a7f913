// Shots as a game has logged them, cut down to their free flight.
#ifndef VORHALT_CLIENT_CLI_FIT_LOG_H_
#define VORHALT_CLIENT_CLI_FIT_LOG_H_

#include <absl/status/statusor.h>
#include <absl/strings/string_view.h>

#include <cstddef>
#include <string>
#include <vector>

#include "vorhalt/vec3.h"

namespace vorhalt::fit {

// Fewer rows leave too few to check a model by, once its figures are fitted.
inline constexpr std::size_t kMinRows = 12;
// These two bound the time that a fit takes. What lies beyond them is left out, with a warning.
inline constexpr std::size_t kMaxShots = 6;
inline constexpr int kMaxTicks = 1'500;

// The relative error of one rounding to float32, at most.
inline constexpr double kFloatRounding = 6e-8;

struct Row {
  int line = 0;
  // Seconds, on the log's clock.
  double time = 0;
  Vec3 position = {};
  // If the log has velocities.
  Vec3 velocity = {};
  // Frames since the shot's first row. Whole, unless the frame time varies. Set by the clock.
  double tick = 0;
};

struct LoggedShot {
  // As the log has it.
  std::string name;
  std::vector<Row> rows = {};
  // Where it strikes something, and the rows end. 0: it does not.
  int impact_line = 0;
  // The steps between the numbers that the log can print, at this shot's largest.
  double time_quantum = 0;
  double position_quantum = 0;
  double velocity_quantum = 0;

  // The rest is set by the clock. These are lengths, as root mean squares over the coordinates.
  // The error from printing, which is independent from row to row.
  double print_error = 0;
  // What the right model may leave unexplained: also the drift of an engine's float32 arithmetic.
  double tolerance = 0;
};

struct Log {
  // Each has kMinRows rows or more. There may be none.
  std::vector<LoggedShot> shots = {};
  // It has no z.
  bool planar = false;
  bool has_velocities = false;
  // The highest speed from one row to the next, and the longest shot's seconds.
  double top_speed = 0;
  double duration = 0;
  // The most rows of free flight that any shot has, even one that is left out.
  std::size_t most_rows = 0;
  std::vector<std::string> warnings = {};

  // Set by the clock. Where the frame time varies, this is its mean.
  double frame_time = 0;
  double frame_time_error = 0;
  bool frame_time_varies = false;
};

// Reads the columns shot, time, x, y and z, and vx, vy and vz if a header names them. An error
// names the line.
absl::StatusOr<Log> ReadLog(absl::string_view text);

}  // namespace vorhalt::fit

#endif  // VORHALT_CLIENT_CLI_FIT_LOG_H_
