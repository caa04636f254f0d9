-- Usage: luajit map.lua STEPS BATTERY. The same count as map_by_hand.c.
local steps, battery = tonumber(arg[1]), tonumber(arg[2])
local charge, repair, help = 0, 0, 0
for row = 0, steps do
  local leak = row / steps
  for column = 0, steps do
    local highest = math.max(1 - battery, leak, column / steps)
    if battery < 0.1 then
      charge = charge + 1
    elseif highest - leak < 0.15 then
      repair = repair + 1
    elseif highest == 1 - battery then
      charge = charge + 1
    else
      help = help + 1
    end
  end
end
print(('{"counts": {"charge": %d, "repair": %d, "help": %d}}'):format(charge, repair, help))
