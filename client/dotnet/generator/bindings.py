"""Where each part of the contract is in C and in C#.

A plain field is a number, a bool, an enum or a vector, and is neither repeated nor in a oneof. Its
C# property is generated. So is its conversion, if the message's first C struct has a field of the
same name and type. All else is written by hand, in the files that are named here.
"""

import dataclasses

from contract import Contract, Field

CLASS = "sealed partial class"
SUBCLASS_BASE = "abstract partial class"
STRUCT = "partial record struct"
SPANS = "ref partial struct"
# Converted from C, where the others are converted to C.
ANSWER = "readonly partial record struct"
# Nothing is generated.
BY_HAND = ""


@dataclasses.dataclass
class Binding:
    kind: str
    name: str
    # The structs, functions and enums of C that hold the fields, without "vorhalt_".
    homes: str
    # Those of client/dotnet/Vorhalt, without ".cs".
    files: str = ""

    @property
    def c_names(self) -> list[str]:
        return ["vorhalt_" + home for home in self.homes.split()]


MESSAGES = {
    "Vec3": Binding(BY_HAND, "Vec3", "vec3", "Vec3"),
    "Quaternion": Binding(BY_HAND, "Quat", "quaternion", "Values"),
    "Angles": Binding(BY_HAND, "Angles", "angles", "Values"),
    "Observation": Binding(BY_HAND, "Observation", "observation", "Values"),
    "Refusal": Binding(BY_HAND, "Refusal", "error", "Errors"),
    # The world.
    "World": Binding(CLASS, "WorldDefinition", "world_def", "WorldDefinition"),
    "Stepping": Binding(STRUCT, "Stepping", "stepping", "WorldDefinition"),
    "AirLayer": Binding(STRUCT, "AirLayer", "air_layer"),
    "LevelReference": Binding(BY_HAND, "Level", "level_create_from_bytes", "Level"),
    "Level": Binding(CLASS, "LevelDefinition", "level_def", "LevelDefinition"),
    "Mesh": Binding(CLASS, "LevelMesh", "mesh", "LevelDefinition"),
    "Obstacle": Binding(SUBCLASS_BASE, "Obstacle", "obstacle", "Obstacles"),
    "Sphere": Binding(CLASS, "Sphere", "sphere"),
    "Box": Binding(CLASS, "Box", "box"),
    "Capsule": Binding(CLASS, "Capsule", "capsule"),
    "HeightField": Binding(CLASS, "HeightField", "height_field obstacle", "Obstacles"),
    # The shot.
    "Shooter": Binding(STRUCT, "Shooter", "shooter"),
    "Target": Binding(STRUCT, "Target", "target", "Target"),
    "TimedPath": Binding(CLASS, "TimedPath", "timed_path", "Target"),
    "Weapon": Binding(CLASS, "Weapon", "weapon", "Weapon"),
    "Projectile": Binding(CLASS, "Projectile", "projectile weapon", "Weapon"),
    "Motor": Binding(CLASS, "Motor", "motor"),
    "DragCurve": Binding(CLASS, "DragCurve", "drag_curve", "Weapon"),
    "Spin": Binding(STRUCT, "Spin", "spin"),
    "Bounce": Binding(CLASS, "Bounce", "bounce"),
    # What each call adds.
    "SolveInterceptRequest": Binding(
        STRUCT, "InterceptOptions", "intercept_options solve_intercept", "World"
    ),
    "SolveLobRequest": Binding(BY_HAND, "LobShape", "lob lob_shape solve_lob", "LobShape World"),
    "LeastSpeed": Binding(BY_HAND, "LobShape", "lob"),
    "SolveBounceRequest": Binding(STRUCT, "BounceOptions", "bounce_options solve_bounce", "World"),
    "MaximizeHitChanceRequest": Binding(
        STRUCT, "HitChanceOptions", "chance_options maximize_hit_chance", "HitChance World"
    ),
    "RandomAcceleration": Binding(CLASS, "RandomAcceleration", "random_acceleration"),
    "SteadyTurn": Binding(CLASS, "SteadyTurn", "steady_turn"),
    "WeightedPaths": Binding(CLASS, "WeightedPaths", "weighted_paths", "HitChance"),
    "Path": Binding(CLASS, "WeightedPath", "weighted_path", "HitChance"),
    "SimulateTrajectoryRequest": Binding(
        BY_HAND, "Launch", "simulation simulate_trajectory", "Launch World"
    ),
    "ShotGroup": Binding(SPANS, "ShotGroup", "shot_group solve_intercept_batch", "ShotGroup World"),
    "SolveInterceptBatchRequest": Binding(
        BY_HAND, "ShotGroup", "shot_group solve_intercept_batch", "ShotGroup World"
    ),
    # Answers.
    "ShotGroupResult": Binding(
        BY_HAND, "AimColumns", "aim_columns solve_intercept_batch", "AimColumns World"
    ),
    "Aim": Binding(ANSWER, "Aim", "aim full_aim", "Aims"),
    "Impact": Binding(ANSWER, "Impact", "impact level_part", "Aims"),
    "RuledOutAim": Binding(ANSWER, "RuledOutAim", "ruled_out_aim", "Aims"),
    "NearMiss": Binding(ANSWER, "NearMiss", "near_miss", "Aims"),
    "FlightState": Binding(ANSWER, "FlightState", "flight_state"),
    "ClosestApproach": Binding(ANSWER, "ClosestApproach", "closest_approach", "Answers"),
    "SolveInterceptResponse": Binding(ANSWER, "InterceptAnswer", "answer", "Answers World"),
    "SolveLobResponse": Binding(ANSWER, "LobAnswer", "answer", "Answers World"),
    "SolveBounceResponse": Binding(ANSWER, "BounceAnswer", "bounce_answer", "Answers World"),
    "MaximizeHitChanceResponse": Binding(ANSWER, "HitChanceAnswer", "chance_answer", "Answers"),
    "SimulateTrajectoryResponse": Binding(ANSWER, "Trajectory", "trajectory", "Answers World"),
}

