"""The Python examples in the manual."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(), re.S)
