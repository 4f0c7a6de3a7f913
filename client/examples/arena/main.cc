// vorhalt-arena: one battle aimed through the client, and the same one by the textbook.
#include <absl/strings/str_format.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <fstream>
#include <iostream>
#include <thread>

#include "client/examples/arena/arena.h"
#include "client/examples/arena/replay.h"
#include "client/examples/arena/report.h"
#include "client/examples/flags.h"

ABSL_FLAG(std::string, server, "127.0.0.1:50051", "The service. Empty: aim in process");
ABSL_FLAG(int, shooters, 1000, "How many there are, from 1 to 10000");
ABSL_FLAG(int, aim_every, 6, "Each aims in every so many ticks, from 1 to 60");
ABSL_FLAG(int, seconds, 15, "How long they shoot in each battle, from 1 to 300");
ABSL_FLAG(std::uint32_t, seed, 1, "Chooses the targets' ways");
ABSL_FLAG(bool, vacuum, false, "No drag and no wind, which leaves Bullet's steps to aim for");
ABSL_FLAG(bool, paced, true, "Tick at 60 Hz. --nopaced: one tick after another, with no deadline");
ABSL_FLAG(std::string, replay, "arena.html", "Where to write the replay. Empty: nowhere");

namespace vorhalt::arena {
namespace {

using Clock = Client::Clock;

constexpr std::chrono::nanoseconds kTickPeriod(1'000'000'000 / kTicksPerSecond);
// Leaves the rest of a tick for using the answers.
constexpr std::chrono::milliseconds kAimBudget(15);

Battle Fight(const std::string& name, const Settings& settings, const Client& client, int seconds) {
  std::cout << "Aiming by " << name << " for " << seconds << " s\n" << std::flush;
  const bool paced = absl::GetFlag(FLAGS_paced);
  Battle battle = {name};
  Arena arena(settings, client);
  Clock::time_point due = Clock::now();
  for (int tick = 0; tick < seconds * kTicksPerSecond; ++tick, due += kTickPeriod) {
    if (paced) std::this_thread::sleep_until(due);
    const Clock::time_point start = Clock::now();
    const BatchAnswers answers = arena.Tick(paced ? start + kAimBudget : Clock::time_point::max());
    if (answers.error) examples::Fail(answers.error->Message());
    battle.tick_milliseconds.push_back(
        std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  arena.LetShotsLand();
  battle.shots = arena.shots();
  battle.targets = arena.targets();
  battle.stats = client.stats();
  return battle;
}

void Run() {
  Settings settings = {.shooters = examples::FlagInRange(FLAGS_shooters, 1, 10'000),
                       .aim_every = examples::FlagInRange(FLAGS_aim_every, 1, 60),
                       .seed = absl::GetFlag(FLAGS_seed),
                       .vacuum = absl::GetFlag(FLAGS_vacuum)};
  const int seconds = examples::FlagInRange(FLAGS_seconds, 1, 300);
  const std::string path = absl::GetFlag(FLAGS_replay);
  std::ofstream replay;
  const auto check_replay = [&] {
    if (!replay) examples::Fail("cannot write --replay " + path + ": " + std::strerror(errno));
  };
  if (!path.empty()) replay.open(path);
  check_replay();

  const std::string server = absl::GetFlag(FLAGS_server);
  const Client client = *Client::Create({.server = server});
  if (!server.empty() && !client.WaitForService(std::chrono::seconds(2))) {
    std::cout << "No service answers at " << server << ". The client stands in until one does.\n";
  }
  std::cout << absl::StrFormat("%d shooters on Bullet at %d Hz, %.0f aims a tick, seed %d\n",
                               settings.shooters, kTicksPerSecond,
                               1.0 * settings.shooters / settings.aim_every, settings.seed);
  std::array<Battle, 2> battles;
  battles[0] = Fight("vorhalt", settings, client, seconds);
  settings.textbook = true;
  battles[1] = Fight("textbook", settings, *Client::Create({}), seconds);
  std::cout << "\n" << Table(battles);

  if (path.empty()) return;
  replay << ReplayPage(settings, battles) << std::flush;
  check_replay();
  std::cout << "\nOpen " << path << " in a browser to watch both.\n";
}

}  // namespace
}  // namespace vorhalt::arena

int main(int argc, char** argv) {
  vorhalt::examples::ParseFlags(argc, argv, "a headless battle on Bullet, aimed through vorhalt");
  vorhalt::arena::Run();
}
