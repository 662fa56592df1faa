"""Keeps the weight of what is picked."""


def weigh_crate(scale, row):
    net = scale.read() - scale.tare
    row.picked += net
    return net
