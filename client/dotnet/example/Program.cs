// Aims in the level of docs/examples/house.obj: a yard, and a house with one window.
using System;
using System.Collections.Generic;
using Vorhalt;

using Level house = Level.FromFile("house.level");
using var world = new World(new WorldDefinition { Gravity = new Vec3(0, -9.81, 0), Level = house });

var bow = new Weapon { MuzzleSpeed = 30, Projectile = { Radius = 0.02 } };
var archer = new Shooter { Position = new Vec3(0, 1.5, 0) };
var guard = new Target { Position = new Vec3(25, 1, -1), Velocity = new Vec3(0, 0, 1.5) };

if (world.SolveIntercept(archer, bow, guard).Aim is Aim aim)
{
    Console.WriteLine($"Launch at {aim.LaunchVelocity}. It hits after {aim.FlightTime:F3} s.");
}

// Why there is no shot.
var hidden = new Target { Position = new Vec3(25, 1, 3) };
var ruledOut = new List<RuledOutAim>();
InterceptAnswer answer = world.SolveIntercept(archer, bow, hidden, ruledOut: ruledOut);
Console.WriteLine($"{answer.Outcome} by mesh {ruledOut[0].Impact?.LevelMesh}.");

// A batch.
Vec3[] positions = { new(10, 1, 0), new(25, 1, 3), new(500, 1, 0) };
Vec3[] muzzles = { archer.Position, archer.Position, archer.Position };
var shots = new ShotGroup { ShooterPositions = muzzles, TargetPositions = positions };
var aims = new AimColumns
{
    Outcomes = new Outcome[3],
    Directions = new Vec3[3],
    FlightTimes = new double[3],
};
Refusal? badRow = world.SolveInterceptBatch(bow, shots, aims);
Console.WriteLine(badRow?.Message ?? string.Join(", ", aims.Outcomes.ToArray()));

// A bot that hits a dodging player three times in ten.
var player = new Target { Position = new Vec3(15, 1, 0), Radius = 0.5 };
HitChanceAnswer chance = world.MaximizeHitChance(archer, bow, player, new HitChanceOptions
{
    Motion = new RandomAcceleration { MaxAcceleration = 8, MaxSpeed = 6 },
    WantedHitChance = 0.3,
    Seed = 1,
});
Console.WriteLine($"The chance is {chance.HitChance:F1}.");
