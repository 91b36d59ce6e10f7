"""A worker's process: it consumes the queue until it is stopped, and reconnects after an outage."""

import asyncio
import logging
import signal
import time
from typing import TYPE_CHECKING, Any, cast

from crawler.launch import new_process
from crawler.run.job import Helpers
from sitegist.queue.database import database_error, open_queue
from sitegist.queue.records import WorkerSettings
from storage import Store, StoreError
from storage.queue import Queue

if TYPE_CHECKING:
    from sitegist.queue.spiders import SpiderPool

logger = logging.getLogger(__name__)


def work(db: str, settings: WorkerSettings) -> None:
    """Run a worker. This can be called only once in a process, as Twisted's reactor cannot restart."""
    helpers = Helpers.start(settings.workers)
    try:
        helpers.workers.grow()
        with open_queue(db) as (store, queue):
            _run_reactor(store, queue, db, helpers, settings)
    finally:
        for pool in helpers:
            pool.close()


def _run_reactor(store: Store, queue: Queue, db: str, helpers: Helpers, settings: WorkerSettings) -> None:
    process = new_process()
    from twisted.internet import reactor

    from sitegist.queue.spiders import SpiderPool

    for name in ("procrastinate", "psycopg", "asyncio"):  # an outage is reported once, by us
        logging.getLogger(name).setLevel(logging.CRITICAL)
    loop = asyncio.get_event_loop()
    working = loop.create_task(_consume(store, queue, SpiderPool(process, db, helpers, settings.open_sites), settings))

    async def finish() -> None:
        await asyncio.wait([working])
        await process.join()  # the spiders' pipelines and feeds may still be writing
        cast(Any, reactor).stop()

    finishing = loop.create_task(finish())

    def stop() -> None:
        if not working.cancelling():  # a second cancellation would keep it from handing its sites back
            working.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):  # Windows has no `loop.add_signal_handler`
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop))
    logger.info("Working on %s, with up to %d sites open.", store.database.name, settings.open_sites)
    process.start(stop_after_crawl=False, install_signal_handlers=False)
    finishing.result()
    if working.cancelled():
        logger.info("Stopped. Other workers carry on with any sites that were open.")
    else:
        working.result()
        logger.info("The queue is empty.")


async def _consume(store: Store, queue: Queue, spiders: "SpiderPool", settings: WorkerSettings) -> None:
    import psycopg
    from procrastinate.exceptions import ProcrastinateException

    from sitegist.queue.consumer import QueueConsumer

    reported, task = "", cast(asyncio.Task[None], asyncio.current_task())
    while True:
        began = time.monotonic()
        try:
            await QueueConsumer(store, queue, spiders, settings).run()
            return
        except (StoreError, ProcrastinateException, psycopg.Error) as error:
            if task.cancelling():
                raise asyncio.CancelledError from None
            trouble = str(error if isinstance(error, StoreError) else database_error(store, error))
            if trouble != reported or time.monotonic() - began > settings.lost_after:
                logger.error("%s Trying again.", reported := trouble)
        await asyncio.sleep(settings.heartbeat)
