"""What the flags come to: all that a serving process needs to be told."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from klondike_server.cli.logs import LogFormat, LogLevel
from klondike_server.cli.places import CommandError, Place

if TYPE_CHECKING:
    from klondike_server.limits import Limits
    from klondike_server.retention import Retention


@dataclass(frozen=True)
class Settings:
    place: Place = field(repr=False)
    deal_stock: int
    limit: list[str]
    trusted_proxies: list[str]
    origins: list[str]
    keep: list[str]
    metrics_key: str | None = field(repr=False)
    log_format: LogFormat
    log_level: LogLevel

    def limits(self) -> "Limits":
        from klondike_server.limits import Limits

        try:
            return Limits.parse(
                self.limit, trusted_proxies=self.trusted_proxies, origins=self.origins
            )
        except ValueError as error:
            raise CommandError(str(error)) from None

    def retention(self) -> "Retention":
        from klondike_server.retention import Retention

        try:
            return Retention.parse(self.keep)
        except ValueError as error:
            raise CommandError(str(error)) from None
