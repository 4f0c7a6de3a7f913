// vorhalt-duel: an artillery duel in the terminal.
#include <chrono>
#include <iostream>
#include <random>

#include "client/examples/duel/duel.h"
#include "client/examples/flags.h"

ABSL_FLAG(std::string, server, "127.0.0.1:50051", "The service. Empty: aim in process");
ABSL_FLAG(std::uint32_t, seed, 0, "Chooses the field and the winds. 0: a new game each time");
ABSL_FLAG(int, wind_error, 18,
          "The most by which the computer misjudges the wind, from 0 to 30 m/s. With 0 it never "
          "misses");

int main(int argc, char** argv) {
  vorhalt::examples::ParseFlags(argc, argv, "an artillery duel against a computer that can aim");
  vorhalt::duel::Settings settings = {absl::GetFlag(FLAGS_seed),
                                      vorhalt::examples::FlagInRange(FLAGS_wind_error, 0, 30)};
  if (settings.seed == 0) settings.seed = std::random_device()() % 99'999 + 1;
  const vorhalt::Client client = *vorhalt::Client::Create(
      {.server = absl::GetFlag(FLAGS_server), .call_timeout = std::chrono::seconds(5)});

  vorhalt::duel::Play(settings, client, std::cin, std::cout);

  const vorhalt::ClientStats::Counts calls = client.stats().calls;
  std::cout << "The service answered " << calls.service << " calls, and this process "
            << calls.local + calls.fallbacks() << ".\n";
}
