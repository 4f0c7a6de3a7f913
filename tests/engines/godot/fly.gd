# godot --headless --fixed-fps 30 --script fly.gd -- FILE: flies the shots in this JSON file as rigid
# bodies, in the project's physics engine. Input and output are those of ../node/fly.js.
extends SceneTree


func _initialize() -> void:
	var shots: Array = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	for shot: Dictionary in shots:
		await fly(shot)
	quit()


func vector(numbers: Array) -> Vector3:
	var x: float = numbers[0]
	var y: float = numbers[1]
	var z: float = numbers[2]
	return Vector3(x, y, z)


func fly(shot: Dictionary) -> void:
	var frame_time: float = shot.frameTime
	Engine.physics_ticks_per_second = roundi(1 / frame_time)
	# The new rate holds from the next drawn frame on.
	await process_frame
	await process_frame
	await physics_frame

	var gravity := vector(shot.gravity)
	var space := root.find_world_3d().space
	PhysicsServer3D.area_set_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY, gravity.length())
	PhysicsServer3D.area_set_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR, gravity.normalized())

	var collider := CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	var body := RigidBody3D.new()
	body.add_child(collider)
	if shot.has("damping"):
		body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		body.linear_damp = shot.damping
	body.position = vector(shot.position)
	body.linear_velocity = vector(shot.velocity)
	root.add_child(body)

	var drag: float = shot.drag
	var frames: int = shot.frames
	var line := "path"
	for frame in frames + 1:
		line += " %.9f %.9f %.9f" % [body.position.x, body.position.y, body.position.z]
		var air := vector(shot.wind) - body.linear_velocity
		body.apply_central_force(drag * air.length() * air)
		await physics_frame
	print(line)
	body.free()
