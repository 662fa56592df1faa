"""Writes the harvest log for spreadsheets."""


def export_harvest_csv(entries, out):
    for entry in entries:
        out.write(f"{entry.day},{entry.kilos}\n")
