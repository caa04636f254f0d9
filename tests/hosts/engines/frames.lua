-- The manual's example for LÖVE, for five seconds of frames with no engine.
love = {}
dofile("main.lua")
for _ = 1, 300 do love.update(1 / 60) end
