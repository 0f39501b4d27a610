"""The Litestar application."""

from typing import Any

from litestar import Litestar, Request, Router
from litestar.datastructures import CacheControlHeader
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from klondike_server.service import Service
from klondike_server.web import api, community, errors, pages, tournaments
from klondike_server.web.request import StrictRequest

MAX_BODY = 64 * 1024


def build_app(service: Service) -> Litestar:
    async def provide_service() -> Service:
        return service

    async def require_store(_: Request[Any, Any, Any]) -> None:
        if not service.store.available:
            raise errors.store_away()

    routes = Router(
        "/",
        route_handlers=[*api.ROUTES, *tournaments.ROUTES, *community.ROUTES],
        dependencies={
            "service": Provide(provide_service),
            "me": Provide(api.authenticate),
            "asker": Provide(community.whoever),
        },
        before_request=require_store,
        cache_control=CacheControlHeader(no_store=True),
    )
    return Litestar(
        [routes, *pages.ROUTES],
        exception_handlers={Exception: errors.respond, 404: errors.respond, 405: errors.respond},
        request_class=StrictRequest,
        request_max_body_size=MAX_BODY,
        response_headers={"X-Content-Type-Options": "nosniff"},
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="Klondike Race",
            version="1",
            description="An error is {code, message}. Races are played on the WebSocket at /ws.",
            path="/api/openapi.json",
            render_plugins=[JsonRenderPlugin(path="/")],
            components=Components(
                security_schemes={"token": SecurityScheme("http", scheme="bearer")}
            ),
        ),
    )
