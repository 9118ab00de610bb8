-- usage: lua mix.lua SEED SIZE
-- Several small benchmarks, each stressing another part of the interpreter.
local seed, size = tonumber(arg[1]), tonumber(arg[2])

local function random(limit)
  seed = (seed * 1103515245 + 12345) & 0x7fffffff
  return (seed >> 8) % limit + 1
end

local function calls()
  local function partitions(n, largest)
    if n == 0 then return 1 end
    if n < 0 or largest == 0 then return 0 end
    return partitions(n - largest, largest) + partitions(n, largest - 1)
  end
  local sum = 0
  for _ = 1, size do sum = sum + partitions(24, 12 + random(10)) end
  return sum
end

local function trees()
  local function insert(node, key)
    if not node then return { key = key } end
    if key < node.key then node.left = insert(node.left, key) else node.right = insert(node.right, key) end
    return node
  end
  local function height(node)
    return node and 1 + math.max(height(node.left), height(node.right)) or 0
  end
  local sum = 0
  for _ = 1, size do
    local root
    for _ = 1, 1500 do root = insert(root, random(100000)) end
    sum = sum + height(root)
  end
  return sum
end

local function gravity()
  local bodies = {}
  for i = 1, 24 do bodies[i] = { x = random(1000) / 10, y = random(1000) / 10, vx = 0.0, vy = 0.0 } end
  for _ = 1, size * 20 do
    for _, a in ipairs(bodies) do
      for j = 1, #bodies do
        local dx, dy = bodies[j].x - a.x, bodies[j].y - a.y
        local square = dx * dx + dy * dy + 0.5
        local pull = 1 / (square * math.sqrt(square))
        a.vx, a.vy = a.vx + dx * pull, a.vy + dy * pull
      end
    end
    for _, a in ipairs(bodies) do a.x, a.y = a.x + a.vx, a.y + a.vy end
  end
  return string.format("%a", bodies[1].x)
end

local function sieve()
  local composite, count, limit = {}, 0, size * 20000
  for i = 1, limit do composite[i] = false end
  for i = 2, limit do
    if not composite[i] then
      count = count + 1
      for multiple = i * i, limit, i do composite[multiple] = true end
    end
  end
  return count
end

local function strings()
  local words, counts, distinct = {}, {}, {}
  for i = 1, size * 1500 do
    words[i] = string.format("%s%c%x", ("ab"):rep(random(3)), 96 + random(26), random(60))
  end
  local text = table.concat(words, " ")
  for word in text:gmatch("%w+") do
    if not counts[word] then distinct[#distinct + 1] = word end
    counts[word] = (counts[word] or 0) + 1
  end
  table.sort(distinct, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  local swapped, swaps = text:gsub("(%a)(%d+)", "%2%1")
  return distinct[1] .. " " .. swaps .. " " .. swapped:upper():sub(-20)
end

local function objects()
  local Vector = {}
  Vector.__index = Vector
  local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
  function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
  function Vector:turned() return vector(-self.y, self.x) end
  local position = vector(0, 0)
  for _ = 1, size * 2500 do position = (position + vector(random(9), random(9))):turned() end
  return position.x .. " " .. position.y
end

local function coroutines()
  local function filter(keep, source)
    return coroutine.wrap(function()
      for value in source do
        if keep(value) then coroutine.yield(value) end
      end
    end)
  end
  local numbers = coroutine.wrap(function()
    for _ = 1, size * 4000 do coroutine.yield(random(1000)) end
  end)
  local sum = 0
  for value in filter(function(n) return n % 3 ~= 0 end, numbers) do sum = sum + value end
  return sum
end

for _, benchmark in ipairs { calls, trees, gravity, sieve, strings, objects, coroutines } do
  print(benchmark())
end
