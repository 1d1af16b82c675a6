"""Choosing where boards are scored."""

import ctypes.util

from judge_models.errors import InputError

DEVICES = ("auto", "cpu", "cuda")


def resolve_device(device: str) -> str:
    """`cpu` or `cuda`."""
    if device == "cpu":
        return "cpu"
    if _has_cuda():
        return "cuda"
    if device == "cuda":
        raise InputError("There is no CUDA device that torch can use.", field="device")
    return "cpu"


def _has_cuda() -> bool:
    # Without NVIDIA's driver there is no need for the second that importing torch takes.
    if not ctypes.util.find_library("cuda"):
        return False
    import torch

    return torch.cuda.is_available()
