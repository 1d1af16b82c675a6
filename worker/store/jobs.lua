-- Every change to the job store.
--
-- A job is some numbered debates, in the one hash KEY.JOB. Beside the job's own fields it has, for
-- its debate number i:
--   d<i>  what was asked     s<i>  its state, absent until first taken     t<i>  its transcript
-- and `lease:<token>` for each worker that holds some of them. This script reads none of d and t.
--
-- A job may have d0 alone, from which workers make all its debates. And a worker may hand in a
-- fixed-size *record*, which goes to its place in the string KEY.RECORDS. If no transcript comes
-- with it, nothing else is kept of the debate.
--
-- Until a debate ends, KEY.REPLIES has each reply of its language models. A job with a
-- `token_limit` counts their `tokens`.
--
-- A job with debates that nobody holds has one *ticket*: the time at which a message for it was
-- published. The worker that redeems the ticket takes a chunk, and publishes the next ticket if
-- debates remain. So a batch spreads over any number of workers, and batches take turns.

local MAX_ATTEMPTS = 5
local MAX_CHUNK = 512
local URGENT = 0

local TEXT_FIELDS = { 'kind', 'owner', 'status', 'returned', 'idempotency', 'route' }
local NUMBER_FIELDS = {
  'priority', 'total', 'next', 'running', 'succeeded', 'failed', 'ticket', 'seconds',
  'created_at', 'started_at', 'finished_at', 'keep_ms', 'token_limit',
}

local function load_job(id)
  local job = { id = id, key = KEY.JOB:format(id) }
  for i, value in ipairs(call('HMGET', job.key, unpack(TEXT_FIELDS))) do
    job[TEXT_FIELDS[i]] = value or nil
  end
  if not job.kind then return nil end
  for i, value in ipairs(call('HMGET', job.key, unpack(NUMBER_FIELDS))) do
    job[NUMBER_FIELDS[i]] = tonumber(value)
  end
  -- The debates that were taken and came back. Those from `next` on have never been taken.
  local returned = {}
  for index in string.gmatch(job.returned, '%d+') do table.insert(returned, tonumber(index)) end
  job.returned = returned
  return job
end

local function save_job(job)
  local fields = { 'returned', table.concat(job.returned, ' ') }
  for _, names in ipairs({ TEXT_FIELDS, NUMBER_FIELDS }) do
    for _, name in ipairs(names) do
      if job[name] and name ~= 'returned' then
        table.insert(fields, name)
        table.insert(fields, job[name])
      end
    end
  end
  call('HSET', job.key, unpack(fields))
end

local function load_state(job, index)
  return cjson.decode(call('HGET', job.key, 's' .. index) or '{"attempts":0}')
end

local function save_state(job, index, state)
  call('HSET', job.key, 's' .. index, cjson.encode(state))
end

local function has_ended(job) return job.finished_at ~= nil end

local function untaken(job) return job.total - job.next + #job.returned end

-- An urgent job is a single debate, and has that debate's status.
local function is_single(job) return job.priority == URGENT end

local function count(name, amount) call('HINCRBY', KEY.METRICS, name, amount) end

local function set_status(job, status)
  if status == job.status then return end
  call('ZREM', listing(job.owner, job.kind, job.status), job.id)
  call('ZADD', listing(job.owner, job.kind, status), 0, job.id)
  if job.status == 'waiting' then count('awaiting_people', -1) end
  if status == 'waiting' then count('awaiting_people', 1) end
  job.status = status
end

-- Bucket k of a histogram holds times up to 4^k milliseconds.
local function observe(name, ms)
  local bucket = 0
  while 4 ^ bucket < ms do bucket = bucket + 1 end
  count(name .. ':' .. bucket, 1)
  call('HINCRBYFLOAT', KEY.METRICS, name .. ':sum', ms)
end

local function count_ended(job, status, amount)
  count('ended:' .. status, amount)
  if call('HINCRBY', KEY.UNFINISHED, job.owner, 0 - amount) == 0 then
    call('HDEL', KEY.UNFINISHED, job.owner)
  end
end

local function count_running(job, amount)
  job.running = job.running + amount
  count('running', amount)
end

local function tickets_key(job) return KEY.TICKETS:format(job.priority, job.route or '') end

local function issue_ticket(job)
  job.ticket = math.max(now, job.ticket + 1)
  call('ZADD', tickets_key(job), job.ticket, job.id)
  return { job.id, job.ticket, job.priority, job.route or '' }
end

local function forget_replies(job, index)
  if call('SREM', KEY.REPLYING:format(job.id), index) == 1 then
    call('UNLINK', KEY.REPLIES:format(job.id, index))
  end
end

