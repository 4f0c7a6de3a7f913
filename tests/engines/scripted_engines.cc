#include "tests/engines/scripted_engines.h"

#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "tests/support/process.h"

namespace vorhalt::test {
namespace {

// As a Shot of node/shot.js.
void WriteJson(const FiredShot& shot, std::ostream& out) {
  const World& world = shot.request.world;
  const Projectile& projectile = shot.request.weapon.projectile;
  const Stepping& stepping = world.stepping.value();
  const auto number = [&](const char* name, double value) {
    out << ",\"" << name << "\":" << NumberText(value);
  };
  const auto vector = [&](const char* name, const Vec3& v) {
    out << ",\"" << name << "\":[" << NumberText(v.x) << ',' << NumberText(v.y) << ','
        << NumberText(v.z) << ']';
  };
  out << "{\"frameTime\":" << NumberText(stepping.frame_time.value());
  number("frames", std::ceil(shot.seconds / *stepping.frame_time));
  if (stepping.steps_per_frame) number("steps", *stepping.steps_per_frame);
  if (projectile.linear_damping) number("damping", *projectile.linear_damping);
  number("drag", projectile.drag_factor / projectile.mass);
  vector("gravity", world.gravity.value());
  vector("wind", world.wind);
  vector("position", shot.aim.launch_position);
  vector("velocity", shot.aim.launch_velocity);
  out << '}';
}

// It runs in the build's copy of the scripts, and takes the file of shots as a last word.
std::string CommandFor(Integrator engine) {
  const std::string godot =
      "\"$VORHALT_GODOT\" --headless --fixed-fps 30 --script ../fly.gd --path ";
  // Optimizing an engine's WebAssembly would take several times as long as its flights.
  const std::string node = "node --liftoff-only node/fly.js ";
  switch (engine) {
    case Integrator::kJolt:
      return node + "jolt";
    case Integrator::kRapier:
      return node + "rapier";
    case Integrator::kHavok:
      return node + "havok";
    case Integrator::kGodot:
      return godot + "godot/godot_physics --";
    case Integrator::kGodotJolt:
      return godot + "godot/jolt --";
    default:
      throw std::invalid_argument("no script drives this engine");
  }
}

}  // namespace

std::vector<EnginePath> FlyByScript(Integrator engine, const std::vector<FiredShot>& shots) {
  const std::string file = testing::TempDir() + "vorhalt-shots-" + std::to_string(getpid());
  std::ofstream list(file);
  for (const FiredShot& shot : shots) WriteJson(shot, list << (&shot == shots.data() ? '[' : ','));
  list << ']' << std::flush;
  const std::string start = "cd '" VORHALT_ENGINE_SCRIPTS "' && exec ";
  const Finished run = Shell(start + CommandFor(engine) + " '" + file + "'");
  std::filesystem::remove(file);

  std::vector<EnginePath> paths;
  std::istringstream lines(run.output);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    if (std::string first; !(words >> first) || first != "path") continue;
    EnginePath path = {shots.at(paths.size()).request.world.stepping->frame_time.value()};
    for (Vec3 point; words >> point.x >> point.y >> point.z;) path.points.push_back(point);
    paths.push_back(path);
  }
  if (run.exit_code != 0 || paths.size() != shots.size()) {
    throw std::runtime_error("the engine failed: " + run.output.substr(0, 2000));
  }
  return paths;
}

}  // namespace vorhalt::test
