-- Every change to a room.
--
-- `debate:room:<id>` is a hash: its owner, `room` (the rounds and options), `links`, `state`, and
-- `content<n>` for each round. `debate:room:<id>:events` lists its events in order.

local command, args = ARGV[1], cjson.decode(ARGV[2])
local key = 'debate:room:' .. args.id

if command == 'create' then
  local repeated = answer_to_repeat(args)
  if repeated then return repeated end
  call('HSET', key, 'owner', args.owner, 'created_at', call('TIME')[1])
  for i, name in ipairs(args.fields) do call('HSET', key, name, ARGV[FIRST_BLOB + i - 1]) end
  call('ZADD', listing(args.owner, 'room'), 0, args.id)
  use_idempotency_key(args)
  if args.idempotency then call('HSET', key, 'idempotency', args.idempotency) end
  return { 'created', args.id }
end

local owner, idempotency = unpack(call('HMGET', key, 'owner', 'idempotency'))
if not owner then return 0 end

if command == 'delete' then
  call('UNLINK', key, key .. ':events', idempotency or key)
  call('ZREM', listing(owner, 'room'), args.id)
-- Appending succeeds only if nothing has happened since the move was checked against the rules.
elseif call('LLEN', key .. ':events') == args.after then
  call('RPUSH', key .. ':events', ARGV[FIRST_BLOB])
  call('HSET', key, 'state', ARGV[FIRST_BLOB + 1])
else
  return 0
end
announce(args.id)
return 1
