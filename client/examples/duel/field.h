// Two castles and a hill, in the plane z = 0. Lengths are in metres, and Y is up.
#ifndef VORHALT_CLIENT_EXAMPLES_DUEL_FIELD_H_
#define VORHALT_CLIENT_EXAMPLES_DUEL_FIELD_H_

#include <array>
#include <string>

#include "client/examples/dice.h"
#include "vorhalt/trajectory.h"
#include "vorhalt/world.h"

namespace vorhalt::duel {

// Each is also the index of that side's castle in World::obstacles.
inline constexpr int kPlayer = 0;
inline constexpr int kComputer = 1;

World MakeField(examples::Dice& dice);

const Box& Castle(const World& field, int side);
// Above the middle of the castle's roof.
Vec3 Cannon(const World& field, int side);

// The field in characters, with the flight of each side that has one.
std::string Draw(const World& field, const std::array<Trajectory, 2>& flights);

}  // namespace vorhalt::duel

#endif  // VORHALT_CLIENT_EXAMPLES_DUEL_FIELD_H_
