"""The Celery app. A task is only an id: the service decides whether it may be played."""

import os

from celery import Celery

from workers import environment

PLAY_TASK = "play-match"
VISIT_TASK = "visit-friendly"


def celery_app() -> Celery:
    # Celery puts these, which another project may have left, before whatever it is told.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    broker = environment.setting("REDIS_URL", "redis://127.0.0.1:6379/0")
    # Its one fix-up would load the whole site wherever DJANGO_SETTINGS_MODULE is set.
    app = Celery("ladder", broker=broker, fixups=[])
    app.conf.update(
        # Tasks are acknowledged on arrival. Leases, not the broker, bring a lost match back, so
        # a broker's restart never interrupts one and a long match is never delivered twice.
        task_acks_late=False,
        # It touches only tasks acknowledged late. Unset, it warns at each loss of the broker.
        worker_cancel_long_running_tasks_on_connection_loss=True,
        task_ignore_result=True,
        # A task fetched ahead would wait behind a long match while other workers idle.
        worker_prefetch_multiplier=1,
        worker_disable_prefetch=True,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        # Without these, a half-open connection blocks for ever.
        broker_transport_options={
            "socket_timeout": 10,
            "socket_connect_timeout": 5,
            "socket_keepalive": True,
        },
    )
    return app


def send_match(app: Celery, match_id: int, queue: str, priority: int) -> None:
    app.send_task(PLAY_TASK, [match_id], queue=queue, priority=priority, retry=False)


def send_visit(app: Celery, friendly_id: int, queue: str) -> None:
    app.send_task(VISIT_TASK, [friendly_id], queue=queue, priority=0, retry=False)
