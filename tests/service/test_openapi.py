import subprocess
import sys
from pathlib import Path

import jsonschema
import yaml

from service.openapi_file import openapi_yaml
from tests.requests_for import quick

OPENAPI = Path(__file__).parents[2] / "openapi.yaml"
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "negative_data_rejection",
    "unsupported_method",
    "use_after_free",
    "ensure_resource_availability",
]


def test_openapi_yaml_is_what_the_code_generates_and_serves(api):
    assert OPENAPI.read_text() == openapi_yaml(), "Run `make openapi.yaml`."
    assert api.get("/openapi.json").json() == yaml.safe_load(OPENAPI.read_text())


def test_finished_debates_have_the_documented_shape(api):
    batch = api.create("/batches", {"debates": [quick(), quick(claims={})]}, wait=30)
    schema = yaml.safe_load(OPENAPI.read_text()) | {"$ref": "#/components/schemas/Debate"}
    for debate in api.results(batch["id"]):
        jsonschema.validate(debate, schema)
        assert debate.keys() == schema["components"]["schemas"]["Debate"]["properties"].keys()


def test_schemathesis_finds_no_error_and_no_departure(cluster):
    # The limit keeps generated experiments from occupying a core throughout.
    api = cluster.serve(DEBATE_MAX_QUEUED_DEBATES=120).client().when_ready()
    options = {"url": api.url, "checks": ",".join(CHECKS), "max-examples": 10, "seed": 1}
    run = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *("run", OPENAPI, *(f"--{name}={value}" for name, value in options.items())),
            "--suppress-health-check=all",
            # A generated `Prefer` could hold an answer for a minute.
            "--header=Prefer: wait=0",
        ],
        cwd=cluster.folder,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-8000:]
