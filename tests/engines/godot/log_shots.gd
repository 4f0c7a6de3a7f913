# Fires two logged bodies for 3 s each. docs/examples/shots.csv is what this prints on Jolt.
extends SceneTree


func _initialize() -> void:
	print("shot,time,x,y,z")
	for velocity: Vector3 in [Vector3(30, 20, 5), Vector3(-40, 35, 12)]:
		var body: RigidBody3D = preload("logged_body.gd").new()
		var collider := CollisionShape3D.new()
		collider.shape = SphereShape3D.new()
		body.add_child(collider)
		body.position = Vector3(0, 1.5, 0)
		body.linear_velocity = velocity
		root.add_child(body)
		await create_timer(3).timeout
		body.free()
	quit()
