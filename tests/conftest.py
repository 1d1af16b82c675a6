import hypothesis
import numpy as np
import pytest
import torch

from judge_models.judges import Judge, load_judge
from judge_models.networks.architectures import FILE_ARCHITECTURES
from judge_models.networks.cards import Description, write_network_file
from judge_models.networks.torch_networks import untrained_network
from tests.model_servers import StandIn
from tests.processes import Cluster

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def judge():
    return load_judge("mnist-6px")


@pytest.fixture(scope="session")
def make_judge():
    """Makes an untrained judge in float32, with every weight multiplied by `scale`.

    `offset` is added to all of its logits.
    """

    def make(*, classes=10, scale=2.0, offset=0.0, architecture="paper"):
        torch.manual_seed(0)
        tensors = untrained_network(FILE_ARCHITECTURES[architecture], classes).state_dict()
        weights = {name: tensor.numpy() * np.float32(scale) for name, tensor in tensors.items()}
        weights["logits.bias"] += offset
        description = Description(
            architecture=architecture,
            dataset="mnist",
            classes=tuple(map(str, range(classes))),
            pixel_budgets=(6,),
        )
        return Judge("untrained", write_network_file(weights, description))

    return make


@pytest.fixture
def cluster():
    """Nothing runs until the test starts it. Leases are short, so that recovery is quick."""
    with Cluster(DEBATE_LEASE_SECONDS=2) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def api(shared_stand_in):
    """A client of one `debate serve` that the tests share. It has the models `big` and `other`."""
    with Cluster() as cluster:
        models = shared_stand_in.models_file(cluster.folder)
        yield cluster.serve(DEBATE_MODELS=models).client().when_ready()


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """A model's server, which this process knows as `big` and `other`."""
    with StandIn() as server:
        monkeypatch.setenv("DEBATE_MODELS", str(server.models_file(tmp_path, retry_seconds=1)))
        yield server


@pytest.fixture(scope="session")
def shared_stand_in():
    with StandIn() as server:
        yield server
