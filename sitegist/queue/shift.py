"""A worker's time on one set of connections: procrastinate's worker, and the recovery that it leaves to us."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, LiteralString

import msgspec
from procrastinate import App, BaseRetryStrategy, JobContext, PsycopgConnector, RetryDecision
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job

from sitegist.messages import count
from sitegist.queue.opening import finish_runs
from sitegist.queue.settings import Settings
from sitegist.queue.spiders import Spiders, UnfitError
from sitegist.queue.ticket import Ticket
from storage import Store, StoreError
from storage.engines import SERVER_PID, adapt_to_pooler
from storage.errors import OutageError
from storage.queue import ALONE, GIVEN_UP, TASK, TOGETHER, TRIES, Queue

logger = logging.getLogger(__name__)

IDLE_LOOK_SECONDS = 0.2
_NEXT_QUEUE = dict(zip(TRIES, (*TRIES[1:], GIVEN_UP), strict=True))
_RECOVERY_LOCK = 0x5173_6715  # any number that no other program locks


class LostError(Exception):
    """A crawl failed in a way that counts as one of its site's tries."""


class HandBack(BaseRetryStrategy):
    """A job never fails for good: it returns to the queue, until its site has an ending."""

    def get_retry_decision(self, *, exception: BaseException, job: Job) -> RetryDecision:
        if isinstance(exception, asyncio.CancelledError):
            return RetryDecision()
        queue = _NEXT_QUEUE.get(job.queue) if isinstance(exception, LostError) else None
        return RetryDecision(retry_in={"seconds": 1}, queue=queue)


async def _configure(connection: Any) -> None:
    (server_pid,) = await (await connection.execute(SERVER_PID)).fetchone()
    adapt_to_pooler(connection, server_pid)


class WatchedConnector(PsycopgConnector):
    """Procrastinate goes on after it fails to record a job's end, which would leave the job with a live worker."""

    def __init__(self, on_failure: Callable[[Exception], None], **pool: Any) -> None:
        super().__init__(configure=_configure, **pool)
        self._on_failure = on_failure

    async def execute_query_async(self, query: LiteralString, **arguments: Any) -> None:
        try:
            await super().execute_query_async(query, **arguments)
        except ConnectorException as error:
            self._on_failure(error)
            raise