# These have the same bytes in C and in C#.
VALUES = ["Vec3", "Quaternion", "Angles", "Observation"]

# The messages of a .level file, which the C library reads by itself.
IN_LEVEL_FILES = ["Level", "Mesh", "Obstacle", "Sphere", "Box", "Capsule", "HeightField"]

# Fields that go by another name.
IN_C = {
    "Impact.level_mesh": "mesh",
    "Impact.level_obstacle": "obstacle",
    "SolveBounceResponse.aim": "shot",
    "MaximizeHitChanceResponse.aim": "shot",
    "MaximizeHitChanceResponse.best_aim": "best_shot",
}
IN_CSHARP = {
    "ShotGroupResult.error": "Refusal",
    "SimulateTrajectoryRequest.launch_velocity": "Velocity",
    "SimulateTrajectoryRequest.sample_count": "Count",
    "SimulateTrajectoryRequest.sample_interval": "Interval",
}

# What only a service needs.
SERVICE_ONLY = {
    # A library's caller makes one call for each group, and for each single call.
    "Call",
    "CallResult",
    "SolveInterceptBatchRequest.tick",
    "SolveInterceptBatchRequest.groups",
    "SolveInterceptBatchRequest.calls",
    "SolveInterceptBatchResponse",
    "StreamIntercepts",
    "StreamInterceptsRequest",
    "StreamInterceptsResponse",
    # It gets the columns for which it passes memory.
    "ShotGroup.include_launch_state",
    "ShotGroup.include_details",
    # It holds its levels, and gets no status of gRPC.
    "LevelReference.id",
    "Refusal.code",
}

# Required, though zero is a value like any other. So its property must tell the two apart.
NOT_PLAIN = {"World.gravity"}

NUMBERS = {"double": "double", "int32": "int", "int64": "long", "bool": "bool"}


def plain_type(contract: Contract, message: str, field: Field) -> str | None:
    """The C# type of a field whose property is generated."""
    if MESSAGES[message].kind == BY_HAND or field.label in ("repeated", "oneof"):
        return None
    if f"{message}.{field.name}" in NOT_PLAIN | SERVICE_ONLY:
        return None
    if field.type in VALUES:
        return MESSAGES[field.type].name
    kind = field.type if field.type in contract.enums else NUMBERS.get(field.type)
    return kind + "?" if kind and field.label == "optional" else kind
