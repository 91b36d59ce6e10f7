"""How a worker is set up."""

from msgspec import Struct


class Settings(Struct, frozen=True):
    open_sites: int
    workers: int | None
    lost_after: float  # seconds of silence after which a worker's sites go to others
    until_empty: bool

    @property
    def heartbeat(self) -> float:
        return self.lost_after / 6

    @property
    def patience(self) -> float:
        """How long to wait for the server: a worker must drop its sites before others take it for lost."""
        return self.lost_after / 3
