"""The Flask application."""

from flask import Flask

from service.api import access, problems
from service.api.backend import Backend
from service.api.openapi import Api
from service.api.routes import (
    batches,
    debaters,
    debates,
    experiments,
    games,
    images,
    judges,
    metrics,
    models,
    pages,
    probes,
    rooms,
    seats,
    trials,
)
from service.settings import Settings


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or Settings.from_environment()
    app = Flask(__name__, static_folder=None)
    app.extensions["debate"] = Backend(settings)
    api = Api(app)
    for resource in (
        debates,
        batches,
        experiments,
        games,
        judges,
        debaters,
        models,
        images,
        trials,
        rooms,
        seats,
        probes,
        metrics,
    ):
        api.register_blueprint(resource.blueprint)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(pages.swagger_files)
    access.guard(app, settings)
    problems.answer_errors_as_problems(app)
    return app
