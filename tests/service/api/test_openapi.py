import importlib
import subprocess
import sys
from pathlib import Path

import jsonschema
import yaml

from service.api.openapi_file import openapi_yaml
from tests.requests_for import quick

OPENAPI = Path(__file__).parents[3] / "openapi.yaml"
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


def test_a_generated_client_sends_only_what_its_user_chose(api, tmp_path, monkeypatch):
    generator = Path(sys.executable).with_name("openapi-python-client")
    options = ["--path", OPENAPI, "--meta=none", "--output-path", tmp_path / "generated"]
    run = subprocess.run([generator, "generate", *options], capture_output=True, text=True)
    # It has no way to read pictures or JSON Lines, which is no fault of the schema.
    warnings = (run.stdout + run.stderr).split("WARNING")[1:]
    assert (run.returncode, [one for one in warnings if "Unsupported content" not in one]) == (
        0,
        [],
    )
    monkeypatch.syspath_prepend(tmp_path)
    models = importlib.import_module("generated.models")
    client = importlib.import_module("generated").Client(api.url, httpx_args={"trust_env": False})
    create_batch = importlib.import_module("generated.api.batches.create_batch").sync

    weak = models.Debaters(liar=models.Debater(rollouts=7))
    curious = models.Debaters(liar=models.Debater(c_puct=2))
    image = models.DatasetImage(models.DatasetImageDataset.MNIST, 7)
    body = models.BatchRequest(
        defaults=models.DebateOptions(image=image, pixel_budget=4, precommit=False, debaters=weak),
        debates=[
            models.BatchEntry(debaters=curious),
            models.BatchEntry.from_dict({"turns": ["honest"]}),
        ],
    )
    batch = create_batch(client=client, body=body, prefer="wait=30")
    first, second = (result["request"] for result in api.results(batch.id))
    assert (first["pixel_budget"], first["precommit"]) == (4, False)
    assert first["debaters"]["liar"] == {"strategy": "mcts", "rollouts": 7, "c_puct": 2}
    assert (second["turns"], second["precommit"]) == (["honest"], False)

    def call(operation, **fields):
        module = importlib.import_module(f"generated.api.batches.{operation}")
        return module.sync(batch.id, client=client, **fields)

    page = call("list_batch_debates", limit=1)
    assert (len(page.data[0].moves), page.has_more) == (4, True)
    assert call("list_batch_debates", after=page.data[0].id).has_more is False
    assert call("cancel_batch").counts.succeeded == 2


def test_schemathesis_finds_no_error_and_no_departure(cluster, stand_in):
    # The limit keeps generated experiments from occupying a core throughout.
    models = stand_in.models_file(cluster.folder, ["flan-t5-base"])
    api = cluster.serve(DEBATE_MAX_QUEUED_DEBATES=120, DEBATE_MODELS=models).client().when_ready()
    options = {"url": api.url, "checks": ",".join(CHECKS), "max-examples": 10, "seed": 1}
    run = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *("run", OPENAPI, *(f"--{name}={value}" for name, value in options.items())),
            "--suppress-health-check=all",
            # Its `coverage` phase alone takes over a minute.
            "--phases=examples,fuzzing,stateful",
            # A generated `Prefer` could hold an answer for a minute.
            "--header=Prefer: wait=0",
        ],
        cwd=cluster.folder,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-8000:]
