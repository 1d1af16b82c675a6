"""The most that one request may ask. A game's own limits are on its fields."""

MIB = 2**20

MAX_BODY_BYTES = 32 * MIB
MAX_BATCH_BYTES = 512 * MIB
MAX_BATCH_DEBATES = 50_000
MAX_ROOM_BYTES = 256 * MIB
MAX_JUDGE_BYTES = 64 * MIB
MAX_JUDGES = 1000
MAX_BOARDS = 20_000
MAX_LOGITS = 1_000_000
MAX_METADATA_BYTES = 16 * 1024
MAX_METADATA_DEPTH = 16
MAX_NAME_LENGTH = 256
MAX_PAGE_SIZE = 100
MAX_WAIT_SECONDS = 60

# For each API process. A waiting client holds a thread, so some are kept for everyone else.
THREADS = 1024
MAX_WAITING_CLIENTS = 900
