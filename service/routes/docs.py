"""What /docs needs to work offline: Swagger UI's own files."""

from importlib.resources import files

from flask import Blueprint, redirect
from werkzeug import Response

blueprint = Blueprint(
    "docs", __name__, static_folder=str(files("flask_swagger_ui") / "dist"), static_url_path="/docs"
)


@blueprint.route("/")
def start_page() -> Response:
    return redirect("docs")
