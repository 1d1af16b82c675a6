-- Stands before each script, after the table KEY from keys.py.
-- ARGV is a command's name, its arguments as JSON, and then any blobs.
--
-- Nothing else runs while a script does, but Redis does not undo a script that fails halfway. So a
-- command makes its checks before its first write, and after it calls nothing that can be refused.
--
-- A full Redis refuses a script only if its first write adds data. Creating and taking work begin
-- with such a write. Ending, renewing, cancelling and deleting begin with a removal, so they go on.
-- It also refuses a MULTI, even of reads, so reads that must agree with each other are commands too.

local call = redis.call
local FIRST_BLOB = 3

local clock = call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function listing(owner, kind, status)
  return KEY.LISTING:format(owner, kind, status or 'all')
end

-- An account has no right to channels unless it is given one. Waiting clients then poll.
local function announce(id) redis.pcall('PUBLISH', KEY.CHANGED:format(id), '') end

-- The answer to a request whose idempotency key has been used, or else nil.
local function answer_to_repeat(args)
  local earlier = args.idempotency and call('GET', args.idempotency)
  if not earlier then return nil end
  local id, fingerprint = string.match(earlier, '(%S+) (%S+)')
  return { fingerprint == args.fingerprint and 'repeated' or 'conflict', id }
end

local function use_idempotency_key(args)
  if args.idempotency then call('SET', args.idempotency, args.id .. ' ' .. args.fingerprint) end
end

