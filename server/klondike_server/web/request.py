"""Reading a request's body."""

from typing import Any

import msgspec
from litestar import Request

from klondike_engine.race.refusal import Refusal


class StrictRequest(Request[Any, Any, Any]):
    """Litestar alone would take "2" for 2 and 1 for true, and fail on a deeply nested body."""

    async def json(self) -> Any:
        body = self.route_handler.parsed_fn_signature.parameters["data"].annotation
        try:
            return msgspec.json.decode((await self.body()).decode("utf-8-sig"), type=body)
        except msgspec.ValidationError as error:
            raise Refusal("bad_request", f"In the body: {error!s:.200}.") from None
        except (ValueError, RecursionError, msgspec.DecodeError):
            raise Refusal("bad_request", "The body must be a JSON object, in UTF-8.") from None
