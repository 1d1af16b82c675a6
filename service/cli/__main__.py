"""`python -m service.cli` is the `debate` command."""

from service.cli import main

main(prog_name="debate")
