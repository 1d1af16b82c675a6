"""The `debate` command. Commands import what they need when run, so that --help is instant."""

from typing import Any

import click

from judge_models.errors import InputError
from service.cli.comparing import compare
from service.cli.debaters import debater
from service.cli.experiments import experiment, reproduce
from service.cli.jobs import jobs
from service.cli.judges import judge
from service.cli.playing import demo, play
from service.cli.rooms import room
from service.cli.serving import api, serve, worker
from service.cli.submitting import submit


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    commands=[
        serve,
        api,
        worker,
        play,
        demo,
        submit,
        jobs,
        experiment,
        reproduce,
        compare,
        judge,
        debater,
        room,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="debate-service")
def main() -> None:
    """The debates of "AI safety via debate", as a service."""
