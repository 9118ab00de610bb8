-- Corners of the language that mix.lua does not reach, so that code the tuner never ran is tested too.
assert(math.maxinteger + 1 == math.mininteger and math.mininteger // -1 == math.mininteger)
assert(-7 // 2 == -4 and -7 % 2 == 1 and 7.5 % -2 == -0.5 and 1 << 64 == 0 and -1 >> 63 == 1)
assert(0 / 0 ~= 0 / 0 and 2 ^ 53 == 1 << 53 and math.maxinteger < math.maxinteger + 0.0)
assert(tonumber("0x1p4") == 16 and tonumber("z", 36) == 35 and not tonumber("1e"))
assert(select(2, string.unpack("<i3s2", string.pack("<i3s2", -5, "text"))) == "text")
assert(utf8.len("a\u{20ac}\u{10348}") == 3 and ("f(a(b))c"):match("%b()") == "(a(b))")
assert(table.concat(table.move({ 1, 2, 3 }, 1, 3, 2), ",") == "1,1,2,3")
assert(load(string.dump(function(a, ...) return a + select("#", ...) end))(1, nil, nil) == 3)
assert(not load("x = = 1") and not pcall(function() return 1 // 0 end))

local function endless() return 1 + endless() end
assert(select(2, pcall(endless)):find("stack overflow"))

local closed
assert(not pcall(function()
  local _ <close> = setmetatable({}, { __close = function(_, reason) closed = reason end })
  error("reason", 0)
end))
assert(closed == "reason")

local resumed = coroutine.wrap(function() return pcall(coroutine.yield, 1) end)
assert(resumed() == 1 and select(2, resumed(2)) == 2)

for _, mode in ipairs { "generational", "incremental" } do
  collectgarbage(mode)
  local weak, finalised = setmetatable({}, { __mode = "v" }), 0
  for i = 1, 1000 do weak[i] = setmetatable({}, { __gc = function() finalised = finalised + 1 end }) end
  collectgarbage()
  assert(next(weak) == nil and finalised == 1000)
end
print("ok")
