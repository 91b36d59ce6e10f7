"""What a schedule crawls, in a form that can be stored and shown, and that works from any folder."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from secrets import token_hex
from typing import Any, Self

import msgspec
from msgspec import Struct

from crawler.addresses import without_password
from crawler.options import Options
from crawler.run.targets import Target, Targets, parse_target
from sitegist import logins
from sitegist.queue.enqueue import refuse_archives
from sitegist.schedules.timetable import ScheduleError
from storage.schedules import Schedule
from storage.schema.types import storable


class CrawlPlan(Struct, frozen=True):
    targets: list[str]  # addresses and absolute paths
    options: dict[str, Any]  # as typed
    logins: str = ""  # names the file of passwords, if there are any

    @classmethod
    def check(cls, typed: Sequence[str], given: Mapping[str, Any], *, for_queue: bool) -> Self:
        """Make a plan, refusing what would fail at every run. Any passwords go to a file of their own."""
        options = {name: value for name, value in given.items() if value}
        parsed = [parse_target(os.path.expanduser(text)) for text in typed]  # noqa: PTH111 (Path would alter a URL)
        targets = Targets(parsed, checked := Options.parse(options))
        targets.check_named_columns()
        if for_queue:
            refuse_archives(targets)
        for target in parsed:
            _try_to_read(target, checked)

        shown = [str(target.absolute()) if isinstance(target, Path) else target.address for target in parsed]
        if unstorable := [text for text in shown if text != storable(text)]:
            raise ScheduleError(f"The name {unstorable[0]} is not in UTF-8, so it cannot be stored.")
        secrets = {
            target.address: text
            for text, target in zip(typed, parsed, strict=True)
            if not isinstance(target, Path) and target.login
        }
        if (proxy := options.get("proxy", "")) != without_password(proxy):
            secrets[logins.PROXY], options["proxy"] = proxy, without_password(proxy)
        if not secrets:
            return cls(shown, options)
        logins.save(name := token_hex(8), {text: text for text in shown} | {logins.PROXY: proxy} | secrets)
        return cls(shown, options, name)

    @classmethod
    def of(cls, schedule: Schedule) -> Self:
        return msgspec.convert(schedule.crawl, cls)

    def restore(self) -> tuple[list[Target], Options]:
        texts, options = self.targets, self.options
        if self.logins:
            texts = [logins.load(self.logins, text) for text in texts]
            options = options | {"proxy": logins.load(self.logins, logins.PROXY)}
        targets = [Path(text) if Path(text).is_absolute() else parse_target(text) for text in texts]
        return targets, Options.parse(options)

    def discard(self) -> None:
        if self.logins:
            logins.delete(self.logins)

    def as_typed(self) -> str:
        words = list(self.targets)
        for name, value in self.options.items():
            flag = f"--{name.replace('_', '-')}"
            for each in value if isinstance(value, list | tuple) else [value]:
                words += [flag] if each is True else [flag, each]
        return shlex.join(words)


def _try_to_read(target: Target, options: Options) -> None:
    if isinstance(target, Path) and (
        str(target) == "-" or (target.exists() and not (target.is_file() or target.is_dir()))
    ):
        raise ScheduleError(f"A schedule reads its list at each run, so {target} will not do: name a file.")
    next(Targets([target], options).listings(lambda bad_line: None), None)
