-- The robot's rule in LuaJIT, on FFI structs, which is its fastest data. See contest.h.
local ffi = require("ffi")
ffi.cdef([[typedef struct {
  double battery, leak, urgency;
  bool charger, parts, pump, request, door;
  int8_t current;
} Robot;]])

local CHARGE, REPAIR, HELP, WAIT = 0, 1, 2, 3

local function decide(robot)
  if robot.battery < 0.1 then
    return robot.charger and CHARGE or WAIT
  end
  local charge = robot.charger and 1 - robot.battery or -1
  local repair = robot.parts and robot.pump and robot.leak or -1
  local help = robot.request and robot.door and robot.urgency or -1
  local highest = math.max(charge, repair, help)
  if highest < 0 then
    return WAIT
  end
  local current = robot.current
  local running = current == CHARGE and charge or current == REPAIR and repair
    or current == HELP and help or -1
  if running >= 0 and highest - running < 0.15 then
    return current
  end
  return charge == highest and CHARGE or repair == highest and REPAIR or HELP
end

local bytes = assert(io.open(arg[1], "rb")):read("*a")
local rows = ffi.cast("const double (*)[9]", bytes)
local count = #bytes / 72
local robots, answers = ffi.new("Robot[?]", count), ffi.new("int8_t[?]", count)
for world = 0, count - 1 do
  local row = rows[world]
  robots[world] = { row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7], row[8] }
end

local best = math.huge
for _ = 1, 10 do
  local start = os.clock()
  for world = 0, count - 1 do
    answers[world] = decide(robots[world])
  end
  best = math.min(best, os.clock() - start)
end
local file = assert(io.open(arg[2], "wb"))
assert(file:write(ffi.string(answers, count)))
assert(file:close())
print(best * 1e9 / count)
