local Brain = require("trader")
local brain = Brain.new()

local function refused(work)
  local worked, message = pcall(work)
  print(not worked and message:match("^interface.lua:%d+: (.*)"))
end

local buyers = { { id = "ann", coins = 1 }, { id = "ben", coins = 2 } }
refused(function() brain:decide({ need = "0.5" }) end)
refused(function() brain:decide({ need = 1.5 }) end)
refused(function() brain:decide({ need = 0, mood = 1 }) end)
refused(function() brain:decide({ need = 0, buyers = { buyers[1], { id = "ben", coins = 10 } } }) end)
refused(function() brain:decide({ need = 0, buyers = { false } }) end)
refused(function() brain:decide({ need = 0, buyers = { buyers[1], buyers[1] } }) end)
brain.params.margin = 2
refused(function() brain:decide({ need = 0 }) end)
brain:set_profile(nil)
brain:finish("done")
refused(function() brain:advance(-1) end)
refused(function() brain:restore('{"format": 2}') end)
assert(not pcall(function() brain.params.margins = 0 end))
for message, world in pairs({
  ["need is missing"] = {},
  ["buyers.coins is missing, or is not a number"] = { need = 0, buyers = { { id = "ann", coins = true } } },
  ["buyers is missing, or is not a list"] = { need = 0, buyers = { ann = buyers[1] } },
}) do
  assert(select(2, pcall(brain.decide, brain, world)):find(message, 1, true), message)
end

brain:decide({ need = 0 })
local led = brain:decide({ need = Brain.decimal(0.949999988079071) })
print(("a float leads by the margin: %s, which does %s"):format(led.action, led.does))
local sold = brain:decide({ need = 0, buyers = buyers })
print(("%s for %s, in the %s row"):format(sold.action, sold.target, sold.row == 2 and "second" or "wrong"))

local function verdict()
  brain:decide({ need = 0 })
  return brain:accepted() and "accepted" or "not"
end

brain:propose({ intent = "offer", price = 0.1, firm = true, words = 'é"😀' })
print(verdict() .. ", and then " .. verdict())
