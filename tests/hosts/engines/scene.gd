# The manual's example in a scene, for ten seconds of frames.
extends SceneTree

func _init() -> void:
	var guard := preload("guard.gd").new()
	guard.name = "guard"
	guard.player = Node2D.new()
	guard._ready()
	for frame in 600:
		guard.player.position.x = 30 - frame % 300 / 10.0
		guard.health = 1.0 if frame % 80 < 78 else 0.05
		guard._physics_process(1.0 / 60)
	guard.player.free()
	guard.free()
