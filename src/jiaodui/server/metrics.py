"""Prometheus metrics. No label ever holds users' text."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        registry = self.registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("jiaodui_requests", "Checks answered.", ["route", "status"], registry=registry)
        self.seconds = Histogram("jiaodui_request_seconds", "Time to answer a check.", ["route"], registry=registry)
        self.in_progress = Gauge("jiaodui_requests_in_progress", "Checks at work or waiting.", registry=registry)
        self.characters = Counter("jiaodui_characters", "Characters of text checked.", registry=registry)
        self.findings = Counter("jiaodui_findings", "Findings reported in text.", registry=registry)

    def count(self, characters: int, findings: int) -> None:
        self.characters.inc(characters)
        self.findings.inc(findings)