local function end_job(job, status)
  call('ZREM', tickets_key(job), job.id)
  for _, index in ipairs(call('SMEMBERS', KEY.REPLYING:format(job.id))) do
    forget_replies(job, index)
  end
  set_status(job, status)
  job.finished_at = now
  if job.keep_ms then call('ZADD', KEY.EXPIRING, now + job.keep_ms, job.id) end
end

local function end_debate(job, state, status, at)
  state.status, state.finished_at = status, math.min(at, now)
  job[status] = job[status] + 1
  count_ended(job, status, 1)
end

-- Ends a lease. `reports` says, by index, what became of its debates: the rest go back untouched.
-- Returns a ticket if one needs publishing.
local function settle(job, token, lease, reports)
  call('HDEL', job.key, 'lease:' .. token)
  count_running(job, 0 - #lease.indices)
  for _, index in ipairs(lease.indices) do
    local state, report = load_state(job, index), reports[index] or {}
    if report.began_ms and not state.played then
      state.played, state.started_at = true, math.min(lease.taken_at + report.began_ms, now)
      observe('waiting', state.started_at - job.created_at)
    end
    if report.error then state.attempts = state.attempts + 1 end

    if report.seconds then
      end_debate(job, state, 'succeeded', lease.taken_at + report.ended_ms)
      job.seconds = job.seconds + report.seconds
      observe('playing', report.seconds * 1000)
    elseif report.waits then
      state.status = 'waiting'
      set_status(job, 'waiting')
    elseif report.is_final or state.attempts >= MAX_ATTEMPTS then
      local gave_up = 'Gave up after ' .. state.attempts .. ' attempts. '
      state.error = (report.is_final and '' or gave_up) .. report.error
      end_debate(job, state, 'failed', now)
      call('HSETNX', job.key, 'first_error', state.error)
    else
      if report.error then count('retries:attempt', 1) end
      state.status = 'queued'
      if not state.played then state.started_at = nil end
      table.insert(job.returned, index)
    end
    if state.finished_at and job.route then forget_replies(job, index) end
    local has_record = (report.record or '') ~= ''
    if has_record then
      call('SETRANGE', KEY.RECORDS:format(job.id), index * #report.record, report.record)
    end
    if has_record and report.transcript == '' then
      call('HDEL', job.key, 's' .. index, 't' .. index)
    else
      if report.transcript then call('HSET', job.key, 't' .. index, report.transcript) end
      save_state(job, index, state)
    end
  end

  local ticket
  if job.succeeded + job.failed == job.total then
    end_job(job, (is_single(job) and job.failed > 0) and 'failed' or 'succeeded')
  elseif untaken(job) > 0 and not call('ZSCORE', tickets_key(job), job.id) then
    if is_single(job) then set_status(job, 'queued') end
    ticket = issue_ticket(job)
  end
  save_job(job)
  announce(job.id)
  return ticket
end

-- A lease counts until the sweep ends it, even if it is overdue: nobody else has its debates.
local function load_lease(id, token)
  local job = load_job(id)
  local lease = job and not has_ended(job) and call('HGET', job.key, 'lease:' .. token)
  if lease then return job, cjson.decode(lease) end
end

local function cancel(job)
  if has_ended(job) then return end
  end_job(job, 'canceled')
  count_ended(job, 'canceled', job.total - job.succeeded - job.failed)
  count_running(job, 0 - job.running)
  save_job(job)
  announce(job.id)
end

local function delete(job)
  cancel(job)
  call('ZREM', listing(job.owner, job.kind), job.id)
  call('ZREM', listing(job.owner, job.kind, job.status), job.id)
  call('ZREM', KEY.EXPIRING, job.id)
  if job.idempotency then call('DEL', job.idempotency) end
  call('UNLINK', job.key, KEY.RECORDS:format(job.id))
end

-- About a time slice of debates, and never so many that other workers would end up idle.
local function chunk_size(job, slice_seconds)
  if job.succeeded == 0 then return 1 end
  local fit = slice_seconds * job.succeeded / math.max(job.seconds, 1e-6)
  local share = untaken(job) / (2 * math.max(call('ZCARD', KEY.WORKERS), 1))
  return math.max(1, math.min(math.ceil(fit), math.ceil(share), MAX_CHUNK))
end

local function take_chunk(job, size)
  local indices = {}
  while #indices < size and untaken(job) > 0 do
    if #job.returned == 0 then
      table.insert(indices, job.next)
      job.next = job.next + 1
    else
      -- A debate that was there when a worker died goes alone, so only the guilty one fails.
      local suspect = load_state(job, job.returned[1]).attempts > 0
      if suspect and #indices > 0 then break end
      table.insert(indices, table.remove(job.returned, 1))
      if suspect then break end
    end
  end
  return indices
end

local commands = {}

function commands.create(args)
  local repeated = answer_to_repeat(args)
  if repeated then return repeated end
  local total = args.total
  if tonumber(call('HGET', KEY.UNFINISHED, args.owner) or 0) + total > args.max_unfinished then
    return { 'full' }
  end
  local job = {
    id = args.id, key = KEY.JOB:format(args.id), kind = args.kind, owner = args.owner,
    priority = args.priority, route = args.route,
    idempotency = args.idempotency, keep_ms = args.keep_ms, token_limit = args.token_limit,
    total = total, next = 0, returned = {}, running = 0, succeeded = 0, failed = 0,
    ticket = 0, seconds = 0, created_at = now,
  }
  for i = FIRST_BLOB, #ARGV do call('HSET', job.key, 'd' .. (i - FIRST_BLOB), ARGV[i]) end
  if job.route then call('SADD', KEY.ROUTES, job.route) end
  set_status(job, 'queued')
  call('ZADD', listing(job.owner, job.kind), 0, job.id)
  call('HINCRBY', KEY.UNFINISHED, job.owner, total)
  use_idempotency_key(args)
  local ticket = issue_ticket(job)
  save_job(job)
  return { 'created', job.id, ticket }
end

function commands.cancel(args)
  local job = load_job(args.id)
  if job then cancel(job) end
end

function commands.choose(args)
  local job = load_job(args.id)
  if job then call('HSETNX', job.key, 'choice', args.label) end
end

-- Gives a waiting debate its next transcript, if it still has the one that the caller read.
function commands.resume(args)
  local job = load_job(args.id)
  if not job or job.status ~= 'waiting' or call('HGET', job.key, 't0') ~= ARGV[FIRST_BLOB] then
    return nil
  end
  call('HSET', job.key, 't0', ARGV[FIRST_BLOB + 1])
  local state = load_state(job, 0)
  state.status, state.attempts, job.returned = 'queued', 0, { 0 }
  save_state(job, 0, state)
  set_status(job, 'queued')
  local ticket = issue_ticket(job)
  save_job(job)
  announce(job.id)
  return ticket
end

function commands.delete(args)
  local job = load_job(args.id)
  if job then delete(job) end
end

-- A message with an outdated ticket may still take work, but has no successor: the current
-- ticket's message is on its way. So duplicates die out instead of breeding.
function commands.take(args)
  local job = load_job(args.id)
  if not job or has_ended(job) or untaken(job) == 0 then return nil end
  local indices = take_chunk(job, chunk_size(job, args.slice_seconds))
  call('HSET', job.key, 'lease:' .. args.token, cjson.encode({ indices = indices, taken_at = now }))
  call('ZADD', KEY.LEASES, now + args.lease_ms, job.id .. ' ' .. args.token)
  local debates, shared = {}, false
  for i, index in ipairs(indices) do
    local state = load_state(job, index)
    state.status, state.started_at = 'running', state.started_at or now
    save_state(job, index, state)
    debates[i] = { index, unpack(call('HMGET', job.key, 'd' .. index, 't' .. index)) }
    if not debates[i][2] then shared = shared or call('HGET', job.key, 'd0') end
  end
  count_running(job, #indices)
  set_status(job, 'running')
  job.started_at = job.started_at or now

  local ticket = false
  if untaken(job) == 0 then
    call('ZREM', tickets_key(job), job.id)
  elseif args.ticket == job.ticket then
    ticket = issue_ticket(job)
  end
  save_job(job)
  return { job.kind, job.priority, debates, shared, ticket }
end

-- For a worker that has a job's message and no room to play it: the job goes to the back.
function commands.defer(args)
  local job = load_job(args.id)
  if not job or has_ended(job) or untaken(job) == 0 or args.ticket ~= job.ticket then return nil end
  call('ZREM', tickets_key(job), job.id)
  local ticket = issue_ticket(job)
  save_job(job)
  return ticket
end

-- Returns the job's limit, or 0 if it has none, and whether these tokens fitted.
function commands.reserve_tokens(args)
  local key = KEY.JOB:format(args.id)
  local limit, spent = unpack(call('HMGET', key, 'token_limit', 'tokens'))
  if not limit then return { 0, 1 } end
  if (spent or 0) + args.tokens > tonumber(limit) then return { tonumber(limit), 0 } end
  call('HINCRBY', key, 'tokens', args.tokens)
  return { tonumber(limit), 1 }
end

-- It asks for no lease: a reply is paid for, and whoever plays the debate next can use it.
function commands.save_replies(args)
  local job = load_job(args.id)
  if not job or has_ended(job) then return end
  call('SREM', KEY.REPLYING:format(job.id), args.index)
  call('SADD', KEY.REPLYING:format(job.id), args.index)
  for i, key in ipairs(args.keys) do
    call('HSET', KEY.REPLIES:format(job.id, args.index), key, ARGV[FIRST_BLOB + i - 1])
  end
  if job.token_limit then call('HINCRBY', job.key, 'tokens', args.correction) end
end

function commands.renew(args)
  local job = load_lease(args.id, args.token)
  if not job then return 0 end
  local member = job.id .. ' ' .. args.token
  -- Every write waits for the disk, so an early renewal with no news writes nothing.
  if args.index or call('ZSCORE', KEY.LEASES, member) - now < args.lease_ms * 0.75 then
    call('ZREM', KEY.LEASES, member)
    call('ZADD', KEY.LEASES, now + args.lease_ms, member)
  end
  if args.index then call('HSET', job.key, 't' .. args.index, ARGV[FIRST_BLOB]) end
  return 1
end

function commands.release(args)
  call('ZREM', KEY.LEASES, args.id .. ' ' .. args.token)
  local job, lease = load_lease(args.id, args.token)
  if not job then return { 0 } end
  local reports = {}
  for i, report in ipairs(args.reports) do
    report.transcript, report.record = unpack(ARGV, FIRST_BLOB + 2 * i - 2, FIRST_BLOB + 2 * i - 1)
    reports[report.number] = report
  end
  return { 1, settle(job, args.token, lease, reports) }
end

-- Returns the tickets to publish. Each of `args.lanes` has a priority, a route and a `head`: the
-- ticket of its oldest message, or false. Lanes are first in, first out, so a ticket from well
-- before the head has left its lane. If it has not been redeemed, its message was lost.
function commands.sweep(args)
  local function due(key, deadline)
    return ipairs(call('ZRANGEBYSCORE', key, '-inf', deadline, 'LIMIT', 0, 500))
  end
  local tickets = {}
  for _, member in due(KEY.LEASES, now) do
    call('ZREM', KEY.LEASES, member)
    local id, token = string.match(member, '(%S+) (%S+)')
    local job, lease = load_lease(id, token)
    if job then
      local reports = {}
      for _, index in ipairs(lease.indices) do
        reports[index] = { error = 'Each time, its worker died or stopped answering.' }
      end
      tickets[#tickets + 1] = settle(job, token, lease, reports)
    end
  end
  for _, id in due(KEY.EXPIRING, now) do
    local job = load_job(id)
    if job then delete(job) else call('ZREM', KEY.EXPIRING, id) end
  end
  for _, worker in due(KEY.WORKERS, now) do call('ZREM', KEY.WORKERS, worker) end
  for _, lane in ipairs(args.lanes) do
    local key = tickets_key(lane)
    for _, id in due(key, math.min(lane.head or now, now) - args.grace_ms) do
      call('ZREM', key, id)
      local job = load_job(id)
      if job then
        table.insert(tickets, issue_ticket(job))
        save_job(job)
        count('retries:message', 1)
      end
    end
  end
  return tickets
end

-- Weights are kept by their hash, and each owner's cards by name.
function commands.add_network(args)
  local cards = args.cards
  local earlier = call('HGET', cards, args.name)
  if earlier then return cjson.decode(earlier).sha256 == args.sha256 and 'repeated' or 'conflict' end
  if call('HLEN', cards) >= args.most then return 'full' end
  call('SET', KEY.WEIGHTS:format(args.sha256), ARGV[FIRST_BLOB + 1], 'NX')
  call('HSET', cards, args.name, ARGV[FIRST_BLOB])
  return 'created'
end

function commands.heartbeat(args)
  call('ZREM', KEY.WORKERS, args.worker)
  if args.searches then call('ZADD', KEY.WORKERS, now + args.lease_ms, args.worker) end
  for _, ability in ipairs(args.abilities) do call('ZADD', KEY.ABILITIES, now, ability) end
end

function commands.read_records(args)
  local entry = call('HGET', KEY.JOB:format(args.id), 'd0')
  return { entry, call('GET', KEY.RECORDS:format(args.id)) }
end

function commands.read_figures()
  return { call('HGETALL', KEY.METRICS), call('HVALS', KEY.UNFINISHED) }
end

-- A job must not expire while its results are being sent.
function commands.postpone_expiry(args)
  local expires = call('ZSCORE', KEY.EXPIRING, args.id)
  if expires and expires - now < args.ms / 2 then
    call('ZREM', KEY.EXPIRING, args.id)
    call('ZADD', KEY.EXPIRING, now + args.ms, args.id)
  end
end

function commands.list_abilities(args)
  return call('ZRANGEBYSCORE', KEY.ABILITIES, now - args.within_ms, '+inf')
end

function commands.count_workers()
  return call('ZCOUNT', KEY.WORKERS, now, '+inf')
end

return commands[ARGV[1]](cjson.decode(ARGV[2]))
