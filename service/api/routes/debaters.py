"""/debaters"""

from judge_models.networks.kinds import DEBATERS
from service.api.routes.networks import network_routes

blueprint = network_routes(DEBATERS, "Networks trained by self-play.")
