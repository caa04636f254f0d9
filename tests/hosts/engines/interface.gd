extends SceneTree

const Brain = preload("trader.gd")
var brain := Brain.new()

func world(need: float, coins: Array[int] = []) -> Brain.World:
	var made := Brain.World.new()
	made.need = need
	for amount in coins:
		var row := Brain.BuyersRow.new()
		row.id = ["ann", "ben"][made.buyers.size()]
		row.coins = amount
		made.buyers.append(row)
	return made

func refused(failed: bool) -> void:
	print(brain.error if failed else "it was not refused")

func verdict() -> String:
	brain.decide(world(0))
	return "accepted" if brain.accepted() else "not"

func _init() -> void:
	var odd := world(0)
	odd.mood = Brain.MoodWord.UNSET
	var holed := world(0)
	holed.buyers.append(null)
	var twins := world(0, [1, 1])
	twins.buyers[1].id = "ann"
	for wrong: Brain.World in [Brain.World.new(), world(1.5), odd, world(0, [1, 10]), holed, twins]:
		refused(brain.decide(wrong) == null)
	brain.params.margin = 2
	refused(brain.decide(world(0)) == null)
	brain.set_profile(Brain.Profile.NONE)
	brain.finish(Brain.Status.DONE)
	refused(not brain.advance(-1))
	refused(brain.restore('{"format": 2}') == -1)

	brain.decide(world(0))
	var led := brain.decide(world(Brain.decimal(Vector2(0.95, 0).x)))
	print("a float leads by the margin: %s, which does %s" % [Brain.name_of(led.action), "walk" if led.does == Brain.Does.WALK else "other"])
	var sold := brain.decide(world(0, [1, 2]))
	print("%s for %s, in the %s row" % [Brain.name_of(sold.action), sold.target, "second" if sold.row == 1 else "wrong"])
	brain.propose({"intent": "offer", "price": 0.1, "firm": true, "words": 'é"😀'})
	print(verdict() + ", and then " + verdict())
