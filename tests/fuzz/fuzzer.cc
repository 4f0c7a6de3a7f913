// libFuzzer's entry points. scripts/fuzz.sh runs this with --call=NAME and --cpu_seconds=N.
//
// Time is the process's CPU time, so that a busy machine neither shortens a run nor fakes a hang.
// A crash or a hang ends the run. A faulty reply is printed as a seed, and the run goes on.
#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>

#include "tests/fuzz/calls.h"
#include "tests/fuzz/mutator.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer sets the names.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace vorhalt::test {
namespace {

// The sanitizers and the coverage counters slow the costliest request down about twentyfold.
constexpr int kHangSeconds = 120;
constexpr int kMostFaultsShown = 100;

struct Run {
  const Call* call = nullptr;
  double cpu_seconds = 0;
  std::int64_t answered = 0;
  std::int64_t faults = 0;
  double slowest = 0;
};

Run run;

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// SIGPROF then aborts, and libFuzzer keeps the input.
void AbortAfter(int cpu_seconds) {
  const itimerval timer = {.it_interval = {}, .it_value = {cpu_seconds, 0}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

Random& RandomFrom(unsigned seed) {
  static Random random(std::to_string(seed));
  return random;
}

std::unique_ptr<Message> RequestOf(const std::uint8_t* data, std::size_t size) {
  return Decode(*run.call, {reinterpret_cast<const char*>(data), size});
}

// 0 if it does not fit.
std::size_t Encode(const Message& request, std::uint8_t* data, std::size_t most) {
  const std::string bytes = request.SerializeAsString();
  if (bytes.size() > most) return 0;
  std::copy(bytes.begin(), bytes.end(), data);
  return bytes.size();
}

void Try(const Message& request) {
  const double start = CpuSeconds();
  AbortAfter(kHangSeconds);
  const Verdict verdict = run.call->answer(request);
  AbortAfter(0);
  const double now = CpuSeconds();
  run.answered += verdict.answered ? 1 : 0;
  if (!verdict.fault.empty() && ++run.faults <= kMostFaultsShown) {
    std::cerr << "# FAULT: " << verdict.fault << '\n' << request.ShortDebugString() << '\n';
  }
  if (now - start > std::max(run.slowest, 1.0)) {
    run.slowest = now - start;
    std::cerr << "# Slowest so far: " << run.slowest << " s\n"
              << request.ShortDebugString() << '\n';
  }
  if (run.cpu_seconds > 0 && now >= run.cpu_seconds) {
    std::cerr << "stat::cpu_seconds: " << now << "\nstat::answered: " << run.answered
              << "\nstat::faults: " << run.faults << '\n';
    run.cpu_seconds = 0;
    // Asks libFuzzer to print its own figures and to exit.
    std::raise(SIGUSR1);
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  for (const std::string argument : std::span(*argv, *argc)) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--cpu_seconds=")) run.cpu_seconds = std::stod(value);
    for (const Call& call : EveryCall()) {
      if (argument.starts_with("--call=") && value == call.name) run.call = &call;
    }
  }
  if (run.call == nullptr) {
    std::cerr << "--call=NAME must name a file of tests/fuzz/corpus, without its ending\n";
    std::exit(2);
  }
  std::signal(SIGPROF, [](int /*signal*/) { std::abort(); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (const auto request = RequestOf(data, size)) Try(*request);
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  Random& random = RandomFrom(seed);
  const auto request = RequestOf(data, size);
  // Changed bytes give unknown fields, and figures that no table holds.
  if (!request || (size > 0 && data[0] != '#' && random.Chance(0.03))) {
    return LLVMFuzzerMutate(data, size, most);
  }
  // A request with an unknown field is always refused, so it would stay a dead end.
  request->DiscardUnknownFields();
  Mutate(random, *request);
  return Encode(*request, data, most);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* donor_data,
                                                 std::size_t donor_size, std::uint8_t* out,
                                                 std::size_t most, unsigned seed) {
  const auto request = RequestOf(data, size);
  const auto donor = RequestOf(donor_data, donor_size);
  if (!request || !donor) return 0;
  Cross(RandomFrom(seed), *donor, *request);
  return Encode(*request, out, most);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace vorhalt::test
