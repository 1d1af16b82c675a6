"""`python -m service.api.openapi_file` prints openapi.yaml."""

import yaml

from service.api.app import create_app
from service.settings import Settings


def openapi_yaml() -> str:
    app = create_app(Settings(redis_url="redis://127.0.0.1"))
    return yaml.safe_dump(app.test_client().get("/openapi.json").json, sort_keys=False, width=100)


if __name__ == "__main__":
    print(openapi_yaml(), end="")
