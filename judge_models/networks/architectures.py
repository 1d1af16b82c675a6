"""Every kind of network that a judge may be, and all that the rest of the code knows of each.

The command line and the API read this, so it names its networks and scorers and imports neither.
"""

from dataclasses import dataclass

from judge_models.training.recipes import Recipe


@dataclass(frozen=True, kw_only=True)
class Architecture:
    name: str
    # The largest proof allowed, in boards: several minutes of one core.
    max_proof_boards: int
    # False if a core scores a board in less time than it takes to put it in a GPU's batch.
    gains_from_batches: bool = True
    # How many moves self-play scores at each turn, so that judging costs about what learning does.
    moves_to_try: int = 16


@dataclass(frozen=True, kw_only=True)
class FileArchitecture(Architecture):
    """One that a judge's file may hold, and that can be trained here."""

    # Each layer's weight, in PyTorch's layout. After them comes `logits`, with a row a class.
    hidden_layers: dict[str, tuple[int, ...]]
    # The torch class, which is the specification.
    network: str
    # The module of its compiled scorer, with `arrange_weights` and `prepare_scorer`.
    scorer: str
    # Reaches the paper's accuracy in a fraction of its time.
    quick_recipe: Recipe
    # Layers with a weight for each position, which training blurs over neighbouring positions.
    smoothed_layers: tuple[str, ...] = ()


PAPER = FileArchitecture(
    name="paper",
    max_proof_boards=20_000_000,
    hidden_layers={"conv1": (32, 2, 5, 5), "conv2": (64, 32, 5, 5), "dense": (1024, 3136)},
    network="judge_models.networks.torch_networks:PaperNetwork",
    scorer="judge_models.scoring.paper_scorer",
    quick_recipe=Recipe("quick", 14_000, peak_learning_rate=1.5e-3, one_cycle=True),
)
EMBEDDINGS = FileArchitecture(
    name="embeddings",
    max_proof_boards=300_000_000,
    gains_from_batches=False,
    moves_to_try=64,
    hidden_layers={"embeddings": (256, 1568), "dense": (64, 256)},
    network="judge_models.networks.torch_networks:EmbeddingsNetwork",
    scorer="judge_models.scoring.embeddings_scorer",
    quick_recipe=Recipe("quick", 16_000, peak_learning_rate=6e-3, one_cycle=True, batch_size=512),
    smoothed_layers=("embeddings",),
)
MODULE = Architecture(name="module", max_proof_boards=1_000_000)

FILE_ARCHITECTURES = {architecture.name: architecture for architecture in (PAPER, EMBEDDINGS)}
ARCHITECTURES = {**FILE_ARCHITECTURES, MODULE.name: MODULE}
