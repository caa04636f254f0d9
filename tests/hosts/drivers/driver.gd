# Plays the tape of ../tapes.c on the exports in GDScript. A record's members are in the model's order.
extends SceneTree

var words: PackedStringArray = FileAccess.get_file_as_string("res://tape").replace("\n", " ").split(" ", false)
var next: int = 0
var lines: PackedStringArray = []
var exported: GDScript
var brain: Variant
var is_all: bool
var has_intents: bool

func word() -> String:
	next += 1
	return words[next - 1] if next <= words.size() else ""

func whole() -> int:
	return word().to_int()

func number() -> float:
	return whole() * pow(2.0, whole())

func text() -> String:
	return word().substr(1).hex_decode().get_string_from_utf8()

func hex(chars: String) -> String:
	return "x" + chars.to_utf8_buffer().hex_encode()

func digits(amount: float) -> String:
	return JSON.stringify(amount, "", false, true)

func members(made: Object) -> Array:
	var is_own := func(member: Dictionary) -> bool: return member.usage & PROPERTY_USAGE_SCRIPT_VARIABLE != 0
	return made.get_property_list().filter(is_own)

func assign(made: Object, member: Dictionary) -> void:
	var given := number()
	if member.type != TYPE_ARRAY:
		made.set(member.name, type_convert(given, member.type))
		return
	var rows: Array = made.get(member.name)
	while rows.size() < given:
		rows.append(record(rows.get_typed_script()))

func record(of: GDScript) -> Object:
	var made: Object = of.new()
	for member: Dictionary in members(made):
		if member.type == TYPE_STRING:
			made.set(member.name, text())
		elif whole() == 1:
			assign(made, member)
	return made

func decide(event: int, time: float, world: Object) -> void:
	brain.error = ""
	var scores: Dictionary = brain.scores(world, event)
	if brain.error != "":
		lines.append("refused")
		return
	var line := "scores"
	for name: String in scores:
		line += " %s %s" % [hex(name), digits(scores[name])]
	lines.append(line)
	var result: Variant = brain.decide(world, event)
	for one: Variant in result if is_all else [result]:
		lines.append("decision %s %s %d %d %d" % [hex(brain.name_of(one.action)), hex(one.target), one.row, one.reason, one.change])
	if has_intents:
		lines.append("accepted %d" % int(brain.accepted()))
	lines.append("json " + brain.log_line(time, "npc"))
	lines.append("json " + brain.save())

func restore(saved: String, time: float) -> void:
	var left_out: int = brain.restore(saved)
	lines.append("refused" if left_out < 0 else "restored %d" % mini(left_out, 1))
	lines.append("json " + (brain.save() if left_out < 0 else brain.log_line(time, "npc")))

func obey(command: String) -> void:
	match command:
		"profile": brain.set_profile(whole() + 1)
		"param": assign(brain.params, members(brain.params)[whole()])
		"advance": brain.advance(number())
		"propose": brain.propose(text())
		"decimal": lines.append("decimal " + digits(brain.decimal(number())))
		"restore": restore(text(), number())
		"decide": decide(whole(), number(), record(exported.get_script_constant_map()["World"]))
		"finish":
			var machine := whole()
			brain.callv("finish", [whole(), machine] if is_all else [whole()])

func _init() -> void:
	while word() == "model":
		lines.append("model " + words[next])
		exported = load("res://m%s.gd" % word())
		brain = exported.new()
		is_all = whole() == 1
		has_intents = whole() == 1
		while word() != "begin":
			pass
		while words[next] != "end":
			obey(word())
		next += 1
	for line in lines:
		print(line)