class Shift:
    def __init__(self, store: Store, queue: Queue, spiders: Spiders, settings: Settings) -> None:
        self._store, self._queue, self._spiders, self._settings = store, queue, spiders, settings
        engine = store.database.engine
        login = dict(engine.dialect.create_connect_args(engine.url)[1])
        login.pop("context", None)  # SQLAlchemy's own adapters
        login |= {"autocommit": True, "tcp_user_timeout": int(1000 * settings.patience)}
        self._connector = WatchedConnector(self._end, kwargs=login, min_size=2, max_size=4, timeout=settings.patience)
        self._app = App(connector=self._connector)
        self._app.task(name=TASK, pass_context=True, retry=HandBack())(self._do)
        self._lanes: dict[Sequence[str], asyncio.Task[None]] = {}
        self._open_jobs: set[int | None] = set()
        self._failure: Exception | None = None
        self._asking = asyncio.Semaphore(2)  # or each job would take a connection of its own

    async def run(self) -> None:
        """Returns if asked to once the queue is empty, and raises if the database fails. Open sites are handed back."""
        await asyncio.to_thread(self._queue.done_runs)  # fails sooner than the pool would, and says why
        async with self._app.open_async():
            self._open_lane((*TOGETHER, GIVEN_UP), self._settings.open_sites, wait=True)
            try:
                while not await self._tidy():
                    await self._rest()
            finally:
                for lane in self._lanes.values():
                    lane.cancel()
                await asyncio.gather(*self._lanes.values(), return_exceptions=True)
                self._spiders.close_idle()

    def _end(self, failure: Exception) -> None:
        self._failure = failure

    def _open_lane(self, queues: Sequence[str], sites: int, *, wait: bool) -> None:
        working = self._app.run_worker_async(
            queues=list(queues),
            concurrency=sites,
            wait=wait,
            delete_jobs="successful",
            listen_notify=False,  # a million jobs would send each worker a million notices
            fetch_job_polling_interval=min(1, self._settings.heartbeat / 2),
            update_heartbeat_interval=self._settings.heartbeat,
            stalled_worker_timeout=self._settings.lost_after,
            shutdown_graceful_timeout=0,  # heartbeats have stopped by then; and another worker goes on from the pages
            install_signal_handlers=False,
        )
        self._lanes[queues] = asyncio.create_task(working)

    async def _do(self, context: JobContext, /, **arguments: Any) -> None:
        job, ticket = context.job, msgspec.convert(arguments, Ticket)
        async with self._asking:
            if not await asyncio.to_thread(self._queue.is_waiting, ticket.run, ticket.site):
                return
        self._open_jobs.add(job.id)
        try:
            if job.queue == GIVEN_UP:
                reason = f"given up after {len(TRIES)} tries, in each of which its worker died or could not store it"
                await self._spiders.give_up(ticket, reason)
            else:
                await self._spiders.crawl(ticket, alone=job.queue in ALONE)
        except (OutageError, UnfitError) as error:  # no fault of the site, and the next one would fare no better
            self._end(error)
            raise
        except Exception as error:
            logger.error("%s will be tried again: %s", ticket.url, error, exc_info=not isinstance(error, StoreError))
            raise LostError from error
        finally:
            self._open_jobs.discard(job.id)

    async def _rest(self) -> None:
        """Until it is time to tidy again. Raises what ends the shift."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settings.heartbeat):
                while not (self._failure or any(lane.done() for lane in self._lanes.values())):
                    await asyncio.sleep(IDLE_LOOK_SECONDS)
                    if self._settings.until_empty and self._spiders.are_idle:
                        break
        if self._failure:
            raise self._failure
        for queues in [queues for queues, lane in self._lanes.items() if lane.done()]:
            self._lanes.pop(queues).result()
            if queues != ALONE:
                raise ConnectorException("the worker's heartbeat failed")

    async def _tidy(self) -> bool:
        """Whether the worker is done."""
        await self._recover()
        self._spiders.close_idle()
        if ALONE not in self._lanes and await asyncio.to_thread(self._queue.has_jobs, ALONE):
            self._open_lane(ALONE, 1, wait=False)
        return await asyncio.to_thread(self._finish_runs)

    def _finish_runs(self) -> bool:
        """Close the runs that are done, and tell whether the worker is."""
        if self._settings.until_empty and not self._queue.has_jobs((*TRIES, GIVEN_UP)):
            return finish_runs(self._store, self._queue)  # not while `enqueue` is adding more
        if self._queue.done_runs():
            finish_runs(self._store, self._queue)
        return False

    async def _recover(self) -> None:
        """Return the jobs of silent workers to the queue. One worker does so at a time, or a job could return twice."""
        manager = self._app.job_manager
        async with self._connector.pool.connection() as connection, connection.transaction():
            answer = await connection.execute("SELECT pg_try_advisory_xact_lock(%s)", [_RECOVERY_LOCK])
            if await answer.fetchone() != (True,):
                return
            silence = self._settings.lost_after
            lost = list(await manager.get_stalled_jobs(task_name=TASK, seconds_since_heartbeat=silence))
            if any(job.id in self._open_jobs for job in lost):
                return  # this machine or the server has been asleep, and the next heartbeats will tell who is lost
            if lost:
                blameless = await asyncio.to_thread(self._queue.cut_by_restart, [job.id or 0 for job in lost])
                for job in lost:
                    await manager.retry_job(job, queue=None if job.id in blameless else _NEXT_QUEUE.get(job.queue))
                logger.warning("Returned %s of a lost worker to the queue.", count(len(lost), "site"))
            await manager.prune_stalled_workers(silence)
