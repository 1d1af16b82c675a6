"""The pages that people use, and Swagger UI's files, so that /docs works offline."""

from importlib.resources import files

from flask import Blueprint, Response

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

blueprint = Blueprint(
    "pages", __name__, static_folder=str(files("service") / "pages"), static_url_path="/pages"
)
swagger_files = Blueprint(
    "docs", __name__, static_folder=str(files("flask_swagger_ui") / "dist"), static_url_path="/docs"
)


@blueprint.route("/")
def start_page() -> Response:
    return blueprint.send_static_file("index.html")


@blueprint.after_request
def restrict(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
