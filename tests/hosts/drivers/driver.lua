-- Plays the tape of ../tapes.c on the exports in Lua.
os.setlocale("", "numeric")
local function digits(number) return (("%.17g"):format(number):gsub(",", ".")) end
local word = assert(io.open("tape")):read("*a"):gmatch("%S+")
local function int() return tonumber(word()) end
local function number() return int() * 2.0 ^ int() end

local function text()
  return (word():sub(2):gsub("..", function(pair) return string.char(tonumber(pair, 16)) end))
end

local function hex(chars)
  return "x" .. (chars or ""):gsub(".", function(char) return ("%02x"):format(char:byte()) end)
end

local function many(read, count)
  local items = {}
  for index = 1, count or int() do items[index] = read() end
  return items
end

local function read_type()
  local name, kind = text(), word()
  return { name = name, kind = kind, parts = many(kind == "l" and read_type or text) }
end

local record

-- A whole number is given as Lua 5.4's integer, as a game would.
local function value(of)
  local given = number()
  if of.kind == "l" then
    return many(function() return record(of.parts, { id = text() }) end, given)
  elseif of.kind == "b" then
    return given ~= 0
  end
  return of.kind == "w" and of.parts[given + 1] or math.tointeger and math.tointeger(given) or given
end

function record(types, made)
  for _, of in ipairs(types) do
    if int() == 1 then made[of.name] = value(of) end
  end
  return made
end

-- A refusal blames its caller, which is this file.
local function refusing(work)
  local worked, message = pcall(work)
  if not worked then
    assert(message:match("^driver"), message)
    print("refused")
  end
  return not worked
end

-- The exports must neither make globals nor read any but the standard ones.
setmetatable(_G, { __index = function(_, name) error(name) end, __newindex = function(_, name) error(name) end })

while word() == "model" do
  local name = word()
  local Brain = dofile("m" .. name .. ".lua")
  print("model " .. name)
  local is_all, has_intents = int() == 1, int() == 1
  local inputs, params, events, profiles = many(read_type), many(read_type), many(text), many(text)
  local brain, commands = Brain.new(), {}
  function commands.begin() end
  function commands.profile() brain:set_profile(profiles[int() + 1]) end
  function commands.advance() brain:advance(number()) end
  function commands.propose() brain:propose(text()) end
  function commands.decimal() print("decimal " .. digits(Brain.decimal(number()))) end

  function commands.param()
    local param = params[int() + 1]
    brain.params[param.name] = value(param)
  end

  function commands.finish()
    local machine, status = int(), int()
    brain:finish(({ "running", "done", "failed" })[status + 1], machine + 1)
  end

  function commands.restore()
    local saved, time = text(), number()
    local refused = refusing(function() print("restored " .. (brain:restore(saved) > 0 and 1 or 0)) end)
    print("json " .. (refused and brain:save() or brain:log_line(time, "npc")))
  end

  function commands.decide()
    local event, time, world = events[int() + 1], number(), record(inputs, {})
    refusing(function()
      local line = "scores"
      for node, score in pairs(brain:scores(world, event)) do
        line = ("%s %s %s"):format(line, hex(node), digits(score))
      end
      print(line)
      local result = brain:decide(world, event)
      for _, one in ipairs(is_all and result or { result }) do
        print(("decision %s %s %d %s %s"):format(hex(one.action), hex(one.target), (one.row or 0) - 1, one.reason, one.change))
      end
      if has_intents then print("accepted " .. (brain:accepted() and 1 or 0)) end
      print("json " .. brain:log_line(time, "npc"))
      print("json " .. brain:save())
    end)
  end

  for command in word do
    if command == "end" then break end
    commands[command]()
  end
end
