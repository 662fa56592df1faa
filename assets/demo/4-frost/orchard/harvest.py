"""Keeps the weight of what is picked."""


def record_crate(scale, row):
    net = scale.read() - scale.tare
    row.picked += net
    return net
