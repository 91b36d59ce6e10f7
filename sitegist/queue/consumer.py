"""Takes jobs from the queue with procrastinate, and returns the jobs of dead workers to it."""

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
from sitegist.queue.database import finish_runs
from sitegist.queue.records import SiteTask, WorkerSettings
from sitegist.queue.spiders import SpiderPool, WorkerSetupError
from storage import Store, StoreError
from storage.engines import SERVER_PID, adapt_to_pooler
from storage.errors import OutageError
from storage.queue import ATTEMPT_QUEUES, GIVEN_UP_QUEUE, ISOLATED_QUEUES, SHARED_QUEUES, TASK, Queue

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2
_NEXT_QUEUE = dict(zip(ATTEMPT_QUEUES, (*ATTEMPT_QUEUES[1:], GIVEN_UP_QUEUE), strict=True))
_RECOVERY_LOCK = 0x5173_6715  # any number that no other program locks


class AttemptFailedError(Exception):
    """A crawl failed in a way that uses up one of its site's attempts."""


class RequeueStrategy(BaseRetryStrategy):
    """Returns a failed job to the queue, until its site has a stored result."""

    def get_retry_decision(self, *, exception: BaseException, job: Job) -> RetryDecision:
        if isinstance(exception, asyncio.CancelledError):
            return RetryDecision()
        queue = _NEXT_QUEUE.get(job.queue) if isinstance(exception, AttemptFailedError) else None
        return RetryDecision(retry_in={"seconds": 1}, queue=queue)


async def _configure(connection: Any) -> None:
    (server_pid,) = await (await connection.execute(SERVER_PID)).fetchone()
    adapt_to_pooler(connection, server_pid)


class FailureReportingConnector(PsycopgConnector):
    """Reports a failed query. Procrastinate ignores a failure to record a job's end, and the job would stay taken."""

    def __init__(self, on_failure: Callable[[Exception], None], **pool: Any) -> None:
        super().__init__(configure=_configure, **pool)
        self._on_failure = on_failure

    async def execute_query_async(self, query: LiteralString, **arguments: Any) -> None:
        try:
            await super().execute_query_async(query, **arguments)
        except ConnectorException as error:
            self._on_failure(error)
            raise


class QueueConsumer:
    """Runs procrastinate's workers on one pool of connections. After an outage, a new consumer is made."""

    def __init__(self, store: Store, queue: Queue, spiders: SpiderPool, settings: WorkerSettings) -> None:
        self._store, self._queue, self._spiders, self._settings = store, queue, spiders, settings
        engine = store.database.engine
        login = dict(engine.dialect.create_connect_args(engine.url)[1])
        login.pop("context", None)  # SQLAlchemy's own adapters
        login |= {"autocommit": True, "tcp_user_timeout": int(1000 * settings.database_timeout)}
        self._connector = FailureReportingConnector(
            self._fail, kwargs=login, min_size=2, max_size=4, timeout=settings.database_timeout
        )
        self._app = App(connector=self._connector)
        self._app.task(name=TASK, pass_context=True, retry=RequeueStrategy())(self._handle_job)
        self._workers: dict[Sequence[str], asyncio.Task[None]] = {}
        self._open_jobs: set[int | None] = set()
        self._failure: Exception | None = None
        self._status_checks = asyncio.Semaphore(2)  # limits the connections that they take

    async def run(self) -> None:
        """Work until cancelled, a database error, or an empty queue if `until_empty`. Open jobs are requeued."""
        await asyncio.to_thread(self._queue.done_runs)  # fails sooner than the pool would, and says why
        async with self._app.open_async():
            self._start_worker((*SHARED_QUEUES, GIVEN_UP_QUEUE), self._settings.open_sites, wait=True)
            try:
                while not await self._maintain():
                    await self._wait()
            finally:
                for worker in self._workers.values():
                    worker.cancel()
                await asyncio.gather(*self._workers.values(), return_exceptions=True)
                self._spiders.close_idle()

    def _fail(self, failure: Exception) -> None:
        self._failure = failure

    def _start_worker(self, queues: Sequence[str], sites: int, *, wait: bool) -> None:
        working = self._app.run_worker_async(
            queues=list(queues),
            concurrency=sites,
            wait=wait,
            delete_jobs="successful",
            listen_notify=False,  # a million jobs would send each worker a million notices
            fetch_job_polling_interval=min(1, self._settings.heartbeat / 2),
            update_heartbeat_interval=self._settings.heartbeat,
            stalled_worker_timeout=self._settings.lost_after,
            shutdown_graceful_timeout=0,  # another worker resumes from the stored pages
            install_signal_handlers=False,
        )
        self._workers[queues] = asyncio.create_task(working)

    async def _handle_job(self, context: JobContext, /, **arguments: Any) -> None:
        job, task = context.job, msgspec.convert(arguments, SiteTask)
        async with self._status_checks:
            if not await asyncio.to_thread(self._queue.is_waiting, task.run, task.site):
                return
        self._open_jobs.add(job.id)
        try:
            if job.queue == GIVEN_UP_QUEUE:
                tries = len(ATTEMPT_QUEUES)
                reason = f"given up after {tries} tries, in each of which its worker died or could not store it"
                await self._spiders.give_up(task, reason)
            else:
                await self._spiders.crawl(task, isolated=job.queue in ISOLATED_QUEUES)
        except (OutageError, WorkerSetupError) as error:  # not the site's fault, so it costs no attempt
            self._fail(error)
            raise
        except Exception as error:
            logger.error("%s will be tried again: %s", task.url, error, exc_info=not isinstance(error, StoreError))
            raise AttemptFailedError from error
        finally:
            self._open_jobs.discard(job.id)

    async def _wait(self) -> None:
        """Wait for one heartbeat, and raise any failure that has occurred."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settings.heartbeat):
                while not (self._failure or any(worker.done() for worker in self._workers.values())):
                    await asyncio.sleep(POLL_SECONDS)
                    if self._settings.until_empty and self._spiders.are_idle:
                        break
        if self._failure:
            raise self._failure
        for queues in [queues for queues, worker in self._workers.items() if worker.done()]:
            self._workers.pop(queues).result()
            if queues != ISOLATED_QUEUES:
                raise ConnectorException("the worker's heartbeat failed")

    async def _maintain(self) -> bool:
        """Recover lost jobs, close idle spiders and finished runs, and return whether the worker may exit."""
        await self._recover()
        self._spiders.close_idle()
        if ISOLATED_QUEUES not in self._workers and await asyncio.to_thread(self._queue.has_jobs, ISOLATED_QUEUES):
            self._start_worker(ISOLATED_QUEUES, 1, wait=False)
        return await asyncio.to_thread(self._finish_runs)

    def _finish_runs(self) -> bool:
        """Close the runs that are done, and return whether the worker may exit."""
        if self._settings.until_empty and not self._queue.has_jobs((*ATTEMPT_QUEUES, GIVEN_UP_QUEUE)):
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
                restarted = await asyncio.to_thread(self._queue.interrupted_by_restart, [job.id or 0 for job in lost])
                for job in lost:
                    await manager.retry_job(job, queue=None if job.id in restarted else _NEXT_QUEUE.get(job.queue))
                logger.warning("Returned %s of a lost worker to the queue.", count(len(lost), "site"))
            await manager.prune_stalled_workers(silence)
