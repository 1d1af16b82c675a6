"""The name of every key in Redis. The Lua scripts get these as the table `KEY`.

Each `%s` stands for the next of the words in its comment.
"""

FORMAT = "debate:format"

JOB = "debate:job:%s"  # id; a hash, laid out in jobs.lua
RECORDS = "debate:outcomes:%s"  # id; a string of fixed-size results, side by side
REPLIES = "debate:replies:%s:%s"  # id, a debate's number; what its models have answered so far
REPLYING = "debate:replies:%s"  # id; the numbers of the debates that have such replies
LISTING = "debate:list:%s:%s:%s"  # owner, kind, a status or "all"; sorted ids
IDEMPOTENCY = "debate:idempotency:%s:%s:%s"  # owner, kind, the key's hash
CHANGED = "debate:changed:%s"  # id; a channel

TICKETS = "debate:waiting:%s%s"  # priority, route; the jobs with work that nobody holds
QUEUE = "debate:queue%s"  # route; Celery's messages
ROUTES = "debate:routes"  # every route in use, but the empty one
LEASES = "debate:leases"  # by when they run out
EXPIRING = "debate:expiring"  # ended jobs, by when they are deleted
UNFINISHED = "debate:unfinished"  # each owner's number of debates
METRICS = "debate:metrics"

WORKERS = "debate:workers"  # by when their heartbeat runs out
ABILITIES = "debate:abilities"  # by when a worker last offered them
SCORE_REQUEST = "debate:question:%s"  # id
SCORES = "debate:question:%s:answer"  # id

CARDS = "debate:%ss:%s"  # "judge" or "debater", owner; cards by name
WEIGHTS = "debate:weights:%s"  # the file's hash

ROOM = "debate:room:%s"  # id; a hash, laid out in rooms.lua
ROOM_EVENTS = "debate:room:%s:events"  # id
CLOCK = "debate:clock"
