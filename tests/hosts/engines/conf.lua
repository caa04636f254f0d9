-- LÖVE with no window, for five seconds of frames that take no time.
function love.conf(settings)
  for _, module in ipairs({ "window", "graphics", "audio", "sound", "joystick", "video" }) do
    settings.modules[module] = false
  end
end

function love.run()
  for _ = 1, 300 do love.update(1 / 60) end
  return function() return 0 end
end
