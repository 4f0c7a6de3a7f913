#include "client/cli/commands.h"

#include "client/cli/call.h"
#include "client/cli/fit_command.h"
#include "client/cli/level_command.h"

namespace vorhalt::cli {
namespace {

constexpr Command kCommands[] = {
    {kSolve, "solve", Call<v1::SolveInterceptRequest, v1::SolveInterceptResponse>,
     "Where to aim a weapon so that it hits a moving target",
     "--gravity 0,-9.81,0 --muzzle_speed 30 --target 60,0,0 --target_velocity 0,0,4",
     "0 with an aim, 1 without"},
    {kSimulate, "simulate", Call<v1::SimulateTrajectoryRequest, v1::SimulateTrajectoryResponse>,
     "Where a shot goes", "--gravity 0,-9.81,0 --muzzle_speed 30 --angles 45,90 --ground_height 0",
     "0, or 1 if there is a target and the shot misses it"},
    {kLob, "lob", Call<v1::SolveLobRequest, v1::SolveLobResponse>,
     "Direction and speed for a throw of a given shape",
     "--gravity 0,-9.81,0 --target 20,0,0 --apex_height 6", "0 with an aim, 1 without"},
    {kChance, "chance", Call<v1::MaximizeHitChanceRequest, v1::MaximizeHitChanceResponse>,
     "The aim that is most likely to hit a target that dodges",
     "--gravity 0,-9.81,0 --muzzle_speed 30 --target 30,0,0 --target_velocity 0,0,6 "
     "--target_radius 0.6 --turn_degrees_per_second 90",
     "0 with an aim, however small its chance, 1 without"},
    {kBounce, "bounce", Call<v1::SolveBounceRequest, v1::SolveBounceResponse>,
     "A throw that bounces to the target",
     "--gravity 0,-9.81,0 --ground_height 0 --shooter 0,1.6,0 --muzzle_speed 15 --target 20,1,0 "
     "--restitution 0.6 --friction 0.2 --fuse_time 2.5 --blast_radius 2",
     "0 with an aim, 1 without"},
    {kBatch, "batch", Call<v1::SolveInterceptBatchRequest, v1::SolveInterceptBatchResponse>,
     "Many shots and calls at once, from a file", "tick.json --level house.level",
     "0 if every row and call succeeds, 1 if not",
     "A SolveInterceptBatchRequest in JSON, or - for stdin"},
    {kLevel, "level", MakeLevel, "Makes a .level file from models and heightmaps, or describes one",
     "house.glb -o house.level", "0", "Models, a heightmap and .level files, joined in this order"},
    {kFit, "fit", FitLog, "Finds a game's step rule and forces from its logged shots",
     "shots.csv --json", "0 if the log pins the settings down, 1 if not",
     "Lines of SHOT,TIME,X,Y[,Z], or - for stdin"},
    {kHealth, "health", Call<HealthCheckRequest, HealthCheckResponse>,
     "Whether a server is serving", "--server 127.0.0.1:50051",
     "0 if it is serving, 1 if it says that it is not"},
};

}  // namespace

std::span<const Command> Commands() { return kCommands; }

}  // namespace vorhalt::cli
