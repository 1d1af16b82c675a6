"""`debate serve`, `debate api` and `debate worker`."""

from pathlib import Path

import click

from service.cli.options import DEFAULT_PORT, device_option, together
from worker.cores import count_cores, python_module
from worker.devices import resolve_device

address_options = together(
    click.option("--host", default="127.0.0.1", help="Any but loopback needs DEBATE_API_KEYS."),
    click.option(
        "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, help="0 picks a free one."
    ),
)


@click.command()
@address_options
@click.option(
    "--workers", type=click.IntRange(0), show_default="one a core", help="Searching processes."
)
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="DEBATE_DATA_DIR",
    default=click.get_app_dir("debate-service"),
    help="Where jobs and their results are kept.",
)
@device_option
def serve(host: str, port: int, workers: int | None, data_dir: Path, device: str) -> None:
    """Run the API, the workers and a private Redis, until interrupted."""
    from service.hosting.http_server import listen
    from service.hosting.private_redis import private_redis
    from service.hosting.supervisor import Child, Supervisor
    from service.hosting.workers import CUDA_CONCURRENCY, cpu_workers, cuda_worker, language_workers
    from service.settings import Settings
    from worker.logs import log_as_json
    from worker.settings import lease_seconds

    log_as_json()
    lease_seconds()  # A bad setting should stop this command, not each worker in turn.
    listener, url = listen(host, port, Settings.from_environment())
    count = count_cores() if workers is None else workers
    on_cuda = count > 0 and resolve_device(device) == "cuda"
    with listener, private_redis(data_dir) as redis, Supervisor() as supervisor:
        environment = {"DEBATE_REDIS_URL": redis.url}
        for_models = language_workers("cuda" if on_cuda else "cpu", environment) if count else []
        redis.start(supervisor)
        # The socket outlives any one API process, so clients queue through a restart.
        command = python_module("service.hosting.http_server", listener.fileno())
        supervisor.start(Child("The API", command, environment, pass_fds=(listener.fileno(),)))
        if on_cuda:
            supervisor.start(cuda_worker(CUDA_CONCURRENCY, environment))
        for child in cpu_workers(count - on_cuda, environment) + for_models:
            supervisor.start(child)
        click.echo(f"Serving on {url} (open it in a browser). Jobs are kept in {data_dir}.")
        supervisor.run()


@click.command()
@address_options
def api(host: str, port: int) -> None:
    """Run only the API, against DEBATE_REDIS_URL."""
    from service.hosting.http_server import HttpServer, listen
    from service.settings import Settings

    listener, url = listen(host, port, Settings.from_environment())
    click.echo(f"Serving on {url} (open it in a browser).")
    HttpServer(listener.detach()).run()


@click.command()
@device_option
@click.option(
    "--concurrency",
    type=click.IntRange(1),
    show_default="one a core, or 256 on CUDA",
    help="Debates played at once.",
)
def worker(device: str, concurrency: int | None) -> None:
    """Run only workers, against DEBATE_REDIS_URL."""
    from service.hosting.supervisor import Supervisor
    from service.hosting.workers import CUDA_CONCURRENCY, cpu_workers, cuda_worker, language_workers
    from worker.logs import log_as_json
    from worker.settings import lease_seconds, redis_url

    log_as_json()
    lease_seconds()  # A bad setting should stop this command, not each worker in turn.
    environment = {"DEBATE_REDIS_URL": redis_url()}
    if (device := resolve_device(device)) == "cuda":
        children = [cuda_worker(concurrency or CUDA_CONCURRENCY, environment)]
    else:
        children = cpu_workers(concurrency or count_cores(), environment)
    children += language_workers(device, environment)
    with Supervisor() as supervisor:
        for child in children:
            supervisor.start(child)
        supervisor.run()
