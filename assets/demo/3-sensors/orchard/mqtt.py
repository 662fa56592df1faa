"""Subscribes to what the soil probes publish."""

TOPIC = "orchard/+/moisture"


def subscribe(client, on_reading):
    client.subscribe(TOPIC, on_reading)
