# A projectile that logs itself for `vorhalt fit`, as docs/fit.md shows.
extends RigidBody3D

var ticks := 0

func _physics_process(delta: float) -> void:
	var p := global_position
	print("%d,%.5f,%.5f,%.5f,%.5f" % [get_instance_id(), ticks * delta, p.x, p.y, p.z])
	ticks += 1
