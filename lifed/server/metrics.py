"""What `/metrics` tells."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    """The daemon's counters and gauges. Any thread may update them."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.connections = Gauge("lifed_connections", "Open websockets", registry=registry)
        self.viewers = Gauge("lifed_viewers", "Connections that are watching", registry=registry)
        self.games = Gauge("lifed_games", "Games in memory", registry=registry)
        self.tick_lateness = Histogram(
            "lifed_tick_lateness_seconds",
            "How long after it was due a tick began",
            buckets=(0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1),
            registry=registry,
        )
        self.frames_sent = Counter("lifed_frames_sent", "Frames sent", registry=registry)
        self.frames_skipped = Counter(
            "lifed_frames_skipped", "Frames that a viewer was too slow for", registry=registry
        )
        self.refusals = Counter(
            "lifed_refusals", "By error code or HTTP status", ["code"], registry=registry
        )
        self.dropped = Counter("lifed_dropped", "Connections that stalled", registry=registry)
