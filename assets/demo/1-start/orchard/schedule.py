"""Decides when each row of trees is watered."""

POLL_SECONDS = 300


def plan_watering(rows, forecast):
    return [row for row in rows if row.moisture < 0.3 and not forecast.rain]
