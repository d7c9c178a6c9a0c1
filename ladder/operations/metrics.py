from collections import Counter
from collections.abc import Iterator

from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ladder.bots import fleet
from ladder.operations import figures
from workers.tickets import Queue


def _gauge(name: str, meaning: str, labels: list[str], values: dict) -> Metric:
    gauge = GaugeMetricFamily(f"ladder_{name}", meaning, labels=labels)
    for key, value in values.items():
        gauge.add_metric([key] if isinstance(key, str) else key, value)
    return gauge


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        now = timezone.now()
        backlogs = figures.backlogs()
        # A queue with no worker must show as 0, not vanish, or no alert could fire on it.
        slots = Counter({queue.value: 0 for queue in Queue})
        for worker in fleet.live_workers(now):
            slots[worker.queue] += worker.slots
        waits = {
            (row.queue, row.purpose): (now - row.oldest).total_seconds()
            for row in backlogs
            if row.status == "queued"
        }
        yield CounterMetricFamily(
            "ladder_matches_created", "Matches ever asked for.", figures.matches_created()
        )
        yield _gauge(
            "open_matches",
            "Matches queued or running.",
            ["queue", "purpose", "status"],
            {(row.queue, row.purpose, row.status): row.matches for row in backlogs},
        )
        yield _gauge(
            "longest_wait_seconds", "Of the oldest queued match.", ["queue", "purpose"], waits
        )
        yield _gauge(
            "worker_slots", "Matches that live workers can play at once.", ["queue"], slots
        )
        yield _gauge(
            "connected_bots", "Remote bots online.", ["gateway"], figures.bots_by_gateway(now)
        )
        yield GaugeMetricFamily(
            "ladder_recent_lost_attempts",
            f"Attempts that were lost in the latest {figures.RECENT_MATCHES} matches.",
            figures.lost_attempts().count(),
        )
        yield _gauge(
            "recent_rejected_reports",
            "Of those, the ones whose report did not verify.",
            ["worker"],
            figures.rejections_by_worker(),
        )
        yield GaugeMetricFamily(
            "ladder_scheduler_lag_seconds",
            "How long the oldest result has waited to be taken up.",
            figures.scheduler_lag_seconds(now),
        )
