#include "client/examples/arena/replay.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <vector>

#include "client/examples/arena/ship.h"
#include "replay_page.h"

// The data is the JSON that replay.js describes.
namespace vorhalt::arena {
namespace {

template <typename Items, typename Write>
std::string List(const Items& items, Write write) {
  const auto append = [&](std::string* out, const auto& item) { out->append(write(item)); };
  return absl::StrCat("[", absl::StrJoin(items, ",", append), "]");
}

std::string Point(const Vec3& v) { return absl::StrFormat("[%.1f,%.1f,%.1f]", v.x, v.y, v.z); }

std::string WriteTroop(const Troop& troop) {
  return absl::StrFormat(R"({"name":"%s","prey":"%s","radius":%g,"aboard":%d,"blast":%g})",
                         troop.name, troop.prey.name, troop.prey.radius, troop.aboard,
                         troop.weapon.projectile.blast_radius);
}

std::string WritePanel(const Panel& panel) {
  return List(std::array{panel.At(0, 0), panel.At(1, 0), panel.At(1, 1), panel.At(0, 1)}, Point);
}

std::string WriteStructure(const Structure& structure) {
  return List(structure.panels, WritePanel);
}

std::string WritePost(const Post& post) {
  return absl::StrCat("[", post.troop, ",", Point(post.position), "]");
}

// The outline of its deck, in every so many ticks of one lap.
std::string WriteShip() {
  std::vector<Ship> lap;
  for (int tick = 0; tick < kTicksPerLap; tick += kTicksPerSample) lap.emplace_back(tick);
  return List(lap, [](const Ship& ship) {
    return List(kDeckOutline, [&](const Vec3& p) { return Point(FromBullet(ship.PositionOf(p))); });
  });
}

std::string WriteLeg(const Leg& leg) {
  return absl::StrFormat("[%d,%d,%s,%s,%g]", leg.start_tick, leg.end_tick,
                         Point(FromBullet(leg.start)), Point(FromBullet(leg.At(leg.end_tick))),
                         leg.jump_speed);
}

std::string WriteTarget(const Mover& target) {
  return absl::StrCat("[", target.troop, ",", List(target.legs, WriteLeg), "]");
}

std::string WriteShot(const Shot& shot) {
  return absl::StrFormat("[%d,%d,%d,%d,%d,%s]", shot.troop, shot.launch_tick, shot.end_tick,
                         static_cast<int>(shot.fate), shot.course_held,
                         List(shot.path, [](const btVector3& p) { return Point(FromBullet(p)); }));
}

std::string WriteBattle(const Battle& battle) {
  return absl::StrFormat(R"({"name":"%s","targets":%s,"shots":%s})", battle.name,
                         List(battle.targets, WriteTarget), List(battle.shots, WriteShot));
}

}  // namespace

std::string ReplayPage(const Settings& settings, const std::array<Battle, 2>& battles) {
  const std::string data = absl::StrFormat(
      R"({"seed":%d,"ticksPerSecond":%d,"ticksPerSample":%d,"wind":%s,"troops":%s,"town":%s,)"
      R"("gravity":%g,"ship":%s,"posts":%s,"battles":%s})",
      settings.seed, kTicksPerSecond, kTicksPerSample, settings.vacuum ? "null" : Point(kWind),
      List(kTroops, WriteTroop), List(TheTown(), WriteStructure), kGravity.y, WriteShip(),
      List(Deploy(settings.shooters), WritePost), List(battles, WriteBattle));
  return absl::StrReplaceAll(
      kReplayHtml,
      {{"{{table}}", Table(battles)}, {"{{data}}", data}, {"{{script}}", kReplayScript}});
}

}  // namespace vorhalt::arena
