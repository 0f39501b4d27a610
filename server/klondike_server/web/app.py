"""The Litestar application."""

from functools import cache
from typing import Any, cast

from litestar import Litestar, Request, Router
from litestar.datastructures import CacheControlHeader
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.types import ASGIApp, Receive, Scope, Send

from klondike_server.service import Service
from klondike_server.web import api, community, errors, pages, tournaments
from klondike_server.web.request import StrictRequest

MAX_BODY = 64 * 1024


def build_app(service: Service) -> ASGIApp:
    app = _litestar()

    async def with_service(scope: Scope, receive: Receive, send: Send) -> None:
        scope["state"]["service"] = service
        await app(scope, receive, send)

    return with_service


async def _service(request: Request[Any, Any, Any]) -> Service:
    return cast("Service", request.scope["state"]["service"])


async def _require_store(request: Request[Any, Any, Any]) -> None:
    if not (await _service(request)).store.available:
        raise errors.store_away()


@cache
def _litestar() -> Litestar:
    routes = Router(
        "/",
        route_handlers=[*api.ROUTES, *tournaments.ROUTES, *community.ROUTES],
        dependencies={
            "service": Provide(_service),
            "anyone": Provide(api.authenticate),
            "me": Provide(api.own_player),
            "asker": Provide(community.whoever),
        },
        before_request=_require_store,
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
