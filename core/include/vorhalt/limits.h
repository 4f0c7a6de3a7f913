// The limits on a request. Lengths are in the request's own unit and times in seconds.
#ifndef VORHALT_LIMITS_H_
#define VORHALT_LIMITS_H_

namespace vorhalt {

// On each component of a vector, in magnitude, and on sizes and speeds.
inline constexpr double kMaxLength = 1e12;
inline constexpr double kMaxSpeed = 1e9;
inline constexpr double kMaxAcceleration = 1e9;

// On muzzle_speed, and on muzzle_speed * charge.
inline constexpr double kMinMuzzleSpeed = 1e-9;
inline constexpr double kMinCharge = 1e-9;
inline constexpr double kMaxCharge = 10;

// On flight times and fire delays. A delay may also be 0.
inline constexpr double kMinTime = 1e-6;
inline constexpr double kMaxTime = 86'400;
inline constexpr double kDefaultMaxFlightTime = 300;

inline constexpr double kMaxMass = 1e12;
// On drag_factor / mass, per unit of length.
inline constexpr double kMaxDragPerMass = 1e6;
// Per second.
inline constexpr double kMaxDamping = 1e3;
// In magnitude.
inline constexpr double kMaxGravityScale = 1e3;
// On backspin and sidespin, in radians a second and in magnitude.
inline constexpr double kMaxSpin = 100;
// On the points of a drag curve, and on the layers of the air.
inline constexpr int kMaxTableRows = 1'024;
// On a drag curve's factors and on the air's density.
inline constexpr double kMaxDragMultiple = 1e3;
// On a rigid ball's coefficient of friction.
inline constexpr double kMaxFriction = 100;
// On the bounces of one flight.
inline constexpr int kMaxBounces = 1'000;

inline constexpr double kMaxFrameTime = 10;
inline constexpr int kMaxStepsPerFrame = 64;
// On the steps of one flight that lasts for all of max_flight_time.
inline constexpr int kMaxSteps = 2'000'000;

// Degrees per second.
inline constexpr double kMinTurnRate = 1e-2;
inline constexpr double kMaxTurnRate = 1e6;
// How far a quaternion's length may be from 1. It admits four typed decimals.
inline constexpr double kRotationSlack = 1e-3;
// In a planar world, a z up to kPlanarSlack + kPlanarSlackShare (|x| + |y|) counts as 0.
inline constexpr double kPlanarSlack = 1e-5;
inline constexpr double kPlanarSlackShare = 1e-6;

inline constexpr int kMaxObstacles = 16'384;
// On all height fields of a world together.
inline constexpr int kMaxHeights = 1025 * 1025;

// On a level, and on all its meshes or height fields together.
inline constexpr int kMaxMeshes = 262'144;
inline constexpr int kMaxTriangles = 8'388'608;
inline constexpr int kMaxVertices = 3 * kMaxTriangles;
inline constexpr int kMaxLevelObstacles = 262'144;
inline constexpr int kMaxLevelHeights = 2 * 4097 * 4097;

// Replies of these sizes fit into gRPC's default limit of 4 MiB.
inline constexpr int kMaxSamples = 50'000;
inline constexpr int kDefaultSamples = 33;
// On the rows of a group, and of all groups of a batch together.
inline constexpr int kMaxRows = 32'768;
inline constexpr int kMaxGroups = 4'096;
// On the single calls in a batch, and on the samples of all its trajectories together.
inline constexpr int kMaxCalls = 4'096;
inline constexpr int kMaxBatchSamples = 250'000;

// On a weapon's spread, and on the aim error that a wanted hit chance can get.
inline constexpr double kMaxSpreadDegrees = 90;
inline constexpr double kMinWantedHitChance = 0.01;
// A hit chance from n samples has a standard error of at most 0.5 / sqrt(n): 0.01 by default.
inline constexpr int kMinChanceSamples = 100;
inline constexpr int kMaxChanceSamples = 100'000;
inline constexpr int kDefaultChanceSamples = 2'500;
inline constexpr int kMaxObservations = 65'536;
inline constexpr int kMaxPaths = 256;
// On all paths together.
inline constexpr int kMaxWaypoints = 16'384;
inline constexpr double kMaxPathWeight = 1e12;
inline constexpr double kMinHoldTime = 0.01;
inline constexpr double kDefaultHoldTime = 0.25;
// Degrees per second, for a target or a hull.
inline constexpr double kMaxTargetTurnRate = 3'600;

// On one TimedPath, and on the number of them in a batch.
inline constexpr int kMaxPathPoints = 4'096;
inline constexpr double kMaxPathTime = 1e9;
inline constexpr int kMaxBatchPaths = 32'768;
inline constexpr int kMaxAimPoints = 32;

}  // namespace vorhalt

#endif  // VORHALT_LIMITS_H_
