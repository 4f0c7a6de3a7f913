"""Sends one tick's shots to a vorhalt-server: aim.py [HOST:PORT [FILE.level]]."""

import hashlib
import sys
from pathlib import Path

import grpc

from vorhalt.v1 import aim_pb2, aiming_pb2_grpc, batch_pb2, geometry_pb2, shot_pb2, world_pb2


def solve(
    service: aiming_pb2_grpc.AimingServiceStub,
    request: batch_pb2.SolveInterceptBatchRequest,
    level: bytes | None,
) -> batch_pb2.SolveInterceptBatchResponse:
    try:
        return service.SolveInterceptBatch(request, timeout=10)
    except grpc.RpcError as error:
        if level is None or error.code() != grpc.StatusCode.FAILED_PRECONDITION:
            raise
    print("sending the level")
    request.world.level.data = level
    return service.SolveInterceptBatch(request, timeout=60)


def aim(server: str, level: bytes | None) -> batch_pb2.ShotGroupResult:
    bows = batch_pb2.ShotGroup(
        weapon=shot_pb2.Weapon(muzzle_speed=30),
        # x, y, z for each shot in turn.
        target_positions=[60, 0, 0, 200, 0, 0],
        target_velocities=[0, 0, 4, 0, 0, 0],
    )
    world = world_pb2.World(gravity=geometry_pb2.Vec3(y=-9.81))
    if level is not None:
        # A game hashes its level once, as it loads it.
        world.level.id = hashlib.sha256(level).hexdigest()
    request = batch_pb2.SolveInterceptBatchRequest(tick=1, world=world, groups=[bows])
    # A game opens its channel once and keeps it.
    with grpc.insecure_channel(server) as channel:
        return solve(aiming_pb2_grpc.AimingServiceStub(channel), request, level).groups[0]


def main() -> None:
    try:
        level = Path(sys.argv[2]).read_bytes() if len(sys.argv) > 2 else None
        result = aim(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051", level)
    except OSError as error:
        sys.exit(str(error))
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
    if result.HasField("error"):
        sys.exit(result.error.message)
    for row, outcome in enumerate(result.outcomes):
        if outcome == aim_pb2.OUTCOME_HIT:
            direction = ", ".join(f"{x:.4f}" for x in result.directions[3 * row:3 * row + 3])
            print(f"shot {row}: aim along {direction}, hit after {result.flight_times[row]:.4f} s")
        else:
            print(f"shot {row}: {aim_pb2.Outcome.Name(outcome)}")


if __name__ == "__main__":
    main()
