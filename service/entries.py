"""From a request whose types are right to the entry that is stored."""

from typing import Any

from worker.debates import create_debate, rejudge
from worker.games.debate import Catalog
from worker.jobs.records import Entry, unpack_entry, unpack_transcript
from worker.store.jobs import StoredDebate


def entry_from(request: dict[str, Any], catalog: Catalog = Catalog()) -> Entry:
    fields = dict(request)
    labels = {name: fields.pop(name) for name in ("metadata", "custom_id") if name in fields}
    return Entry(create_debate(catalog=catalog, **fields), **labels)


def rejudged_entry(stored: StoredDebate, judge: str, catalog: Catalog) -> Entry:
    """It keeps its metadata and its custom id."""
    entry = unpack_entry(stored.entry)
    transcript = unpack_transcript(entry.debate, stored.transcript)
    return entry._replace(debate=rejudge(entry.debate, transcript, judge, catalog=catalog))


def merge_requests(defaults: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Objects merge, at any depth. Anything else is replaced whole."""
    merged = defaults | given
    for name, value in given.items():
        if isinstance(value, dict) and isinstance(defaults.get(name), dict):
            merged[name] = merge_requests(defaults[name], value)
    return merged
