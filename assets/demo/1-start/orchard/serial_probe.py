"""Reads the soil probes over a serial line."""


def read_serial_frame(port):
    return port.read(16)
