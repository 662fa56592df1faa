"""Warns when the night will be cold."""


def send_frost_alert(forecast, phone):
    if forecast.low < 2:
        phone.send("Frost tonight: cover the blossom.")
