-- Every change to a room.
--
-- KEY.ROOM is a hash: its owner, `room` (the rounds and options), `links`, `state`,
-- `content<n>` for each round, and `made:<key>` for each move that came with an idempotency key.
-- KEY.ROOM_EVENTS lists its events in order.
--
-- KEY.CLOCK measures how long the service has been down, which no round is charged for. While
-- a timed round runs, every API process ticks it, and a long gap between ticks was an outage.

local TICK_MS, OUTAGE_MS = 400, 2000

-- Returns the milliseconds of all outages so far, and whether a timed round is running.
local function tick()
  local ticked_at, downtime, needed_until = unpack(call('HMGET', KEY.CLOCK, 'at', 'downtime', 'until'))
  downtime = tonumber(downtime or 0)
  if not ticked_at or ticked_at - downtime >= tonumber(needed_until) then return downtime, false end
  local gap = now - ticked_at
  if gap > OUTAGE_MS then downtime = downtime + gap end
  -- A full Redis refuses this as it refuses moves, so that time counts as an outage too.
  if gap > TICK_MS then redis.pcall('HSET', KEY.CLOCK, 'at', now, 'downtime', downtime) end
  return downtime, true
end

local function keep_ticking_for(ms)
  local downtime, running = tick()
  local needed_until = running and tonumber(call('HGET', KEY.CLOCK, 'until')) or 0
  needed_until = math.max(needed_until, now - downtime + ms)
  call('HSET', KEY.CLOCK, 'at', now, 'downtime', downtime, 'until', needed_until)
end

local commands = { tick = tick }

function commands.create(args)
  local repeated = answer_to_repeat(args)
  if repeated then return repeated end
  local key = KEY.ROOM:format(args.id)
  call('HSET', key, 'owner', args.owner, 'created_at', clock[1])
  for i, name in ipairs(args.fields) do call('HSET', key, name, ARGV[FIRST_BLOB + i - 1]) end
  call('ZADD', listing(args.owner, 'room'), 0, args.id)
  use_idempotency_key(args)
  if args.idempotency then call('HSET', key, 'idempotency', args.idempotency) end
  return { 'created', args.id }
end

function commands.read(args)
  local key, downtime = KEY.ROOM:format(args.id), tick()
  local fields = call('HMGET', key, 'owner', 'created_at', 'room', 'links', 'state')
  return { fields, call('LLEN', KEY.ROOM_EVENTS:format(args.id)), now, downtime }
end

-- Succeeds only if nothing has happened since the move was checked against the rules.
function commands.append(args)
  local key = KEY.ROOM:format(args.id)
  local events = KEY.ROOM_EVENTS:format(args.id)
  if call('EXISTS', key) == 0 or call('LLEN', events) ~= args.after then return 0 end
  call('RPUSH', events, ARGV[FIRST_BLOB])
  call('HSET', key, 'state', ARGV[FIRST_BLOB + 1])
  if args.made then call('HSET', key, args.made, '') end
  if args.time_limit_ms then keep_ticking_for(args.time_limit_ms) end
  announce(args.id)
  return 1
end

function commands.delete(args)
  local key = KEY.ROOM:format(args.id)
  local owner, idempotency = unpack(call('HMGET', key, 'owner', 'idempotency'))
  if not owner then return end
  call('UNLINK', key, KEY.ROOM_EVENTS:format(args.id), idempotency or key)
  call('ZREM', listing(owner, 'room'), args.id)
  announce(args.id)
end

return commands[ARGV[1]](cjson.decode(ARGV[2]))
