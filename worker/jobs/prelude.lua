-- Stands before each script. ARGV is a command's name, its arguments as JSON, and then any blobs.

local call = redis.call
local FIRST_BLOB = 3

local function listing(owner, kind, status)
  return 'debate:list:' .. owner .. ':' .. kind .. ':' .. (status or 'all')
end

local function announce(id) call('PUBLISH', 'debate:changed:' .. id, '') end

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

