// The flags of `vorhalt load`.
#ifndef VORHALT_CLIENT_LOAD_OPTIONS_H_
#define VORHALT_CLIENT_LOAD_OPTIONS_H_

#include <absl/status/statusor.h>

#include <array>
#include <string>
#include <vector>

#include "vorhalt/client_options.h"

namespace vorhalt::load {

enum class CallKind { kUnary, kBatch, kStream, kChance, kHealth };
inline constexpr std::array kCallNames = {"unary", "batch", "stream", "chance", "health"};

enum class ShotKind { kMixed, kVacuum, kEngine, kDrag, kCover };
inline constexpr std::array kShotNames = {"mixed", "vacuum", "engine", "drag", "cover"};

// Times are in seconds.
struct Options {
  ClientOptions client = {.server = "127.0.0.1:50051"};
  int connections = 1;

  CallKind call = CallKind::kUnary;
  ShotKind shots = ShotKind::kMixed;
  int rows = 256;

  // Calls a second. It counts where `burst` and `concurrency` are 0.
  double rate = 100;
  double duration = 10;
  int burst = 0;
  int concurrency = 0;
  double timeout = 10;

  bool json = false;
  bool quiet = false;
  bool help = false;

  // Whether a connection pauses after a refusal for overload, as the C++ client does.
  bool backoff = false;
};

// A call that is due while so many are open is not sent. This bounds the generator's memory.
inline constexpr int kMaxOpenCalls = 10'000;

absl::StatusOr<Options> ParseOptions(const std::vector<std::string>& words);

std::string Help();

}  // namespace vorhalt::load

#endif  // VORHALT_CLIENT_LOAD_OPTIONS_H_
